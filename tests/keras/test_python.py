"""The Python package opens these kinds as it does the others."""

import importlib
import io

import h5py
import numpy as np
import pytest


@pytest.fixture
def td(build_folder, monkeypatch):
    monkeypatch.syspath_prepend(build_folder / "python")
    return importlib.import_module("tfdig")


def test_a_variable_is_an_array(td, fixtures):
    path = fixtures / "keras/model.h5"
    with h5py.File(path) as file:
        wanted = file["model_weights/hidden/hidden/kernel:0"][()]
    for source in path, io.BytesIO(path.read_bytes()):
        assert np.array_equal(td.open(source)["hidden/kernel"], wanted)


def test_a_packed_model(td, fixtures):
    packed = td.open(fixtures / "keras/packed.tar.xz")
    plain = td.open(fixtures / "keras/model.tflite").tensors()
    assert packed.show()["ops"]["FULLY_CONNECTED"] == 2
    assert list(packed.tensors()) == list(plain)
    assert np.array_equal(packed.tensors()["small/hidden/MatMul"], plain["small/hidden/MatMul"])
