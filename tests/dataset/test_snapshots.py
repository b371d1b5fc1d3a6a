"""tfdig reads TensorFlow's snapshots, and TensorFlow loads tfdig's."""

import collections
import json
import shutil

import numpy as np
import pytest

Box = collections.namedtuple("Box", ["width", "height"])
COUNT = 7


def plain(tf, value):
    """As `cat --json` gives it."""
    if isinstance(value, tf.SparseTensor):
        return {key: plain(tf, getattr(value, key)) for key in ("indices", "values", "dense_shape")}
    if isinstance(value, tf.RaggedTensor):
        return value.to_list()
    return (
        np.asarray(value).astype(str).tolist()
        if value.dtype == tf.string
        else value.numpy().tolist()
    )


def values(tf, dataset):
    return [[plain(tf, v) for v in tf.nest.flatten(e) if v is not None] for e in dataset]


def printed(tfdig, *words):
    return [list(row.values()) for row in tfdig.json_lines("cat", *words)]


def legacy(path, compression, mode):
    from tensorflow.python.data.experimental.ops.snapshot import legacy_snapshot

    return legacy_snapshot(str(path), compression, snapshot_name="tfdig", mode=mode)


@pytest.fixture(scope="module")
def source(tf):
    def element(i):
        dense = {
            "box": Box(i, tf.cast(i, tf.float64) / 8),
            "grid": tf.fill([2, i + 1], tf.cast(i, tf.float16)),
            "text": tf.strings.as_string(tf.range(i % 3)),
            "true": i % 2 == 0,
        }
        ragged = tf.RaggedTensor.from_row_lengths(tf.range(2 * i), [i, 0, i])
        return dense, ragged, tf.SparseTensor([[0, i]], [i], [2, 9])

    return tf.data.Dataset.range(COUNT).map(element)


@pytest.fixture(scope="module")
def saved(source, tmp_path_factory):
    path = tmp_path_factory.mktemp("saved")
    source.save(str(path), "GZIP")
    return path


@pytest.mark.parametrize("compression", [None, "GZIP", "ZLIB", "SNAPPY"])
def test_version_2_both_ways(tfdig, tf, source, tmp_path, compression):
    name = (compression or "none").lower()
    source.save(str(tmp_path / "theirs"), compression)
    assert printed(tfdig, tmp_path / "theirs") == values(tf, source)
    assert tfdig.json("show", tmp_path / "theirs")["compression"] == name

    words = "--to", "snapshot", "--compression", name
    told = tfdig.json("convert", tmp_path / "theirs", tmp_path / "ours", *words)
    loaded = eval(told["load"], {"tf": tf})
    assert len(loaded) == COUNT
    assert loaded.element_spec == source.element_spec
    assert loaded.element_spec[0]["box"]._fields == Box._fields
    assert values(tf, loaded) == values(tf, source)


@pytest.mark.parametrize("compression", [None, "GZIP", "SNAPPY"])
def test_version_1_both_ways(tfdig, tf, source, saved, tmp_path, compression):
    list(source.apply(legacy(tmp_path / "theirs", compression, "write")))
    assert printed(tfdig, tmp_path / "theirs") == values(tf, source)

    words = "--snapshot-version", 1, "--shards", 3, "--compression", compression or "none"
    tfdig("convert", saved, tmp_path / "ours", "--to", "snapshot", *words)
    loaded = source.take(0).apply(legacy(tmp_path / "ours", compression, "read"))
    assert values(tf, loaded) == values(tf, source)


@pytest.mark.parametrize("compression", ["NONE", "GZIP", "ZLIB", "SNAPPY"])
def test_more_shards_than_elements(tfdig, tf, source, saved, tmp_path, compression):
    words = "--to", "snapshot", "--shards", 9, "--compression", compression
    tfdig("convert", saved, tmp_path / "out", *words)
    loaded = tf.data.Dataset.load(
        str(tmp_path / "out"), None, compression, lambda s: s.interleave(lambda d: d, 9)
    )
    assert values(tf, loaded) == values(tf, source)
    assert tfdig.json("diff", saved, tmp_path / "out")["equal"]


def test_large_incompressible_element_loads_with_snappy(tfdig, tf, tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (2, 700_000), np.uint8)
    tf.data.Dataset.from_tensor_slices(noise).save(str(tmp_path / "in"))
    tfdig(
        "convert", tmp_path / "in", tmp_path / "out", "--to", "snapshot", "--compression", "snappy"
    )
    loaded = tf.data.Dataset.load(str(tmp_path / "out"), compression="SNAPPY")
    assert np.array_equal(list(loaded), noise)


def test_none_and_optional_components_survive(tfdig, tf, tmp_path):
    for name, extra in [
        ("none", lambda i: None),
        ("optional", tf.experimental.Optional.from_value),
    ]:
        source = tf.data.Dataset.range(3).map(lambda i, extra=extra: (i, extra(i)))
        source.save(str(tmp_path / name))
        tfdig("convert", tmp_path / name, tmp_path / "out", "--to", "snapshot", "--force")
        loaded = tf.data.Dataset.load(str(tmp_path / "out"))
        assert loaded.element_spec == source.element_spec
        assert [int(i if x is None else x.get_value()) for i, x in loaded] == [0, 1, 2]


@pytest.mark.parametrize("cycle", [1, 2, 3, 5])
def test_order_is_tensorflows(tfdig, tf, tmp_path, cycle):
    tf.data.Dataset.range(40).save(str(tmp_path), shard_func=lambda i: i * i % 7)
    loaded = tf.data.Dataset.load(
        str(tmp_path), None, None, lambda s: s.interleave(lambda d: d, cycle)
    )
    assert printed(tfdig, tmp_path, "--cycle-length", cycle) == values(tf, loaded)


def test_names_and_listing(tfdig, saved):
    rows = {row["name"]: row for row in tfdig.json("ls", saved)}
    assert list(rows) == ["0/box/width", "0/box/height", "0/grid", "0/text", "0/true", "1", "2"]
    assert (rows["0/grid"]["shape"], rows["0/grid"]["size_bytes"]) == (
        [2, -1],
        4 * sum(range(COUNT + 1)),
    )
    assert [rows[name]["layout"] for name in "12"] == ["ragged", "sparse"]
    assert tfdig.json_lines("cat", saved, "0/box/width", "--skip", 2, "--limit", 3) == [2, 3, 4]
    assert "0/grid" in tfdig("cat", saved, "0/grids", exit=2).err


def test_json_lines_and_back(tfdig, tf, source, saved, tmp_path):
    tfdig("convert", saved, tmp_path / "rows.jsonl")
    tfdig("convert", tmp_path / "rows.jsonl", tmp_path / "back", "--to", "snapshot")
    loaded = list(tf.data.Dataset.load(str(tmp_path / "back")))
    rows = [{name: plain(tf, value) for name, value in row.items()} for row in loaded]
    assert rows == tfdig.json_lines("cat", saved)


def test_targets_name_every_unfit_column(tfdig, saved, tmp_path):
    error = tfdig("convert", saved, tmp_path / "x.tfrecord", exit=2).err
    assert "'2' (sparse)" in error
    error = tfdig("convert", saved, tmp_path / "x.npz", exit=2).err
    assert all(f"'{name}'" in error for name in ["0/grid", "0/text", "1", "2"])
    assert list(tmp_path.iterdir()) == []


def test_elements_become_examples(tfdig, tf, saved, tmp_path, read_records):
    tfdig("convert", saved, tmp_path / "x.tfrecord", "--select", "^0/")
    last = tf.train.Example.FromString(read_records(tmp_path / "x.tfrecord")[-1]).features.feature
    assert list(last["0/grid"].float_list.value) == [6.0] * 14
    assert list(last["0/true"].int64_list.value) == [1]
    assert last["0/text"].WhichOneof("kind") == "bytes_list"


def test_npz_both_ways(tfdig, tf, data, tmp_path):
    sources = [data / "sentences"] * 2
    tfdig("convert", *sources, tmp_path / "x.npz", "--exclude", "tokens", "--shuffle", 1)
    arrays = np.load(tmp_path / "x.npz")
    assert sorted(arrays["id"]) == sorted([*range(12)] * 2) != list(arrays["id"])
    assert np.array_equal(arrays["weight"], arrays["id"] / 4)
    tfdig("convert", tmp_path / "x.npz", tmp_path / "back", "--to", "snapshot")
    assert [int(e["id"]) for e in tf.data.Dataset.load(str(tmp_path / "back"))] == list(
        arrays["id"]
    )

    np.savez(tmp_path / "uneven.npz", a=np.zeros(3), b=np.zeros(4))
    assert "'b' [4]" in tfdig("convert", tmp_path / "uneven.npz", tmp_path / "x.jsonl", exit=2).err


def test_sources_that_clash_are_refused(tfdig, data, tmp_path):
    words = data / "sentences", data / "shapes.tfrecord", tmp_path / "out", "--to", "snapshot"
    assert "'tokens' is missing" in tfdig("convert", *words, exit=2).err


def test_killed_save_hides_an_older_run(tfdig, tf, data, tmp_path):
    shown = tfdig.json("show", data / "killed")
    assert (shown["finalized"], shown["elements"]) == (False, 5)
    assert shown["other_runs"] == [{"run": "1111", "elements": 12, "whole": True}]
    assert "--run 1111" in tfdig("show", data / "killed").out
    assert "finalized" in tfdig("convert", data / "killed", tmp_path / "x.jsonl", exit=1).err
    assert tfdig.json("repair", data / "killed", tmp_path / "old", "--run", 1111)["kept"] == 12
    assert [int(e["id"]) for e in tf.data.Dataset.load(str(tmp_path / "old"))] == list(range(12))


def test_lost_shard_shows_in_the_count(tfdig, data):
    shutil.rmtree(next(data.glob("sentences/*/00000001.shard")))
    assert "8 elements, but 12" in tfdig("verify", data / "sentences", exit=1).out
    done = tfdig("cat", data / "sentences", "id", "--json", exit=1)
    assert len(done.out.split()) == 8


@pytest.mark.parametrize("damage", [(3, 1), (3, 40), (3, 190)])
def test_version_2_realigns_after_a_bad_header(tfdig, data, tmp_path, damage):
    tfdig("convert", data / "sentences", tmp_path / "plain", "--to", "snapshot")
    file = next(tmp_path.glob("plain/*/*/*.snapshot"))
    content = bytearray(file.read_bytes())
    start = 0
    for _ in range(3 * damage[0] + 1):
        start += 16 + int.from_bytes(content[start : start + 8], "little")
    content[start : start + damage[1]] = b"\xee" * damage[1]
    file.write_bytes(content)
    tfdig("repair", tmp_path / "plain", tmp_path / "mended")
    kept = tfdig.json_lines("cat", tmp_path / "mended")
    lost = {3} if damage[1] < 100 else {3, 4, 5}
    assert kept == [
        row for row in tfdig.json_lines("cat", data / "sentences") if row["id"] not in lost
    ]


def test_version_1_goes_on_after_a_bad_length(tfdig, data, tmp_path):
    assert "structure only" in tfdig("verify", data / "legacy").out
    file = next(data.glob("legacy/*/*/*.snapshot"))
    content = bytearray(file.read_bytes())
    content[2] = 1
    file.write_bytes(content)
    assert "element 0 at offset 0" in tfdig("verify", data / "legacy", exit=1).out
    tfdig("repair", data / "legacy", tmp_path / "mended")
    assert tfdig.json_lines("cat", tmp_path / "mended", "0") == list(range(1, 12))


def test_lone_snappy_file_needs_dtypes(tfdig, data):
    content = next(data.glob("legacy/*/*/*.snapshot")).read_bytes()
    assert "--dtypes" in tfdig("cat", "-", stdin=content, exit=2).err
    rows = tfdig.json_lines("cat", "-", "--dtypes", "int64,int32,float32", stdin=content)
    assert rows[1] == {"0": 1, "1": [1, 8], "2": 0.25}


def test_distributed_layout(tfdig, tf, data, tmp_path):
    from google.protobuf import text_format
    from tensorflow.core.protobuf.snapshot_pb2 import DistributedSnapshotMetadata

    folder = tmp_path / "spread"
    (folder / "chunks").mkdir(parents=True)
    spec = shutil.copy(data / "sentences/dataset_spec.pb", folder)
    with open(spec, "rb") as file:
        metadata = DistributedSnapshotMetadata(element_spec=file.read(), compression="SNAPPY")
    (folder / "snapshot.metadata").write_text(text_format.MessageToString(metadata))
    shards = sorted(data.glob("sentences/*/*/*.snapshot"))
    for shard, name in zip(shards, ["chunk_0_1_4", "chunk_1_0_4", "chunk_0_0_4"], strict=True):
        shutil.copy(shard, folder / "chunks" / name)
    assert "finalized" in tfdig("verify", folder, exit=1).out
    (folder / "DONE").touch()
    loaded = tf.data.Dataset.load(str(folder), reader_func=lambda s: s.flat_map(lambda d: d))
    assert printed(tfdig, folder) == values(tf, loaded)
    (folder / "chunks/chunk_0_0_4").unlink()
    (folder / "chunks/chunk_1_0_4").rename(folder / "chunks/chunk_1_0_5")
    problems = json.dumps(tfdig.json("verify", folder, exit=1)["problems"])
    assert "chunk_0_0_* is missing" in problems and "4 elements, but 5" in problems


def test_stats_and_diff(tfdig, tf, data, tmp_path):
    weight = tfdig.json("stats", data / "sentences")[2]
    assert (weight["name"], weight["max"], weight["zeros"]) == ("weight", 2.75, 1)
    assert weight["std"] == pytest.approx(np.std(np.arange(12) / 4))

    for name, last in [("a", 2.0), ("b", np.nan)]:
        tf.data.Dataset.from_tensor_slices({"x": [1.0, last]}).save(str(tmp_path / name))
    assert "element 1" in tfdig("stats", tmp_path / "b", "--check-finite", exit=1).out
    changes = tfdig.json("diff", tmp_path / "a", tmp_path / "b", exit=1)["changes"]
    assert changes == [{"index": 1, "name": "x", "a": "2.0", "b": '"NaN"'}]
    shorter = tfdig.json("diff", data / "sentences", data / "killed", "--limit", 5)
    assert shorter["equal"] and shorter["a_count"] == 5


@pytest.mark.parametrize("compression", ["none", "gzip", "snappy"])
def test_hundreds_of_shards_in_bounded_memory(tfdig, write_records, example, tmp_path, compression):
    source = write_records("in", [example(n=[i], pad=[bytes(30_000)]) for i in range(500)])
    words = "--to", "snapshot", "--shards", 400, "--compression", compression
    tfdig("convert", *[source] * 22, tmp_path / "out", *words, memory_mb=256)
    numbers = tfdig.json_lines("cat", tmp_path / "out", "n", memory_mb=256)
    assert numbers == [[i] for i in range(500)] * 22
    shutil.rmtree(tmp_path / "out")
