"""Checkpoints of 1 GB: start-up, verify, export, reshard and stats."""

from __future__ import annotations

import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from harness import OUT, Job
from jobs.dataset import tensorflow
from safetensors.numpy import save_file

MODEL = "transformer/ckpt"
TABLE = "table/ckpt"
ROWS, WIDTH = 2_000_000, 128


def random_floats(*shape: int) -> Any:
    return np.random.default_rng(sum(shape)).standard_normal(shape, np.float32)


def make_transformer(folder: Path) -> None:
    """20 layers of width 1,024."""
    layer = {name: (1024, 1024) for name in ("query", "key", "value", "output")}
    shapes: dict[str, tuple[int, ...]] = {**layer, "up": (1024, 4096), "down": (4096, 1024)}
    shapes |= {f"bias{k}": (1024,) for k in range(10)}
    tensors = {
        f"layer{i}/{name}": random_floats(*s) for i in range(20) for name, s in shapes.items()
    }
    tensorflow().raw_ops.SaveV2(
        prefix=str(folder / "ckpt"),
        tensor_names=list(tensors),
        shape_and_slices=[""] * len(tensors),
        tensors=list(tensors.values()),
    )


def table_slices(parts: int, axis: int) -> dict[str, list[str]]:
    edges = np.linspace(0, (ROWS, WIDTH)[axis], parts + 1, dtype=int)
    form = "{},{}:-" if axis == 0 else "-:{},{}"
    specs = [f"{ROWS} {WIDTH} " + form.format(a, b - a) for a, b in pairwise(edges)]
    return {"tensor_names": ["table"] * parts, "shape_and_slices": specs}


def make_table(folder: Path) -> None:
    """One embedding table in eight slices."""
    parts = [random_floats(ROWS // 8, WIDTH)] * 8
    tensorflow().raw_ops.SaveV2(
        prefix=str(folder / "ckpt"), tensors=parts, **table_slices(8, axis=0)
    )


def list_in_new_process() -> None:
    program = f"import tensorflow as tf; print(tf.train.list_variables({MODEL!r}))"
    subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)


def each_tensor() -> Any:
    reader = tensorflow().train.load_checkpoint(MODEL)
    return ((name, reader.get_tensor(name)) for name in reader.get_variable_to_shape_map())


def read_all() -> None:
    for _ in each_tensor():
        pass


def measure_all() -> None:
    for _, x in each_tensor():
        _ = x.min(), x.max(), x.mean(), x.std(), np.count_nonzero(x), np.isfinite(x).all()


def reshard(parts: int, axis: int) -> None:
    where = table_slices(parts, axis)
    tensors = tensorflow().raw_ops.RestoreV2(
        prefix=TABLE, dtypes=[tensorflow().float32] * parts, **where
    )
    tensorflow().raw_ops.SaveV2(prefix=str(OUT / "ckpt"), tensors=tensors, **where)


JOBS = [
    Job(
        "start",
        make_transformer,
        "import, list_variables",
        list_in_new_process,
        f"tfdig ls {MODEL}",
        None,
    ),
    Job("verify", make_transformer, "get_tensor on each", read_all, f"tfdig verify {MODEL}"),
    Job("stats", make_transformer, "get_tensor, NumPy", measure_all, f"tfdig stats {MODEL}"),
    Job(
        "export",
        make_transformer,
        "get_tensor, save_file",
        lambda: save_file(dict(each_tensor()), OUT / "model.safetensors"),
        f"tfdig convert {MODEL} {OUT}/model.safetensors",
        "cp",
    ),
    Job(
        "transpose",
        make_transformer,
        "get_tensor, NumPy, save_file",
        lambda: save_file({k: v.T.copy() for k, v in each_tensor()}, OUT / "model.safetensors"),
        f"tfdig convert {MODEL} {OUT}/model.safetensors --transpose .",
        "cp",
    ),
    Job(
        "transpose-table",
        make_table,
        "get_tensor, NumPy, save_file",
        lambda: save_file(
            {"table": tensorflow().train.load_variable(TABLE, "table").T.copy()},
            OUT / "table.safetensors",
        ),
        f"tfdig convert {TABLE} {OUT}/table.safetensors --transpose table",
        "cp",
    ),
    Job(
        "reshard",
        make_table,
        "RestoreV2, SaveV2",
        lambda: reshard(5, axis=0),
        f"tfdig convert {TABLE} {OUT}/ckpt --to checkpoint --partition table=5",
        "cp",
    ),
    Job(
        "reshard-columns",
        make_table,
        "RestoreV2, SaveV2",
        lambda: reshard(4, axis=1),
        f"tfdig convert {TABLE} {OUT}/ckpt --to checkpoint --partition table=4@1",
        "cp",
    ),
]
