"""The Chrome trace, beside the one that TensorFlow's timeline.py draws."""

import gzip
import json
from collections import Counter, defaultdict
from itertools import pairwise

import pytest

GPU = "/device:GPU:0"


def nanos(micros):
    return round(micros * 1000)


class Trace:
    def __init__(self, text):
        self.events = json.loads(text)["traceEvents"]
        self.slices = self.of("X")
        self.devices = {
            e["pid"]: e["args"]["name"].removesuffix(" Compute")
            for e in self.of("M")
            if e["name"] == "process_name"
        }

    def of(self, phase):
        return [event for event in self.events if event["ph"] == phase]

    def span(self, event):
        return nanos(event["ts"]), nanos(event["ts"]) + nanos(event.get("dur", 0))

    def slices_at(self, point):
        return [
            s
            for s in self.slices
            if (s["pid"], s["tid"]) == (point["pid"], point["tid"])
            and self.span(s)[0] <= nanos(point["ts"]) < self.span(s)[1]
        ]

    def arrows(self):
        """Each end must be inside exactly one slice."""
        ends = {e["id"]: e for e in self.of("f")}
        assert len(ends) == len(self.of("f")) == len(self.of("s"))
        for start in self.of("s"):
            end = ends[start["id"]]
            assert (start["cat"], start["name"], "e") == (end["cat"], end["name"], end["bp"])
            assert start["ts"] <= end["ts"]
            (producer,), (consumer,) = self.slices_at(start), self.slices_at(end)
            yield producer["args"]["name"], consumer["args"]["name"]

    def assert_rows_nest(self):
        named = {(e["pid"], e["tid"]) for e in self.of("M") if e["name"] == "thread_name"}
        rows = defaultdict(list)
        for event in self.slices:
            rows[event["pid"], event["tid"]].append(self.span(event))
        assert set(rows) == named
        for spans in rows.values():
            ends = []
            for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
                ends = [open_end for open_end in ends if open_end > start]
                assert start >= 0 and all(end <= open_end for open_end in ends)
                ends.append(end)

    def described(self):
        """Every slice, with its start from the first."""
        origin = min(s["ts"] for s in self.slices)
        return sorted(
            (
                self.devices[s["pid"]],
                s["args"]["name"],
                s["name"],
                sorted((k, v) for k, v in s["args"].items() if k.startswith("input")),
                s["ts"] - origin,
                s["dur"],
            )
            for s in self.slices
        )


def ours(tfdig, path, *flags):
    return Trace(tfdig("convert", path, "-", "--to", "trace", *flags).stdout)


def theirs(run, **how):
    from tensorflow.python.client.timeline import Timeline

    stats = type(run.step_stats).FromString(run.step_stats.SerializeToString())
    analysis = Timeline(stats).analyze_step_stats(**how)
    return Trace(analysis.chrome_trace.format_to_string()), analysis.allocator_maximums


def records(run):
    return [record for device in run.step_stats.dev_stats for record in device.node_stats]


@pytest.mark.parametrize("model", ["branches", "loop"])
def test_slices_are_timelines_event_for_event(tfdig, record_step, save, model):
    run = record_step(model)
    expected = theirs(run)[0].described()
    trace = ours(tfdig, save(run), "--all-lists")
    trace.assert_rows_nest()
    assert len(expected) > 30
    # timeline.py reads whole microseconds, and tfdig the nanoseconds beside them.
    for mine, other in zip(trace.described(), expected, strict=True):
        assert mine[:4] == other[:4]
        assert mine[4:] == pytest.approx(other[4:], abs=1.001)
    for record in records(run):
        record.all_start_nanos = 0
    assert ours(tfdig, save(run), "--all-lists").described() == expected


def test_arrows_are_timelines_between_any_two_lanes(tfdig, record_step, save):
    run = record_step("branches")
    # With a device for each record no two share a lane, so neither side leaves an arrow out.
    apart = type(run)()
    for i, record in enumerate(records(run)):
        apart.step_stats.dev_stats.add(device=f"/job:a/device:CPU:{i}").node_stats.append(record)
    reference = theirs(apart)[0]
    node_of = {s["pid"]: s["args"]["name"] for s in reference.slices}
    readers = {e["id"]: node_of[e["pid"]] for e in reference.of("t")}
    expected = {(node_of[e["pid"]], readers[e["id"]]) for e in reference.of("s")}
    assert len(expected) > 50

    trace = ours(tfdig, save(apart))
    arrows = dict(zip(trace.arrows(), (e["name"] for e in trace.of("s")), strict=True))
    # timeline.py follows tensors alone, so it draws nothing from a node that has no output.
    makers = {record.node_name for record in records(run) if record.output}
    flows = {pair for pair, kind in arrows.items() if kind == "data" and pair[0] in makers}
    assert flows == expected

    # As recorded, and with the graphs, every such pair on two lanes has its arrow.
    trace = ours(tfdig, save(run))
    lane = {s["args"]["name"]: s["tid"] for s in trace.slices}
    assert set(trace.arrows()) >= {(a, b) for a, b in expected if lane[a] != lane[b]}
    assert all(lane[a] != lane[b] for a, b in trace.arrows())


def test_counters_follow_the_allocation_records(tfdig, record_step, save):
    run = record_step("branches")
    changes = defaultdict(list)
    for memory in (memory for record in records(run) for memory in record.memory):
        changes[memory.allocator_name] += memory.allocation_records
    counters = ours(tfdig, save(run)).of("C")
    assert counters
    for name, listed in changes.items():
        levels = [0] + [e["args"]["bytes"] for e in counters if e["name"] == name]
        steps = [after - before for before, after in pairwise(levels)]
        assert steps == [r.alloc_bytes for r in sorted(listed, key=lambda r: r.alloc_micros)]


def test_without_allocation_records_memory_is_estimated_as_by_timeline(tfdig, build_step, save):
    run = build_step(
        ("a = Const()", 0, 5),
        ("b = Tanh(a)", 10, 5),
        ("c = Add(a, b)", 20, 5),
        ("d = Neg(c)", 30, 5),
    )
    for record, size in zip(records(run), (100, 20, 3, 110), strict=True):
        allocation = record.output.add().tensor_description.allocation_description
        allocation.requested_bytes, allocation.allocator_name = size, "cpu"
    reference, maximums = theirs(run)
    counters = ours(tfdig, save(run)).of("C")
    assert {e["name"] for e in counters} == {"cpu (estimated)"}
    assert [e["args"]["bytes"] for e in counters] == [100, 120, 123, 23, 3, 113, 110, 0]
    assert maximums["cpu"].num_bytes == 123 and len(reference.of("C")) == 8


def test_gpu_work_is_drawn_once_unless_asked(tfdig, build_step, save):
    kernel = ("sgemm", 5, 20)
    run = build_step(
        ("mul = MatMul()", 0, 3),
        (*kernel, GPU + "/stream:all", "mul:MatMul"),
        (*kernel, GPU + "/stream:7", "mul:MatMul"),
    )
    done = tfdig("convert", save(run), "-", "--to", "trace")
    assert [s["args"].get("label") for s in Trace(done.stdout).slices] == [None, "sgemm"]
    assert "1 record" in done.err and "--all-lists" in done.err
    assert ours(tfdig, save(run), "--all-lists").described() == theirs(run)[0].described()


def test_an_xspace_keeps_every_record_and_its_stats(tfdig, profiles):
    trace = ours(tfdig, profiles / "profiler")
    trace.assert_rows_nest()
    summary = tfdig.json("show", profiles / "profiler")
    assert Counter(s["cat"] for s in trace.slices) == {
        "Op": summary["events"],
        "Other": summary["records"] - summary["events"],
    }
    assert [s["args"]["step_num"] for s in trace.slices if "step_num" in s["args"]] == [0, 1]
    assert max(e["args"]["bytes"] for e in trace.of("C")) == summary["allocators"][0]["peak_bytes"]


def test_steps_of_a_series_follow_each_other(tfdig, profiles):
    trace = ours(tfdig, profiles / "steps.pb")
    trace.assert_rows_nest()
    steps = [s["args"]["step"] for s in sorted(trace.slices, key=lambda s: s["ts"])]
    assert steps == sorted(steps) and set(steps) == {0, 1, 2}
    wall = tfdig.json("show", profiles / "steps.pb")["wall_us"]
    assert max(trace.span(s)[1] for s in trace.slices) == nanos(wall)


def test_a_cut_trace_has_no_dangling_arrow(tfdig, build_step, save):
    path = save(
        build_step(("a = A()", 0, 10), ("b = B()", 1, 20), ("c = C(b)", 25, 9), ("d = D(a)", 26, 9))
    )
    assert set(ours(tfdig, path).arrows()) == {("b", "c"), ("a", "d")}
    cut = ours(tfdig, path, "--window", "15:")
    assert [(s["name"], s["ts"]) for s in cut.slices] == [("B", 1), ("C", 25), ("D", 26)]
    assert not list(cut.arrows())  # b and c now share a lane, and a is gone
    assert not ours(tfdig, path, "--no-arrows").of("s")
    assert ours(tfdig, path, "--window", "1s:").events == []


def test_names_stay_text(tfdig, build_step, save):
    names = ['"},\\\n\x1b[2Jé', "long" * 500]
    run = build_step(*(("", i, 1, "/cpu:0", name) for i, name in enumerate(names)))
    assert [s["name"] for s in ours(tfdig, save(run)).slices] == names
    assert "\x1b" not in tfdig("show", save(run)).out


def test_the_name_of_the_output_chooses_trace_and_gzip(tfdig, profiles, tmp_path):
    for name in ("t.json", "t.json.gz"):
        tfdig("convert", profiles / "run_metadata.pb", tmp_path / name)
    plain = (tmp_path / "t.json").read_bytes()
    assert Trace(plain).slices and gzip.decompress((tmp_path / "t.json.gz").read_bytes()) == plain
