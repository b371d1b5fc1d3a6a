// Charts of curves: their points as spots, their scales, and the switches of their runs.
import { Axis, listenToSurface, listenToZooms } from "./axis.js";
import { paintedChart, ValueScale } from "./chart_paint.js";
import { indexAfter, newElement, offerDetails, pin, pinnedIn } from "./details.js";
import { formatBytes, formatCount, formatNumber } from "./format.js";
import { unpack } from "./packed.js";

function unpackCurve({ gaps, values, ...curve }) {
  let step = 0;
  const steps = Float64Array.from(gaps, (gap) => (step += gap));
  return { ...curve, steps, values: Float64Array.from(values, Number) };
}

function reachOf(curves) {
  let [begin, end] = [Infinity, -Infinity];
  for (const { steps } of curves) {
    for (const step of steps) {
      begin = Math.min(begin, step);
      end = Math.max(end, step);
    }
  }
  if (begin === end) [begin, end] = [begin - 1, end + 1];
  return { begin, end, homeBegin: begin, homeEnd: end, narrowest: Math.min(end - begin, 4) };
}

// The point of those curves that costs least. Steps may go back, so every point is looked at.
function bestPoint(curves, costOf) {
  let [best, least] = [null, Infinity];
  for (const curve of curves) {
    for (let i = 0; i < curve.steps.length; i++) {
      const cost = costOf(curve.steps[i], curve.values[i]);
      if (cost < least) [best, least] = [{ curve, i }, cost];
    }
  }
  return best;
}

function pointNear(curve, wanted) {
  return bestPoint([curve], (step) => Math.abs(step - wanted));
}

class Chart {
  constructor(plot, curves) {
    Object.assign(this, { plot, curves, shown: curves, along: plot.dataset.along });
    this.svg = plot.querySelector("svg");
    this.logSwitch = plot.parentElement.querySelector(".log");
    this.cursor = newElement("i", "cursor");
    this.isBytes = "bytes" in plot.dataset;
    this.format = this.isBytes ? formatBytes : formatNumber;
    this.axis = new Axis(reachOf(curves), this);
    this.axis.fit();
  }

  repaint() {
    const { axis, plot, isBytes } = this;
    axis.width = Math.max(plot.clientWidth, 1);
    this.scale = new ValueScale(this.shown, axis, { isLog: this.logSwitch.checked, isBytes });
    plot.replaceChildren(...paintedChart(this), this.cursor);
    Object.assign(plot.dataset, { from: axis.from, to: axis.to });
    this.paintCursor(pinnedIn(this));
  }

  paintCursor(point) {
    for (const curve of this.shown) curve.path.classList.toggle("chosen", curve === point?.curve);
    const x = point ? this.axis.xOf(point.curve.steps[point.i]) : -1;
    this.cursor.hidden = x < 0 || x > this.axis.width + 0.5;
    if (this.cursor.hidden) return;
    const depth = this.scale.depthOf(point.curve.values[point.i]);
    Object.assign(this.cursor.style, { left: `${x}px`, top: `${depth}%` });
  }

  showRuns(runs) {
    this.shown = this.curves.filter(({ run }) => runs.has(run));
    if (pinnedIn(this) && !runs.has(pinnedIn(this).curve.run)) pin(this, null);
    this.repaint();
  }

  pinnedPlace() {
    const point = pinnedIn(this);
    return point?.curve.steps[point.i];
  }

  bestInView(costOf) {
    const { from, to } = this.axis;
    const inView = (step, value) => (step < from || step > to ? Infinity : costOf(step, value));
    return bestPoint(this.shown, inView);
  }

  // Height counts for less, so that a pointer far above a curve still gets the step below it.
  under({ clientX, clientY }) {
    const { left, top, height } = this.plot.getBoundingClientRect();
    return this.bestInView((step, value) => {
      const across = left + this.axis.xOf(step) - clientX;
      const down = top + (height * this.scale.depthOf(value)) / 100 - clientY;
      return across ** 2 + (down / 4) ** 2;
    });
  }

  next(point, key) {
    if (!point) return this.bestInView((step) => step) ?? bestPoint(this.shown, (step) => step);
    const sign = { h: -1, l: 1 }[key.toLowerCase()];
    if (sign) return this.bestInView((_, value) => (this.scale.has(value) ? sign * value : NaN));
    const { curve, i } = point;
    const turn = { ArrowUp: -1, ArrowDown: 1 }[key];
    if (turn)
      return pointNear(this.shown[this.shown.indexOf(curve) + turn] ?? curve, curve.steps[i]);
    const to = indexAfter(i, key, curve.steps.length);
    return to === undefined ? null : { curve, i: to };
  }

  describe({ curve, i }) {
    const step = curve.steps[i];
    const valueText = (point) => this.format(point.curve.values[point.i]);
    const stepText = (point) => ` at ${this.along} ${formatCount(point.curve.steps[point.i])}`;
    const others = this.shown.filter((other) => other !== curve);
    return [
      `${curve.name && `${curve.name}: `}${valueText({ curve, i })}${stepText({ curve, i })}`,
      ...others.map((other) => {
        const point = pointNear(other, step);
        return [
          other.name,
          valueText(point) + (other.steps[point.i] === step ? "" : stepText(point)),
        ];
      }),
    ];
  }

  mark(point) {
    if (point) this.axis.bringIntoView(point.curve.steps[point.i]);
    this.paintCursor(point);
    return this.plot.getBoundingClientRect();
  }
}

async function setUpChart(plot) {
  const chart = new Chart(plot, (await unpack(plot)).map(unpackCurve));
  offerDetails(plot, chart);
  listenToSurface(chart.axis, plot);
  listenToZooms(chart.axis, plot.parentElement.querySelector(".zooms"));
  chart.logSwitch.addEventListener("change", () => chart.repaint());
  new ResizeObserver(() => plot.clientWidth === chart.axis.width || chart.repaint()).observe(plot);
  return chart;
}

export async function setUpCharts(figure) {
  const charts = await Promise.all([...figure.querySelectorAll(".chart")].map(setUpChart));
  const switches = [...figure.querySelectorAll(".runs input")];
  const apply = () => {
    const runs = new Set(switches.filter((box) => box.checked).map((box) => Number(box.value)));
    for (const chart of charts) chart.showRuns(runs);
  };
  for (const box of switches) box.addEventListener("change", apply);
  for (const button of figure.querySelectorAll(".runs button")) {
    button.addEventListener("click", () => {
      for (const box of switches) box.checked = button.value === "all";
      apply();
    });
  }
}
