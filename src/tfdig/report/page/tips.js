// Details on hover and on focus, which come sooner than a browser's own.

export function showTip(text, x, y) {
  const tip = document.getElementById("tip");
  tip.hidden = !text;
  if (!text) return;
  tip.textContent = text;
  const fitsBelow = y + 18 + tip.offsetHeight < innerHeight;
  const rightmost = document.documentElement.clientWidth - tip.offsetWidth - 4;
  tip.style.left = `${Math.max(4, Math.min(x + 12, rightmost))}px`;
  tip.style.top = `${fitsBelow ? y + 18 : y - 10 - tip.offsetHeight}px`;
}

function tipOf(target) {
  const owner = target.closest("[title], [data-tip]");
  if (owner?.title) {
    owner.dataset.tip = owner.title;
    owner.setAttribute("aria-description", owner.title);
    owner.removeAttribute("title");
  }
  return owner?.dataset.tip;
}

export function setUpTips() {
  const { body } = document;
  // In the capturing phase, so that the timeline can then show its own.
  body.addEventListener("pointermove", (e) => showTip(tipOf(e.target), e.clientX, e.clientY), true);
  body.addEventListener("pointerleave", () => showTip());
  body.addEventListener("keydown", (event) => event.key === "Escape" && showTip());
  body.addEventListener("focusin", ({ target }) => {
    const { left, bottom } = target.getBoundingClientRect();
    showTip(tipOf(target), left, bottom - 12);
  });
}
