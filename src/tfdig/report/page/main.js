// Brings a page to life. It runs after the other modules.
import { setUpCharts } from "./chart.js";
import { setUpDetails } from "./details.js";
import { setUpHistogram } from "./histogram.js";
import { setUpMarks } from "./marks.js";
import { setUpTable } from "./tables.js";
import { setUpTheme } from "./theme.js";
import { setUpTimeline } from "./timeline.js";
import { setUpViews } from "./views.js";

function setUpEach(selector, setUp) {
  return Promise.all([...document.querySelectorAll(selector)].map((figure) => setUp(figure)));
}

setUpTheme();
setUpDetails();
await Promise.all([
  // Marks come first, so that a click pins one before it opens anything.
  setUpEach("[data-marks]", setUpMarks),
  setUpEach("table", setUpTable),
  setUpEach(".views", setUpViews),
  setUpEach(".histogram", setUpHistogram),
  setUpEach(".charts", setUpCharts),
  setUpEach(".timeline", setUpTimeline),
]);
document.body.dataset.ready = "";
