"""TensorFlow Datasets folders and Dataset.cache files, held to what wrote them."""

import json
import os
import shutil

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

NAMES = ["cat", "dog", "émeu"]


def zoo_features(kinds):
    step = {
        "action": kinds.Tensor(shape=(3,), dtype=np.float32),
        "depth": kinds.Tensor(shape=(None, None), dtype=np.float64, encoding="zlib"),
        "joints": kinds.Tensor(shape=(2,), dtype=np.float64, encoding="bytes"),
        "seen": {"camera": kinds.Image(shape=(2, 3, 3)), "words": kinds.Sequence(kinds.Text())},
        "last": np.bool_,
    }
    boxes = {"box": kinds.BBoxFeature(), "a/label": kinds.ClassLabel(names=NAMES[:2])}
    return {
        "id": np.int64,
        "label": kinds.ClassLabel(names=NAMES),
        "image": kinds.Image(shape=(None, 4, 1), dtype=np.uint16),
        "range": kinds.Image(shape=(2, 2, 1), dtype=np.float32),
        "clip": kinds.Video(shape=(None, 2, 2, 3)),
        "sound": kinds.Audio(),
        "small": {"half": np.float16, "byte": np.uint8, "huge": np.uint64, "name": np.str_},
        "points": kinds.Tensor(shape=(None, 2), dtype=np.int32),
        "large": kinds.Tensor(shape=(None, 50), dtype=np.float64, encoding="zlib"),
        "objects": kinds.Sequence(boxes),
        "deep": kinds.Sequence(kinds.Sequence(kinds.Sequence(np.int16))),
        "pair": kinds.Translation(languages=["en", "de"]),
        "many": kinds.TranslationVariableLanguages(),
        "steps": kinds.Dataset(step),
    }


def zoo_row(kinds, i):
    random = np.random.default_rng(i)
    steps = [
        {
            "action": random.random(3, np.float32),
            "depth": random.random((k + 1, 2 + k % 2)),
            "joints": random.random(2),
            "seen": {
                "camera": random.integers(256, size=(2, 3, 3), dtype=np.uint8),
                "words": ["ü"] * (k + 1),
            },
            "last": k == i % 3,
        }
        for k in range(i % 3 + 1)
    ]
    return {
        "id": i,
        "label": i % 3,
        "image": random.integers(65536, size=(1 + i % 2, 4, 1), dtype=np.uint16),
        "range": random.random((2, 2, 1), np.float32),
        "clip": random.integers(256, size=(1 + i % 2, 2, 2, 3), dtype=np.uint8),
        "sound": np.arange(i + 1),
        "small": {"half": np.float16(i / 8), "byte": 200 + i, "huge": 2**63 + i, "name": f"n{i}"},
        "points": np.arange(2 * (i % 3), dtype=np.int32).reshape(-1, 2),
        "large": random.random((i + 1, 50)),
        "objects": [{"box": kinds.BBox(0.0, 0.25, 0.5, 1.0), "a/label": k} for k in range(i % 3)],
        "deep": [[[1, 2], [i]], [[3]]][: 1 + i % 2],
        "pair": {"en": "dog", "de": "Hund"},
        "many": {"en": "a", "fr": ["b", "c"]},
        "steps": steps,
    }


def store(tfds, folder, features, splits, file_format="tfrecord", **config):
    tfds.dataset_builders.store_as_tfds_dataset(
        "zoo", "1.0.0", tfds.features.FeaturesDict(features),
        {name: list(enumerate(rows)) for name, rows in splits.items()},
        data_dir=folder, file_format=file_format, disable_shuffling=True,
        download_config=tfds.download.DownloadConfig(try_download_gcs=False, **config),
    )  # fmt: skip
    return folder / "zoo/1.0.0"


@pytest.fixture(scope="module")
def zoo(tfds, tmp_path_factory):
    rows = [zoo_row(tfds.features, i) for i in range(5)]
    features = zoo_features(tfds.features)
    return store(tfds, tmp_path_factory.mktemp("zoo"), features, {"train": rows})


def flat(value, name=""):
    """The dtype and the nested lists of each leaf. The steps of an episode are stacked."""
    if hasattr(value, "element_spec"):
        steps = [flat(step, name) for step in value]
        return {key: (steps[0][key][0], [step[key][1] for step in steps]) for key in steps[0]}
    if isinstance(value, dict):
        return {k: v for key, item in value.items() for k, v in flat(item, f"{name}/{key}").items()}
    if hasattr(value, "to_list"):
        return {name: (np.dtype(value.dtype.as_numpy_dtype), value.to_list())}
    if hasattr(value, "row_splits"):
        return {name: (value.values.dtype, value.tolist())}
    value = value.numpy() if hasattr(value, "numpy") else value
    array = np.asarray(value, object if isinstance(value, bytes) else None)
    return {name: (array.dtype, array.tolist())}


def test_every_value_is_that_of_tfds(td, tfds, zoo):
    theirs = tfds.builder_from_directory(zoo).as_dataset("train")
    dataset = td.open(zoo, decode_images=True)
    for ours, row in zip(dataset, theirs, strict=True):
        assert flat(ours) == flat(row)
    assert dataset[0]["points"].shape == (0, 2) and dataset[2]["steps"]["action"].shape == (3, 3)
    assert dataset.class_names == {"label": NAMES, "objects/a/label": NAMES[:2]}
    batch = next(dataset.batches(2))
    assert batch["range"].shape == (2, 2, 2, 1) and batch["image"][1].shape == (2, 4, 1)


def test_the_verbs_and_arrow_see_the_same(td, tfdig, zoo, tmp_path):
    rows, table = list(td.open(zoo)), pa.table(td.open(zoo))
    actions = [row["steps"]["action"].tolist() for row in rows]
    assert table["steps/action"].to_pylist() == actions
    assert np.float32(tfdig.json_lines("cat", zoo, "steps/action")[2]).tolist() == actions[2]
    assert table["pair/de"].to_pylist() == ["Hund"] * 5
    assert rows[0]["image"].startswith(b"\x89PNG") and td.verify(zoo)["ok"]
    assert td.open(zoo, record_type="example")[2]["steps/action"].shape == (9,)
    td.convert(zoo, tmp_path / "copy.tfrecord")
    assert (tmp_path / "copy.tfrecord").read_bytes() == next(zoo.glob("*-of-*")).read_bytes()
    td.convert(zoo, tmp_path / "deep.tfrecord", select="^deep$")
    assert len(td.ls(tmp_path / "deep.tfrecord")) == 3


def test_explode(td, zoo):
    episodes, steps = list(td.open(zoo)), list(td.open(zoo, explode="steps"))
    places = [(episode, k) for episode in episodes for k in range(len(episode["steps"]["last"]))]
    for step, (episode, k) in zip(steps, places, strict=True):
        assert step["id"] == episode["id"]
        expected = {name: lists[k] for name, (_, lists) in flat(episode["steps"]).items()}
        assert {name: lists for name, (_, lists) in flat(step["steps"]).items()} == expected
    with pytest.raises(td.UnsupportedError, match="no sequence"):
        list(td.open(zoo, explode="label"))


@pytest.mark.parametrize("file_format", ["tfrecord", "array_record", "parquet"])
def test_slices_of_splits_and_optional_features(td, tfds, tmp_path, file_format):
    maybe = tfds.features.Tensor(shape=(), dtype=np.int32, optional=True)
    rows = [{"id": i, "maybe": i if i % 2 else None} for i in range(60)]
    splits = {"train": rows[:50], "test": rows[50:]}
    folder = store(
        tfds, tmp_path, {"id": np.int64, "maybe": maybe}, splits, file_format, num_shards=3
    )
    assert [row["maybe"] for row in td.open(folder, split="test")[:3]] == [None, 51, None]
    known = tfds.builder_from_directory(folder).info.splits
    for split in [
        "train[:90%]", "train[1%:3%]", "train[-5%:]", "train[12.5%:47%]", "train[15:-7]",
        "train[:50]", "train[1shard]", "train[:2shard]", "test+train[:3]+train[2:4]",
    ]:  # fmt: skip
        expected = []
        for part in known[split].file_instructions:
            name, number = os.path.basename(part.filename), int(part.filename[-14:-9])
            lengths = known["train" if "train" in name else "test"].shard_lengths
            start = (0 if "train" in name else 50) + sum(lengths[:number]) + part.skip
            expected += range(
                start, start + (lengths[number] - part.skip if part.take < 0 else part.take)
            )
        dataset = td.open(folder, split=split)
        assert [row["id"] for row in dataset] == expected, split
        assert [row["id"] for row in dataset[::-1]] == expected[::-1], split
        assert [row["id"] for part in dataset.splits(1) for row in part] == expected, split
    for wrong in ["train[:101%]", "train[:51]", "train[1:5%]", "train[3]", "train[:"]:
        with pytest.raises(td.UsageError, match="write it as"):
            td.open(folder, split=wrong)


def test_the_older_form_and_a_class_of_the_users(td, fixtures, tmp_path):
    folder = shutil.copytree(fixtures / "dataset/robot", tmp_path / "robot")

    def node(name, content):
        return {"type": f"tensorflow_datasets.core.features.{name}", "content": content}

    action = node("tensor_feature.Tensor", {"shape": [2], "dtype": "float32"})
    step = node("features_dict.FeaturesDict", {"action": action})
    features = {
        "steps": node("sequence_feature.Sequence", {"feature": step, "length": None}),
        "label": {"type": "mine.Grade", "content": {}},
    }
    (folder / "features.json").write_text(json.dumps(node("features_dict.FeaturesDict", features)))
    with pytest.warns(td.NoteWarning, match="'label' is a Grade"):
        row = td.open(folder)[1]
    assert (row["steps"]["action"].tolist(), row["label"].tolist()) == ([[1, 0], [1, 0.5]], [1])
    action["content"]["shape"] = [4]
    for root, words in [
        (node("features_dict.FeaturesDict", {"steps": features["steps"]}), "it has 2 values"),
        (features["steps"], "none of the features"),
    ]:
        (folder / "features.json").write_text(json.dumps(root))
        assert words in str(td.verify(folder)["problems"])


@pytest.mark.extended
def test_hugging_face_loads_the_parquet(td, zoo, tmp_path, run_python, monkeypatch):
    for name in ("HF_DATASETS_OFFLINE", "HF_HUB_OFFLINE", "HF_HUB_DISABLE_TELEMETRY"):
        monkeypatch.setenv(name, "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    td.convert(zoo, tmp_path / "train.parquet", shards=2)
    code = """
import datasets, glob, json, numpy
rows = datasets.Dataset.from_parquet(sorted(glob.glob("train-*.parquet")))
pixels = numpy.array(rows[2]["steps/seen/camera"]).tolist()
print(json.dumps([rows.features["label"].names, len(rows), rows[4]["small/name"], pixels]))
"""
    pixels = td.open(zoo, decode_images=True)[2]["steps"]["seen"]["camera"].tolist()
    assert json.loads(run_python(code, cwd=tmp_path)) == [NAMES, 5, "n4", pixels]


def test_parquet_keeps_images_and_class_names(td, zoo, tmp_path):
    td.convert(zoo, tmp_path / "zoo.parquet")
    features = json.loads(pq.read_schema(tmp_path / "zoo.parquet").metadata[b"huggingface"])
    assert features["info"]["features"]["image"] == {"_type": "Image"}
    back = td.open(tmp_path / "zoo.parquet", decode_images=True)
    assert back.class_names == td.open(zoo).class_names
    assert flat(back[3]) == flat(td.open(zoo, decode_images=True)[3])


def test_a_cache_gives_its_elements(td, tf, tmp_path, flip):
    def element(i):
        sparse = tf.SparseTensor([[0]], [i], [3])
        return (tf.range(i % 5), tf.as_string([i]), tf.ragged.range([i % 3, 1]), sparse, *[i] * 8)

    prefix = tmp_path / "cache"
    theirs = list(tf.data.Dataset.range(900).map(element).cache(str(prefix)))
    for path in (prefix, tmp_path, tmp_path / "cache.index"):
        assert td.open(path).kind == "cache"
    for ours, row in zip(td.open(prefix), theirs, strict=True):
        assert ours[3].values == row[3].values.numpy() and ours[11] == row[11].numpy()
        assert list(map(flat, ours[:3])) == list(map(flat, row[:3]))
    assert len(td.open(prefix, "checkpoint")) == 900 * 12
    flip(tmp_path / "cache.data-00000-of-00001", 3000)
    problems = td.verify(prefix)["problems"]
    assert len(problems) == 1 and "element" in str(problems)

    unfinished = iter(tf.data.Dataset.range(9).cache(str(tmp_path / "early")))
    next(unfinished)
    with pytest.raises(td.DamagedError, match="has not ended"):
        td.open(tmp_path / "early")
