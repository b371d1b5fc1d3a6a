// Figures whose spots are elements, with the details that details.cc wrote in their titles.
import { indexAfter, offerDetails, pin, pinnedIn } from "./details.js";

const markSources = new WeakMap();

export function parseDetails(text) {
  const [heading, ...lines] = text.split("\n");
  return [heading, ...lines.map((line) => line.split("\t"))];
}

// A title would also bring up the browser's own tip.
export function adoptMarks(figure) {
  for (const mark of figure.querySelectorAll("[title]")) {
    mark.dataset.details = mark.title;
    mark.removeAttribute("title");
  }
}

// `direction` is 1 for down, and -1 for up.
function markBeyond(marks, from, direction) {
  const start = from.getBoundingClientRect();
  const middle = (start.left + start.right) / 2;
  let [nearest, least] = [from, Infinity];
  for (const mark of marks) {
    const { left, right, top, bottom } = mark.getBoundingClientRect();
    const gap = direction > 0 ? top - start.bottom : start.top - bottom;
    const distance = 20 * Math.max(gap, 0) + Math.max(left - middle, middle - right, 0);
    if (gap > -2 && mark !== from && distance < least) [nearest, least] = [mark, distance];
  }
  return nearest;
}

class Marks {
  constructor(figure) {
    this.figure = figure;
  }

  under({ target }) {
    return target.closest("[data-details]");
  }

  next(mark, key) {
    const marks = [...this.figure.querySelectorAll("[data-details]")].filter(
      (one) => one.offsetParent,
    );
    if (!mark) return marks[0];
    const from = mark.hidden ? mark.parentElement : mark;
    const direction = { ArrowUp: -1, ArrowDown: 1 }[key];
    const at = marks.indexOf(from);
    if (direction) return at < 0 ? marks[0] : markBeyond(marks, from, direction);
    return marks[indexAfter(at, key, marks.length)];
  }

  describe(mark) {
    return parseDetails(mark.dataset.details);
  }

  // The element around a hidden mark stands in for it.
  mark(mark) {
    this.marked?.classList.remove("pinned");
    this.marked = mark?.hidden ? mark.parentElement : mark;
    this.marked?.classList.add("pinned");
    this.marked?.scrollIntoView({ block: "nearest", inline: "nearest" });
    return this.marked?.getBoundingClientRect();
  }
}

export function pinMark(mark) {
  pin(markSources.get(mark.closest("[data-marks]")), mark);
}

export function setUpMarks(figure) {
  const marks = new Marks(figure);
  markSources.set(figure, marks);
  adoptMarks(figure);
  offerDetails(figure, marks);
  figure.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.target.matches("button")) pinnedIn(marks)?.click();
  });
}
