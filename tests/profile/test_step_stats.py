"""Reading StepStats and RunMetadata, and their summaries."""

import codecs
import csv
import gzip
import io
import random
from collections import Counter

import pytest
from google.protobuf import json_format, proto

GPU = "/device:GPU:0"
OTHER = "/job:localhost/replica:0/task:0/device:CPU:1"


def column(rows, key="name"):
    return [row[key] for row in rows]


def series(*messages):
    out = io.BytesIO()
    for message in messages:
        proto.serialize_length_prefixed(message, out)
    return out.getvalue()


@pytest.fixture
def small(build_step):
    return build_step(
        ("in/x = Const()", 0, 10),
        ("net/a/mul = MatMul(in/x)", 10, 30),
        ("net/b/mul = MatMul(in/x/_1)", 20, 40, OTHER),
        ("out = Add(net/a/mul, net/b/mul/_3)", 100, 5),
    )


def test_show(tfdig, small, save):
    shown = tfdig.json("show", save(small))
    keys = ("format", "steps", "events", "devices", "wall_us", "busy_us", "critical_path_us")
    assert [shown[key] for key in keys] == ["run_metadata", 1, 4, 2, 105, 65, 55]
    assert [(d["wall_us"], d["busy_us"]) for d in shown["device_times"]] == [(105, 45), (40, 40)]
    assert shown["top_ops"][0]["share"] == pytest.approx(70 / 85)
    (gap,) = shown["idle_gaps"]
    assert [gap[k] for k in ("start_us", "duration_us", "after", "before")] == [
        40,
        60,
        "net/a/mul",
        "out",
    ]


def test_show_fits_a_screen_and_says_what_it_cut(tfdig, profiles):
    text = tfdig("show", profiles / "run_metadata.pb").out
    assert len(text.splitlines()) < 45 and "Operations (6 of " in text


def test_groups(tfdig, small, save):
    def ls(*flags):
        return [
            (r["name"], r["count"], r["self_us"]) for r in tfdig.json("ls", save(small), *flags)
        ]

    assert ls() == [("MatMul", 2, 70), ("Const", 1, 10), ("Add", 1, 5)]
    assert ls("--by", "scope") == [("net", 2, 70), ("in", 1, 10), ("(none)", 1, 5)]
    assert ls("--by", "scope", "--depth", 5, "--top", 2) == [("net/b", 1, 40), ("net/a", 1, 30)]
    assert ls("--by", "device")[1] == (OTHER, 1, 40)
    stats = tfdig.json("stats", save(small))[0]
    assert [stats[key] for key in ("name", "min", "max", "mean")] == ["MatMul", 30, 40, 35]


def test_a_fresh_step_adds_up(tfdig, record_step, save):
    run = record_step("loop")
    records = [record for device in run.step_stats.dev_stats for record in device.node_stats]
    nanos, counts = Counter(), Counter(record.node_name for record in records)
    for record in records:
        nanos[record.node_name] += record.all_end_rel_nanos
    rows = tfdig.json("ls", save(run), "--by", "node")
    assert {r["name"]: r["count"] for r in rows} == counts
    assert {r["name"]: round(r["total_us"] * 1000) for r in rows} == nanos
    turns = tfdig.json_lines("cat", save(run), next(r["name"] for r in rows if r["op"] == "Tanh"))
    output = {"slot": 0, "dtype": "float32", "shape": [8, 32], "bytes": 1024}
    assert column(turns, "outputs") == [[output]] * 6
    assert tfdig("cat", save(run.step_stats)).out == str(run.step_stats)


@pytest.mark.parametrize(
    "encode",
    [
        lambda m: gzip.compress(m.SerializeToString()),
        lambda m: series(m),
        lambda m: gzip.compress(series(m)),
        lambda m: str(m).encode(),
        lambda m: ("# a note\n\n" + str(m)).replace("\n", "\r\n").encode("utf-8-sig"),
        lambda m: codecs.BOM_UTF16_BE + str(m).encode("utf-16-be"),
        lambda m: gzip.compress(str(m).encode()),
        lambda m: json_format.MessageToJson(m, sort_keys=True).encode(),
    ],
)
def test_every_encoding_gives_the_same(tfdig, small, save, encode):
    small.partition_graphs.add().node.add(name="unused")
    for message in (small, small.step_stats):
        expected = tfdig.json("show", save(message))
        assert tfdig.json("show", save(encode(message), "no_extension")) == expected
        assert tfdig.json("show", "-", stdin=encode(message)) == expected


def test_a_series(tfdig, small, build_step, save, tmp_path):
    path = save(series(small, build_step(), build_step(("x = Neg()", 500, 7))))
    shown = tfdig.json("show", path)
    assert [shown[key] for key in ("steps", "wall_us", "critical_path_us")] == [3, 112, 62]
    (event,) = tfdig.json_lines("cat", path, "--step", 2)
    assert (event["step"], event["start_us"]) == (2, 0)
    assert tfdig.json("show", path, "--step", 1)["events"] == 0
    assert "'3'" in tfdig("ls", path, "--step", 3, exit=2).err
    assert "--step" in tfdig("convert", path, tmp_path / "one", "--to", "run_metadata", exit=2).err
    assert tfdig("cat", path, "--step", 0, "--raw").stdout == small.SerializeToString()
    tfdig("diff", path, path, "--step", 0, "--step", 2, exit=1)


@pytest.mark.parametrize(
    ("lists", "counted"),
    [
        (["/stream:all", "/stream:7", "/sync"], 1),
        (["/stream:7", "/stream:8"], 2),
        (["/memcpy", "/stream:9<MemcpyH2D>"], 1),
    ],
)
def test_gpu_work_counts_once(tfdig, build_step, save, lists, counted):
    kernels = [("sgemm", 5, 100, GPU + name, "mul:MatMul#id=1#") for name in lists]
    run = build_step(("mul = MatMul()", 0, 3), ("", 0, 3, "/host:CPU", "mul:MatMul"), *kernels)
    (row,) = tfdig.json("ls", save(run))
    assert (row["self_us"], row["accelerator_us"]) == (3 + 100 * counted, 100 * counted)


def test_the_peak_and_its_tensors(tfdig, small, save):
    x, product, last = small.step_stats.dev_stats[0].node_stats
    for record, changes in (
        (x, [(1, 64), (39, -64)]),
        (product, [(11, 256), (12, 1000), (38, -1000), (104, -256)]),
        (last, [(101, 16)]),
    ):
        memory = record.memory.add(allocator_name="bfc")
        for at, size in changes:
            memory.allocation_records.add(alloc_micros=x.all_start_micros + at, alloc_bytes=size)
    tensor = product.output.add().tensor_description
    tensor.dtype = 1
    tensor.shape.dim.add(size=50)
    description = tensor.allocation_description
    description.requested_bytes, description.allocated_bytes = 200, 256
    description.allocator_name = "bfc"
    (peak,) = tfdig.json("show", save(small))["allocators"]
    assert (peak["peak_bytes"], peak["at_us"]) == (1320, 12)
    assert [tuple(live.values()) for live in peak["live"]] == [
        ("net/a/mul", None, None, 1000),
        ("net/a/mul", "float32", [50], 256),
        ("in/x", None, None, 64),
    ]
    for window, level in (("50:90", 256), ("50:", 272), (":5", 64)):
        shown = tfdig.json("show", save(small), "--window", window)
        assert shown["allocators"][0]["peak_bytes"] == level


def slow_critical_path(events, graph):
    """The definition in docs/formats/profile.md, followed word for word."""
    events = sorted(events, key=lambda event: event[1])
    ran = {node for node, _, _ in events}
    chains = []
    for i, (node, start, duration) in enumerate(events):
        inputs = set(graph[node])
        for _ in graph:
            inputs |= {further for name in inputs - ran for further in graph[name]}
        done = {n: j for j, (n, s, d) in enumerate(events[:i]) if n in inputs and s + d <= start}
        length, chain = max(
            (chains[j] for j in sorted(done.values())), key=lambda c: c[0], default=(0, [])
        )
        chains.append((length + duration, [*chain, (node, start - events[0][1])]))
    return max(chains, key=lambda c: c[0])[1]


@pytest.mark.parametrize("seed", range(40))
def test_critical_path_through_cycles_repeats_and_silent_nodes(tfdig, build_step, save, seed):
    rng = random.Random(seed)
    names = [f"n{i}" for i in range(16)]
    graph = {name: rng.sample(names, rng.randrange(3)) for name in names}
    events = [(rng.choice(names[:8]), rng.randrange(60), rng.randrange(9)) for _ in range(40)]
    run = build_step(*((f"{node} = Op(stale)", start, length) for node, start, length in events))
    nodes = run.partition_graphs.add().node
    for name, inputs in graph.items():
        nodes.add(name=name, input=[rng.choice(["{}", "^{}", "{}:1"]).format(i) for i in inputs])
    path = tfdig.json("ls", save(run), "--critical-path")
    assert [(e["node"], e["start_us"]) for e in path] == slow_critical_path(events, graph)


def test_critical_path_crosses_send_and_recv(tfdig, build_step, save):
    run = build_step(("a = A()", 0, 5), ("b = B()", 9, 5, OTHER), ("lone = C()", 0, 8))
    nodes = run.partition_graphs.add().node
    nodes.add(name="send", op="_Send", input=["a"]).attr["tensor_name"].s = b"edge"
    nodes.add(name="recv", op="_Recv").attr["tensor_name"].s = b"edge"
    nodes.add(name="b", op="B", input=["^recv"])
    assert column(tfdig.json("ls", save(run), "--critical-path"), "node") == ["a", "b"]
    assert column(tfdig.json("ls", save(run.step_stats), "--critical-path"), "node") == ["lone"]


@pytest.mark.parametrize(
    ("flags", "kept"),
    [
        (["--window", "10:20"], ["net/a/mul"]),
        (["--window", "0.05ms:"], ["net/b/mul", "out"]),
        (["--window", ":10000ns"], ["in/x"]),
        (["--min-duration", "30us"], ["net/a/mul", "net/b/mul"]),
        (["--select", "^in/", "--select", "Add"], ["in/x", "out"]),
        (["--exclude", "mul"], ["in/x", "out"]),
        (["--device", "CPU:1"], ["net/b/mul"]),
    ],
)
def test_every_verb_filters(tfdig, small, save, flags, kept):
    path = save(small)
    assert column(tfdig.json_lines("cat", path, *flags), "node") == kept
    assert sorted(column(tfdig.json("ls", path, "--by", "node", *flags))) == kept
    assert tfdig.json("show", path, *flags)["events"] == len(kept)
    done = tfdig("convert", path, "-", "--to", "csv", *flags)
    assert column(csv.DictReader(io.StringIO(done.out)), "node") == kept
    assert f"keep {len(kept)} of 4 events" in done.err
    cut = type(small).FromString(tfdig("convert", path, "-", "--to", "run_metadata", *flags).stdout)
    assert sorted(n.node_name for d in cut.step_stats.dev_stats for n in d.node_stats) == kept
    assert tfdig("cat", path, *flags).out == str(cut)
    tfdig("verify", path, *flags)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["ls", "--window", "5"], "START:END"),
        (["ls", "--window", "9:3"], "'9:3'"),
        (["ls", "--min-duration", "soon"], "'soon'"),
        (["ls", "--select", "absent"], "'absent'"),
        (["ls", "--depth", "2"], "--by scope"),
        (["show", "--tag", "x"], "event file"),
        (["show", "--run", "x"], "log folder"),
        (["cat", "net/a/mull"], "did you mean"),
    ],
)
def test_wrong_calls(tfdig, small, save, words, said):
    assert said in tfdig(words[0], save(small), *words[1:], exit=2).err


def test_diff_as_a_regression_check(tfdig, build_step, save):
    a = save(build_step(("a = Slow()", 0, 100), ("b = Fast()", 0, 100), ("c = Tiny()", 0, 1)), "a")
    b = save(build_step(("a = Slow()", 0, 110), ("b = Fast()", 0, 50), ("d = New()", 0, 2)), "b")

    def changed(*flags):
        result = tfdig.json("diff", a, b, *flags, exit=(0, 1))
        tfdig("diff", a, b, *flags, exit=0 if result["equal"] else 1)
        return column(result["changes"])

    assert changed() == ["Fast", "Slow", "New", "Tiny"]
    assert changed("--threshold", "9.9%", "--slower") == ["Slow", "New"]
    assert changed("--threshold", 10) == ["Fast", "New", "Tiny"]
    assert changed("--threshold", 10, "--slower", "--min-change", "5us") == []
    assert changed("--select", "New") == ["New"]
    assert "neither" in tfdig("diff", a, b, "--select", "typo", exit=2).err


def test_csv_cells_never_run_as_formulas(tfdig, build_step, save):
    run = build_step(("", 0, 1, "/cpu:0", "=1+1"), ("", 2, 3, "/cpu:0", 'a,"b"'))
    assert tfdig("convert", save(run), "-", "--to", "csv").out.splitlines() == [
        "step,device,node,op,start_ns,duration_ns",
        "0,/cpu:0,'=1+1,'=1+1,0,1000",
        '0,/cpu:0,"a,""b""","a,""b""",2000,3000',
    ]


def test_pprof_has_a_sample_for_each_node(tfdig, small, save):
    from tensorflow.core.profiler.profile_pb2 import Profile

    done = tfdig("convert", save(small), "-", "--to", "pprof")
    profile = Profile.FromString(gzip.decompress(done.stdout))
    functions = {f.id: profile.string_table[f.name] for f in profile.function}
    frames = {place.id: functions[place.line[0].function_id] for place in profile.location}
    samples = {tuple(frames[i] for i in s.location_id): list(s.value) for s in profile.sample}
    assert len(samples) == 4 and profile.string_table[0] == ""
    assert samples["MatMul", "net/b/mul", "net/b", "net", OTHER] == [1, 40_000]


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda data: data[:-9], "truncated"),
        (lambda data: gzip.compress(data)[:-30], "truncated"),
        (lambda data: data.decode(errors="replace").encode(), "text tool"),
    ],
)
@pytest.mark.parametrize("name", ["run_metadata.pb", "steps.pb"])
def test_damage_is_named(tfdig, profiles, save, tmp_path, name, damage, said):
    path = save(damage((profiles / name).read_bytes()))
    assert said in tfdig("verify", path, exit=1).out
    error = tfdig("convert", path, tmp_path / "t.json", exit=1).err
    assert said in error and path.name in error
    assert not (tmp_path / "t.json").exists()


def test_impossible_times(tfdig, small, save):
    record = small.step_stats.dev_stats[0].node_stats[0]
    record.all_end_rel_micros = -4
    assert "negative duration" in tfdig("ls", save(small)).err
    assert "negative duration" in tfdig("verify", save(small), exit=1).out
    record.all_start_micros = 2**63 - 1
    assert "26 days" in tfdig("ls", save(small), exit=2).err
    assert tfdig("cat", save(small)).out == str(small)
