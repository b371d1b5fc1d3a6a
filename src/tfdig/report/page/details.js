// The one way to show details. A pointer that hovers gets a tip. A click, a tap or an arrow key pins
// the same details in a card.
//
// A figure is a source of spots, such as its marks, its bars or the points of its curves:
//   under(event)     the spot at a pointer, or null
//   next(spot, key)  the spot to which a key leads, or nothing; with a null spot, the first
//   describe(spot)   a heading, and then [label, value] for each detail that is not false
//   mark(spot)       shows which is pinned, and returns its box on the screen; null is for none

let pinned = null;

export function newElement(tag, className = "", textContent = "") {
  return Object.assign(document.createElement(tag), { className, textContent });
}

function fillDetails(box, [heading, ...details]) {
  const list = newElement("dl");
  for (const [label, value] of details.filter(Boolean)) {
    list.append(newElement("dt", "", label), newElement("dd", "", value));
  }
  box.replaceChildren(newElement("b", "", heading), list);
}

function hideTip() {
  document.getElementById("tip").hidden = true;
}

function showTip(source, event) {
  const spot = event.pointerType === "touch" || event.buttons ? null : source.under(event);
  if (!spot) return hideTip();
  const tip = document.getElementById("tip");
  const { clientX: x, clientY: y } = event;
  fillDetails(tip, source.describe(spot));
  tip.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = tip;
  const fitsRight = x + 18 + width < document.documentElement.clientWidth;
  tip.style.left = `${Math.max(4, fitsRight ? x + 14 : x - 14 - width)}px`;
  tip.style.top = `${Math.max(4, Math.min(y + 18, innerHeight - height - 4))}px`;
}

// The card lies at the foot of the window, unless it would hide its spot there.
function placeCard(card, spot) {
  card.classList.remove("high");
  const { left, top } = card.getBoundingClientRect();
  const hides = spot.right > left && spot.bottom > top;
  card.classList.toggle("high", hides && spot.top + spot.bottom > innerHeight);
}

// A null spot closes the card.
export function pin(source, spot) {
  const card = document.getElementById("pinned");
  const [closer, box] = card.children;
  const before = pinned;
  pinned = spot ? { source, spot } : null;
  before?.source.mark(null);
  hideTip();
  closer.hidden = !spot;
  if (!spot) return box.replaceChildren();
  fillDetails(box, source.describe(spot));
  placeCard(card, source.mark(spot));
}

export function pinnedIn(source) {
  return pinned?.source === source ? pinned.spot : null;
}

// Where a key leads in a row of so many spots, or nothing if it is no key for that.
export function indexAfter(at, key, count) {
  const page = Math.ceil(count / 20);
  const steps = { ArrowLeft: -1, ArrowRight: 1, PageUp: -page, PageDown: page };
  const step = { ...steps, Home: -count, End: count }[key];
  return step && Math.max(0, Math.min(at + step, count - 1));
}

export function hasModifier(event) {
  return event.ctrlKey || event.metaKey || event.altKey;
}

export function offerDetails(figure, source) {
  figure.addEventListener("pointermove", (event) => showTip(source, event));
  figure.addEventListener("pointerleave", hideTip);
  figure.addEventListener("click", (event) => pin(source, source.under(event)));
  // The focus alone pins nothing, so that a pin lasts while Tab passes other figures.
  figure.addEventListener("keydown", (event) => {
    const { key, shiftKey, target } = event;
    if (hasModifier(event) || (shiftKey && key.length > 1) || target.matches("button")) return;
    const from = pinnedIn(source) ?? source.next(null);
    const isFirstArrow = !pinnedIn(source) && key.startsWith("Arrow");
    const spot = from && (isFirstArrow ? from : source.next(from, key));
    if (!spot) return;
    event.preventDefault();
    pin(source, spot);
  });
}

export function setUpDetails() {
  const close = () => pin(null, null);
  document.querySelector("#pinned button").addEventListener("click", close);
  document.addEventListener("keydown", (event) => event.key === "Escape" && close());
  document.addEventListener("scroll", hideTip, true);
}
