"""TFRecord files, with TensorFlow as the judge."""

import gzip
import io
import json
import wave

import numpy as np
import pytest


def ids(tfdig, path, *words, **how):
    return [value for (value,) in tfdig.json_lines("cat", path, "id", *words, **how)]


@pytest.fixture
def numbered(write_records, example):
    return write_records("numbered.tfrecord", [example(id=[i]) for i in range(50)])


@pytest.mark.parametrize("compression", ["GZIP", "ZLIB", "SNAPPY"])
def test_compressions_both_ways(tfdig, tf, read_records, tmp_path, compression):
    random = np.random.default_rng(1)
    records = [random.bytes(size) for size in [0, 1, 200_000, *random.integers(0, 9000, 400)]]
    theirs = tmp_path / "theirs"
    writer = tf.data.experimental.TFRecordWriter(str(theirs), compression)
    writer.write(tf.data.Dataset.from_tensor_slices(tf.constant(records)))
    tfdig("convert", theirs, tmp_path / "plain.tfrecord")
    assert read_records(tmp_path / "plain.tfrecord") == records
    tfdig(
        "convert",
        "-",
        tmp_path / "ours.tfrecord",
        "--compression",
        compression,
        stdin=theirs.read_bytes(),
    )
    assert read_records(tmp_path / "ours.tfrecord", compression) == records


def test_listing_shows_presence_and_clashes(tfdig, write_records, example):
    path = write_records("x", [example(a=[1, 2], b=[b"xy"]), example(a=[0.5])])
    a, b = tfdig.json("ls", path)
    assert (a["type"], a["clash"], a["min_length"], a["max_length"]) == (
        "mixed",
        ["float", "int64"],
        1,
        2,
    )
    assert (b["records"], b["presence"], b["size_bytes"]) == (1, 0.5, len(example(b=[b"xy"])) - 2)
    assert "'a'" in tfdig("convert", path, path.with_name("s"), "--to", "snapshot", exit=2).err


def test_absent_features_become_empty(tfdig, tf, data, tmp_path):
    tfdig("convert", data / "shapes.tfrecord", tmp_path / "out", "--to", "snapshot")
    loaded = tf.data.Dataset.load(str(tmp_path / "out"))
    assert [loaded.element_spec[name].shape.as_list() for name in ("box", "label")] == [[None], [1]]
    assert [len(e["box"]) for e in loaded.take(5)] == [0, 4, 4, 4, 0]


def test_sequence_examples_through_json_lines(tfdig, tf, write_records, read_records, tmp_path):
    def steps(*lists):
        return {"feature": [{"int64_list": {"value": values}} for values in lists]}

    messages = [
        tf.train.SequenceExample(
            context={"feature": {"x": {"float_list": {"value": [0.5]}}}},
            feature_lists={"feature_list": {"x": steps([1, 2], [3]), "y": steps([n])}},
        )
        for n in range(3)
    ]
    path = write_records("in", [m.SerializeToString() for m in messages])
    assert tfdig.json_lines("cat", path, "feature_lists/x")[0] == [[1, 2], [3]]
    tfdig("convert", path, tmp_path / "x.jsonl")
    tfdig("convert", tmp_path / "x.jsonl", tmp_path / "x.tfrecord")
    assert (
        list(map(tf.train.SequenceExample.FromString, read_records(tmp_path / "x.tfrecord")))
        == messages
    )
    assert tfdig.json("diff", path, tmp_path / "x.tfrecord", "--values")["equal"]


def test_select_keeps_only_those_features(tfdig, tf, data, read_records, tmp_path):
    tfdig("convert", data / "shapes.tfrecord", tmp_path / "x.tfrecord", "--select", "^(box|label)$")
    kept = [tf.train.Example.FromString(r) for r in read_records(tmp_path / "x.tfrecord")]
    assert [sorted(e.features.feature) for e in kept[:2]] == [["label"], ["box", "label"]]
    assert "nothing" in tfdig("cat", data / "shapes.tfrecord", "--select", "nothing", exit=2).err


def test_late_record_of_another_type_is_not_passed_over(tfdig, write_records, example):
    path = write_records("x", [example(id=[1])] * 150 + [b"\x18\x01"])
    done = tfdig("cat", path, "--json", exit=1)
    assert len(done.out.splitlines()) == 150 and "record 150" in done.err
    tfdig("verify", path)
    assert tfdig.json_lines("cat", path, "--record-type", "example")[-1] == {}
    tfdig("verify", path, "--record-type", "tensor", exit=1)


def test_shards_are_consecutive_runs(tfdig, numbered, read_records, tmp_path):
    tfdig("convert", numbered, numbered, tmp_path / "part", "--to", "tfrecord", "--shards", 7)
    files = sorted(tmp_path.glob("part-*-of-00007"))
    assert [len(read_records(file)) for file in files] == [15, 15, 14, 14, 14, 14, 14]
    assert read_records(files) == read_records(numbered) * 2
    assert ids(tfdig, tmp_path / "part@7") == ids(tfdig, tmp_path / "part-*") == [*range(50)] * 2
    files[3].unlink()
    assert files[3].name in tfdig("verify", tmp_path, exit=1).out


def test_shuffle_is_fixed_by_its_seed(tfdig, numbered, tmp_path):
    def key(index, mask=2**64 - 1):
        x = (5 + (index + 1) * 0x9E3779B97F4A7C15) & mask
        x = ((x ^ x >> 30) * 0xBF58476D1CE4E5B9) & mask
        x = ((x ^ x >> 27) * 0x94D049BB133111EB) & mask
        return x ^ x >> 31

    for threads in (1, 2):
        out = tmp_path / f"{threads}.tfrecord"
        tfdig("convert", numbered, out, "--shuffle", 5, "--threads", threads)
        assert ids(tfdig, out) == sorted(range(50), key=key)


def test_shuffle_of_more_than_memory(tfdig, write_records, example, tmp_path):
    path = write_records("in", [example(id=[i], pad=[bytes(20_000)]) for i in range(1000)])
    out = tmp_path / "out.tfrecord.gz"
    tfdig("convert", *[path] * 15, out, "--shuffle", 1, memory_mb=200)
    order = ids(tfdig, out)
    assert sorted(order) == sorted([*range(1000)] * 15) and order[:9] != sorted(order[:9])


def test_index(tfdig, data, read_records, tmp_path):
    path = data / "shapes.tfrecord"
    lines = [line.split() for line in tfdig("index", path, "-").out.splitlines()]
    content = path.read_bytes()
    assert [content[int(at) + 12 : int(at) + int(n) - 4] for at, n in lines] == read_records(path)
    assert "gzip" in tfdig("index", "-", "-", stdin=gzip.compress(content), exit=2).err
    tfdig("index", data / "catalogue", tmp_path / "indexes")
    assert [len(f.read_text().splitlines()) for f in sorted(tmp_path.glob("indexes/*"))] == [
        3,
        5,
        4,
    ]


def test_extract_names_files_by_content(tfdig, tf, write_records, example, tmp_path):
    sound = io.BytesIO()
    with wave.open(sound, "wb") as writer:
        writer.setparams((1, 2, 8000, 0, "NONE", ""))
    pixels = np.zeros((4, 4, 3), np.uint8)
    jpeg, png = tf.io.encode_jpeg(pixels).numpy(), tf.io.encode_png(pixels).numpy()
    rows = [example(x=[jpeg]), example(n=[1]), example(x=[png, sound.getvalue(), b"hi", b"\0"])]
    path = write_records("in", rows)
    tfdig("extract", path, "x", tmp_path / "out")
    assert {file.name: file.read_bytes() for file in (tmp_path / "out").iterdir()} == {
        "00000000.jpg": jpeg,
        "00000002-0.png": png,
        "00000002-1.wav": sound.getvalue(),
        "00000002-2.txt": b"hi",
        "00000002-3.bin": b"\0",
    }
    assert "not bytes" in tfdig("extract", path, "n", tmp_path / "other", exit=2).err


def test_other_messages(tfdig, write_records, tmp_path):
    from google.protobuf import descriptor_pb2, text_format

    schema = """file { name: "t.proto" package: "shop" syntax: "proto3" message_type { name: "Item"
        field { name: "title" number: 3 type: TYPE_STRING }
        field { name: "in_stock" number: 4 type: TYPE_INT32 } } }"""
    descriptors = tmp_path / "shop.desc"
    descriptors.write_bytes(
        text_format.Parse(schema, descriptor_pb2.FileDescriptorSet()).SerializeToString()
    )
    path = write_records("items", [b"\x1a\x04lamp\x20\x07"])
    assert '  3: "lamp"\n  4: 7\n' in tfdig("cat", path).out
    words = "cat", path, "--descriptors", descriptors, "--type"
    assert tfdig.json_lines(*words, "shop.Item") == [{"title": "lamp", "in_stock": 7}]
    assert 'title: "lamp"' in tfdig(*words, "shop.Item").out
    assert "shop.Item" in tfdig(*words, "Item", exit=2).err


def test_tensor_records(tfdig, tf, write_records):
    path = write_records("x", [tf.io.serialize_tensor(t).numpy() for t in ([[1, 2]], "a")])
    assert tfdig.json("show", path)["record_type"] == "tensor"
    assert tfdig.json_lines("cat", path) == [[[1, 2]], "a"]


def test_tensorflow_datasets_folder(tfdig, data):
    folder = data / "catalogue"
    assert tfdig.json("show", folder)["splits"] == [
        {"name": "train", "shards": 2, "records": 9},
        {"name": "test", "shards": 1, "records": 3},
    ]
    assert "--split" in tfdig("cat", folder, exit=2).err
    assert len(tfdig.json_lines("cat", folder, "--split", "train")) == 9
    assert "train, test" in tfdig("cat", folder, "--split", "dev", exit=2).err
    tfdig("verify", folder)
    info = folder / "dataset_info.json"
    info.write_text(info.read_text().replace('"4"', '"6"'))
    assert "00001-of-00002: it has 4 records, but 6" in tfdig("verify", folder, exit=1).out
    tfdig("verify", folder, "--split", "test")


@pytest.mark.parametrize(("record", "byte"), [(0, 1), (0, 14), (20, 9), (20, 15), (49, 0)])
def test_one_flipped_bit_costs_one_record(tfdig, numbered, tmp_path, record, byte):
    content = bytearray(numbered.read_bytes())
    offset = record * len(content) // 50
    content[offset + byte] ^= 1
    numbered.write_bytes(content)
    (problem,) = tfdig.json("verify", numbered, exit=1)["problems"]
    assert (problem["file"], problem["place"]) == (
        str(numbered),
        f"record {record} at offset {offset}",
    )
    assert ids(tfdig, numbered, exit=1) == list(range(record))
    assert tfdig.json("repair", numbered, tmp_path / "mended")["kept"] == 49
    assert ids(tfdig, tmp_path / "mended") == [i for i in range(50) if i != record]


def test_repair_goes_on_after_a_bad_snappy_block(tfdig, write_records, example, tmp_path):
    path = write_records("in", [example(id=[i], pad=[bytes(1000)]) for i in range(500)])
    packed = tmp_path / "packed.tfrecord"
    tfdig("convert", path, packed, "--compression", "snappy")
    content = bytearray(packed.read_bytes())
    second = 4 + int.from_bytes(content[:4], "big")
    content[second + 7 : second + 40] = b"\xff" * 33
    packed.write_bytes(content)
    assert "snappy block" in json.dumps(tfdig.json("repair", packed, tmp_path / "mended")["lost"])
    kept = ids(tfdig, tmp_path / "mended")
    assert kept[:120] == list(range(120)) and kept[-240:] == list(range(260, 500))


def test_diff_names_the_feature(tfdig, write_records, example):
    a = write_records("a", [example(id=[1], x=[1.0]), example(id=[2], x=[1.0])])
    b = write_records("b", [example(id=[1], x=[1.0]), example(id=[3], x=[1.0]), b""])
    found = tfdig.json("diff", a, b, exit=1)
    assert (found["a_count"], found["b_count"], found["differing"]) == (2, 3, 1)
    assert found["changes"] == [{"index": 1, "name": "id", "a": "[2]", "b": "[3]"}]


def test_pipe_is_read_as_it_comes(tfdig, numbered):
    assert ids(tfdig, "-", "--skip", 49_998, stdin=numbered.read_bytes() * 1000) == [48, 49]


def test_names_cannot_steer_a_terminal(tfdig, write_records, example):
    path = write_records("x", [example(**{"a\x1b[2J": [b"\x1b[0m"]})])
    for verb in ("cat", "ls", "stats"):
        assert "\x1b" not in tfdig(verb, path).out


def test_values_of_sparse_features_are_compared_in_little_memory(tfdig, write_records, example):
    rows = [example(**{f"k{i}": [1]}) for i in range(8000)]
    a, b = write_records("a", rows), write_records("b", [*rows[:5], rows[6], rows[5], *rows[7:]])
    changes = tfdig.json("diff", a, b, "--values", exit=1, memory_mb=100)["changes"]
    assert [tuple(change.values()) for change in changes] == [
        (5, "k5", "[1]", "null"),
        (5, "k6", "null", "[1]"),
        (6, "k5", "null", "[1]"),
        (6, "k6", "[1]", "null"),
    ]
