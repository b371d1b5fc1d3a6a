"""Replaying traces and profiles."""

import csv

import pytest

MIB = 1 << 20
AS_RECORDED = ["--limit", "64MiB", "--allow-growth", "--placements"]
HOLES = "alloc,a,1024\nalloc,b,1024\nalloc,c,1024\nalloc,d,1024\nfree,a,\nfree,c,\nalloc,e,2048\n"


@pytest.fixture(scope="module")
def folder(fixtures):
    return fixtures / "memory"


@pytest.fixture
def replay(tfdig):
    def run(rows, *flags):
        return tfdig.json("replay", "-", *flags, stdin=f"op,id,bytes\n{rows}".encode())

    return run


@pytest.mark.parametrize("file", ["trace.csv", "whole.xplane.pb"])
def test_every_chunk_lies_where_tensorflow_put_it(tfdig, folder, file):
    with (folder / "trace.csv").open() as trace:
        recorded = [row for row in csv.DictReader(trace) if row["op"] == "alloc"]
    found = tfdig.json("replay", folder / file, *AS_RECORDED)
    assert found["caveats"] == []
    starts = set()
    for placed, row in zip(found["placements"], recorded, strict=True):
        assert placed["size_bytes"] == int(row["size"])
        starts.add((placed["region"], int(row["address"]) - placed["offset"]))
    assert len(starts) == found["regions"] > 1


def test_a_late_profile_starts_with_what_was_there(tfdig, folder, tmp_path):
    dump = tmp_path / "peak.dump"
    found = tfdig.json("replay", folder / "late.xplane.pb", *AS_RECORDED, "--dump", dump)
    assert "was in use when the profile began" in found["caveats"][0]
    peak = tfdig.json("show", dump)
    assert peak["in_use_bytes"] == found["peak_bytes"]
    assert {"Fill", "(before the profile)"} <= {holding["op"] for holding in peak["by_op"]}


def test_a_step_is_an_estimate_with_the_names_of_its_nodes(tfdig, folder, tmp_path):
    step, dump = folder / "run_metadata.pb", tmp_path / "peak.dump"
    found = tfdig.json("replay", step, "--find-limit", "--step", "4KiB", "--dump", dump)
    assert found["fits"]
    assert "estimate" in found["caveats"][0]
    assert "layer0/MatMul" in [row["op"] for row in tfdig.json("ls", dump)]
    assert not tfdig.json("replay", step, "--limit", found["smallest_limit_bytes"] - 4096)["fits"]
    error = tfdig("replay", step, "--find-limit", "--allocator", "GPU_0_bfc", exit=2).err
    assert found["allocator"] in error


def test_one_step_of_a_series(tfdig, fixtures):
    series = fixtures / "profile/steps.pb"
    assert "--profile-step" in tfdig("replay", series, "--find-limit", exit=2).err
    found = tfdig.json("replay", series, "--find-limit", "--step", "3MiB", "--profile-step", 1)
    assert found["smallest_limit_bytes"] % (3 * MIB) == 0
    tfdig("replay", series, "--find-limit", "--profile-step", 99, exit=2)


def test_a_failure_and_its_dump_get_the_same_verdict(tfdig, replay, tmp_path):
    found = replay(HOLES, "--limit", 4096, "--dump", tmp_path / "x.dump")
    assert found["first_failure"] == {
        "index": 6,
        "id": "e",
        "op": None,
        "request_bytes": 2048,
        "in_use_bytes": 2048,
        "pool_bytes": 4096,
        "largest_free_bytes": 1024,
        "verdict": "fragmented",
    }
    shown = tfdig.json("show", tmp_path / "x.dump", "--request", 2048, "--limit", 4096)
    assert (shown["verdict"], shown["snapshots"]) == ("fragmented", 6)
    assert replay(HOLES, "--find-limit", "--step", 256)["smallest_limit_bytes"] == 6144


def test_garbage_collection_makes_room_and_a_small_device_does_not(replay):
    rows = f"alloc,a,{2 * MIB}\nfree,a,\nalloc,b,{3 * MIB}\n"
    flags = ["--limit", "4MiB", "--allow-growth"]
    assert replay(rows, *flags)["first_failure"]["verdict"] == "fragmented"
    flags.append("--garbage-collection")
    assert replay(rows, *flags, "--placements")["placements"][1]["region"] == 1
    refused = replay(rows, *flags, "--device-memory", "2.5MiB")
    assert refused["first_failure"]["verdict"] == "pool_could_not_grow"


def test_the_split_rule(replay):
    def size(*flags):
        return replay("alloc,a,3000\n", "--limit", 4096, "--placements", *flags)["peak_bytes"]

    assert (size(), size("--fragmentation-fraction", 0.25)) == (4096, 3072)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffop,id,bytes\r\nalloc,a,300\r\nfree,a,\r\n\r\nalloc,b,1\r\n",
        'My trace;;\n"ID";"Op";"Bytes";note\n"a";"ALLOC";"300";x\na;Free;;\nb;alloc;1;\n;;\n',
        "op,id,bytes\nalloc,a,300.0\nfree,a\n# note\nalloc,b,1.0",
    ],
)
def test_a_spreadsheet_gives_the_clean_result(tfdig, text):
    found = tfdig("replay", "-", "--limit", "1MiB", "--placements", stdin=text.encode())
    assert found.out == "id,region,offset,size\na,0,0,512\nb,0,0,256\n"


@pytest.mark.parametrize(
    ("row", "word"),
    [
        ("free,b,", "not allocated"),
        ("alloc,a,1", "again"),
        ("alloc,,1", "id is empty"),
        ("move,b,1", "'move'"),
        *((f'alloc,b,"{n}"', f"'{n}'") for n in ["-5", "1.000", "1,024", "1.07E+09", "9" * 19, ""]),
    ],
)
def test_a_bad_row_is_named(tfdig, row, word):
    trace = f"op,id,bytes\nalloc,a,1\n{row}\n".encode()
    error = tfdig("replay", "-", "--limit", "1MiB", stdin=trace, exit=1).err
    assert "line 3" in error
    assert word in error


def test_what_is_no_trace_says_why(tfdig, folder):
    assert "op, id, bytes" in tfdig("replay", "-", "--find-limit", stdin=b"a,b\n1,2\n", exit=2).err
    assert "CSV trace" in tfdig("replay", folder / "training.log", "--find-limit", exit=2).err


@pytest.mark.parametrize(
    ("flags", "word"),
    [
        ("", "--limit"),
        ("--limit 0", "--limit"),
        ("--find-limit --step 0", "--step"),
        ("--find-limit --device-memory 1GiB", "--device-memory"),
        ("--limit 1GiB --step 1MiB", "--find-limit"),
        ("--limit 1GiB --first-region 1MiB", "--allow-growth"),
        ("--limit 1GiB --fragmentation-fraction 2", "0 to 1"),
        ("--limit 1GiB --allocator x", "profile"),
    ],
)
def test_a_wrong_call(tfdig, folder, flags, word):
    assert word in tfdig("replay", folder / "trace.csv", *flags.split(), exit=2).err


def test_a_dump_never_replaces_the_trace(tfdig, tmp_path):
    trace = tmp_path / "trace.csv"
    trace.write_text("op,id,bytes\n" + HOLES)
    tfdig("replay", trace, "--find-limit", "--dump", trace, "--force", exit=2)
    assert tfdig.json("show", trace)["peak_requested_bytes"] == 4096
