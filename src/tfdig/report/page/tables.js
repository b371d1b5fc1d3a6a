// Sorting and filtering the rows of a table.
import { formatCount } from "./format.js";
import { enlargeHistogram } from "./histogram.js";
import { soughtIn } from "./search.js";

const collator = new Intl.Collator("en", { numeric: true });

function sortRows(table, heading) {
  const cellOf = (row) => row.cells[heading.cellIndex];
  const rows = [...table.tBodies[0].rows];
  const byNumber = rows.some((row) => "value" in cellOf(row).dataset);
  const before = heading.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : byNumber;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");

  const keyOf = (cell) => (byNumber ? Number(cell.dataset.value) : cell.textContent);
  const keyed = rows.map((row) => ({ row, key: keyOf(cellOf(row)) }));
  const compare = byNumber ? (a, b) => a - b : collator.compare;
  const sign = descending ? -1 : 1;
  keyed.sort((a, b) => Number.isNaN(a.key) - Number.isNaN(b.key) || sign * compare(a.key, b.key));
  table.tBodies[0].replaceChildren(...keyed.map(({ row }) => row));
}

function filterRows(table, input) {
  const text = soughtIn(input);
  const rows = [...table.tBodies[0].rows];
  for (const row of rows) {
    row.hidden = ![...row.cells].some((cell) => cell.textContent.toLowerCase().includes(text));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  const all = `${formatCount(rows.length)} rows`;
  input.nextElementSibling.value = text ? `${formatCount(shown)} of ${all}` : all;
}

export function setUpTable(table) {
  table.tHead.addEventListener("click", ({ target }) => {
    if (target.closest("th")) sortRows(table, target.closest("th"));
  });
  // On the frame, so that it comes after the click has pinned the small histogram.
  table.parentElement.addEventListener("click", ({ target }) => {
    if (target.closest(".spark")) enlargeHistogram(target.closest(".spark"));
  });
  const input = table.closest(".pane").querySelector(".filter");
  input?.addEventListener("input", () => filterRows(table, input));
}
