// Brings a page to life. It runs after the other modules.
import { setUpTable } from "./tables.js";
import { setUpTheme } from "./theme.js";
import { setUpTimeline } from "./timeline.js";
import { setUpTips } from "./tips.js";
import { setUpViews } from "./views.js";

setUpTheme();
setUpTips();
document.querySelectorAll("table").forEach(setUpTable);
document.querySelectorAll(".views").forEach(setUpViews);
await Promise.all([...document.querySelectorAll(".timeline")].map(setUpTimeline));
document.body.dataset.ready = "";
