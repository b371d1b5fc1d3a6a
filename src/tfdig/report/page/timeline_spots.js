// The slices and the levels of memory of one recording, as spots for details.js.
import { indexAfter } from "./details.js";
import { formatBytes, formatCount, formatInstant } from "./format.js";
import { describeSlice, firstPassing, levelAt, ROW_HEIGHT, sliceAt } from "./timeline_data.js";
import { LEVEL_HEIGHT } from "./timeline_paint.js";

// The part of a recording that is a frame, which scrolls through rows of one height.
class Rows {
  constructor({ data, axis }, frame, rowHeight) {
    Object.assign(this, { data, axis, frame, rowHeight });
  }

  placeUnder({ clientX, clientY }) {
    const { left, top } = this.frame.getBoundingClientRect();
    const row = Math.floor((clientY - top + this.frame.scrollTop) / this.rowHeight);
    return { row, time: this.axis.placeAt(clientX - left) };
  }

  mark(spot) {
    const { frame, rowHeight, axis } = this;
    axis.owner.repaint();
    if (!spot) return null;
    const [from, to] = this.extentOf(spot);
    axis.bringIntoView(from, to);
    const depth = spot.row * rowHeight;
    frame.scrollTop = Math.max(
      Math.min(frame.scrollTop, depth),
      depth + rowHeight - frame.clientHeight,
    );
    const { left, top } = frame.getBoundingClientRect();
    const [x, width] = [axis.xOf(from), axis.xOf(to) - axis.xOf(from)];
    return new DOMRect(left + x, top + depth - frame.scrollTop, width, rowHeight);
  }
}

// A spot is { row, i }.
export class Slices extends Rows {
  constructor(recording, frame) {
    super(recording, frame, ROW_HEIGHT);
  }

  extentOf({ row, i }) {
    const { start, end } = this.data.rows[row].lane;
    return [start[i], end[i]];
  }

  under(event) {
    const { row, time } = this.placeUnder(event);
    const slack = event.pointerType === "touch" ? 12 : 2;
    return sliceAt(this.data, row, time, (slack * this.axis.span) / this.axis.width);
  }

  // In the first lane past `row`, going down with 1 or up with -1.
  sliceBeyond(row, direction, time) {
    for (row += direction; row in this.data.rows; row += direction) {
      const slice = sliceAt(this.data, row, time, Infinity);
      if (slice) return slice;
    }
    return null;
  }

  next(slice, key) {
    if (!slice)
      return this.sliceBeyond(Math.ceil(this.frame.scrollTop / ROW_HEIGHT) - 1, 1, this.axis.from);
    const direction = { ArrowUp: -1, ArrowDown: 1 }[key];
    const start = Math.max(this.extentOf(slice)[0], this.axis.from);
    if (direction) return this.sliceBeyond(slice.row, direction, start) ?? slice;
    const i = indexAfter(slice.i, key, this.data.rows[slice.row].lane.end.length);
    return i === undefined ? null : { row: slice.row, i };
  }

  describe(slice) {
    return describeSlice(this.data, slice);
  }
}

// A spot is { row, time }, where each allocator is a row.
export class Levels extends Rows {
  constructor(recording, frame) {
    super(recording, frame, LEVEL_HEIGHT);
  }

  extentOf({ time }) {
    return [time, time];
  }

  under(event) {
    const place = this.placeUnder(event);
    return place.row in this.data.memory ? place : null;
  }

  // The keys go from one change of the level to the next, and H to the peak.
  next(spot, key) {
    if (!spot) return { row: 0, time: Math.max(this.axis.from, this.data.memory[0].time[0]) };
    const { row } = spot;
    const other = row + { ArrowUp: -1, ArrowDown: 1 }[key];
    if (!Number.isNaN(other))
      return other in this.data.memory ? { row: other, time: spot.time } : spot;
    const { time, bytes, peak } = this.data.memory[row];
    if (key.toLowerCase() === "h") return { row, time: time[bytes.indexOf(peak)], bytes: peak };
    const isPast = (i) => (key === "ArrowLeft" ? time[i] >= spot.time : time[i] > spot.time);
    const at = firstPassing(0, time.length, isPast) - (key === "ArrowLeft" ? 0 : 1);
    const i = indexAfter(at, key, time.length);
    return i === undefined ? null : { row, time: time[i] };
  }

  describe({ row, time, bytes }) {
    const allocator = this.data.memory[row];
    const level = bytes ?? levelAt(allocator, time);
    return [
      level === undefined ? "no record yet" : formatBytes(level),
      ["in use", level === undefined ? "unknown" : `${formatCount(level)} bytes`],
      ["at", formatInstant(time, Math.min(this.axis.span / this.axis.width, 1e6))],
      ["allocator", allocator.name],
      this.data.side && ["profile", this.data.side],
    ];
  }
}
