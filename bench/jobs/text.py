"""Rows of text for a language model, as Examples and as JSON Lines. No two are laid out alike."""

from __future__ import annotations

import functools
import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from harness import OUT, Job, built_package

ROWS, DISTINCT = 200_000, 20_000


def documents() -> list[dict[str, Any]]:
    random = np.random.default_rng(5)
    words = ["".join(random.choice(list("etaoinshrdlu"), 1 + k % 9)) for k in range(2000)]
    distinct = [
        {
            "id": int(random.integers(1 << 40)),
            "label": int(random.integers(100)),
            "tokens": random.integers(50_000, size=random.integers(16, 256)).tolist(),
            "embedding": random.standard_normal(32).round(4).tolist(),
            "title": " ".join(words[k] for k in random.integers(2000, size=random.integers(2, 24))),
        }
        for _ in range(DISTINCT)
    ]
    return distinct * (ROWS // DISTINCT)


def make_text_lines(folder: Path) -> None:
    with (folder / "rows.jsonl").open("w") as out:
        out.writelines(json.dumps(row) + "\n" for row in documents())


def make_text_records(folder: Path) -> None:
    make_text_lines(folder)
    built_package().convert(folder / "rows.jsonl", folder / "rows.tfrecord")
    (folder / "rows.jsonl").unlink()


@functools.cache
def batches_in_memory() -> list[list[bytes]]:
    records = list(built_package().open("text_records", record_type="bytes"))
    return [records[i : i + 4096] for i in range(0, ROWS, 4096)]


def decode_with_tfx_bsl() -> None:
    """It has no reader outside Beam, so it is spared the reading and the checksums."""
    from tfx_bsl.cc.tfx_bsl_extension.coders import ExamplesToRecordBatchDecoder

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for _ in pool.map(ExamplesToRecordBatchDecoder().DecodeBatch, batches_in_memory()):
            pass


def read_with_pyarrow() -> None:
    import pyarrow.json

    pyarrow.json.read_json("text_lines/rows.jsonl")


def compress_with_tensorflow() -> None:
    import tensorflow as tf

    records = tf.data.TFRecordDataset("text_records/rows.tfrecord", buffer_size=8 << 20)
    tf.data.experimental.TFRecordWriter(str(OUT / "rows.gz"), "GZIP").write(records)


TO_ARROW = "dataset_bench --benchmark_filter=^copied"
JOBS = [
    Job("tokens", make_text_records, "tfx-bsl", decode_with_tfx_bsl, f"{TO_ARROW} text_records"),
    Job(
        "gzip_write",
        make_text_records,
        "tf.data",
        compress_with_tensorflow,
        "tfdig convert text_records out/rows.tfrecord.gz",
        floor="cp",
    ),
    Job(
        "jsonl", make_text_lines, "pyarrow", read_with_pyarrow, f"{TO_ARROW} text_lines/rows.jsonl"
    ),
]
