// A figure that shows one scope at a time: a treemap or a graph. Each view is a template.
import { setUpSearch } from "./search.js";
import { showTip } from "./tips.js";

function itemsMatching(templates, text) {
  return templates.flatMap(({ content }, view) =>
    [...content.querySelectorAll("[data-item]")].flatMap(({ title, dataset }, item) => {
      const sought = title.split("\n", Number(dataset.item)).join("\n");
      return text && sought.toLowerCase().includes(text) ? [{ view, item }] : [];
    }),
  );
}

// A graph may be wider than its frame, and is read from the top.
function scrollToFirstNode(stage) {
  const frame = stage.querySelector(".graph");
  const nodes = [...stage.querySelectorAll(".node")].sort((a, b) => a.offsetTop - b.offsetTop);
  const first = stage.querySelector(".node.input") ?? nodes[0];
  if (first) frame.scrollLeft = first.offsetLeft + (first.offsetWidth - frame.clientWidth) / 2;
}

export function setUpViews(figure) {
  const templates = [...figure.querySelectorAll("template")];
  const stage = figure.querySelector(".stage");
  const back = figure.querySelector(".back");
  const trail = [0];
  const open = (view) => {
    if (view !== trail.at(-1)) trail.push(view);
    stage.replaceChildren(templates[view].content.cloneNode(true));
    back.disabled = trail.length === 1;
    scrollToFirstNode(stage);
    showTip();
  };
  const openAndFocus = (view) => {
    open(view);
    stage.querySelector(".crumbs b").focus();
  };
  stage.addEventListener("click", ({ target }) => {
    const opener = target.closest("[data-opens]");
    if (opener) openAndFocus(Number(opener.dataset.opens));
  });
  back.addEventListener("click", () => {
    trail.pop();
    openAndFocus(trail.at(-1));
  });
  figure.querySelector("select")?.addEventListener("change", ({ target }) => {
    if (target.value) open(Number(target.value));
  });

  let matches = [];
  const find = (text) => (matches = itemsMatching(templates, text)).length;
  setUpSearch(figure, find, (at) => {
    open(matches[at].view);
    const item = stage.querySelectorAll("[data-item]")[matches[at].item];
    item.classList.add("match");
    item.scrollIntoView({ block: "nearest", inline: "center" });
  });
  scrollToFirstNode(stage);
}
