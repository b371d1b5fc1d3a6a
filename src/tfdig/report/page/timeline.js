// A timeline: one or two recordings on one axis, with one search.
import { Axis, listenToSurface, listenToZooms } from "./axis.js";
import { hasModifier, offerDetails, pin, pinnedIn } from "./details.js";
import { formatInstant } from "./format.js";
import { setUpSearch } from "./search.js";
import { lightSlices, ROW_HEIGHT, unpackTimeline } from "./timeline_data.js";
import { paintLanes, paintLevels, paintRuler, timelinePalette } from "./timeline_paint.js";
import { Levels, Slices } from "./timeline_spots.js";

class Recording {
  constructor(tracks, data, axis) {
    Object.assign(this, { tracks, data, axis });
    data.side = tracks.dataset.side;
    data.palette = timelinePalette(data);
    this.slices = new Slices(this, tracks.querySelector(".lanes"));
    this.levels = new Levels(this, tracks.querySelector(".levels"));
    this.slices.frame.firstElementChild.style.height = `${data.rows.length * ROW_HEIGHT}px`;
  }

  paint() {
    const { tracks, data, axis, slices, levels } = this;
    paintRuler(tracks.querySelector(".ruler"), data, axis);
    paintLanes(slices.frame, data, axis, pinnedIn(slices));
    paintLevels(levels.frame.firstElementChild, data, axis, pinnedIn(levels));
  }

  reveal(slice) {
    const [start, end] = this.slices.extentOf(slice);
    const length = end - start;
    const { span } = this.axis;
    const fitting = length > 0 ? Math.min(Math.max(span, length * 1.2), length * 12) : span;
    this.axis.show(start + length / 2, 0.5, fitting);
    const { frame } = this.slices;
    frame.scrollTop = slice.row * ROW_HEIGHT - frame.clientHeight / 2;
    pin(this.slices, slice);
  }
}

function reachOfRecordings(all) {
  const least = (key) => Math.min(...all.map((data) => data[key]));
  const most = (key) => Math.max(...all.map((data) => data[key]));
  const [begin, end] = [least("begin"), most("end")];
  const narrowest = Math.max(10_000, (end - begin) / 1e12);
  return { begin, end, narrowest, homeBegin: least("homeBegin"), homeEnd: most("homeEnd") };
}

// An allocator has the same vertical scale in both recordings.
function shareCeilings(allData) {
  const allocators = allData.flatMap(({ memory }) => memory);
  for (const allocator of allocators) {
    const namesakes = allocators.filter(({ name }) => name === allocator.name);
    allocator.ceiling = Math.max(...namesakes.map(({ peak }) => peak));
  }
}

class Timeline {
  constructor(figure, allData) {
    shareCeilings(allData);
    this.range = figure.querySelector(".range");
    this.axis = new Axis(reachOfRecordings(allData), this);
    this.recordings = [...figure.querySelectorAll(".tracks")].map(
      (tracks, i) => new Recording(tracks, allData[i], this.axis),
    );
    this.sources = this.recordings.flatMap(({ slices, levels }) => [slices, levels]);
    this.axis.fit();
  }

  pinnedPlace() {
    const source = this.sources.find(pinnedIn);
    if (!source) return null;
    const [from, to] = source.extentOf(pinnedIn(source));
    return (from + to) / 2;
  }

  repaint() {
    const { from, to, span } = this.axis;
    const ends = [from, to].map((at) => formatInstant(Math.round(at), span / 200));
    this.range.textContent = ends.join(" to ");
    Object.assign(this.range.dataset, { from: from / 1e6, to: to / 1e6 });
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      this.axis.width = Math.max(this.sources[0].frame.clientWidth, 1);
      for (const recording of this.recordings) recording.paint();
    });
  }

  find(text, onlyCritical) {
    this.repaint();
    const found = this.recordings.flatMap((one) => lightSlices(one, text, onlyCritical));
    return found.sort((a, b) => a.rank - b.rank || a.start - b.start);
  }
}

// The tables of two compared profiles lead to the timeline that they share.
function listenToLeads(figure, timeline, search) {
  const isShared = timeline.recordings[0].data.side !== "";
  figure.closest(isShared ? "main" : "section").addEventListener("click", ({ target }) => {
    const side = target.dataset.leads;
    if (side === undefined) return;
    const recording = timeline.recordings.find(({ data }) => data.side === side);
    for (const box of figure.querySelectorAll(".path")) box.checked = false;
    figure.scrollIntoView();
    search.seek(target.textContent, (match) => match.recording === recording);
    timeline.sources.find(pinnedIn)?.frame.focus();
  });
}

export async function setUpTimeline(figure) {
  const allData = await Promise.all([...figure.querySelectorAll(".tracks")].map(unpackTimeline));
  const timeline = new Timeline(figure, allData);
  const pathSwitch = figure.querySelector(".path");
  const find = (text) => timeline.find(text, pathSwitch?.checked);
  const search = setUpSearch(figure, find, (match) => match.recording.reveal(match));
  pathSwitch?.addEventListener("change", search.restart);
  search.restart();

  listenToZooms(timeline.axis, figure.querySelector(".zooms"));
  listenToLeads(figure, timeline, search);
  for (const source of timeline.sources) offerDetails(source.frame, source);
  for (const { tracks, slices } of timeline.recordings) {
    listenToSurface(timeline.axis, tracks);
    slices.frame.addEventListener("scroll", () => timeline.repaint());
    tracks.addEventListener("keydown", (event) => {
      if (hasModifier(event) || !["Enter", "/"].includes(event.key)) return;
      event.preventDefault();
      if (event.key === "Enter") search.advance(event.shiftKey);
      else figure.querySelector(".find").focus();
    });
  }
  new ResizeObserver(() => timeline.repaint()).observe(figure);
  document.addEventListener("themechange", () => {
    for (const data of allData) data.palette = timelinePalette(data);
    timeline.repaint();
  });
}
