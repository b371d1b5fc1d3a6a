"""safetensors and Keras files, beside the libraries that own them."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from harness import OUT, Job, built_package
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

LARGE, MANY = "matrices/model.safetensors", "vectors/model.safetensors"
ONE = "blocks.3.norm.scale"


def write_matrices(folder: Path, count: int) -> None:
    matrix = np.random.default_rng(6).standard_normal((1024, 1024), np.float32)
    save_file({f"blocks.{i}.weight": matrix for i in range(count)}, folder / "model.safetensors")


def write_vectors(folder: Path, count: int) -> None:
    values = np.random.default_rng(7).standard_normal(2048, np.float32)
    vectors = {f"blocks.{i}.norm.scale": values[: 256 << i % 4] for i in range(count)}
    save_file(vectors, folder / "model.safetensors")


def write_layers(folder: Path, count: int) -> None:
    import h5py

    matrix = np.random.default_rng(8).standard_normal((1024, 1024), np.float32)
    with h5py.File(folder / "model.weights.h5", "w") as file:
        for i in range(count):
            file[f"layers/dense_{i + 1}/vars/0"] = matrix
            file[f"layers/dense_{i + 1}/vars/1"] = matrix[i % 1024]


def make_matrices(folder: Path) -> None:
    write_matrices(folder, 125)


def make_vectors(folder: Path) -> None:
    write_vectors(folder, 20_000)


def make_layers(folder: Path) -> None:
    write_layers(folder, 125)


def each_with_safetensors() -> None:
    file = safe_open(MANY, "np")
    for name in file.keys():  # noqa: SIM118
        file.get_tensor(name)


def each_with_tfdig() -> None:
    file = built_package().open(MANY)
    for name in file:
        file[name]


def export_with_h5py() -> None:
    import h5py

    with h5py.File("layers/model.weights.h5") as file:
        paths = [f"layers/{layer}/vars/{k}" for layer in file["layers"] for k in range(2)]
        save_file({path: file[path][()] for path in paths}, OUT / "model.safetensors")


def more_vectors(_: Path, large: Path) -> None:
    write_vectors(large, 200_000)


JOBS = [
    Job(
        "load_all",
        make_matrices,
        "safetensors",
        lambda: load_file(LARGE),
        lambda: built_package().open(LARGE).to_dict(),
        enlarge=lambda _, large: write_matrices(large, 1250),
    ),
    Job(
        "many_tensors",
        make_vectors,
        "safetensors",
        each_with_safetensors,
        each_with_tfdig,
        enlarge=more_vectors,
    ),
    Job(
        "one_tensor",
        make_vectors,
        "safetensors",
        lambda: safe_open(MANY, "np").get_tensor(ONE),
        lambda: built_package().open(MANY)[ONE],
        enlarge=more_vectors,
    ),
    Job(
        "keras",
        make_layers,
        "h5py",
        export_with_h5py,
        "tfdig convert layers/model.weights.h5 out/model.safetensors",
        floor="cp",
        enlarge=lambda _, large: write_layers(large, 1250),
    ),
]
