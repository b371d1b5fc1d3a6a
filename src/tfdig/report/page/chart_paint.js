// Painting the curves of a chart, as chart.cc paints a still one.
import { roundTicks } from "./axis.js";
import { newElement } from "./details.js";
import { formatCount } from "./format.js";

const CHART_COLUMNS = 1000;

function newPath({ svg }, look, line) {
  const path = document.createElementNS(svg.namespaceURI, "path");
  path.setAttribute("class", look);
  path.setAttribute("d", line);
  return path;
}

// Calls `visit` for the points in view, and for those to which a line leads from there.
function forEachNearView({ steps }, { from, to }, visit) {
  for (let i = 0; i < steps.length; i++) {
    const before = steps[Math.max(i - 1, 0)];
    const after = steps[Math.min(i + 1, steps.length - 1)];
    if (Math.max(before, steps[i], after) >= from && Math.min(before, steps[i], after) <= to)
      visit(i);
  }
}

// It fits what is in view.
export class ValueScale {
  constructor(curves, axis, { isLog, isBytes }) {
    Object.assign(this, { isLog, isBytes, low: isBytes && !isLog ? 0 : Infinity, high: -Infinity });
    for (const curve of curves) forEachNearView(curve, axis, (i) => this.cover(curve.values[i]));
  }

  cover(value) {
    this.leavesOut ||= this.isLog && value <= 0;
    if (!this.has(value)) return;
    this.low = Math.min(this.low, value);
    this.high = Math.max(this.high, value);
  }

  has(value) {
    return Number.isFinite(value) && !(this.isLog && value <= 0);
  }

  // In percent, from the top. Halves, since the whole range may overflow.
  depthOf(value) {
    const measure = this.isLog ? Math.log : halve;
    const range = measure(this.high) - measure(this.low);
    return this.has(value) && range > 0
      ? 100 * ((measure(this.high) - measure(value)) / range)
      : 50;
  }

  ticks() {
    const { low, high, isLog, isBytes } = this;
    if (low >= high) return low === high ? [low] : [];
    if (!isLog || high < 10 * low) return roundTicks(low, high, high / 5 - low / 5, isBytes).ticks;
    const [least, most] = [Math.log10(low), Math.log10(high)];
    const powers = roundTicks(least - 1, most, Math.max((most - least) / 5, 1)).ticks;
    const digits = most - least < 2.5 ? [1, 3] : [1];
    const ticks = powers.flatMap((power) => digits.map((digit) => digit * 10 ** power));
    return ticks.filter((tick) => low <= tick && tick <= high);
  }
}

function halve(number) {
  return number / 2;
}

// Of the points in one column, only the lowest and the highest are drawn.
function tracedCurve(curve, chart) {
  const { axis, scale } = chart;
  const { steps, values } = curve;
  const leftOf = (i) => (100 * (steps[i] - axis.from)) / axis.span;
  const pointOf = (i) => `${leftOf(i).toFixed(2)} ${scale.depthOf(values[i]).toFixed(2)}`;
  const breaks = new Set();
  let [line, last, column] = ["", -2, null];
  const closeColumn = () => {
    if (!column) return;
    const [first, second] = [column.lowest, column.highest].sort((a, b) => a - b);
    line += `L${pointOf(first)}${second === first ? "" : `L${pointOf(second)}`}`;
    column = null;
  };
  forEachNearView(curve, axis, (i) => {
    const number = Math.floor((leftOf(i) * CHART_COLUMNS) / 100);
    if (!Number.isFinite(values[i])) breaks.add(`M${(100 * number) / CHART_COLUMNS} 0V100`);
    if (!scale.has(values[i])) return;
    if (i !== last + 1 || number !== column?.number) closeColumn();
    if (i !== last + 1) line += `M${pointOf(i)}h0`;
    column ??= { number, lowest: i, highest: i };
    if (values[i] < values[column.lowest]) column.lowest = i;
    if (values[i] > values[column.highest]) column.highest = i;
    last = i;
  });
  closeColumn();
  const look = steps.length === 1 ? `${curve.look} dot` : curve.look;
  curve.path = newPath(chart, look, line);
  return [curve.path, newPath(chart, "broken", [...breaks].join(""))];
}

// `chart` has its `svg`, `axis` and `scale`, the curves that are `shown`, `along` and `format(value)`.
export function paintedChart(chart) {
  const { axis, scale, svg } = chart;
  const levels = scale.ticks().map((tick) => {
    const level = newElement("div", "level");
    level.style.top = `${scale.depthOf(tick)}%`;
    level.append(newElement("span", "", chart.format(tick)));
    return level;
  });
  const room = 30 + 7 * formatCount(Math.round(axis.to)).length;
  const least = Math.max((axis.span * room) / axis.width, 1);
  const ticks = roundTicks(axis.from, axis.to, least).ticks.map((tick) => {
    const label = newElement("span", "tick", formatCount(tick + 0));
    label.style.left = `${(100 * axis.xOf(tick)) / axis.width}%`;
    return label;
  });
  svg.replaceChildren(...chart.shown.flatMap((curve) => tracedCurve(curve, chart)));
  const caveat = scale.leavesOut ? "; values of 0 or less are not drawn" : "";
  return [...levels, ...ticks, svg, newElement("span", "axis", chart.along + caveat)];
}
