// A search box, in which Enter goes to the next match and Shift+Enter to the one before.
import { formatMatches } from "./format.js";

// `find` takes lower-case text and returns the number of matches; `visit` takes the number of one.
export function setUpSearch(figure, find, visit) {
  const input = figure.querySelector(".find");
  const output = figure.querySelector(".found");
  let count = 0;
  let at = -1;
  const advance = (backward) => {
    if (count === 0) return;
    at = backward ? (Math.max(at, 0) + count - 1) % count : (at + 1) % count;
    output.value = formatMatches(at, count);
    visit(at);
  };
  const restart = () => {
    count = find(input.value.toLowerCase());
    at = -1;
    output.value = input.value ? formatMatches(at, count) : "";
  };
  input.addEventListener("input", restart);
  input.addEventListener("keydown", (event) => event.key === "Enter" && advance(event.shiftKey));
  return { advance, restart };
}
