// A figure that shows one scope at a time: a treemap or a graph. Each view is a template.
import { adoptMarks, parseDetails, pinMark } from "./marks.js";
import { NO_MATCH, rankOf, setUpSearch } from "./search.js";

// An inner tile or a neighbour is found in its own view.
const ITEMS = "[data-item]:not(.inner > *, .outside)";

function itemsOf(templates) {
  return templates.flatMap(({ content }, view) =>
    [...content.querySelectorAll(ITEMS)].map(({ title, dataset }, item) => {
      const [name, ...details] = parseDetails(title).slice(0, Number(dataset.item));
      return { view, item, name, others: details.map(([, value]) => value) };
    }),
  );
}

function itemsMatching(items, text) {
  const ranked = items.map((item) => {
    const others = item.others.map((other) => rankOf(other, text) + 1);
    return { ...item, rank: Math.min(rankOf(item.name, text), ...others) };
  });
  return ranked.filter(({ rank }) => rank < NO_MATCH).sort((a, b) => a.rank - b.rank);
}

// A graph may be far larger than its frame.
function centreOn(stage, node) {
  const frame = stage.querySelector(".graph");
  if (!frame || !node) return;
  const left = node.offsetLeft + (node.offsetWidth - frame.clientWidth) / 2;
  frame.scrollTo(left, node.offsetTop - frame.clientHeight / 3);
}

function centreOnContent(stage) {
  const choices = [".node.pinned", ".node.input", ".node:not(.outside)"];
  centreOn(stage, choices.map((choice) => stage.querySelector(choice)).find(Boolean));
}

export function setUpViews(figure) {
  const templates = [...figure.querySelectorAll("template")];
  const stage = figure.querySelector(".stage");
  const back = figure.querySelector(".back");
  const trail = [0];
  const open = (view) => {
    if (view !== trail.at(-1)) trail.push(view);
    stage.replaceChildren(templates[view].content.cloneNode(true));
    adoptMarks(stage);
    back.disabled = trail.length === 1;
    centreOnContent(stage);
  };
  const reveal = (item) => {
    centreOn(stage, item.closest(".node"));
    pinMark(item);
  };
  const goBack = () => {
    if (trail.length === 1) return;
    trail.pop();
    open(trail.at(-1));
    stage.focus();
  };
  stage.addEventListener("click", ({ target }) => {
    const opener = target.closest("[data-opens]");
    if (!opener) return;
    const details = target.closest("[data-details]")?.dataset.details;
    open(Number(opener.dataset.opens));
    stage.focus();
    const same = [...stage.querySelectorAll(ITEMS)].find((one) => one.dataset.details === details);
    if (same) reveal(same);
  });
  back.addEventListener("click", goBack);
  stage.addEventListener("keydown", ({ key }) => key === "Backspace" && goBack());
  figure.querySelector("select")?.addEventListener("change", ({ target }) => {
    if (target.value) open(Number(target.value));
  });

  let items = null;
  const find = (text) => (text ? itemsMatching((items ??= itemsOf(templates)), text) : []);
  setUpSearch(figure, find, ({ view, item }) => {
    open(view);
    reveal(stage.querySelectorAll(ITEMS)[item]);
  });
  let width = 0;
  new ResizeObserver(() => {
    if (width !== stage.clientWidth) centreOnContent(stage);
    width = stage.clientWidth;
  }).observe(stage);
}
