// Numbers as the command prints them.

function threeDigits(number, unit) {
  const size = Math.abs(number);
  return `${number.toFixed(size < 9.995 ? 2 : size < 99.95 ? 1 : 0)} ${unit}`;
}

function timeUnit(picos) {
  const units = [
    [1e12, "s"],
    [1e9, "ms"],
    [1e6, "us"],
  ];
  return units.find(([size]) => Math.abs(picos) >= size) ?? [1e3, "ns"];
}

export function formatTime(picos) {
  const [size, unit] = timeUnit(picos);
  if (picos === 0) return "0";
  return unit === "ns" ? `${Math.round(picos / size)} ns` : threeDigits(picos / size, unit);
}

// With enough digits to tell it from a time `step` later.
export function formatInstant(picos, step) {
  const [size, unit] = timeUnit(picos);
  const digits = Math.min(Math.max(Math.ceil(Math.log10(size / step) - 1e-9), 0), 12);
  return picos === 0 ? "0" : `${(picos / size).toFixed(digits)} ${unit}`;
}

export function formatBytes(bytes) {
  if (bytes < 1024) return `${bytes} B`;
  const power = Math.floor(Math.log2(bytes) / 10);
  return threeDigits(bytes / 1024 ** power, `${"KMGTPE"[power - 1]}iB`);
}

export function formatNumber(number) {
  if (Math.abs(number) === Infinity) return number > 0 ? "inf" : "-inf";
  const rounded = Number(number.toPrecision(6));
  const isPlain = rounded === 0 || (Math.abs(rounded) >= 1e-4 && Math.abs(rounded) < 1e6);
  return isPlain ? `${rounded}` : rounded.toExponential();
}

export function formatCount(count) {
  return count.toLocaleString("en");
}

// For a search that has come to match `at`, or to none yet with -1.
export function formatMatches(at, count) {
  if (at >= 0) return `${formatCount(at + 1)} of ${formatCount(count)}`;
  return count === 1 ? "1 match" : `${formatCount(count)} matches`;
}
