"""The exports, read by the tools that they are for. These need Go, Node and npm."""

import json
import subprocess
from collections import Counter
from pathlib import Path

import pytest

pytestmark = pytest.mark.extended

# The trace importer of Chromium's DevTools, as its makers publish it for Lighthouse.
ENGINE, ENGINE_VERSION = "@paulirish/trace_engine", "0.0.65"


def output_of(*words):
    return subprocess.run(
        list(map(str, words)), stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def imported(engine, trace):
    return json.loads(output_of("node", Path(__file__).with_name("read_trace.mjs"), engine, trace))


@pytest.fixture(scope="module")
def engine(build_folder):
    folder = build_folder / "npm/node_modules" / ENGINE
    if not folder.exists():
        package = f"{ENGINE}@{ENGINE_VERSION}"
        output_of("npm", "install", "--ignore-scripts", "--prefix", build_folder / "npm", package)
    return folder


@pytest.fixture(params=["fresh", "steps.pb", "profiler"])
def source(request, profiles, record_step, save):
    return save(record_step("branches")) if request.param == "fresh" else profiles / request.param


def test_go_tool_pprof(tfdig, source, tmp_path):
    tfdig("convert", source, tmp_path / "step.pprof")
    for sample, unit, key, scale in (("self", "ns", "self_us", 1000), ("count", "", "count", 1)):
        flags = ["-top", "-nodefraction=0", f"-sample_index={sample}", f"-unit={unit or 'count'}"]
        report = output_of("go", "tool", "pprof", *flags, tmp_path / "step.pprof")
        rows = [line.split(None, 5) for line in report.split("cum%\n")[1].splitlines()]
        flat = {row[5]: int(row[0].removesuffix(unit)) for row in rows if row[0] != "0"}
        assert flat == {r["name"]: round(r[key] * scale) for r in tfdig.json("ls", source)}


def test_the_trace_importer_of_devtools(tfdig, engine, source, tmp_path):
    written = tfdig.json("convert", source, tmp_path / "trace.json")
    read = imported(engine, tmp_path / "trace.json")
    assert len(read["slices"]) == written["slices"]
    assert all(s["row"] for s in read["slices"])
    assert Counter(
        (s["device"], s["node"], s["dur"]) for s in read["slices"] if s["cat"] == "Op"
    ) == Counter(
        (e["device"], e["node"], e["duration_us"]) for e in tfdig.json_lines("cat", source)
    )


def test_devtools_ties_arrows_to_their_slices(tfdig, engine, build_step, save, tmp_path):
    run = build_step(
        ("a = A()", 0, 9), ("b = B()", 1, 9), ("c = C(b)", 20, 9), ("d = D(^a)", 21, 9)
    )
    tfdig("convert", save(run), tmp_path / "trace.json")
    assert imported(engine, tmp_path / "trace.json")["flows"] == [["a", "d"], ["b", "c"]]
