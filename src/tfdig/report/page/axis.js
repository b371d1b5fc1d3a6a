// The part of a horizontal axis that is in view, and what a pointer, fingers and keys do to it.
import { hasModifier } from "./details.js";

// The multiples of a round step, which is at least `least`, from `low` to `high`.
export function roundTicks(low, high, least, isBinary = false) {
  const power = isBinary ? 2 ** Math.floor(Math.log2(least)) : 10 ** Math.floor(Math.log10(least));
  const step = power * [1, 2, 5, 10].find((digit) => digit * power >= least);
  const first = Math.ceil(low / step);
  const length = Math.min(Math.floor(high / step) - first + 1, 100);
  return { step, ticks: Array.from({ length }, (_, i) => (first + i) * step) };
}

export class Axis {
  width = 1;

  // `reach` has `begin`, `end`, the `narrowest` span, and `homeBegin` and `homeEnd` for a fit.
  // `owner` has `repaint()`, and `pinnedPlace()`, which gives nothing if nothing is pinned.
  constructor(reach, owner) {
    Object.assign(this, { reach, owner });
  }

  get span() {
    return this.to - this.from;
  }

  xOf(place) {
    return ((place - this.from) / this.span) * this.width;
  }

  placeAt(x) {
    return this.from + (x / this.width) * this.span;
  }

  // Keeps `place` at that share of the width, as far as the data reach.
  show(place, share, span) {
    const { begin, end, narrowest } = this.reach;
    span = Math.max(Math.min(span, end - begin), narrowest);
    this.from = Math.max(Math.min(place - share * span, end - span), begin);
    this.to = this.from + span;
    this.owner.repaint();
  }

  fit() {
    this.show(this.reach.homeBegin, 0, this.reach.homeEnd - this.reach.homeBegin);
  }

  zoomAt(factor, x) {
    this.show(this.placeAt(x), x / this.width, this.span / factor);
  }

  zoom(factor) {
    this.show(this.owner.pinnedPlace() ?? this.from + this.span / 2, 0.5, this.span / factor);
  }

  pan(share) {
    this.show(this.from + share * this.span, 0, this.span);
  }

  bringIntoView(from, to = from) {
    if (to < this.from || from > this.to) this.show(from, 0.5, this.span);
  }
}

// One pointer pans, and two also zoom.
function listenToDrags(axis, surface, xOf) {
  const pointers = new Map();
  let moved = 0;
  const grip = () => {
    const [first, second = first] = pointers.values();
    return { middle: (first + second) / 2, spread: Math.max(Math.abs(first - second), 20) };
  };
  surface.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) pointers.clear();
    if (event.isPrimary) moved = 0;
    if (xOf(event) <= axis.width) pointers.set(event.pointerId, xOf(event));
  });
  surface.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId) || !event.buttons) return;
    moved += Math.abs(xOf(event) - pointers.get(event.pointerId));
    const before = grip();
    pointers.set(event.pointerId, xOf(event));
    if (moved < 5) return;
    surface.setPointerCapture(event.pointerId);
    const { middle, spread } = grip();
    const span = (axis.span * before.spread) / spread;
    axis.show(axis.placeAt(before.middle), middle / axis.width, span);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    surface.addEventListener(type, (event) => pointers.delete(event.pointerId));
  }
  // The end of a drag is no click.
  surface.addEventListener("click", (event) => moved >= 5 && event.stopPropagation(), true);
}

function axisActions(axis) {
  return {
    "+": () => axis.zoom(2),
    "=": () => axis.zoom(2),
    "-": () => axis.zoom(0.5),
    0: () => axis.fit(),
    ShiftArrowLeft: () => axis.pan(-0.2),
    ShiftArrowRight: () => axis.pan(0.2),
  };
}

export function listenToSurface(axis, surface) {
  const xOf = (event) => event.clientX - surface.getBoundingClientRect().left;
  listenToDrags(axis, surface, xOf);
  surface.addEventListener("dblclick", (event) => axis.zoomAt(3, xOf(event)));
  const onWheel = (event) => {
    const { deltaX, deltaY } = event;
    if (event.ctrlKey || event.metaKey) {
      axis.zoomAt(1.01 ** -Math.max(-40, Math.min(deltaY, 40)), xOf(event));
    } else if (Math.abs(deltaX) > Math.abs(deltaY)) {
      axis.pan(deltaX / axis.width);
    } else {
      return;
    }
    event.preventDefault();
  };
  surface.addEventListener("wheel", onWheel, { passive: false });
  const actions = axisActions(axis);
  surface.addEventListener("keydown", (event) => {
    const action = actions[event.key] ?? (event.shiftKey && actions[`Shift${event.key}`]);
    if (!action || hasModifier(event)) return;
    event.preventDefault();
    action();
  });
}

export function listenToZooms(axis, zooms) {
  const actions = axisActions(axis);
  for (const button of zooms.children)
    button.addEventListener("click", actions[button.dataset.key]);
}
