// The data that timeline_figure.cc packs, and questions about it. Times are picoseconds.
import { formatBytes, formatCount, formatInstant, formatTime } from "./format.js";

export const UNCOUNTED = 0;
export const CRITICAL = 2;
export const ROW_HEIGHT = 20;

// The first position from `low` up to `high` that passes a test which all later ones pass too.
export function firstPassing(low, high, passes) {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

function unpackLane(lane) {
  let time = 0;
  lane.end = Float64Array.from(lane.gap, (gap, i) => (time += gap + lane.duration[i]));
  lane.start = lane.end.map((end, i) => end - lane.duration[i]);
  lane.all = Uint32Array.from(lane.gap.keys());
  lane.critical = lane.all.filter((i) => lane.mark[i] === CRITICAL);
  [lane.lit, lane.litCritical] = [lane.all, lane.critical];
  return lane;
}

// Its `rows` are headings and lanes, from the top.
export async function unpackTimeline(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const data = await new Response(stream).json();
  data.rows = data.bands.flatMap(({ device, line, lanes }) => [
    { device, line },
    ...lanes.map((lane) => ({ device, line, lane: unpackLane(lane) })),
  ]);
  return data;
}

// Sets each lane's `lit` to the slices that stand out, and returns them by start.
export function lightSlices(data, text, onlyCritical) {
  const matches = (names) => names.map((name) => name.toLowerCase().includes(text));
  const [nodes, ops] = [matches(data.nodes), matches(data.ops)];
  const found = [];
  data.rows.forEach(({ lane }, row) => {
    if (!lane) return;
    lane.lit = onlyCritical ? lane.critical : lane.all;
    if (text) lane.lit = lane.lit.filter((i) => nodes[lane.node[i]] || ops[lane.op[i]]);
    lane.litCritical = lane.lit.filter((i) => lane.mark[i] === CRITICAL);
    for (const i of lane.lit) found.push({ row, i, start: lane.start[i] });
  });
  return found.sort((a, b) => a.start - b.start);
}

// The slice of a row at `time`, or else the next one that is within `slack` of it.
export function sliceAt(data, row, time, slack) {
  const lane = data.rows[row]?.lane;
  if (!lane) return null;
  for (const reach of [0, slack]) {
    const i = firstPassing(0, lane.end.length, (k) => lane.end[k] >= time - reach);
    if (lane.start[i] <= time + reach) return { row, i };
  }
  return null;
}

// Nothing before its first record.
export function levelAt(allocator, time) {
  const next = firstPassing(0, allocator.time.length, (i) => allocator.time[i] > time);
  return allocator.bytes[next - 1];
}

export function describeSlice(data, { row, i }) {
  const { lane, device, line } = data.rows[row];
  const step = data.steps.findLast(({ begin }) => begin <= lane.start[i]) ?? data.steps[0];
  const start = formatInstant(lane.start[i] - step.zero, 1000);
  return [
    data.nodes[lane.node[i]] || data.ops[lane.op[i]],
    lane.count[i] > 1 && `the longest of ${formatCount(lane.count[i])} merged events`,
    lane.mark[i] === UNCOUNTED ? "not an op, and not in the figures" : data.ops[lane.op[i]],
    `${formatTime(lane.duration[i])}, from ${start}`,
    data.steps.length > 1 && `step ${step.number}`,
    lane.bytes[i] > 0 && `outputs ${formatBytes(lane.bytes[i])}`,
    lane.mark[i] === CRITICAL && "on the critical path",
    `${device} ${line}`.trim(),
  ].filter(Boolean);
}
