"""Measures the report of 200,000 events: its size, its loading and the frames of a zoom."""

from __future__ import annotations

import argparse
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from jobs.profile import RECORDS, write_step
from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

# Zooms in to single events and out again, a turn of the wheel in each frame. Reading a pixel makes
# the browser finish its drawing, so that the time has that too.
ZOOM = """async () => {
  const canvas = document.querySelector(".lanes canvas");
  const frame = () => new Promise(requestAnimationFrame);
  const times = [];
  for (let i = 0; i < 120; i++) {
    let start;
    requestAnimationFrame(() => (start = performance.now()));
    const turn = { deltaY: i < 60 ? -15 : 15, ctrlKey: true, clientX: 900, bubbles: true };
    canvas.dispatchEvent(new WheelEvent("wheel", turn));
    await frame();
    for (const one of document.querySelectorAll("canvas")) {
      one.getContext("2d").getImageData(0, 0, 1, 1);
    }
    times.push(performance.now() - start);
  }
  return times;
}"""


def measure_in_browser(report: Path) -> dict[str, str]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1920, "height": 1080})
        start = time.perf_counter()
        page.goto(report.as_uri())
        page.wait_for_selector("body[data-ready]")
        loading = time.perf_counter() - start
        frames = page.evaluate(ZOOM)
    return {
        "opening, s": f"{loading:.2f}",
        "median frame, ms": f"{statistics.median(frames):.1f}",
        "95th percentile, ms": f"{statistics.quantiles(frames, n=20)[-1]:.1f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default = Path(__file__).resolve().parents[1] / "build/release"
    parser.add_argument("--build", type=Path, default=default)
    program = parser.parse_args().build / "tfdig"
    with tempfile.TemporaryDirectory() as folder:
        step, report = Path(folder, "step.pb"), Path(folder, "step.html")
        write_step(step, RECORDS)
        start = time.perf_counter()
        subprocess.run([program, "report", step, "-o", report], check=True, capture_output=True)
        row = {
            "events": f"{RECORDS:,}",
            "writing, s": f"{time.perf_counter() - start:.2f}",
            "page, MB": f"{report.stat().st_size / 1e6:.1f}",
            **measure_in_browser(report),
        }
    for cells in (list(row), ["---"] * len(row), list(row.values())):
        print("|", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
