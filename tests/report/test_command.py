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
    assert "From A to B" in markup(*["profile/steps.pb"] * 2, "--step", 0, "--step", 1).text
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


def test_damage_is_drawn_and_is_exit_1(markup, tfdig, tmp_path):
    np.savez(tmp_path / "w.npz", first=np.arange(50.0), second=np.arange(50.0))
    tfdig("convert", tmp_path / "w.npz", tmp_path / "w.ckpt")
    data = tmp_path / "w.ckpt.data-00000-of-00001"
    data.write_bytes(b"\xff" + data.read_bytes()[1:])
    page = markup(tmp_path / "w.ckpt", exit=1)
    assert "tensor 'first'" in page.text
    assert len(page.of_class("alarm")) == len(page.of_class("spark")) == 1
    assert "only the intact elements" in markup("dataset/flipped.tfrecord", exit=1).text


def test_histograms_and_shards_count_every_element(markup, tfdig, tmp_path):
    labels = np.random.default_rng(1).integers(0, 10, 50_000)
    np.savez(tmp_path / "rows.npz", label=labels)
    tfdig("convert", tmp_path / "rows.npz", tmp_path / "rows", "--to", "snapshot", "--shards", 3)
    page = markup(tmp_path / "rows")
    assert page.tips() == [f"{label}: {n:,}" for label, n in enumerate(np.bincount(labels))]
    assert re.findall(r"\.shard(16,66\d)", page.text) == ["16,667", "16,667", "16,666"]


def test_long_curves_are_thinned_and_keep_their_spikes(markup, tf, tmp_path):
    with tf.io.TFRecordWriter(str(tmp_path / "events.out.tfevents.1")) as writer:
        for step in range(5000):
            value = {"tag": "loss", "simple_value": {777: 50, 888: np.nan}.get(step, 1)}
            event = tf.compat.v1.Event(wall_time=1, step=step, summary={"value": [value]})
            writer.write(event.SerializeToString())
    page = markup(tmp_path / "events.out.tfevents.1")
    assert "Thinned 1 curve" in page.text
    assert "1 not finite" in page.text
    line = next(attrs["d"] for attrs in page.of_class("c0") if "d" in attrs)
    assert f" {100 * 777 / 4999:.5g} 0 " in line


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
