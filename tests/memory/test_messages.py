"""The messages that people paste in place of a whole report."""

import json
import re
import runpy
import textwrap
from pathlib import Path
from types import SimpleNamespace

import pytest

logs = SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("message_logs.py"))))
GIB, LOGS = logs.GIB, logs.LOGS


@pytest.fixture
def show(tfdig):
    def run(log, *flags):
        return tfdig.json("show", "-", *flags, stdin=log.encode() if isinstance(log, str) else log)

    return run


@pytest.mark.parametrize("name", LOGS)
def test_each_message(show, name):
    log, verdict, keys, words = LOGS[name]
    wanted = {"verdict": verdict, "failures": 1, **keys}
    found = show(log)
    assert {key: found[key] for key in wanted} == wanted
    assert words in found["advice"][0]


PASTES = {
    "utf16": lambda log: log.replace("\n", "\r\n").encode("utf-16"),
    "prefixed": lambda log: re.sub("(?m)^", "\x1b[36m(worker pid=7)\x1b[0m ", log),
    "docker": lambda log: "".join(
        json.dumps({"log": line, "stream": "stderr"}, separators=(",", ":")) + "\n"
        for line in log.splitlines(keepends=True)
    ),
    "word wrap": lambda log: "".join(
        textwrap.fill(row, 72, break_long_words=False) + "\n" for row in log.splitlines()
    ),
    "hard wrap": lambda log: re.sub("(.{80})(?=.)", "\\1\n", log.expandtabs()),
    "far down": lambda log: "step 1: loss 0.5\n" * 20_000 + log + "done\n",
}


@pytest.mark.parametrize("form", PASTES)
@pytest.mark.parametrize("name", LOGS)
def test_a_paste_gives_the_clean_result(show, name, form):
    log = LOGS[name][0]
    pasted, clean = show(PASTES[form](log)), show(log)
    if clean["unexplained"]:
        pasted["unexplained"] = clean["unexplained"]  # the line is quoted as it stands
    assert pasted == clean


@pytest.mark.parametrize(
    "line",
    [
        "RESOURCE_EXHAUSTED: a message from the future",
        "ResourceExhaustedError: a message from the future",
        "RuntimeError: CUDA out of memory.",
        "hipError: HIP_ERROR_OUT_OF_MEMORY",
        "MemoryError: Unable to reserve an array",
        "what():  std::bad_alloc",
        "slurmstepd: error: Detected 1 oom-kill event(s)",
        "Reason: OOMKilled",
    ],
)
def test_no_all_clear_beside_an_unexplained_line(show, line):
    filler = "step\n" * 5000
    assert show(logs.HARMLESS + filler)["verdict"] == "no_failure"
    found = show(logs.HARMLESS + filler + line + "\n")
    assert (found["verdict"], found["failures"], found["unexplained"]) == ("unknown", 1, line)


@pytest.mark.parametrize(
    ("log", "limit", "verdict"),
    [
        (logs.PEAK_BUFFERS, 5, "request_exceeds_limit"),
        (logs.PEAK_BUFFERS, 8, "program_exceeds_limit"),
        (logs.PEAK_BUFFERS, 10, "unknown"),
        (logs.USAGE_REPORT, 2, "program_exceeds_limit"),
        (logs.USAGE_REPORT, 4, "no_failure"),
        (logs.REMATERIALIZED + logs.xla(8 * GIB), 40, "unknown"),
    ],
)
def test_either_side_of_the_limit(show, log, limit, verdict):
    assert show(log, "--limit", limit * GIB)["verdict"] == verdict


def test_another_fault_of_the_async_allocator_is_no_lack_of_memory(tfdig):
    log = logs.cuda_async(1, 1, 14, error="CUDA_ERROR_ILLEGAL_ADDRESS")
    assert "no out-of-memory failure" in tfdig("show", "-", stdin=log.encode(), exit=2).err


def test_different_errors_are_different_failures(show):
    log = logs.xla(GIB) * 2 + logs.PEAK_BUFFERS * 2
    assert (show(log)["failures"], show(log)["buffers"]) == (2, [])
    assert show(log, "--failure", 2)["buffers"] == show(logs.PEAK_BUFFERS)["buffers"]


def test_the_node_of_another_error_is_not_blamed(show):
    log = logs.xla(GIB) + "  File 'a.py', line 1\n" * 20 + "Cancelled [[{{node other}}]]\n"
    assert show(log)["op"] is None


def test_limits_that_disagree_are_not_used(show):
    log = LOGS["announced limit"][0]
    assert show(log.split("\n")[0].replace("200", "9000") + "\n" + log)["limit_bytes"] is None


def test_a_dataset_that_speaks_of_memory_is_no_log(tfdig):
    rows = b'{"text": "I ran out of memory"}\n{"text": "RESOURCE_EXHAUSTED"}\n'
    assert tfdig.json("show", "-", stdin=rows)["kind"] != "memory"


def test_a_central_gap_is_in_no_bin(tfdig, show):
    rows = ["Allocator (GPU_0_bfc) ran out of memory trying to allocate 3.0KiB (rounded to 3072)"]
    for size in (256 << n for n in range(21)):
        total, used = {1024: (1, 1), 2048: (2, 1)}.get(size, (0, 0))
        rows += [f"Bin ({size}): Total Chunks: {total}, Chunks in use: {used}. 0B allocated"]
    rows += [
        "Free  at a000 of size 2048 tag central_gap next 1",
        "InUse at a800 of size 1024 tag upper next 2",
        "Free  at ac00 of size 2048 tag upper next 3",
        "InUse at b400 of size 2048 tag upper next 4",
        "unallocated bytes 0B, pool size 7.0KiB, pool limit 7.0KiB",
        "Stats:\nLimit: 7.0KiB\nInUse: 3.0KiB\n",
    ]
    log = "".join(f"I bfc_allocator.cc:1] {row}\n" for row in rows)
    tfdig("verify", "-", stdin=log.encode())
    found = show(log)
    assert (found["complete"], found["verdict"]) == (True, "fragmented")
    assert "central gap" in found["advice"][0]
    assert "growth" not in str(found["advice"])
    assert not show(log.replace("tag central_gap", "tag upper"))["complete"]


def test_the_trace_of_a_failed_run_is_a_lower_bound(tfdig, tmp_path):
    trace = tmp_path / "trace.csv"
    trace.write_text(f"op,id,bytes\nalloc,a,{3 * GIB}\nfree,a,\nalloc,b,256\n")
    (tmp_path / "run.log").write_text(logs.xla(GIB))

    def replay(*flags):
        return tfdig.json("replay", trace, "--find-limit", "--step", "1GiB", *flags)

    assert replay()["smallest_limit_bytes"] == 3 * GIB
    assert "only a lower bound" in replay()["bound"]
    found = replay("--failure-log", tmp_path / "run.log")
    assert (found["smallest_limit_bytes"], found["refused_bytes"]) == (4 * GIB, GIB)
    assert found == replay("--request", "1GiB")
    assert replay("--request", "1GiB", "--limit", "3GiB")["first_failure"]["id"] == "refused"
    (tmp_path / "run.log").write_text(logs.HARMLESS)
    flags = ["--find-limit", "--failure-log", tmp_path / "run.log"]
    assert "--request" in tfdig("replay", trace, *flags, exit=2).err


@pytest.mark.parametrize(
    ("log", "start"), [(logs.PEAK_BUFFERS, "BufferAssignment stats"), (logs.HOLDERS, "Current")]
)
def test_a_paste_that_lost_its_error_keeps_its_list(show, log, start):
    assert show(log[log.index(start) :])["buffers"] == show(log)["buffers"] != []


def test_a_report_takes_the_node_of_its_exception(show):
    heading = "Allocator (GPU_0_bfc) ran out of memory trying to allocate 256.00MiB (rounded to"
    found = show(f"{heading} {GIB // 4}). Current allocation summary follows.\n{logs.HOLDERS}")
    assert (found["failures"], found["op"], found["node"]) == (1, None, "tower/conv3")
