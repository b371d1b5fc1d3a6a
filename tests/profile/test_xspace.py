"""XSpace, and the profiler's log folders."""

import gzip
import json


def self_times(tfdig, *words):
    return {(r["name"], r["op"]): r["self_us"] for r in tfdig.json("ls", *words, "--by", "node")}


def test_a_fresh_log_folder_finds_its_profile(tfdig, tf, tmp_path):
    square = tf.function(lambda x: tf.matmul(x, x, name="square"))
    square(tf.eye(64))
    with tf.profiler.experimental.Profile(str(tmp_path)):
        for _ in range(3):
            square(tf.eye(64))
    (file,) = tmp_path.rglob("*.xplane.pb")
    expected = tfdig.json_lines("cat", file, "square")
    assert [event["op"] for event in expected] == ["MatMul"] * 3
    for folder in (tmp_path, tmp_path / "plugins", file.parent):
        assert tfdig.json_lines("cat", folder, "square") == expected
        assert tfdig.json("verify", folder)["kind"] == "profile"


def test_what_counts_on_a_host_and_a_gpu(tfdig, build_space, save):
    xla = {"hlo_op": "fusion.12", "hlo_module": "jit_f"}
    host = [
        ("inner:Relu", 10, 20),
        ("runtime::Step", 5, 50),
        ("outer/call:While", 0, 100),
        ("Iterator::Batch", 200, 7),
        ("launch", 300, 2, xla | {"correlation_id": 1}),
        ("$train.py:12 step", 0, 400),
    ]
    kernels = [
        ("gemm", 302, 40, xla),
        ("conv_kernel", 310, 10, {"tf_op": "net/conv:Conv2D"}),
        ("MemcpyD2H", 350, 3),
    ]
    gpu = {"Stream #7": kernels, "TensorFlow Ops": [("net/conv:Conv2D", 310, 10)]}
    path = save(build_space({"/host:CPU": {"main": host}, "/device:GPU:0": gpu}))
    assert self_times(tfdig, path) == {
        ("outer/call", "While"): 80,
        ("inner", "Relu"): 20,
        ("Iterator::Batch", "Dataset"): 7,
        ("jit_f/fusion.12", "fusion"): 40,
        ("net/conv", "Conv2D"): 10,
        ("MemcpyD2H", "MemcpyD2H"): 3,
    }
    shown = tfdig.json("show", path)
    assert (shown["records"], shown["critical_path_us"]) == (10, None)
    assert [(g["device"], g["duration_us"]) for g in shown["idle_gaps"]] == [("/device:GPU:0", 8)]
    assert "no critical path" in tfdig("ls", path, "--critical-path", exit=2).err


def test_a_tpu_counts_its_xla_ops_and_no_aggregate(tfdig, build_space, save):
    lines = {"XLA Ops": [("dot.1", 2, 5), ("while.3", 0, 9)], "XLA Modules": [("jit", 0, 9)]}
    space = build_space({"/device:TPU:0": lines})
    space.planes[0].lines[0].events.add(metadata_id=1, num_occurrences=4, duration_ps=10**9)
    assert self_times(tfdig, save(space)) == {("dot.1", "dot"): 5, ("while.3", "while"): 4}
    assert "no usable start" in tfdig("convert", save(space), "-", "--to", "trace").err


def test_overlapping_events_of_a_line_get_another_row(tfdig, build_space, save):
    space = build_space({"/host:CPU": {"main": [("a", 0, 10), ("b", 5, 10), ("c", 6, 2)]}})
    events = json.loads(tfdig("convert", save(space), "-", "--to", "trace").out)["traceEvents"]
    rows = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
    slices = {e["name"]: rows[e["tid"]] for e in events if e["ph"] == "X"}
    assert slices == {"a": "main", "b": "main (2)", "c": "main"}


def test_the_tensors_live_at_the_peak(tfdig, build_space, save):
    def change(name, at, address, size, level):
        stats = {"allocator_name": "bfc", "addr": address, "allocation_bytes": size}
        stats |= {
            "bytes_allocated": level,
            "tf_op": f"n{at}",
            "shape": "[2,8]",
            "data_type": "half",
        }
        return f"Memory{name}", at, 0, stats

    events = [
        ("x:Op", 0, 9),
        change("Allocation", 1, 100, 32, 1032),
        change("Allocation", 2, 200, 64, 1096),
        change("Deallocation", 3, 100, 32, 1064),
        change("Allocation", 4, 100, 256, 1320),
        change("Deallocation", 5, 200, 64, 1256),
    ]
    (peak,) = tfdig.json("show", save(build_space({"/host:CPU": {"a": events}})))["allocators"]
    assert (peak["peak_bytes"], peak["at_us"]) == (1320, 4)
    assert [tuple(live.values()) for live in peak["live"]] == [
        ("n4", "float16", [2, 8], 256),
        ("n2", "float16", [2, 8], 64),
    ]


def test_runs_and_hosts(tfdig, build_space, save, tmp_path):
    def host(node, started_ns):
        return build_space({"/host:CPU": {"main": [(f"{node}:Op", 0, 10)]}}, started_ns)

    save(host("old", 10**18), "plugins/profile/2026_01_01/a.xplane.pb")
    save(host("first", 10**18), "plugins/profile/2026_02_01/a.xplane.pb")
    later = gzip.compress(host("second", 10**18 + 4000).SerializeToString())
    save(later, "plugins/profile/2026_02_01/b.xplane.pb.gz")

    def events(*flags):
        lines = tfdig.json_lines("cat", tmp_path, *flags)
        return [(e["device"], e["node"], e["start_us"]) for e in lines]

    assert events() == [("a /host:CPU", "first", 0), ("b /host:CPU", "second", 4)]
    assert "latest of 2" in tfdig("show", tmp_path).err
    assert events("--host", "b") == [("/host:CPU", "second", 0)]
    assert events("--run", "2026_01_01") == [("/host:CPU", "old", 0)]
    assert "first:Op" in tfdig("cat", tmp_path, "--select", "second").out  # metadata stays
    assert tfdig("cat", tmp_path, "--select", "second").out.count("events {") == 1
    assert "a, b" in tfdig("ls", tmp_path, "--host", "c", exit=2).err
    assert "--host" in tfdig("cat", tmp_path, "--raw", exit=2).err
    tfdig("diff", tmp_path, tmp_path, "--run", "2026_01_01", "--run", "2026_02_01", exit=1)


def test_verify_finds_events_without_metadata(tfdig, build_space, save):
    space = build_space({"/host:CPU": {"main": [("a:Op", 0, 1)]}})
    space.planes[0].lines[0].events.add(metadata_id=77)
    assert "metadata is missing" in tfdig("verify", save(space), exit=1).out
