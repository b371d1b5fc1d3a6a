// The data that timeline_figure.cc packs, and questions about it. Times are picoseconds.
import { formatBytes, formatCount, formatInstant, formatTime } from "./format.js";
import { unpack } from "./packed.js";
import { NO_MATCH, rankOf } from "./search.js";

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
export async function unpackTimeline(tracks) {
  const data = await unpack(tracks);
  data.rows = data.bands.flatMap(({ device, line, lanes }) => [
    { device, line },
    ...lanes.map((lane) => ({ device, line, lane: unpackLane(lane) })),
  ]);
  return data;
}

// Sets each lane's `lit` to the slices that stand out, and returns them.
export function lightSlices(recording, text, onlyCritical) {
  const { data } = recording;
  const ranks = (names) => names.map((name) => (text ? rankOf(name, text) : 0));
  const [nodes, ops] = [ranks(data.nodes), ranks(data.ops)];
  const found = [];
  data.rows.forEach(({ lane }, row) => {
    if (!lane) return;
    const rankAt = (i) => Math.min(nodes[lane.node[i]], ops[lane.op[i]] + 1);
    lane.lit = onlyCritical ? lane.critical : lane.all;
    if (text) lane.lit = lane.lit.filter((i) => rankAt(i) < NO_MATCH);
    lane.litCritical = lane.lit.filter((i) => lane.mark[i] === CRITICAL);
    for (const i of lane.lit)
      found.push({ recording, row, i, rank: rankAt(i), start: lane.start[i] });
  });
  return found;
}

// The slice of a row that is nearest to `time`, if it is within `slack` of it.
export function sliceAt(data, row, time, slack) {
  const lane = data.rows[row]?.lane;
  if (!lane) return null;
  const next = firstPassing(0, lane.end.length, (k) => lane.end[k] >= time);
  const distance = (k) =>
    k in lane.end ? Math.max(lane.start[k] - time, time - lane.end[k]) : Infinity;
  const i = distance(next - 1) < distance(next) ? next - 1 : next;
  return i in lane.end && distance(i) <= slack ? { row, i } : null;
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
    ["op", lane.mark[i] === UNCOUNTED ? "none, so it is not in the figures" : data.ops[lane.op[i]]],
    lane.count[i] > 1 && [
      "merged",
      `${formatCount(lane.count[i])} events, named after the longest`,
    ],
    ["duration", formatTime(lane.duration[i])],
    ["start", start],
    data.steps.length > 1 && ["step", step.number],
    lane.bytes[i] > 0 && ["outputs", formatBytes(lane.bytes[i])],
    lane.mark[i] === CRITICAL && ["critical path", "yes"],
    ["device", `${device} ${line}`.trim()],
    data.side && ["profile", data.side],
  ];
}
