"""Logs as releases print them and as people paste them."""

import gzip
import itertools
import json
import re
import textwrap

import pytest

MIB = 1 << 20


@pytest.fixture(scope="module")
def training(fixtures):
    return (fixtures / "memory/training.log").read_text()


@pytest.fixture(scope="module")
def fragmented(fixtures):
    return (fixtures / "memory/fragmented.log").read_text()


@pytest.fixture
def show(tfdig):
    def run(log, *flags):
        return tfdig.json("show", "-", *flags, stdin=log.encode() if isinstance(log, str) else log)

    return run


def prefixed(log, prefix):
    return "".join(prefix + line for line in log.splitlines(keepends=True))


def report_lines(log):
    return log[log.rindex("\n", 0, log.index("ran out of")) + 1 :].splitlines(keepends=True)


def alternate(first, second, run=1):
    def runs(lines):
        return ["".join(lines[i : i + run]) for i in range(0, len(lines), run)]

    return "".join(a + b for a, b in itertools.zip_longest(runs(first), runs(second), fillvalue=""))


def hard_wrapped(log, width):
    rows = (row.expandtabs() for row in log.splitlines())
    return "".join(r[i : i + width] + "\n" for r in rows for i in range(0, len(r) or 1, width))


def subset(found, **wanted):
    assert {key: found[key] for key in wanted} == wanted


def test_a_log_tells_what_its_dump_does(tfdig, fixtures, show, training):
    dump = tfdig.json("show", fixtures / "memory/training.dump")
    shared = ["allocator", "pool_bytes", "in_use_bytes", "largest_free_bytes", "chunks", "by_size"]
    subset(show(training), **{key: dump[key] for key in shared})
    subset(
        show(training),
        verdict="exhausted",
        request_bytes=1000 * 512 * 4,
        request_exact=True,
        shape=[1000, 512],
        dtype="float32",
        limit_bytes=64 * MIB,
        complete=True,
        failures=1,
        caveats=[],
    )


PASTES = {
    "crlf": lambda log: log.replace("\n", "\r\n"),
    "cr": lambda log: log.replace("\n", "\r"),
    "utf16": lambda log: log.replace("\n", "\r\n").encode("utf-16"),
    "code page": lambda log: ("Größe\n" + log).encode("cp1252"),
    "gzip": lambda log: gzip.compress(log.encode()),
    "quoted": lambda log: prefixed(re.sub("[ \t]+", " ", log), "> "),
    "coloured": lambda log: prefixed(log.replace("] ", "]\x1b[0m "), "\x1b[36mworker |\x1b[0m "),
    "web page": lambda log: log.replace("  ", " \xa0"),
    "docker": lambda log: "".join(
        json.dumps({"log": line, "stream": "stderr"}, separators=(",", ":")) + "\n"
        for line in ["step\n"] * 5000 + log.splitlines(keepends=True)
    ),
    "notebook": lambda log: json.dumps({"cells": [{"text": log.splitlines(True)}]}, indent=1),
    "one line": lambda log: log.replace("\n", " "),
    "after chatter": lambda log: "will allocate 3 of size 8, Limit: 100\n" * 200_000 + log,
    "chunks twice": lambda log: re.sub(r"(.* at \w+ of size.*\n)", r"\1\1", log),
    "word wrap": lambda log: "".join(textwrap.fill(row, 119) + "\n" for row in log.splitlines()),
    **{f"wrap {n}": lambda log, n=n: hard_wrapped(log, n) for n in (60, 72, 80, 91, 100, 132, 160)},
}


@pytest.mark.parametrize("form", PASTES)
def test_a_paste_gives_the_clean_result(show, fragmented, form):
    assert show(PASTES[form](fragmented)) == show(fragmented)


@pytest.mark.parametrize("entry", [r"(?m)^", r"(?m)^(?=[IW]\d{4} )"])
def test_newest_first_is_reversed_and_called_out(show, training, fragmented, entry):
    log = "".join(reversed(re.split(entry, training + fragmented)))
    for number, clean in enumerate([training, fragmented], 1):
        found = show(log, "--failure", number)
        assert "newest line first" in found["caveats"][0]
        assert found | {"caveats": [], "failures": 1} == show(clean)


@pytest.mark.parametrize("run", [1, 3, 30])
def test_labelled_workers_are_told_apart(show, training, fragmented, run):
    logs = [re.sub(r" +\d+ (\w+\.cc)", r" 7 \1", log) for log in (training, fragmented)]
    workers = [report_lines(prefixed(log, f"[1,{n}]<stderr>:")) for n, log in enumerate(logs)]
    for number, clean in enumerate(logs, 1):
        assert show(alternate(*workers, run), "--failure", number) == show(clean) | {"failures": 2}


def test_threads_are_told_apart_by_their_numbers(show, training, fragmented):
    entries = [re.split(r"(?m)^(?=[IW]\d{4} )", log) for log in (training, fragmented)]
    for number, clean in enumerate([training, fragmented], 1):
        assert show(alternate(*entries), "--failure", number) == show(clean) | {"failures": 2}


@pytest.mark.parametrize("run", [1, 2, 5, 20, 30, 50, 70, 80])
def test_unlabelled_workers_are_never_summed(tfdig, show, training, fragmented, run):
    clean = {found["request_bytes"]: found for found in map(show, [training, fragmented])}
    logs = [re.sub(r" +\d+ (\w+\.cc)", r" \1", log) for log in (training, fragmented)]
    log = alternate(*map(report_lines, logs), run)
    found = [show(log, "--failure", n + 1) for n in range(show(log)["failures"])]
    for failure in found:
        own = clean.get(failure["request_bytes"], {})
        for key in ("pool_bytes", "in_use_bytes", "largest_free_bytes"):
            assert failure[key] is None or failure[key] == pytest.approx(own.get(key), rel=1e-3)
    assert "interleaved" in str([failure["caveats"] for failure in found])
    assert "interleaved" in tfdig("verify", "-", stdin=log.encode(), exit=1).out


def test_one_lost_small_chunk_shows_despite_rounded_totals(tfdig, show, training, tmp_path):
    log = re.sub(r".*InUse at \w+ of size 256 .*\n", "", training, count=1)
    found = show(log)
    subset(found, complete=False, largest_free_bytes=None, figures_exact=False, verdict="exhausted")
    assert "partial" in found["caveats"][0]
    assert "incomplete" in tfdig("verify", "-", stdin=log.encode(), exit=1).out
    assert "incomplete" in tfdig("ls", "-", stdin=log.encode()).err
    tfdig("convert", "-", tmp_path / "x.dump", stdin=log.encode(), exit=2)
    assert not list(tmp_path.iterdir())


def test_a_verdict_that_rounding_could_change_says_so(show, training):
    figures = training[training.index("Sum Total") :]
    limit = 64 * MIB + 1000 * 512 * 4
    assert "could also be" in str(show(figures, "--limit", limit)["caveats"])
    assert "could also be" not in str(show(training, "--limit", limit)["caveats"])


def old_report(heading, chunk_forms, pool_line="", closing="", limit=8192):
    """Of the pool: 1024 used, 2048 free, 3072 used and 2048 free."""
    lines = [heading]
    for size in (256 << n for n in range(21)):
        total, used = {1024: (1, 1), 2048: (3, 1)}.get(size, (0, 0))
        lines += [f"Bin ({size}): \tTotal Chunks: {total}, Chunks in use: {used}. 0B allocated"]
    for n, (start, size) in enumerate([(0, 1024), (1024, 2048), (3072, 3072), (6144, 2048)]):
        lines += [chunk_forms[n % 2].format(address=0x500000 + start, size=size, n=n + 1)]
    lines += [pool_line, f"Stats: \nLimit: {limit}\nInUse: 4096\nMaxInUse: 8192\n", closing]
    return prefixed("\n".join(lines) + "\n", "2018-06-12 10:15:42.2: I bfc_allocator.cc:1] ")


REFUSAL = "Allocator (GPU_0_bfc) ran out of memory trying to allocate 3.0KiB"
POOL = "memory_limit_: 8192 available bytes: 0"
OLD_CHUNKS = ["Chunk at 0x{address:x} of size {size}", "Free at {address:016X} of size {size}"]
NEW_CHUNKS = [
    "InUse at {address:x} of size {size} by op layer{n} action_count {n} step 9 next 2",
    "Free  at {address:x} of size {size} by op stale action_count 1 step 0 next 3",
]
RELEASES = {
    "1.0": old_report(
        "", OLD_CHUNKS, closing="Ran out of memory trying to allocate 3.0KiB. See logs"
    ),
    "1.8": old_report(REFUSAL + ".  Current allocation summary follows.", OLD_CHUNKS),
    "1.14": old_report(
        REFUSAL + " (rounded to 3072).  Current allocation summary follows.",
        [word + " at 0x{address:x} next {n} of size {size}" for word in ("InUse", "Free ")],
        f"total_region_allocated_bytes_: 8192 {POOL}",
    ),
    "2.19": old_report(
        REFUSAL + " (rounded to 3072)requested by op Conv2D",
        NEW_CHUNKS,
        f"Total bytes in pool: 8192 {POOL}",
    ),
}


@pytest.mark.parametrize("release", RELEASES)
def test_each_release(show, release):
    subset(
        show(RELEASES[release]),
        verdict="fragmented",
        request_bytes=3072,
        request_exact=release in ("1.14", "2.19"),
        pool_bytes=8192,
        largest_free_bytes=2048,
        fragmentation=0.5,
        figures_exact=True,
    )


def test_a_debug_build_names_operations(tfdig, show):
    log = RELEASES["2.19"]
    assert [(x["op"], x["size_bytes"]) for x in show(log)["by_op"]] == [
        ("layer3", 3072),
        ("layer1", 1024),
    ]
    rows = tfdig.json("ls", "-", "--select", "3$", stdin=log.encode())
    assert [(row["op"], row["action_count"], row["step_id"]) for row in rows] == [("layer3", 3, 9)]


@pytest.mark.parametrize(
    ("request_size", "limit", "verdict"),
    [
        (2048, 8192, "no_failure"),
        (4096, 8192, "fragmented"),
        (4097, 8192, "exhausted"),
        (8192, 8192, "exhausted"),
        (8193, 8192, "request_exceeds_limit"),
        (4096, 12287, "fragmented"),
        (4096, 12288, "pool_could_not_grow"),
    ],
)
def test_the_edges_of_each_verdict(show, request_size, limit, verdict):
    found = show(RELEASES["2.19"], "--request", request_size, "--limit", limit)
    assert found["verdict"] == verdict


@pytest.mark.parametrize(
    ("allocator", "setting"),
    [
        ("GPU_0_bfc", "memory_limit"),
        ("gpu_host_bfc", "TF_GPU_HOST_MEM_LIMIT_IN_MB"),
        ("xla_gpu_host_bfc", "XLA_PJRT_GPU_HOST_MEMORY_LIMIT_GB"),
        ("bfc_cpu_allocator_for_gpu", "TF_CPU_BFC_MEM_LIMIT_IN_MB"),
    ],
)
def test_advice_suits_the_allocator(show, allocator, setting):
    advice = str(
        show(RELEASES["2.19"].replace("GPU_0_bfc", allocator), "--request", 5000)["advice"]
    )
    assert setting in advice
    assert ("nvidia-smi" in advice) == (allocator == "GPU_0_bfc")


def test_a_limit_cut_short_is_not_believed(show):
    found = show(old_report(REFUSAL + ". Current allocation", OLD_CHUNKS, limit=81))
    subset(found, limit_bytes=None, verdict="unknown")
    assert "Limit" in found["caveats"][0]


def test_without_info_lines_it_says_how_to_get_them(tfdig, show, training):
    log = "".join(x for x in re.split(r"(?m)^(?=[IW]\d{4} )", training) if x.startswith("W"))
    subset(show(log), verdict="unknown", limit_bytes=None, chunks=0, request_bytes=2048000)
    assert "TF_CPP_MIN_LOG_LEVEL=0" in tfdig("-", stdin=log.encode()).out
    assert show(log, "--limit", "1MiB")["verdict"] == "request_exceeds_limit"


@pytest.mark.parametrize(
    ("line", "size"),
    [
        ("OOM when allocating tensor with shape[10,100] and type half", 2048),
        ("OOM when allocating tensor with shape[10,100]", None),
        (f"OOM when allocating tensor with shape[{2**62},{2**62}] and type float", None),
        ("Out of memory while trying to allocate 1000 bytes.", 1024),
        ("Failed to allocate request for 1.0KiB (1025B) on device", 1280),
        (REFUSAL + " with freed_by_count=0.", 3072),
    ],
)
def test_an_error_line_alone(show, line, size):
    subset(show(f"{line}\n{line}\n"), failures=1, request_bytes=size, verdict="unknown")


def test_warnings_are_no_failure(show):
    warning = REFUSAL + " with freed_by_count=0. The caller indicates that this is not a failure.\n"
    log = warning + warning.replace("3.0KiB", "2.00MiB") + warning
    subset(show(log), verdict="no_failure", failures=0, warnings=3, request_bytes=2 * MIB)


def test_other_text_has_no_failure(tfdig, training):
    text = f"Stats:\nLimit: 5\n{'*' * 100}\nallocator of size 3\n".encode()
    error = tfdig("show", "-", stdin=text, exit=2).err
    assert "no out-of-memory failure" in error
    assert "--as" in error
    assert "1 failure" in tfdig("show", "-", "--failure", 2, stdin=training.encode(), exit=2).err


def test_many_failures_take_little_memory(tfdig, training, tmp_path):
    (tmp_path / "log").write_text(training * 5000)
    assert tfdig.json("verify", tmp_path / "log", memory_mb=100)["failures"] == 5000
