"""Dumps: showing, listing, checking, converting and comparing."""

import json

import pytest


@pytest.fixture(scope="module")
def folder(fixtures):
    return fixtures / "memory"


@pytest.fixture
def edited(tfdig, folder, tmp_path):
    """Writes training.dump as JSON, after a change."""

    def write(change):
        path = tmp_path / "edited.json"
        tfdig("convert", folder / "training.dump", path, "--force")
        dump = json.loads(path.read_text())
        change(dump)
        path.write_text(json.dumps(dump))
        return path

    return write


def replayed(tfdig, path, rows):
    trace = "op,id,bytes\n" + "".join(f"alloc,{name},{size}\n" for name, size in rows)
    tfdig("replay", "-", "--limit", "1MiB", "--dump", path, stdin=trace.encode())
    return path


def test_a_dump_alone_asks_for_the_request_and_the_limit(tfdig, folder):
    found = tfdig.json("show", folder / "fragmented.dump")
    assert (found["verdict"], found["request_bytes"], found["limit_bytes"]) == (
        "unknown",
        None,
        None,
    )
    assert "--request" in found["advice"][0]
    assert "--limit" in found["advice"][1]


@pytest.mark.parametrize("extension", ["pbtxt", "json", "pb", "dump"])
def test_every_encoding_shows_the_same(tfdig, folder, tmp_path, extension):
    copy = tmp_path / f"copy.{extension}"
    tfdig("convert", folder / "fragmented.dump", copy)
    assert tfdig.json("show", copy) == tfdig.json("show", folder / "fragmented.dump")


@pytest.mark.parametrize(
    ("change", "word"),
    [
        (lambda dump: dump["chunk"][5].update(address=dump["chunk"][4]["address"]), "overlaps"),
        (lambda dump: dump["chunk"][5].update(size=100), "multiple of 256"),
        (lambda dump: dump["chunk"].pop(0), "bytes_in_use"),
        (lambda dump: dump["binSummary"][3].update(totalChunksInBin=9), "bin 3"),
        (lambda dump: dump["binSummary"].pop(), "20 bins"),
    ],
)
def test_a_broken_rule_is_named_and_nothing_is_summed(tfdig, edited, change, word):
    path = edited(change)
    assert word in tfdig("verify", path, exit=1).out
    found = tfdig.json("show", path)
    assert (found["complete"], found["pool_bytes"]) == (False, None)


@pytest.mark.parametrize("size", [-256, 0, 2**63 - 256])
def test_an_impossible_size_is_damage(tfdig, edited, size):
    path = edited(lambda dump: dump["chunk"][5].update(size=str(size)))
    assert "chunk 5" in tfdig("show", path, exit=1).err


def test_a_cut_dump_is_damaged(tfdig, folder):
    whole = (folder / "training.dump").read_bytes()
    for size in [*range(100, len(whole), 97), len(whole) - 1]:
        assert "truncated" in tfdig("show", "-", stdin=whole[:size], exit=1).err


def test_ls_sorts_and_selects(tfdig, folder, tmp_path):
    trace = b"op,id,bytes\nalloc,a,512\nalloc,b,1024\nfree,a,\nalloc,c,512\nalloc,d,2048\n"
    dump = tmp_path / "x.dump"
    tfdig("replay", "-", "--limit", 4352, "--dump", dump, stdin=trace, exit=0)

    def ops(*flags):
        return [row["op"] for row in tfdig.json("ls", dump, *flags)]

    assert ops() == ["c", "b", "d"]
    assert ops("--sort", "size") == ["d", "b", "c"]
    assert ops("--sort", "age") == ["b", "c", "d"]
    assert ops("--select", "[cd]") == ["c", "d"]
    assert "nothing" in tfdig("ls", dump, "--select", "nothing", exit=2).err
    for flags in (["--sort", "age"], ["--select", "x"]):
        assert "TENSORFLOW_MEM_DEBUG" in tfdig("ls", folder / "training.dump", *flags, exit=2).err


def test_show_draws_the_pool_the_history_and_a_leak(tfdig, tmp_path):
    dump = replayed(tfdig, tmp_path / "x.dump", [(f"kept{n}", 4096) for n in range(128)])
    text = tfdig("show", dump, "--request", "600KiB", "--limit", "1MiB").out
    assert "512 KiB in use + 600 KiB requested is 88.0 KiB over the limit" in text
    assert "128 chunks of 4.00 KiB" in text
    assert "█" * 32 + "·" * 32 in text
    assert "".join(height * 8 for height in "▁▂▃▄▅▆▇█") in text


def test_diff_shows_what_grew(tfdig, tmp_path):
    a = replayed(tfdig, tmp_path / "a.dump", [("weights", 4096), ("gone", 256), ("cache", 512)])
    b = replayed(tfdig, tmp_path / "b.dump", [("weights", 4096), ("cache", 8192)])
    found = tfdig.json("diff", a, b, exit=1)
    assert found["in_use_bytes"] == {"a": 4864, "b": 12288, "growth": 7424}
    assert [(x["op"], x["growth_bytes"]) for x in found["by_op"]] == [
        ("cache", 7680),
        ("gone", -256),
    ]
    assert [x["chunk_bytes"] for x in found["by_size"]] == [8192, 256, 512]
    assert "grew by 7.25 KiB" in tfdig("diff", a, b, exit=1).out


def test_diff_takes_logs_and_their_failures(tfdig, folder, tmp_path):
    assert tfdig.json("diff", folder / "training.log", folder / "training.dump")["equal"]
    log = tmp_path / "both.log"
    log.write_text((folder / "fragmented.log").read_text() + (folder / "training.log").read_text())
    of_log = tfdig.json("diff", log, log, "--failure", 1, "--failure", 2, exit=1)
    of_dumps = tfdig.json("diff", folder / "fragmented.dump", folder / "training.dump", exit=1)
    assert of_log["by_size"] == of_dumps["by_size"] != []


def test_diff_does_not_take_lost_lines_for_growth(tfdig, folder):
    cut = (folder / "training.log").read_bytes().replace(b"InUse at", b"", 3)
    found = tfdig.json("diff", "-", folder / "training.dump", stdin=cut, exit=1)
    assert (found["by_size"], found["in_use_bytes"]["growth"]) == ([], 0)
    assert "no complete list" in found["caveats"][0]
