"""Declared features, picks, slices, batches for training and parts. The promises of the order are
held for any sizes by loader_test.cc."""

import io
import json
import pickle

import fsspec
import numpy as np
import pytest

FEATURES = {"id": "int32[]", "tokens": "int64[?]", "x": "float32[2,3]"}
SIZES = [0, 1, 40, 3, 59]


def row(i):
    return {"id": i, "tokens": np.arange(1, i % 5 + 1), "x": np.full(6, i, np.float32)}


@pytest.fixture
def shards(td, tmp_path):
    """103 rows in files of unequal sizes."""
    (folder := tmp_path / "shards").mkdir()
    for k, size in enumerate(SIZES):
        rows = map(row, range(sum(SIZES[:k]), sum(SIZES[:k]) + size))
        td.write_tfrecord(folder / f"rows-{k:05}-of-00005.tfrecord", rows)
    return folder


def ids(batches):
    return [batch["id"].tolist() for batch in batches]


def test_features_give_shapes_and_name_a_row_that_does_not_fit(td, tfdig, shards):
    batch = next(td.open(shards, features=FEATURES).batches(4, pad={"tokens": -1}))
    assert (batch["id"].dtype, batch["x"].shape) == (np.int32, (4, 2, 3))
    assert batch["tokens"].tolist() == [[-1, -1, -1], [1, -1, -1], [1, 2, -1], [1, 2, 3]]
    first = tfdig.json_lines("cat", shards, "--features", "id=int64[],x=float64[?,2]", "--limit", 1)
    assert first == [{"id": 0, "x": [[0, 0]] * 3}]
    for features, words in [
        ({"x": "float32[7]"}, "record 0 .*'x' should be float32 .7., but it has 6 values"),
        ({"id": "float32[]"}, "stored as int64"),
        ({"id": "bool[]"}, "record 1 .*the value 2"),
        ({"gone": "int64[]"}, "lacks it"),
    ]:
        with pytest.raises(td.DamagedError, match=words):
            list(td.open(shards, features=features))
    for pattern in ["int64", "int65[]", "int64[x]", "int64[?,?,?]"]:
        with pytest.raises(td.UsageError, match="write them as"):
            td.open(shards, features={"id": pattern})


def test_feature_lists_and_padding_of_every_kind(td, tmp_path):
    def sequence(words, steps):
        return {"context": {"words": words}, "feature_lists": {"steps": steps, "xy": [[1.0, 2.0]]}}

    td.write_tfrecord(tmp_path / "a", [sequence(["a"], [[1], [2, 3]]), sequence(["b", "c"], [[4]])])
    features = {"words": "string[?]", "steps": "int8[?,?]", "xy": "float32[?,2]"}
    dataset = td.open(tmp_path / "a", features=features)
    batch = next(dataset.batches(2, pad={"words": "-", "steps": 0, "xy": np.nan}))
    assert batch["words"].tolist() == [[b"a", b"-"], [b"b", b"c"]]
    assert batch["steps"].tolist() == [[[1, 0], [2, 3]], [[4, 0], [0, 0]]]
    assert batch["xy"].tolist() == [[[1, 2]]] * 2
    for pad in [{"steps": 200}, {"steps": 0.5}, {"steps": ""}, {"words": 0}]:
        with pytest.raises(td.UsageError, match="cannot be padded"):
            dataset.batches(2, pad=pad)


@pytest.mark.parametrize("copy", [None, "a.tfrecord.gz", "a.array_record", "a.parquet"])
def test_the_order_depends_on_no_file(td, shards, tmp_path, copy):
    if copy:
        td.convert(shards, tmp_path / copy, features=FEATURES)
    flags = {} if copy == "a.parquet" else {"features": FEATURES}
    dataset = td.open(tmp_path / copy if copy else shards, **flags)
    ranks = [ids(dataset.batches(8, shuffle=5, epoch=2, shard=(rank, 3))) for rank in range(3)]
    # Saved runs depend on this order.
    assert ranks[1][0] == [22, 42, 37, 14, 48, 100, 10, 74]
    assert [len(steps) for steps in ranks] == [5, 5, 5]
    assert sorted(i for steps in ranks for batch in steps for i in batch) == list(range(103))
    assert ids(dataset.batches(8, shuffle=5, epoch=2, shard=(1, 3), start=3)) == ranks[1][3:]
    assert ids(dataset.batches(8, shuffle=5, epoch=3, shard=(1, 3))) != ranks[1]


def test_wrong_calls(td, shards):
    dataset = td.open(shards)
    for wrong in [{"shard": (2, 2)}, {"start": 14}, {"shuffle": True}, {"epoch": -1}]:
        with pytest.raises(td.UsageError):
            dataset.batches(8, **wrong)
    with pytest.raises(IndexError):
        dataset[[0, 103]]


class Counting(io.FileIO):
    total = 0

    def read(self, size=-1):
        data = super().read(size)
        self.total += len(data)
        return data


def test_only_what_is_needed_is_read(td, tmp_path):
    random = np.random.default_rng(1)
    rows = [{"id": i, "x": random.random(20_000, np.float32)} for i in range(400)]
    td.write_tfrecord(tmp_path / "a", rows)
    td.write_array_record(tmp_path / "b", rows, compression="none")
    for name, how in [("a", {}), ("b", {"shuffle": 1}), ("b", {"start": 99})]:
        with Counting(tmp_path / name) as file:
            next(td.open(file, features={"id": "int64[]"}).batches(4, **how))
            assert 0 < file.total < (tmp_path / name).stat().st_size / 4


def test_picks_slices_and_repr(td, shards, tmp_path):
    dataset = td.open(shards, features=FEATURES)
    assert [r["id"] for r in dataset[[3, 99, -1, 3]]] == [3, 99, 102, 3]
    assert [r["id"] for r in dataset.__getitems__(np.array([44, 0]))] == [44, 0]
    part = pickle.loads(pickle.dumps(dataset[10:90:2][::-3]))
    expected = list(range(10, 90, 2))[::-3]
    assert (len(part), part[1]["id"], ids(part.batches(99))) == (14, expected[1], [expected])
    assert list(dataset[5:5]) == []
    td.write_tfrecord(tmp_path / "part", part)
    assert (
        list(td.open(tmp_path / "part", record_type="bytes"))
        == (td.open(shards, record_type="bytes")[expected])
    )
    others = [dataset, td.open(shards), dataset[1:], dataset[2:], *dataset.splits()]
    assert len(set(map(repr, others))) == len(others)
    assert repr(pickle.loads(pickle.dumps(dataset))) == repr(td.open(shards, features=FEATURES))


def test_indexes_beside_the_shards_spare_the_reading(td, tfdig, shards, flip):
    assert tfdig.json("index", shards) == {"records": 103, "files": 5}
    assert "--force" in tfdig("index", shards, exit=2).err
    flip(shards / "rows-00002-of-00005.tfrecord", 20)
    dataset = td.open(shards, features=FEATURES)
    assert ids(dataset.batches(50, start=2)) == [[100, 101, 102]]
    with pytest.raises(td.DamagedError, match=r"00002-of-00005\.tfrecord: record 0"):
        list(dataset.batches(50, shuffle=1))


def test_split_into(td, tfdig, shards, tmp_path):
    def parts(*flags):
        words = ["--split-into", "train=0.9,test=10%", "--force", *flags]
        done = tfdig.json("convert", shards, tmp_path / "rows.jsonl", *words)
        assert [part["path"][-11:] for part in done["parts"]] == ["train.jsonl", "-test.jsonl"]
        return [
            [line[0] for line in tfdig.json_lines("cat", p["path"], "id")] for p in done["parts"]
        ]

    assert parts("--skip", 3) == [list(range(3, 93)), list(range(93, 103))]
    train, test = parts("--shuffle", 1)
    assert len(test) == 10 and min(test) < 50 and sorted(train + test) == list(range(103))
    assert train != sorted(train) and [train, test] == parts("--shuffle", 1)
    td.convert(shards, tmp_path / "{split}.array_record", split_into={"a": 0.5, "b": 0.5})
    assert len(td.open(tmp_path / "b.array_record")) == 51
    for wrong in ["a=0.5,b=0.4", "a=0.5,a=0.5", "../a=1", "a"]:
        tfdig("convert", shards, tmp_path / "x.jsonl", "--split-into", wrong, exit=2)


TRAINING = """
import json, sys
import tfdig

def dataset(path, options):
    features = {"id": "int64[]", "x": "float32[2,3]"}
    return tfdig.open(path, features=features, storage_options=options)

def with_torch(place):
    source = dataset(*place)
    import torch
    for start in ("fork", "spawn"):
        loader = torch.utils.data.DataLoader(
            source, 16, shuffle=True, num_workers=1, multiprocessing_context=start
        )
        yield [i for batch in loader for i in batch["x"][:, 1, 2].int().tolist()]

def with_grain(place):
    source = dataset(*place)
    import grain
    from absl import flags
    flags.FLAGS.mark_as_parsed()
    batches = grain.MapDataset.source(source).shuffle(1).batch(16)
    yield [i for batch in batches for i in batch["id"].tolist()]
    sampler = grain.samplers.IndexSampler(len(source), grain.sharding.NoSharding(), True, 1, 1)
    first = iter(grain.DataLoader(data_source=source, sampler=sampler))
    taken = [int(next(first)["id"]) for _ in range(9)]
    second = iter(grain.DataLoader(data_source=dataset(*place), sampler=sampler))
    second.set_state(first.get_state())
    yield taken + [int(row["id"]) for row in second]

if __name__ == "__main__":
    for place in json.loads(sys.argv[2]):
        for order in globals()[sys.argv[1]](place):
            print(json.dumps(order))
"""


@pytest.mark.extended
@pytest.mark.parametrize("driver", ["with_torch", "with_grain"])
def test_other_loaders_drive_it(td, shards, tmp_path, s3_options, run_python, driver):
    td.convert(shards, tmp_path / "a.array_record")
    fsspec.filesystem("s3", **s3_options).put_file(tmp_path / "a.array_record", "bucket/a")
    (tmp_path / "train.py").write_text(TRAINING)
    places = json.dumps([(str(shards), None), ("s3://bucket/a", s3_options)])
    code = "import runpy; runpy.run_path('train.py', run_name='__main__')"
    orders = list(map(json.loads, run_python(code, driver, places, cwd=tmp_path).splitlines()))
    assert len(orders) == 4
    assert all(order != sorted(order) == list(range(103)) for order in orders)


@pytest.mark.extended
def test_grain_takes_our_array_record(td, shards, tmp_path, run_python):
    td.convert(shards, tmp_path / "a.array_record")
    code = "import grain; print(grain.sources.ArrayRecordDataSource('a.array_record')[70].hex())"
    assert run_python(code, cwd=tmp_path).strip() == td.open(shards, record_type="bytes")[70].hex()
