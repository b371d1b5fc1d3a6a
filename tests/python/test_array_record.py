"""ArrayRecord and Riegeli, held to the real library."""

import pickle
import random

import pytest
from array_record.python.array_record_module import ArrayRecordReader, ArrayRecordWriter

BLOCK = 65536


@pytest.fixture(scope="module")
def records(tf):
    """Messages with every wire type, records that are none, and some that span blocks."""
    chance = random.Random(1)

    def example(i):
        features = {
            "id": {"int64_list": {"value": [i, -i]}},
            "text": {"bytes_list": {"value": [chance.randbytes(chance.randrange(900))]}},
        }
        return tf.train.Example(features={"feature": features}).SerializeToString()

    wire = b"\x08\x03\x10\xac\x02\x19" + bytes(range(8)) + b"\x25abcd\x2b\x08\x7f\x2c"
    return [*map(example, range(300)), b"", wire, b"\xff no message", chance.randbytes(150_000)]


def write(path, records, options):
    writer = ArrayRecordWriter(str(path), options)
    for record in records:
        writer.write(record)
    writer.close()
    return path


@pytest.mark.parametrize(
    "options",
    [
        "group_size:1",
        "group_size:7,uncompressed",
        "group_size:50,snappy,pad_to_block_boundary",
        "group_size:1000,brotli:3",
        "group_size:64,transpose",
        "group_size:5,transpose,brotli:1",
        "group_size:1000,transpose,uncompressed",
    ],
)
def test_reads_what_the_library_wrote(td, records, tmp_path, options):
    path = write(tmp_path / "unnamed", records, options)
    dataset = td.open(path, record_type="bytes")
    assert (dataset.kind, len(dataset), list(dataset)) == ("array_record", len(records), records)
    picks = random.Random(2).choices(range(-len(records), len(records)), k=60)
    assert dataset[picks] == [records[i] for i in picks]
    assert list(dataset[3:290]) == records[3:290]
    parts = [pickle.loads(pickle.dumps(part)) for part in dataset.splits(BLOCK)]
    assert len(parts) > 3 and [record for part in parts for record in part] == records
    assert td.verify(path)["ok"]


@pytest.mark.parametrize("count", [0, 200_000])
def test_no_records_and_empty_records(td, tmp_path, count):
    theirs = write(tmp_path / "theirs", [b""] * count, "group_size:200000")
    td.convert(theirs, tmp_path / "ours.array_record", group_size=200_000)
    assert ArrayRecordReader(str(tmp_path / "ours.array_record")).read_all() == [b""] * count


@pytest.mark.parametrize(("compression", "size"), [("zstd", 1), ("none", 9), ("snappy", 1000)])
def test_the_library_reads_what_we_wrote(td, records, tmp_path, compression, size):
    td.write_array_record(
        tmp_path / "out", records, compression=compression, group_size=size, shards=2
    )
    readers = [ArrayRecordReader(str(path)) for path in sorted(tmp_path.iterdir())]
    assert [record for reader in readers for record in reader.read_all()] == records
    assert readers[1].read([151, 0]) == [records[303], records[152]]
    assert f"group_size:{size}," in readers[0].writer_options_string()
    for path in (tmp_path, tmp_path / "out@2", tmp_path / "out-*"):
        assert list(td.open(path, record_type="bytes")) == records


def test_every_way_that_a_chunk_can_meet_a_block(td, tmp_path):
    for size in range(BLOCK - 200, BLOCK - 95, 5):
        records = [bytes(size), b"next"]
        td.write_array_record(tmp_path / "out", records, compression="none", force=True)
        assert ArrayRecordReader(str(tmp_path / "out")).read_all() == records
        theirs = write(tmp_path / "theirs", records, "group_size:1,uncompressed")
        assert list(td.open(theirs, record_type="bytes")) == records


def test_damage_is_named_and_costs_only_its_chunk(td, records, tmp_path, flip):
    path = write(tmp_path / "a.array_record", records[:300], "group_size:1,uncompressed")
    whole = path.read_bytes()
    data = whole.index(records[10])
    for offset, words, kept in [
        (data, "record 10 at", records[:10] + records[11:300]),
        (data - 20, "header", records[:10] + records[11:300]),
        (BLOCK + 9, "block header", records[:300]),
        (whole.index(b"group_size:1"), "checksum", records[:300]),
        (len(whole) - BLOCK + 70, "checksum", records[:300]),
    ]:
        path.write_bytes(whole)
        flip(path, offset)
        assert words in str(td.verify(path)["problems"])
        td.repair(path, tmp_path / "mended", force=True)
        assert ArrayRecordReader(str(tmp_path / "mended")).read_all() == kept


def test_a_cut_file_gives_neither_silence_nor_its_footer(td, records, tmp_path):
    whole = write(tmp_path / "whole", records[:20], "group_size:1,uncompressed").read_bytes()
    between_chunks = whole.index(records[19]) + len(records[19])
    for name, size in [("a.array_record", between_chunks), ("b", BLOCK), ("c", BLOCK + 200)]:
        (tmp_path / name).write_bytes(whole[:size])
        assert not td.verify(tmp_path / name)["ok"]
        with pytest.raises(td.DamagedError):
            len(td.open(tmp_path / name))
        assert list(td.open(tmp_path / name, record_type="bytes", on_damage="skip")) == records[:20]


def test_plain_riegeli_and_the_way_back_to_tfrecord(td, tfdig, fixtures, tmp_path):
    shapes = fixtures / "dataset/shapes.tfrecord"
    td.convert(shapes, tmp_path / "a.riegeli")
    dataset = td.open(tmp_path / "a.riegeli")
    assert (dataset.kind, len(dataset), dataset[4]["name"][0]) == ("riegeli", 24, b"cross")
    tfdig("convert", "-", tmp_path / "b.tfrecord", stdin=(tmp_path / "a.riegeli").read_bytes())
    assert (tmp_path / "b.tfrecord").read_bytes() == shapes.read_bytes()
