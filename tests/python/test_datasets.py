import collections
import concurrent.futures
import gc
import multiprocessing
import pickle

import duckdb
import numpy as np
import polars
import pyarrow as pa
import pytest

Box = collections.namedtuple("Box", "width height")


def plain(value):
    """Ours or TensorFlow's, in a form that == compares, with its dtypes and nesting."""
    if hasattr(value, "nested_row_splits"):
        return "ragged", plain(value.flat_values), plain(tuple(value.nested_row_splits))
    if hasattr(value, "row_splits"):
        return "ragged", plain(value.values), plain(value.row_splits)
    if hasattr(value, "dense_shape"):
        return "sparse", plain(value.indices), plain(value.values), plain(value.dense_shape)
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return type(value).__name__, getattr(value, "_fields", ()), [plain(v) for v in value]
    value = value.numpy() if hasattr(value, "numpy") else value
    if value is None or isinstance(value, bytes):
        return value
    return value.dtype.name, value.shape, value.tolist()


def ids(records):
    return [int(record["id"][0]) - 1000 for record in records]


@pytest.fixture(scope="module")
def nested(tf, tmp_path_factory):
    def element(i):
        return (
            {"z": tf.range(i), "box": Box(tf.cast(i, tf.bfloat16), i > 1), "none": None},
            tf.fill([2], tf.strings.as_string(i)),
            tf.RaggedTensor.from_row_lengths(tf.range(i + 1), [i, 1]),
            tf.SparseTensor([[i]], [1.5], [9]),
            tf.strings.as_string(i),
        )

    source = tf.data.Dataset.range(5).map(element)
    path = tmp_path_factory.mktemp("nested") / "saved"
    source.save(str(path), compression="GZIP")
    return path, [plain(item) for item in source]


def test_elements_are_tensorflows(td, nested):
    path, expected = nested
    dataset = td.open(path)
    assert [plain(item) for item in dataset] == expected
    assert [plain(dataset[i]) for i in range(-5, 0)] == expected
    assert [plain(item) for item in pickle.loads(pickle.dumps(dataset[1:3]))] == expected[1:3]
    assert dataset[2][2].tolist() == [[0, 1], [2]]
    assert dataset.columns[2] == ("0/z", np.int64, (None,), "dense")
    with pytest.raises(IndexError):
        dataset[5]


@pytest.mark.parametrize("source", [list, lambda dataset: dataset])
def test_tensorflow_loads_written_snapshots(td, tf, nested, tmp_path, source):
    path, expected = nested
    td.write_snapshot(tmp_path / "new", source(td.open(path)), compression="snappy")
    loaded = tf.data.Dataset.load(str(tmp_path / "new"), compression="SNAPPY")
    assert [plain(item) for item in loaded] == expected


def test_batches_stack_what_has_one_shape(td, nested):
    dataset = td.open(nested[0])
    first, last = dataset.batches(3)
    assert plain(first[0]["box"].width) == ("bfloat16", (3,), [0, 1, 2])
    assert first[0]["box"].height.tolist() == [False, False, True]
    assert last[1].tolist() == [[b"3", b"3"], [b"4", b"4"]]
    assert [row.tolist() for row in first[0]["z"]] == [[], [0], [0, 1]]
    assert len(list(dataset.batches(3, drop_remainder=True))) == 1


def test_examples_and_their_kin_go_both_ways(td, tf, tmp_path):
    rows = [{"n": [], "f": np.float32([[1, 2]]), "s": "é"}, {"n": [1, 2], "s": [b"\0"], "f": None}]
    td.write_tfrecord(tmp_path / "a", rows, compression="gzip")
    records = list(tf.data.TFRecordDataset(str(tmp_path / "a"), "GZIP").as_numpy_iterator())
    first, second = (tf.train.Example.FromString(r).features.feature for r in records)
    assert first["n"].WhichOneof("kind") == "int64_list"
    assert (first["f"].float_list.value, first["s"].bytes_list.value) == ([1, 2], ["é".encode()])
    assert (second["n"].int64_list.value, "f" in second) == ([1, 2], False)
    assert plain(td.open(tmp_path / "a")[1]) == {
        "n": ("int64", (2,), [1, 2]),
        "s": ("object", (1,), [b"\0"]),
    }
    assert list(td.open(tmp_path / "a", record_type="bytes")) == records

    td.write_tfrecord(tmp_path / "b", [{"context": {"x": 1}, "feature_lists": {"x": [[2, 3], []]}}])
    record = next(tf.data.TFRecordDataset(str(tmp_path / "b")).as_numpy_iterator())
    steps = tf.train.SequenceExample.FromString(record).feature_lists.feature_list["x"].feature
    assert [step.int64_list.value for step in steps] == [[2, 3], []]
    (read,) = td.open(tmp_path / "b")
    assert [step.tolist() for step in read["feature_lists"]["x"]] == [[2, 3], []]
    td.write_tfrecord(tmp_path / "c", [read])
    assert td.diff(tmp_path / "b", tmp_path / "c")["equal"]

    td.write_tfrecord(tmp_path / "d", [tf.io.serialize_tensor([[1.0], [2.0]]).numpy()])
    assert plain(td.open(tmp_path / "d")[0]) == ("float32", (2, 1), [[1], [2]])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"a": 1}, {"a": "x"}], "element 1, 'a'.*string"),
        ([{"a": [[1], [1, 2]]}], "Ragged"),
        ([{1: 2}], "not a str"),
        ([{"a": 1}, {"b": 1}], "nested"),
        ([], "no elements"),
        ({"a": [1]}, "is a dict"),
    ],
)
def test_bad_elements_leave_nothing(td, tmp_path, rows, message):
    with pytest.raises(td.UsageError, match=message):
        td.write_snapshot(tmp_path / "new", rows)
    assert not list(tmp_path.iterdir())


def test_the_callers_own_error_passes_through(td, tmp_path):
    with pytest.raises(ZeroDivisionError):
        td.write_tfrecord(tmp_path / "new", ({"a": 1 // n} for n in (1, 0)))
    assert not list(tmp_path.iterdir())


def test_damage_is_raised_in_its_place_or_skipped(td, numbered, flip, tmp_path):
    size = numbered.stat().st_size // 1000
    for number in (300, 700):
        flip(numbered, number * size + 20)
    seen = []
    with pytest.raises(td.DamagedError, match="checksum") as raised:
        for record in td.open(numbered):
            seen.append(record)
    assert (len(seen), raised.value.place) == (300, f"record 300 at offset {300 * size}")
    with pytest.raises(pa.ArrowException, match="record 300"):
        pa.table(td.open(numbered))

    intact = [i for i in range(1000) if i not in (300, 700)]
    dataset = td.open(numbered, on_damage="skip")
    assert dataset.skipped == 0
    assert ids(dataset) == intact
    assert (len(dataset), ids([dataset[300]]), pa.table(dataset).num_rows) == (998, [301], 998)
    assert [len(batch["id"]) for batch in dataset.batches(400)] == [400, 400, 198]
    assert (dataset.skipped, dataset.damage[0].place) == (2, raised.value.place)
    td.write_tfrecord(tmp_path / "whole", dataset)
    assert ids(td.open(tmp_path / "whole")) == intact


def test_an_index_file_spares_the_scan(td, numbered, flip):
    td.index(numbered, f"{numbered}.idx")
    flip(numbered, 500 * (numbered.stat().st_size // 1000) + 20)
    dataset = td.open(numbered)
    assert (len(dataset), ids([dataset[999], dataset[np.int64(3)]])) == (1000, [999, 3])
    with pytest.raises(td.DamagedError, match="record 500"):
        dataset[500]


@pytest.mark.parametrize("start", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*fork")
def test_splits_go_to_other_processes(td, numbered, start):
    dataset = td.open(numbered)
    assert dataset.columns[0].shape == (1,)
    splits = dataset.splits(10_000)
    assert len(splits) > 3 and sum(map(len, splits)) == 1000
    assert ids([splits[1][0]]) == [len(splits[0])]
    with multiprocessing.get_context(start).Pool(1) as pool:
        parts = pool.map_async(list, splits).get(120)
    assert [i for part in parts for i in ids(part)] == list(range(1000))
    assert pa.table(pickle.loads(pickle.dumps(splits[-1]))).schema == pa.schema(dataset)


def test_threads_share_a_dataset(td, numbered):
    dataset = td.open(numbered)
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert ids(pool.map(dataset.__getitem__, range(1000))) == list(range(1000))
        assert list(pool.map(ids, [dataset] * 4)) == [list(range(1000))] * 4


def test_arrow_consumers(td, fixtures, tmp_path):
    shapes = td.open(fixtures / "dataset/shapes.tfrecord")
    labels = [int(record["label"][0]) for record in shapes]
    assert polars.DataFrame(shapes)["label"].list.first().to_list() == labels
    assert duckdb.sql("select sum(label[1]) from shapes").fetchall() == [(sum(labels),)]
    table = pa.table(shapes)
    del shapes
    gc.collect()
    table.validate(full=True)
    for name, source in [("a", table), ("b", polars.DataFrame(table))]:
        td.write_tfrecord(tmp_path / name, source)
        assert td.diff(tmp_path / name, fixtures / "dataset/shapes.tfrecord", values=True)["equal"]


def test_flags_of_open(td, fixtures, tmp_path, monkeypatch):
    monkeypatch.chdir(fixtures / "dataset")
    dataset = td.open("catalogue", split="test", select="label|name", exclude="name")
    monkeypatch.chdir(tmp_path)
    assert [list(record) for record in dataset] == [["label"]] * 3
    assert pa.table(dataset).column_names == [row["name"] for row in dataset.ls()] == ["label"]
    td.write_snapshot("labels", dataset)
    assert [column.name for column in td.open("labels").columns] == ["label"]
    assert td.open(fixtures / "dataset/legacy")[1][0] == 1
    with pytest.raises(td.UsageError, match="record_type does not apply"):
        td.open("labels", record_type="bytes")


def test_runs_of_one_layout_read_as_tensorflow_parses_them(td, tfdig, tf, tmp_path):

    random = np.random.default_rng(1)
    rows = []
    for run in range(60):
        for _ in range(random.integers(1, 200)):
            row = {"text": [random.bytes(run % 20)], "floats": random.random(run % 3).tolist()}
            # One number of two bytes takes as much room as two of one byte.
            row["ints"] = [300] if random.random() < 0.02 else random.integers(128, size=2).tolist()
            rows.append(row if run % 7 else {"ints": row["ints"]})
    kinds = {"text": "bytes_list", "floats": "float_list", "ints": "int64_list"}
    with tf.io.TFRecordWriter(str(tmp_path / "r")) as writer:
        for row in rows:
            features = {name: {kinds[name]: {"value": values}} for name, values in row.items()}
            example = tf.train.Example(features={"feature": features})
            writer.write(example.SerializeToString(deterministic=True))
            if "floats" in row:
                row["floats"] = list(example.features.feature["floats"].float_list.value)
    table = pa.table(td.open(tmp_path / "r"))
    assert table.to_pylist() == [dict.fromkeys(kinds) | row for row in rows]
    listed = {column["name"]: column["records"] for column in tfdig.json("ls", tmp_path / "r")}
    assert listed == {name: sum(name in row for row in rows) for name in kinds}


def test_batches_stay_small_when_columns_are_many_and_mostly_absent(td, tmp_path):
    lines = "".join(f'{{"k{i % 1000}": [1]}}\n' for i in range(5000))
    (tmp_path / "r.jsonl").write_text(lines)
    td.convert(tmp_path / "r.jsonl", tmp_path / "r.tfrecord")
    batches = list(pa.RecordBatchReader.from_stream(td.open(tmp_path / "r.tfrecord")))
    assert sum(map(len, batches)) == 5000
    assert max(batch.nbytes for batch in batches) < 8 << 20
