// A timeline's state, and what the pointer and the keyboard do to it.
import { formatBytes, formatInstant } from "./format.js";
import { setUpSearch } from "./search.js";
import { describeSlice, levelAt, lightSlices, ROW_HEIGHT } from "./timeline_data.js";
import { sliceAt, unpackTimeline } from "./timeline_data.js";
import { LEVEL_HEIGHT, paintLanes, paintLevels, paintRuler } from "./timeline_paint.js";
import { timelinePalette } from "./timeline_paint.js";
import { showTip } from "./tips.js";

class Timeline {
  constructor(figure, data) {
    this.data = data;
    this.part = (selector) => figure.querySelector(selector);
    this.lanes = this.part(".lanes");
    this.lanes.firstElementChild.style.height = `${data.rows.length * ROW_HEIGHT}px`;
    this.palette = timelinePalette(data);
    this.fit();
  }

  get span() {
    return this.to - this.from;
  }

  xOf(time) {
    return ((time - this.from) / this.span) * this.width;
  }

  timeOf(x) {
    return this.from + (x / this.width) * this.span;
  }

  // Keeps `time` at that share of the width, as far as the recording reaches.
  show(time, share, span) {
    const { begin, end } = this.data;
    const narrowest = Math.max(10_000, (end - begin) / 1e12);
    span = Math.max(Math.min(span, end - begin), narrowest);
    this.from = Math.max(Math.min(time - share * span, end - span), begin);
    this.to = this.from + span;
    const ends = [this.from, this.to].map((at) => formatInstant(Math.round(at), span / 200));
    this.part(".range").textContent = ends.join(" to ");
    Object.assign(this.part(".range").dataset, { from: this.from / 1e6, to: this.to / 1e6 });
    this.repaint();
  }

  fit() {
    this.show(this.data.homeBegin, 0, this.data.homeEnd - this.data.homeBegin);
  }

  zoom(factor, share = 0.5) {
    this.show(this.from + share * this.span, share, this.span / factor);
  }

  pan(share) {
    this.show(this.from + share * this.span, 0, this.span);
  }

  choose(slice) {
    this.chosen = slice;
    this.part(".chosen").textContent = slice ? describeSlice(this.data, slice).join(" · ") : "";
    this.repaint();
  }

  reveal(slice) {
    const { start, duration } = this.data.rows[slice.row].lane;
    const length = duration[slice.i];
    const span = length > 0 ? Math.min(Math.max(this.span, length * 1.2), length * 12) : this.span;
    this.show(start[slice.i] + length / 2, 0.5, span);
    this.lanes.scrollTop = slice.row * ROW_HEIGHT - this.lanes.clientHeight / 2;
    this.choose(slice);
  }

  repaint() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      this.width = Math.max(this.lanes.clientWidth, 1);
      paintRuler(this.part(".ruler"), this.data, this);
      paintLanes(this.lanes, this.data, this, this.chosen);
      paintLevels(this.part(".levels canvas"), this.data, this);
    });
  }

  sliceUnder({ target, offsetX, offsetY }) {
    if (target !== this.part(".lanes canvas")) return null;
    const row = Math.floor((offsetY + this.lanes.scrollTop) / ROW_HEIGHT);
    return sliceAt(this.data, row, this.timeOf(offsetX), (2 * this.span) / this.width);
  }

  detailsUnder(event) {
    const slice = this.sliceUnder(event);
    if (slice) return describeSlice(this.data, slice).join("\n");
    const allocator = this.data.memory[Math.floor(event.offsetY / LEVEL_HEIGHT)];
    if (event.target !== this.part(".levels canvas") || !allocator) return "";
    const time = this.timeOf(event.offsetX);
    const when = formatInstant(time, this.span / this.width);
    const level = levelAt(allocator, time);
    return `${level === undefined ? "no record yet" : formatBytes(level)}\n${allocator.name} at ${when}`;
  }
}

function listenToPointer(timeline, tracks) {
  let drag = null;
  tracks.addEventListener("pointerdown", (event) => {
    if (event.target.matches("canvas")) drag = { x: event.clientX, moved: 0 };
  });
  tracks.addEventListener("pointermove", (event) => {
    if (!drag || !event.buttons) {
      return showTip(timeline.detailsUnder(event), event.clientX, event.clientY);
    }
    event.target.setPointerCapture(event.pointerId);
    timeline.pan((drag.x - event.clientX) / timeline.width);
    drag = { x: event.clientX, moved: drag.moved + Math.abs(drag.x - event.clientX) };
  });
  tracks.addEventListener("pointerup", (event) => {
    if (drag?.moved < 4) timeline.choose(timeline.sliceUnder(event));
    drag = null;
  });
  tracks.addEventListener("dblclick", (event) => timeline.zoom(3, event.offsetX / timeline.width));
  const onWheel = (event) => {
    const { deltaX, deltaY, offsetX } = event;
    if (event.ctrlKey || event.metaKey) {
      timeline.zoom(1.01 ** -Math.max(-40, Math.min(deltaY, 40)), offsetX / timeline.width);
    } else if (Math.abs(deltaX) > Math.abs(deltaY)) {
      timeline.pan(deltaX / timeline.width);
    } else {
      return;
    }
    event.preventDefault();
  };
  tracks.addEventListener("wheel", onWheel, { passive: false });
}

function listenToKeys(timeline, tracks, search) {
  const actions = {
    "+": () => timeline.zoom(2),
    "=": () => timeline.zoom(2),
    "-": () => timeline.zoom(0.5),
    0: () => timeline.fit(),
    ArrowLeft: () => timeline.pan(-0.2),
    ArrowRight: () => timeline.pan(0.2),
    ArrowUp: () => timeline.lanes.scrollBy(0, -2 * ROW_HEIGHT),
    ArrowDown: () => timeline.lanes.scrollBy(0, 2 * ROW_HEIGHT),
    Enter: (event) => search.advance(event.shiftKey),
    "/": () => timeline.part(".find").focus(),
  };
  tracks.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !(event.key in actions)) return;
    event.preventDefault();
    actions[event.key](event);
  });
  for (const button of timeline.part(".zooms").children) {
    button.addEventListener("click", actions[button.dataset.key]);
  }
}

export async function setUpTimeline(figure) {
  const timeline = new Timeline(figure, await unpackTimeline(figure.dataset.packed));
  delete figure.dataset.packed;
  const pathSwitch = timeline.part(".path");
  let matches = [];
  const find = (text) => {
    timeline.choose(null);
    return (matches = lightSlices(timeline.data, text, pathSwitch?.checked)).length;
  };
  const search = setUpSearch(figure, find, (at) => timeline.reveal(matches[at]));
  pathSwitch?.addEventListener("change", search.restart);
  search.restart();

  listenToPointer(timeline, timeline.part(".tracks"));
  listenToKeys(timeline, timeline.part(".tracks"), search);
  timeline.lanes.addEventListener("scroll", () => timeline.repaint());
  new ResizeObserver(() => timeline.repaint()).observe(timeline.lanes);
  document.addEventListener("themechange", () => {
    timeline.palette = timelinePalette(timeline.data);
    timeline.repaint();
  });
}
