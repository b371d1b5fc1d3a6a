"""What `show` and `verify --deny` find in a model."""

import json
import zipfile

import pytest

ALL = "python,files,network,custom"


def nested_lambda(keras):
    doubling = keras.layers.Lambda(lambda x: 2 * x, name="double")
    inner = keras.Sequential([keras.Input((2,)), doubling])
    return keras.Sequential([keras.Input((2,)), inner, keras.layers.Dense(1)])


@pytest.mark.parametrize("name", ["m.keras", "m.h5"])
def test_a_nested_lambda_is_found(tfdig, any_keras, tmp_path, name):
    path = tmp_path / name
    nested_lambda(any_keras).save(str(path))
    assert tfdig.json("show", path)["risks"]["python"] == ["Lambda layer 'double'"]
    tfdig("verify", path)
    tfdig("verify", path, "--deny", "files,network,custom")
    assert "'double'" in tfdig("verify", path, "--deny", "python", exit=1).out


@pytest.mark.parametrize("name", ["m.keras", "m.h5"])
def test_what_is_part_of_keras_raises_no_alarm(tfdig, any_keras, tmp_path, name):
    keras = any_keras
    x = keras.Input((2,))
    y = keras.layers.Dense(
        2,
        keras.activations.gelu,
        kernel_regularizer="l2",
        kernel_constraint="non_neg",
        dtype="mixed_float16",
    )(x)
    y = keras.layers.Dense(2, keras.layers.LeakyReLU(), name="after")(2 * y[:, ::-1] + y)
    model = keras.Model(x, keras.layers.Dropout(0.1)(y))
    rate = keras.optimizers.schedules.CosineDecay(0.1, 10)
    metrics = [keras.metrics.AUC(), keras.metrics.mean_absolute_error]
    model.compile(keras.optimizers.AdamW(rate), keras.losses.Huber(), metrics=metrics)
    model.save(str(tmp_path / name))
    assert tfdig.json("verify", tmp_path / name, "--deny", ALL, exit=(0, 1))["denied"] == []
    kernel = model.get_layer("after").kernel.numpy().tobytes()
    assert tfdig("cat", tmp_path / name, "after/kernel", "--raw").stdout == kernel


def test_a_saved_model_with_a_lambda(tfdig, tmp_path):
    import tf_keras

    nested_lambda(tf_keras).save(str(tmp_path))
    assert "Lambda layer 'double'" in tfdig("show", tmp_path).out
    assert tfdig.json("verify", tmp_path, "--deny", ALL, exit=1)["denied"] == [
        {"risk": "python", "what": "Lambda layer 'double'"}
    ]
    metadata = tmp_path / "keras_metadata.pb"
    metadata.write_bytes(metadata.read_bytes()[:-5])
    assert "keras_metadata.pb" in tfdig("verify", tmp_path, "--deny", "python", exit=1).out


@pytest.mark.parametrize(
    ("op", "risk"),
    [("ReadFile", "files"), ("PyFunc", "python"), ("Rpc", "network"), ("MyOwn", "custom")],
)
def test_the_ops_of_a_graph(tfdig, tmp_path, op, risk):
    path = tmp_path / "g.pbtxt"
    path.write_text(f'node {{ name: "n" op: "{op}" }}')
    denied = tfdig.json("verify", path, "--deny", ALL, exit=1)["denied"]
    assert {"risk": risk, "what": f"the op {op}"} in denied


@pytest.mark.parametrize(
    ("layer", "risk"),
    [
        ('{"module": "mine", "class_name": "Block"}', "python"),
        ('{"module": "keras_like", "class_name": "Dense"}', "python"),
        ('{"module": "keras.utils", "class_name": "function", "config": "get_file"}', "python"),
        ('{"class_name": "Dense", "class_name": "Lambda"}', "python"),
        ('{"class_name": "__lambda__", "config": {"code": ""}}', "python"),
        ('{"module": "keras.layers", "class_name": "TorchModuleWrapper"}', "python"),
        ('{"class_name": "TFSMLayer", "config": {"filepath": "other"}}', "files"),
        ('{"class_name": "StringLookup", "config": {"vocabulary": "words.txt"}}', "files"),
        ('{"class_name": "TFOpLambda", "config": {"function": "io.read_file"}}', "files"),
        ('{"module": null, "class_name": "Block", "registered_name": "Block"}', "custom"),
    ],
)
def test_what_a_config_names(tfdig, fixtures, tmp_path, layer, risk):
    path = tmp_path / "m.keras"
    with zipfile.ZipFile(fixtures / "keras/model.keras") as old, zipfile.ZipFile(path, "w") as new:
        config = json.dumps(json.loads(old.read("config.json")) | {"more": "HERE"})
        new.writestr("config.json", config.replace('"HERE"', layer))
        new.writestr("model.weights.h5", old.read("model.weights.h5"))
    assert tfdig.json("verify", path, "--deny", risk, exit=1)["denied"]


@pytest.mark.parametrize("cover", ["model.weights.h5", "model.tflite", "model.keras"])
def test_another_file_in_front_does_not_hide_an_archive(tfdig, fixtures, tmp_path, cover):
    path = tmp_path / "m.keras"
    parts = fixtures / "keras" / cover, fixtures / "keras/model.keras"
    path.write_bytes(b"".join(part.read_bytes() for part in parts))
    assert zipfile.ZipFile(path).testzip() is None
    assert "zip directory" in tfdig("verify", path, "--deny", ALL, exit=1).out


def test_sound_files_pass_and_a_wrong_word_does_not(tfdig, fixtures):
    paths = [
        fixtures / name for name in ("keras/model.keras", "keras/model.h5", "graph/gate.pbtxt")
    ]
    tfdig("verify", *paths, fixtures / "dataset/shapes.tfrecord", "--deny", ALL)
    assert "pyton" in tfdig("verify", *paths, "--deny", "pyton", exit=2).err
