"""Real TensorFlow runs out of memory, and reads the dumps that tfdig writes."""

import re
import runpy
from pathlib import Path

import pytest

FAILURES = {
    "training": ("exhausted", [1000, 512]),
    "broadcast": ("request_exceeds_limit", [900, 900, 32]),
    "fragmented": ("fragmented", [30000, 256]),
}


@pytest.fixture(scope="module")
def runs(fixtures, tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    runpy.run_path(str(fixtures / "make_memory.py"))["run_programs"](folder, list(FAILURES))
    return folder


@pytest.fixture(scope="module")
def parse(tf):
    from tensorflow.core.protobuf.bfc_memory_map_pb2 import MemoryDump

    return lambda path: MemoryDump.FromString(path.read_bytes())


@pytest.mark.parametrize("name", FAILURES)
def test_the_log_and_the_dump_give_the_verdict(tfdig, runs, name):
    log = tfdig.json("show", runs / f"{name}.log")
    assert (log["verdict"], log["shape"], log["complete"]) == (*FAILURES[name], True)
    told = ["--request", log["request_bytes"], "--limit", "64MiB"]
    assert tfdig.json("show", runs / f"{name}.dump", *told)["verdict"] == log["verdict"]
    tfdig("verify", runs / f"{name}.log", runs / f"{name}.dump")


@pytest.mark.parametrize("name", FAILURES)
def test_a_converted_log_matches_tensorflows_dump(tfdig, runs, parse, tmp_path, name):
    tfdig("convert", runs / f"{name}.log", tmp_path / "ours", "--to", "dump")
    ours, theirs = parse(tmp_path / "ours"), parse(runs / f"{name}.dump")
    assert ours.allocator_name == theirs.allocator_name
    assert ours.bin_summary == theirs.bin_summary
    for mine, their in zip(ours.chunk, theirs.chunk, strict=True):
        assert (mine.address, mine.size, mine.bin) == (their.address, their.size, their.bin)
    assert ours.stats.bytes_in_use == theirs.stats.bytes_in_use
    assert ours.stats.num_allocs == theirs.stats.num_allocs
    metric = pytest.approx(theirs.stats.fragmentation_metric, nan_ok=True)
    assert ours.stats.fragmentation_metric == metric


def test_tensorflow_parses_our_allocators_dump(tfdig, parse, tmp_path):
    trace = b"op,id,bytes\nalloc,a,300\nalloc,b,1000\n"
    tfdig("replay", "-", "--limit", "1MiB", "--dump", tmp_path / "ours", stdin=trace)
    dump = parse(tmp_path / "ours")
    chunks = [(chunk.op_name, chunk.requested_size, chunk.size) for chunk in dump.chunk]
    assert chunks == [("a", 300, 512), ("b", 1000, 1024), ("", 0, (1 << 20) - 1536)]
    assert [(shot.action_count, shot.size) for shot in dump.snap_shot] == [(0, 0), (1, 512)]


def test_the_advice_names_settings_that_tensorflow_has(tf, fixtures):
    advice = (fixtures.parents[1] / "src/tfdig/memory/advice.cc").read_text()
    library = next(Path(tf.sysconfig.get_lib()).glob("libtensorflow_framework.so*")).read_bytes()
    variables = set(re.findall(r"\bTF_[A-Z_]+", advice))
    assert len(variables) > 5
    assert [name for name in variables if name.encode() not in library] == []
    assert tf.config.LogicalDeviceConfiguration(memory_limit=1024).memory_limit == 1024
    assert callable(tf.config.experimental.set_memory_growth)
    assert callable(tf.recompute_grad)


def test_no_summary_of_a_dump_counts_the_central_gap(tfdig, fixtures, parse, tmp_path):
    dump = parse(fixtures / "memory/fragmented.dump")
    gap = max((chunk for chunk in dump.chunk if not chunk.in_use), key=lambda chunk: chunk.size)
    dump.bin_summary[gap.bin].total_bytes_in_bin -= gap.size
    dump.bin_summary[gap.bin].total_chunks_in_bin -= 1
    (tmp_path / "damaged").write_bytes(dump.SerializeToString())
    gap.bin = -1
    (tmp_path / "sound").write_bytes(dump.SerializeToString())
    tfdig("verify", tmp_path / "damaged", exit=1)
    tfdig("verify", tmp_path / "sound")
