"""ArrayRecord and TensorFlow Datasets, beside the libraries that own them."""

from __future__ import annotations

import random
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from harness import Job, built_package
from jobs.text import ROWS, make_text_records

RECORDS = "text_array/rows.array_record"
PICKS = random.Random(2).sample(range(ROWS), 20_000)
EPISODES, EPISODE_COUNT = "episodes/robot/1.0.0", 2000


def write_text_array(folder: Path, copies: int) -> None:
    """One record in each chunk, as TensorFlow Datasets writes them."""
    from array_record.python.array_record_module import ArrayRecordWriter

    make_text_records(folder)
    records = list(built_package().open(folder / "rows.tfrecord", record_type="bytes"))
    (folder / "rows.tfrecord").unlink()
    writer = ArrayRecordWriter(str(folder / "rows.array_record"), "group_size:1")
    for record in records * copies:
        writer.write(record)
    writer.close()


def make_text_array(folder: Path) -> None:
    write_text_array(folder, 1)


def their_reader(options: str = "") -> Any:
    from array_record.python.array_record_module import ArrayRecordReader

    return ArrayRecordReader(RECORDS, options)


def our_reader() -> Any:
    return built_package().open(RECORDS, record_type="bytes")


def write_episodes(folder: Path, count: int) -> None:
    """Each has 20 to 79 steps, and each step an action and a compressed state."""
    import tensorflow_datasets as tfds

    tensor, values = tfds.features.Tensor, np.random.default_rng(9)
    steps = tfds.features.Sequence(
        {
            "action": tensor(shape=(7,), dtype=np.float32),
            "state": tensor(shape=(14,), dtype=np.float64, encoding="zlib"),
            "reward": np.float32,
        }
    )

    def episode(length: int) -> dict[str, Any]:
        shapes = {"action": (length, 7), "reward": (length,)}
        narrow = {name: values.random(shape, np.float32) for name, shape in shapes.items()}
        return {"steps": narrow | {"state": values.random((length, 14))}}

    rows = [(i, episode(int(values.integers(20, 80)))) for i in range(count)]
    features = tfds.features.FeaturesDict({"steps": steps})
    tfds.dataset_builders.store_as_tfds_dataset(
        "robot", "1.0.0", features, {"train": rows}, data_dir=folder, file_format="array_record"
    )


def make_episodes(folder: Path) -> None:
    write_episodes(folder, EPISODE_COUNT)


def last_rewards(episodes: Iterable[Any]) -> float:
    return sum(float(episode["steps"]["reward"][-1]) for episode in episodes)


def decode_with_tfds() -> None:
    import tensorflow_datasets as tfds

    last_rewards(tfds.builder_from_directory(EPISODES).as_data_source("train"))


def more_records(_: Path, large: Path) -> None:
    write_text_array(large, 10)


JOBS = [
    Job(
        "array_record",
        make_text_array,
        "array-record",
        lambda: sum(map(len, their_reader().read_all())),
        lambda: sum(map(len, our_reader())),
        enlarge=more_records,
    ),
    Job(
        "array_record_picks",
        make_text_array,
        "array-record",
        lambda: their_reader("readahead_buffer_size:0").read(PICKS),
        lambda: our_reader()[PICKS],
        enlarge=more_records,
    ),
    Job(
        "episodes",
        make_episodes,
        "TensorFlow Datasets",
        decode_with_tfds,
        lambda: last_rewards(built_package().open(EPISODES, split="train")),
        enlarge=lambda _, large: write_episodes(large, 10 * EPISODE_COUNT),
    ),
]
