// Painting a timeline. The work grows with the pixels, and not with the events.
import { roundTicks } from "./axis.js";
import { formatBytes, formatInstant } from "./format.js";
import { themeColour } from "./theme.js";
import { firstPassing, levelAt, ROW_HEIGHT, UNCOUNTED } from "./timeline_data.js";

export const LEVEL_HEIGHT = 80;
const CHARACTER_WIDTH = 6.2;

export function timelinePalette(data) {
  const names = ["ink", "faint", "rule", "card"];
  const palette = Object.fromEntries(names.map((name) => [name, themeColour(name)]));
  const colours = Array.from({ length: 8 }, (_, i) => themeColour("c", `c${i}`));
  palette.ops = data.ops.map((_, op) => colours.at(data.coloured.indexOf(op)));
  return { ...palette, memory: colours[5], uncounted: themeColour("c", "uncounted") };
}

// `view` is the Axis.
function clearedCanvas(canvas, view, height) {
  const [wide, high] = [view.width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== wide || canvas.height !== high) {
    Object.assign(canvas, { width: wide, height: high });
    Object.assign(canvas.style, { width: `${view.width}px`, height: `${height}px` });
  }
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  return Object.assign(pen, { font: "11px system-ui, sans-serif", textBaseline: "middle" });
}

function paintText(pen, text, x, y, colour) {
  pen.fillStyle = colour;
  pen.fillText(text, x, y);
}

function ticksOf(view) {
  return roundTicks(view.from, view.to, Math.max((view.span * 100) / view.width, 1));
}

function paintGrid(pen, data, view, height) {
  pen.fillStyle = data.palette.rule;
  for (const time of ticksOf(view).ticks) pen.fillRect(Math.round(view.xOf(time)), 0, 1, height);
  pen.fillStyle = data.palette.faint;
  for (const { begin } of data.steps.slice(1)) pen.fillRect(view.xOf(begin), 0, 1, height);
}

export function paintRuler(canvas, data, view) {
  const pen = clearedCanvas(canvas, view, data.steps.length > 1 ? 36 : 20);
  paintGrid(pen, data, view, 36);
  const { step, ticks } = ticksOf(view);
  for (const time of ticks) {
    const [label, left] = [formatInstant(time, step), view.xOf(time) + 4];
    const fits = left + pen.measureText(label).width < view.width;
    if (fits) paintText(pen, label, left, 9, data.palette.faint);
  }
  data.steps.forEach(({ number, begin }, i) => {
    const left = Math.max(view.xOf(begin), 0);
    const room = view.xOf(data.steps[i + 1]?.begin ?? Infinity) - left;
    if (room > 50) paintText(pen, `step ${number}`, left + 4, 27, data.palette.ink);
  });
}

// Calls `paint` for the slices of `list` in view, but for only one of those within a pixel.
function forEachInView(lane, list, view, paint) {
  let at = firstPassing(0, list.length, (k) => lane.end[list[k]] >= view.from);
  while (at < list.length && lane.start[list[at]] <= view.to) {
    const i = list[at];
    const left = Math.max(Math.floor(view.xOf(lane.start[i])), -1);
    const right = Math.max(Math.min(Math.floor(view.xOf(lane.end[i])), view.width + 1), left + 1);
    paint(i, left, right - left > 3 ? right - left - 1 : right - left);
    const covered = view.placeAt(right);
    at = firstPassing(at + 1, list.length, (k) => lane.end[list[k]] >= covered);
  }
}

function paintSlices(pen, data, view, lane, list, top) {
  forEachInView(lane, list, view, (i, left, width) => {
    const isOp = lane.mark[i] !== UNCOUNTED;
    pen.fillStyle = isOp ? data.palette.ops[lane.op[i]] : data.palette.uncounted;
    pen.fillRect(left, top, width, ROW_HEIGHT - 2);
    const room = Math.floor((width - 6) / CHARACTER_WIDTH);
    if (room < 4) return;
    const name = data.nodes[lane.node[i]] || data.ops[lane.op[i]];
    const label = name.length > room ? `…${name.slice(1 - room)}` : name;
    pen.fillStyle = isOp ? "#10141a" : data.palette.ink;
    pen.fillText(label, left + 3, top + 8.5, width - 5);
  });
}

function paintLane(pen, data, view, lane, top) {
  if (lane.lit !== lane.all) {
    pen.globalAlpha = 0.16;
    paintSlices(pen, data, view, lane, lane.all, top);
    pen.globalAlpha = 1;
  }
  paintSlices(pen, data, view, lane, lane.lit, top);
  pen.fillStyle = data.palette.ink;
  forEachInView(lane, lane.litCritical, view, (_, left, width) => {
    pen.fillRect(left, top + ROW_HEIGHT - 5, width, 3);
  });
}

function paintHeading(pen, data, title, subtitle, top) {
  pen.save();
  pen.font = `600 ${pen.font}`;
  const { width } = pen.measureText(title);
  pen.fillStyle = data.palette.card;
  pen.fillRect(0, top + 3, width + pen.measureText(subtitle).width + 12, 15);
  paintText(pen, title, 0, top + 11, data.palette.ink);
  pen.restore();
  paintText(pen, subtitle, width + 8, top + 11, data.palette.faint);
}

// `frame` scrolls, and its canvas covers only the part that shows.
export function paintLanes(frame, data, view, chosen) {
  const { scrollTop, clientHeight } = frame;
  const pen = clearedCanvas(frame.querySelector("canvas"), view, clientHeight);
  paintGrid(pen, data, view, clientHeight);
  const first = Math.floor(scrollTop / ROW_HEIGHT);
  data.rows.slice(first, first + clientHeight / ROW_HEIGHT + 2).forEach((row, i) => {
    const top = (first + i) * ROW_HEIGHT - scrollTop;
    if (!row.lane) return paintHeading(pen, data, row.device, row.line, top);
    paintLane(pen, data, view, row.lane, top);
    if (chosen?.row !== first + i) return;
    Object.assign(pen, { strokeStyle: data.palette.ink, lineWidth: 2 });
    forEachInView(row.lane, [chosen.i], view, (_, left, width) => {
      pen.strokeRect(left, top, width, ROW_HEIGHT - 2);
    });
  });
}

// Each column of pixels shows the highest level within it.
function paintLevel(pen, data, view, allocator, bottom) {
  const { time, bytes, ceiling } = allocator;
  let next = firstPassing(0, time.length, (i) => time[i] > view.from);
  let level = levelAt(allocator, view.from) ?? 0;
  pen.beginPath();
  pen.moveTo(0, bottom);
  const right = Math.min(view.width, view.xOf(Math.max(data.end, time.at(-1))) + 1);
  for (let x = 0; x < right; x++) {
    let highest = level;
    for (const until = view.placeAt(x + 1); time[next] < until; next++) {
      level = bytes[next];
      highest = Math.max(highest, level);
    }
    const y = bottom - (Math.max(highest, 0) / ceiling) * (LEVEL_HEIGHT - ROW_HEIGHT - 2);
    pen.lineTo(x, y);
    pen.lineTo(x + 1, y);
  }
  pen.lineTo(Math.ceil(right), bottom);
  pen.fillStyle = data.palette.memory;
  pen.globalAlpha = 0.6;
  pen.fill();
  pen.globalAlpha = 1;
}

export function paintLevels(canvas, data, view, chosen) {
  const height = data.memory.length * LEVEL_HEIGHT;
  const pen = clearedCanvas(canvas, view, height);
  paintGrid(pen, data, view, height);
  data.memory.forEach((allocator, i) => {
    paintLevel(pen, data, view, allocator, (i + 1) * LEVEL_HEIGHT);
    const peak = `peak ${formatBytes(allocator.peak)}`;
    paintHeading(pen, data, `Memory: ${allocator.name}`, peak, i * LEVEL_HEIGHT);
  });
  if (!chosen) return;
  pen.fillStyle = data.palette.ink;
  const top = chosen.row * LEVEL_HEIGHT + ROW_HEIGHT;
  pen.fillRect(view.xOf(chosen.time) - 1, top, 2, LEVEL_HEIGHT - ROW_HEIGHT);
}
