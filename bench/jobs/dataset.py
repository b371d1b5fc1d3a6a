"""Snapshots, TFRecord and the loader. Some jobs run dataset_bench, of the target `benchmarks`."""

from __future__ import annotations

import functools
import itertools
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import OUT, Action, Job, built_package

CORES = os.cpu_count()
BATCH = 4096
TOKEN_ROWS, CLICK_ROWS, SENTENCE_ROWS = 500_000, 400_000, 256_000
NUMBERS = [f"i{k}" for k in range(13)]
CATEGORIES = [f"c{k}" for k in range(26)]


def tensorflow() -> Any:
    import tensorflow

    return tensorflow


def drain(dataset: Any) -> None:
    for _ in dataset.prefetch(tensorflow().data.AUTOTUNE):
        pass


def tokens(rows: int) -> Any:
    """Small elements: 128 token ids, a weight and a label."""
    import numpy as np

    random = np.random.default_rng(3)
    ids = np.minimum(random.zipf(1.3, (rows, 128)), 30_000).astype(np.int32)
    columns = ids, random.random(rows, np.float32), random.integers(10, size=rows)
    return tensorflow().data.Dataset.from_tensor_slices(columns)


def through_legacy_op(rows: int, folder: str, mode: str) -> None:
    from tensorflow.python.data.experimental.ops.snapshot import legacy_snapshot

    op = legacy_snapshot(folder, "SNAPPY", reader_buffer_size=1 << 16, mode=mode, snapshot_name="t")
    drain(tokens(rows).apply(op).batch(BATCH))


def make_tokens_v1(folder: Path) -> None:
    through_legacy_op(TOKEN_ROWS, str(folder), "write")
    for graph in folder.glob("*.pbtxt"):
        graph.unlink()


def make_tokens_v2(folder: Path) -> None:
    tokens(TOKEN_ROWS).save(str(folder), "SNAPPY", shard_func=lambda *row: row[2] % 4)


def load_tokens_v2() -> None:
    def read(shards: Any) -> Any:
        batches = shards.interleave(lambda s: s.batch(BATCH), CORES, num_parallel_calls=CORES)
        return batches.unbatch()

    data = tensorflow().data.Dataset.load("tokens_v2", compression="SNAPPY", reader_func=read)
    drain(data.batch(BATCH))


def write_clicks(folder: Path, compression: str = "", varied: bool = False) -> None:
    """Four files of Examples with 40 features. If varied, some are absent and some are shorter."""
    import numpy as np

    tf, random = tensorflow(), np.random.default_rng(4)

    def click() -> Any:
        features: dict[str, Any] = {"label": {"int64_list": {"value": [random.integers(2)]}}}
        for name in NUMBERS:
            features[name] = {"float_list": {"value": [random.integers(1000)]}}
        for name in CATEGORIES:
            hashed = int(random.zipf(1.2)) * 0x9E3779B1 & 0xFFFFFFFF
            text = f"{hashed:08x}"[: random.integers(1, 16) if varied else None]
            if not varied or random.random() > 0.05:
                features[name] = {"bytes_list": {"value": [text.encode()]}}
        return tf.train.Example(features={"feature": features}).SerializeToString()

    distinct = [click() for _ in range(10_000)]
    first = folder / "clicks-00000-of-00004"
    with tf.io.TFRecordWriter(str(first), compression) as writer:
        for i in range(CLICK_ROWS // 4):
            writer.write(distinct[i % len(distinct)])
    for shard in range(1, 4):
        shutil.copy(first, folder / f"clicks-{shard:05}-of-00004")


def make_clicks(folder: Path) -> None:
    write_clicks(folder)


def make_varied_clicks(folder: Path) -> None:
    write_clicks(folder, varied=True)


def make_gzip_clicks(folder: Path) -> None:
    write_clicks(folder, "GZIP")


def record_batches(folder: str, compression: str = "") -> Any:
    data = tensorflow().data
    return data.Dataset.list_files(f"{folder}/*", shuffle=False).interleave(
        lambda file: data.TFRecordDataset(file, compression, buffer_size=8 << 20).batch(BATCH),
        cycle_length=CORES,
        num_parallel_calls=CORES,
    )


def parse_clicks(folder: str = "clicks") -> None:
    tf = tensorflow()
    dtypes = {"label": tf.int64} | dict.fromkeys(NUMBERS, tf.float32)
    spec = {name: tf.io.FixedLenFeature([], dtype) for name, dtype in dtypes.items()}
    spec |= dict.fromkeys(CATEGORIES, tf.io.FixedLenFeature([], tf.string, ""))
    drain(record_batches(folder).map(lambda batch: tf.io.parse_example(batch, spec), CORES))


def shuffle_clicks() -> None:
    """Into one file, with all the records in memory."""
    data = tensorflow().data
    records = record_batches("clicks").unbatch().shuffle(CLICK_ROWS, seed=1)
    data.experimental.TFRecordWriter(str(OUT / "mixed")).write(records)


def make_sentences(folder: Path) -> None:
    """Four ArrayRecord files of Examples, each with a label and 16 to 255 tokens."""
    import numpy as np

    random = np.random.default_rng(5)
    rows = (
        {"tokens": np.minimum(random.zipf(1.3, 16 + i % 240), 30_000), "label": i % 10}
        for i in range(SENTENCE_ROWS)
    )
    built_package().write_array_record(folder / "sentences.array_record", rows, shards=4)


def padded_batch(records: list[bytes]) -> dict[str, Any]:
    """By protobuf, as Grain's users parse Examples."""
    import numpy as np

    examples = [tensorflow().train.Example.FromString(r).features.feature for r in records]
    lists = [example["tokens"].int64_list.value for example in examples]
    tokens = np.zeros((len(lists), max(map(len, lists))), np.int64)
    for row, values in zip(tokens, lists, strict=True):
        row[: len(values)] = values
    return {"tokens": tokens, "label": np.array([e["label"].int64_list.value[0] for e in examples])}


@functools.cache
def grain_batches() -> Any:
    """Endless, with a worker on every core, so that starting the workers is not timed."""
    import grain
    from absl import flags

    flags.FLAGS.mark_as_parsed()
    source = grain.sources.ArrayRecordDataSource(sorted(map(str, Path("sentences").iterdir())))
    batches = grain.MapDataset.source(source).shuffle(1).repeat().batch(256, batch_fn=padded_batch)
    in_workers = batches.to_iter_dataset(grain.ReadOptions(0, 0)).mp_prefetch(
        grain.MultiprocessingOptions(CORES)
    )
    return iter(in_workers)


def grain_epoch() -> None:
    for _ in itertools.islice(grain_batches(), SENTENCE_ROWS // 256):
        pass


def loader_epoch() -> None:
    dataset = built_package().open("sentences", features={"tokens": "int64[?]", "label": "int64[]"})
    for _ in dataset.batches(256, shuffle=1, pad={"tokens": 0}):
        pass


def to_arrow(name: str, make: Callable[[Path], None], peer: Action) -> Job:
    folder = make.__name__.removeprefix("make_")
    return Job(name, make, "tf.data", peer, f"dataset_bench --benchmark_filter=^copied {folder}")


JOBS = [
    to_arrow(
        "snapshot_v1_arrow", make_tokens_v1, lambda: through_legacy_op(1, "tokens_v1", "read")
    ),
    to_arrow("snapshot_v2_arrow", make_tokens_v2, load_tokens_v2),
    to_arrow("examples_arrow", make_clicks, parse_clicks),
    to_arrow("varied_examples_arrow", make_varied_clicks, lambda: parse_clicks("varied_clicks")),
    Job(
        "records_gzip",
        make_gzip_clicks,
        "tf.data",
        lambda: drain(record_batches("gzip_clicks", "GZIP")),
        "tfdig verify gzip_clicks",
    ),
    Job(
        "records_shuffle",
        make_clicks,
        "tf.data",
        shuffle_clicks,
        "tfdig convert clicks out/mixed.tfrecord --shuffle 1",
        floor="cp",
    ),
    Job("shuffled_batches", make_sentences, "Grain", grain_epoch, loader_epoch),
    Job(
        "shuffled_batches_cpp",
        make_sentences,
        "Grain",
        grain_epoch,
        "dataset_bench --benchmark_filter=^shuffled sentences",
    ),
]
