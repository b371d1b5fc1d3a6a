"""Keras judges the names and values that tfdig reads, and the files that it writes."""

import functools
import shutil
import zipfile

import h5py
import keras_models
import ml_dtypes  # noqa: F401 (it lets safetensors read bfloat16)
import numpy as np
import pytest
from safetensors.numpy import load_file

zoo = functools.cache(keras_models.zoo)
small = functools.cache(keras_models.small)


def save(model, path):
    (model.save_weights if path.name.endswith(".weights.h5") else model.save)(str(path))
    return path


def read_variables(tfdig, path):
    exported = path.parent / "exported.safetensors"
    tfdig("convert", path, exported, "--variable-names", "--drop-optimizer", "--force")
    return load_file(exported)


def assert_variables(got, wanted):
    assert sorted(got) == sorted(wanted)
    for name, values in wanted.items():
        assert (got[name].dtype, got[name].shape) == (values.dtype, values.shape), name
        assert got[name].tobytes() == values.tobytes(), name


@pytest.mark.parametrize("name", ["m.keras", "m.h5"])
def test_variables_and_layers_are_those_of_keras(tfdig, any_keras, tmp_path, name):
    model = zoo(any_keras)
    path = save(model, tmp_path / name)
    tfdig("verify", path, "--deny", "python,files,network,custom")
    assert_variables(read_variables(tfdig, path), keras_models.variables(model))
    shown = tfdig.json("show", path)
    assert [(row["name"], row["class"], row["parameters"]) for row in shown["layers"]] == [
        (layer.name, type(layer).__name__, layer.count_params()) for layer in model.layers
    ]
    assert shown["model_parameters"] == model.count_params()
    assert shown["inputs"] == [{"name": "image", "dtype": "float32", "shape": [-1, 8, 8, 3]}]
    assert shown["outputs"] == ["head"]


def test_a_folder_and_a_deflated_archive(tfdig, keras3, tmp_path):
    model, folder = zoo(keras3), tmp_path / "folder"
    keras3.saving.save_model(model, folder, zipped=False)
    for path in folder, tmp_path / shutil.make_archive(tmp_path / "again", "zip", folder):
        assert_variables(read_variables(tfdig, path), keras_models.variables(model))


def test_weights_alone_name_all_that_can_be_known(tfdig, keras3, tmp_path):
    model = zoo(keras3)
    wanted = keras_models.variables(model)
    for variable, place in {
        "no_beta/gamma": "batch_normalization_1/vars/0",
        "no_gamma/beta": "batch_normalization_2/vars/0",
        "over_time/each/kernel": "time_distributed/layer/vars/0",
        "over_time/each/bias": "time_distributed/layer/vars/1",
    }.items():
        wanted["layers/" + place] = wanted.pop(variable)
    assert_variables(read_variables(tfdig, save(model, tmp_path / "m.weights.h5")), wanted)

    index = tmp_path / "s.weights.json"
    model.save_weights(index, max_shard_size=1e-6)
    assert_variables(read_variables(tfdig, index), wanted)
    tfdig("convert", index, tmp_path / "joined.weights.h5")
    tfdig("diff", tmp_path / "joined.weights.h5", tmp_path / "m.weights.h5")
    (tmp_path / "s_00001.weights.h5").unlink()
    assert "s_00001.weights.h5" in tfdig("verify", index, exit=1).out


def test_a_class_of_the_users_keeps_its_positions(tfdig, keras3, tmp_path):
    class Dense(keras3.layers.Layer):
        def build(self, shape):
            self.offset = self.add_weight(shape=shape[1:], name="offset")

        def call(self, x):
            return x + self.offset

    path = save(keras3.Sequential([keras3.Input((2,)), Dense()]), tmp_path / "m.keras")
    assert list(read_variables(tfdig, path)) == ["layers/dense/vars/0"]


@pytest.mark.parametrize("name", ["m.keras", "m.h5", "m.weights.h5"])
def test_keras_runs_a_smaller_copy(tfdig, any_keras, tmp_path, name):
    model = small(any_keras)
    path, copy = save(model, tmp_path / name), tmp_path / ("small_" + name)
    assert tfdig.json("show", path)["optimizer_bytes"] > 0
    tfdig("convert", path, copy, "--drop-optimizer", "--cast", "float16")
    assert tfdig.json("show", copy)["size_bytes"] == 2 * model.count_params()
    if name == "m.weights.h5":
        loaded = any_keras.models.clone_model(model)
        loaded.load_weights(str(copy))
    else:
        loaded = any_keras.models.load_model(str(copy), compile=name == "m.keras")
    for got, wanted in zip(loaded.get_weights(), model.get_weights(), strict=True):
        assert np.array_equal(got, wanted.astype("float16"))
    x = np.ones((1, 4), "float32")
    assert np.allclose(loaded(x), model(x), atol=1e-2)


def test_keras_loads_a_mean_with_its_optimizer(tfdig, keras3, tmp_path):
    a, b = small(keras3), small(keras3, 1)
    paths = save(a, tmp_path / "a.keras"), save(b, tmp_path / "b.keras")
    tfdig("average", *paths, tmp_path / "mean.keras")
    mean = keras3.models.load_model(tmp_path / "mean.keras")
    assert int(mean.optimizer.iterations) == 1
    for got, x, y in zip(mean.get_weights(), a.get_weights(), b.get_weights(), strict=True):
        assert np.allclose(got, (x + y) / 2)
    tfdig("average", *paths, tmp_path / "bare.weights.h5", "--drop-optimizer")
    with h5py.File(tmp_path / "bare.weights.h5") as file:
        assert sorted(file) == ["layers", "vars"]


def test_bfloat16_and_assets_survive(tfdig, keras3, tmp_path):
    layers = keras3.layers
    model = keras3.Sequential(
        [
            keras3.Input((1,), dtype="int64"),
            layers.IntegerLookup(name="lookup"),
            layers.Embedding(4, 2, dtype="bfloat16", name="table"),
            layers.Dense(2, name="out"),
        ],
        name="words",
    )
    model.layers[0].adapt([10, 20, 20])
    path = save(keras_models.randomized(model), tmp_path / "m.keras")
    assert_variables(read_variables(tfdig, path), keras_models.variables(model))
    tfdig("convert", path, tmp_path / "copy.keras", "--cast", "bfloat16")
    loaded = keras3.models.load_model(tmp_path / "copy.keras")
    assert loaded.layers[0].get_vocabulary() == model.layers[0].get_vocabulary()
    for got, wanted in zip(loaded.get_weights(), model.get_weights(), strict=True):
        assert np.array_equal(got, wanted.astype("bfloat16"))


@pytest.mark.parametrize(
    ("source", "output", "flags", "cause"),
    [
        ("keras/model.keras", "o.h5", [], "older layout"),
        ("keras/model.h5", "o.keras", [], "older layout"),
        ("keras/model.weights.h5", "o.keras", [], "only weights"),
        ("keras/model.keras", "o.keras", ["--exclude", "head"], "could not load"),
        ("keras/model.keras", "o.weights.h5", ["--exclude", "bn/gamma"], "could not load"),
        ("keras/model.keras", "o.keras", ["--variable-names"], "would not find"),
        ("keras/model.h5", "o.h5", ["--cast", "bfloat16"], "bfloat16"),
        ("checkpoint/mixed/weights.safetensors", "o.keras", [], "cannot be written as keras"),
    ],
)
def test_what_keras_could_not_load_is_not_written(
    tfdig, fixtures, tmp_path, source, output, flags, cause
):
    assert cause in tfdig("convert", fixtures / source, tmp_path / output, *flags, exit=2).err
    assert list(tmp_path.iterdir()) == []


def test_a_changed_value_fails_the_archives_checksum(tfdig, fixtures, tmp_path):
    source, path = fixtures / "keras/model.keras", tmp_path / "m.keras"
    content = bytearray(source.read_bytes())
    content[content.index(tfdig("cat", source, "head/kernel", "--raw").stdout)] ^= 1
    path.write_bytes(content)
    assert zipfile.ZipFile(path).testzip() == "model.weights.h5"
    assert tfdig.json("verify", path, exit=1)["problem_count"] == 1
    assert "checksum" in tfdig("convert", path, tmp_path / "w.safetensors", exit=1).err


def test_repair_saves_what_is_before_a_cut(tfdig, fixtures, tmp_path):
    whole, cut = tmp_path / "whole.weights.h5", tmp_path / "cut.weights.h5"
    tfdig("convert", fixtures / "keras/model.keras", whole, "--drop-optimizer")
    cut.write_bytes(whole.read_bytes()[:-1])
    repaired = tfdig.json("repair", cut, tmp_path / "w.safetensors", exit=(0, 1))
    assert repaired["damaged"] == ["layers/dense_1/vars/1"]
    tfdig("diff", whole, tmp_path / "w.safetensors", "--exclude", "dense_1/vars/1")


def test_memory_does_not_grow_with_the_model(tfdig, tmp_path):
    with h5py.File(tmp_path / "model.weights.h5", "w") as file:
        dataset = file.create_dataset("layers/dense/vars/0", (1 << 16, 1024), "f4")
        dataset[-1] = 1
    (tmp_path / "config.json").write_text("{}")
    tfdig("convert", tmp_path, tmp_path / "big.keras", "--threads", 2, memory_mb=128)
    tfdig("diff", tmp_path, tmp_path / "big.keras", "--threads", 2, memory_mb=128)


def test_the_report_lists_the_layers(tfdig, fixtures):
    page = tfdig("report", fixtures / "keras/model.keras", "-o", "-").out
    assert "BatchNormalization" in page
    assert "hidden/kernel" in page
