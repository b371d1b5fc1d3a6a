// A search box, in which Enter goes to the next match and Shift+Enter to the one before.
import { formatMatches } from "./format.js";

export const NO_MATCH = 9;

export function soughtIn(input) {
  return input.value.trim().toLowerCase();
}

// Lower is better: the whole name, then its last scopes, and then any part of it.
export function rankOf(name, text) {
  const lower = name.toLowerCase();
  if (!lower.includes(text)) return NO_MATCH;
  return lower === text ? 0 : lower.endsWith(`/${text}`) ? 2 : 4;
}

// `find` takes lower-case text and returns the matches, best first; `visit` takes one of them.
export function setUpSearch(figure, find, visit) {
  const input = figure.querySelector(".find");
  const output = figure.querySelector(".found");
  let matches = [];
  let at = -1;
  const goTo = (number) => {
    if (matches.length === 0) return;
    at = (number + matches.length) % matches.length;
    output.value = formatMatches(at, matches.length);
    visit(matches[at]);
  };
  const advance = (backward) => goTo(backward ? Math.max(at, 0) - 1 : at + 1);
  const restart = () => {
    matches = find(soughtIn(input));
    at = -1;
    output.value = soughtIn(input) ? formatMatches(at, matches.length) : "";
  };
  // Goes to the best match that is wanted, or else to the best of all.
  const seek = (text, isWanted) => {
    input.value = text;
    restart();
    goTo(Math.max(matches.findIndex(isWanted), 0));
  };
  input.addEventListener("input", restart);
  input.addEventListener("keydown", (event) => event.key === "Enter" && advance(event.shiftKey));
  return { advance, restart, seek };
}
