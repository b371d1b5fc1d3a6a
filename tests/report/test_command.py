"""`tfdig report`, and the markup that it writes."""

import random
import re

import numpy as np
import pytest


def test_needs_an_output_and_replaces_none_without_force(tfdig, fixtures, tmp_path):
    source, page = fixtures / "memory/training.dump", tmp_path / "page.html"
    assert "-o FILE.html" in tfdig("report", source, exit=2).err
    result = tfdig.json("report", source, "-o", page)
    assert result["size_bytes"] == page.stat().st_size
    assert [(s["kind"], s["damaged"]) for s in result["sections"]] == [("memory", False)]
    assert "--force" in tfdig("report", source, "-o", page, exit=2).err
    tfdig("report", source, "-o", page, "--force")
    assert tfdig("report", source, "-o", "-").stdout == page.read_bytes()


def test_never_replaces_an_input_or_leaves_half_a_page(tfdig, fixtures, tmp_path):
    whole = (fixtures / "profile/run_metadata.pb").read_bytes()
    source = tmp_path / "step.pb"
    source.write_bytes(whole)
    tfdig("report", source, "-o", source, "--force", exit=2)
    assert source.read_bytes() == whole
    source.write_bytes(whole[:-7])
    assert "truncated" in tfdig("report", source, "-o", tmp_path / "page.html", exit=1).err
    assert list(tmp_path.iterdir()) == [source]


def test_several_paths_make_a_section_each_and_refer_to_nothing(markup, transfer):
    paths = ["profile/steps.pb", "memory/training.log", "graph/digits", "dataset/shapes.tfrecord"]
    page = markup(*paths, "profile/logs", transfer)
    assert len(page.of_class("kind")) == len(page.of_class("notes")) == 6
    links = [value for _, tag in page.tags for key, value in tag.items() if key in ("src", "href")]
    assert all(link.startswith(("data:", "#")) for link in links)
    assert not re.search(r"https?:|url\(|@import", page.source)


def test_names_stay_text(markup, hostile_inputs, hostile):
    for path in hostile_inputs:
        page = markup(path)
        assert hostile in page.text
        assert [tag for tag, _ in page.tags if tag in ("img", "script")] == ["script"]
        assert not any("onerror" in attrs for _, attrs in page.tags)


def test_filters_apply_and_the_page_says_so(markup):
    assert "the filters keep" in markup("profile/run_metadata.pb", "--select", "MatMul").text
    assert "The selection keeps 1 of" in markup("graph/gate.ckpt", "--select", "gain").text
    assert markup("dataset/shapes.tfrecord").of_class("element")
    assert "<img" not in markup("dataset/shapes.tfrecord", "--select", "label").source
    changes = markup(*["profile/steps.pb"] * 2, "--step", 1, "--step", 0).text.split("Timelines")[0]
    assert "From A to B\nA: profile/steps.pb, step 1B: profile/steps.pb, step 0" in changes
    assert "From A to B" in markup("memory/training.dump", "memory/fragmented.dump").text


def test_200000_events_fit_10_megabytes_whatever_their_names(write_page, write_step):
    rng = random.Random(1)
    events = [(rng.randbytes(40).hex(), "Add", 25 * i, rng.randrange(90)) for i in range(200_000)]
    page = write_page(write_step(events))
    assert page.stat().st_size < 10_000_000
    assert "The timeline merges 200,000 records" in page.read_text()


def test_events_at_one_time_share_the_last_lane(markup, write_step):
    page = markup(write_step([(f"n{i}", "Recv", i, 1000) for i in range(100)]))
    assert "below lane 64 are merged" in page.text


def test_tensors_that_are_not_finite_or_cut_are_shown(markup, tfdig, tmp_path):
    bad = np.array([1, np.nan, np.nan, np.inf], np.float32)
    np.savez(tmp_path / "w.npz", bad=bad, table=np.ones((10, 4)))
    tfdig("convert", tmp_path / "w.npz", tmp_path / "w.ckpt", "--partition", "table=3")
    page = markup(tmp_path / "w.ckpt")
    assert all(words in page.text for words in ("NaN or Inf in 1 tensor", "2 NaN", "1 Inf"))
    assert len(page.of_class("alarm")) == 1
    parts = [tip.split("\n")[0] for tip in page.tips() if "\nshape" in tip]
    assert parts == ["0:4,0:4", "4:7,0:4", "7:10,0:4"]


def test_damage_is_drawn_and_is_exit_1(markup, tfdig, fixtures, tmp_path):
    np.savez(tmp_path / "w.npz", first=np.arange(50.0), second=np.arange(50.0))
    tfdig("convert", tmp_path / "w.npz", tmp_path / "w.ckpt")
    data = tmp_path / "w.ckpt.data-00000-of-00001"
    data.write_bytes(b"\xff" + data.read_bytes()[1:])
    page = markup(tmp_path / "w.ckpt", exit=1)
    assert "tensor 'first'" in page.text
    assert len(page.of_class("alarm")) == len(page.of_class("spark")) == 1
    page = markup("dataset/flipped.tfrecord", exit=1)
    assert "only the intact elements" in page.text
    names = [column["name"] for column in tfdig.json("ls", fixtures / "dataset/shapes.tfrecord")]
    assert [row[0] for row in page.rows("Schema of the intact records")] == names


def test_histograms_and_shards_count_every_element(markup, tfdig, tmp_path):
    labels = np.random.default_rng(1).integers(0, 10, 50_000)
    np.savez(tmp_path / "rows.npz", label=labels)
    tfdig("convert", tmp_path / "rows.npz", tmp_path / "rows", "--to", "snapshot", "--shards", 3)
    page = markup(tmp_path / "rows")
    assert page.of_class("bars")[0]["data-counts"] == " ".join(map(str, np.bincount(labels)))
    assert re.findall(r"\.shard(16,66\d)", page.text) == ["16,667", "16,667", "16,666"]


@pytest.mark.parametrize("is_cycle", [False, True])
def test_every_node_of_a_long_flat_graph_can_be_reached(markup, tmp_path, is_cycle):
    inputs = [f'input: "n{(i - 1) % 1000}"' if i or is_cycle else "" for i in range(1000)]
    nodes = (f'node {{ name: "n{i}" op: "Relu" {reads} }}' for i, reads in enumerate(inputs))
    (tmp_path / "chain.pbtxt").write_text("\n".join(nodes))
    names = {tip.split("\n")[0] for tip in markup(tmp_path / "chain.pbtxt").tips()}
    assert names >= {f"n{i}" for i in range(1000)}


def test_ops_with_effects_stand_out(markup, tmp_path):
    (tmp_path / "g.pbtxt").write_text(
        'node { name: "path" op: "Placeholder" } node { name: "r" op: "ReadFile" input: "path" }'
    )
    page = markup(tmp_path / "g.pbtxt")
    assert "Ops that touch files: ReadFile" in page.text
    assert {box["title"][:2] for box in page.of_class("effect") if "title" in box} == {"r\n"}


def test_tables_have_the_rows_that_a_terminal_has_no_room_for(markup, tfdig, write_step, tmp_path):
    np.savez(tmp_path / "w.npz", **{f"scope{i}/w": np.ones(3) for i in range(30)})
    assert "By scope (8 of 30)" in tfdig("show", tmp_path / "w.npz").out
    assert len(markup(tmp_path / "w.npz").rows("By scope")) == 30

    trace = "op,id,bytes\n" + "".join(f"alloc,t{i},{256 * i}\n" for i in range(1, 31))
    tfdig("replay", "-", "--limit", "1MiB", "--dump", tmp_path / "heap.dump", stdin=trace.encode())
    assert "Sizes that hold most (8 of 30)" in tfdig("show", tmp_path / "heap.dump").out
    assert len(markup(tmp_path / "heap.dump").rows("Sizes that hold most")) == 30

    nodes = [f'node {{ name: "x{i}" op: "Placeholder" }}' for i in range(30)]
    (tmp_path / "g.pbtxt").write_text(
        "\n".join([*nodes, 'node { name: "y" op: "Abs" input: "x0" }'])
    )
    assert re.search(r"outputs \(21 of 31\).*y:0", tfdig("show", tmp_path / "g.pbtxt").out, re.S)
    assert len(markup(tmp_path / "g.pbtxt").rows("Likely inputs and outputs")) == 31

    page = markup(write_step([(f"n{i}", "Add", 10 * i, 5) for i in range(31)]))
    assert len(page.rows("Longest idle gaps")) == 30
    assert "Nothing was sampled or merged" in page.text


def test_a_table_that_is_cut_says_so(markup, write_step, tmp_path):
    np.savez(tmp_path / "w.npz", **{f"scope{i}/w": np.ones(1) for i in range(2001)})
    page = markup(tmp_path / "w.npz")
    assert len(page.rows("By scope (2,000 of 2,001)")) == 2000
    assert '"By scope" has the first 2,000 of 2,001 rows' in page.text
    page = markup(write_step([("n", "Add", 10 * i, 5) for i in range(2100)]))
    assert "Only the 2,000 longest idle gaps" in page.text


def test_a_hole_that_reads_like_the_request_says_what_it_lacks(markup, tfdig, tmp_path):
    size = 548 << 20
    rows = [("hole", size - 256), ("wall", 256), ("second", 1 << 20), ("rest", (475 << 20) - 256)]
    trace = "op,id,bytes\n" + "".join(f"alloc,{name},{n}\n" for name, n in rows)
    trace += f"free,hole,\nfree,second,\nalloc,large,{size}\n"
    dump = tmp_path / "heap.dump"
    tfdig("replay", "-", "--limit", "1GiB", "--dump", dump, stdin=trace.encode())
    words = (dump, "--request", size, "--limit", "1GiB")
    wanted = "the largest free chunk is 548 MiB (256 B less than the request)"
    assert wanted in " ".join(tfdig("show", *words).out.split())
    assert wanted in markup(*words).text


def test_the_treemap_and_the_table_have_the_same_scopes(markup, tfdig, sample):
    page = markup(sample("net.ckpt"))
    scopes = tfdig.json("show", sample("net.ckpt"))["by_scope"]
    tiles = [tile["title"] for tile in page.of_class("tile")[: len(scopes)]]
    for tile, scope, row in zip(tiles, scopes, page.rows("By scope"), strict=True):
        assert re.split("[/\n]", tile)[0] == scope["scope"] == row[0]
        assert tile.endswith(f"{scope['share']:.1%} of all")
