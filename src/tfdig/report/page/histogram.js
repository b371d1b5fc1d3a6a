// The bars of a histogram as spots, and the larger view of a table's small one.
import { indexAfter, newElement, offerDetails, pin } from "./details.js";
import { formatCount, formatNumber } from "./format.js";
import { parseDetails } from "./marks.js";

class Bars {
  constructor(figure) {
    this.svg = figure.querySelector("svg");
    const { counts, from, width } = this.svg.dataset;
    this.counts = counts.split(" ").map(Number);
    this.edge = (bin) => Number(from) + bin * Number(width);
    this.cursor = figure.appendChild(newElement("i", "cursor"));
    this.mark(null);
  }

  under({ clientX }) {
    const { left, width } = this.svg.getBoundingClientRect();
    const bin = Math.floor(((clientX - left) / width) * this.counts.length);
    return bin in this.counts ? { bin } : null;
  }

  next(bar, key) {
    const bin = bar ? indexAfter(bar.bin, key, this.counts.length) : 0;
    return bin === undefined ? null : { bin };
  }

  rangeOf(bin) {
    const [from, to] = [this.edge(bin), this.edge(bin + 1)];
    if (!("integers" in this.svg.dataset)) return `${formatNumber(from)} to ${formatNumber(to)}`;
    return to - from <= 1 ? `${from}` : `${from} to ${to - 1}`;
  }

  describe({ bin }) {
    const share = this.counts[bin] / this.counts.reduce((sum, count) => sum + count);
    return [
      this.rangeOf(bin),
      ["count", formatCount(this.counts[bin])],
      ["share", `${Number((100 * share).toPrecision(3))}%`],
    ];
  }

  mark(bar) {
    this.cursor.hidden = !bar;
    this.cursor.style.setProperty("--bin", bar?.bin ?? 0);
    return this.cursor.getBoundingClientRect();
  }
}

export function setUpHistogram(figure) {
  const bars = new Bars(figure);
  offerDetails(figure, bars);
  return bars;
}

// It goes below the table, in the place of the last one.
export function enlargeHistogram(spark) {
  const [name, ...figures] = parseDetails(spark.dataset.details);
  const histogram = newElement("div", "histogram");
  Object.assign(histogram, { tabIndex: 0, role: "group", ariaLabel: `Values of ${name}` });
  histogram.style.cssText = spark.style.cssText;
  const ends = newElement("div", "ends");
  ends.append(...figures.map((figure) => newElement("span", "", figure.join(" "))));
  histogram.append(spark.querySelector("svg").cloneNode(true), ends);
  const figure = newElement("figure", "enlarged");
  figure.append(newElement("figcaption", "", name), histogram);
  const pane = spark.closest(".pane");
  pane.querySelector(".enlarged")?.remove();
  pane.append(figure);
  figure.scrollIntoView({ block: "nearest" });
  const bars = setUpHistogram(histogram);
  histogram.focus();
  pin(bars, { bin: bars.counts.indexOf(Math.max(...bars.counts)) });
}
