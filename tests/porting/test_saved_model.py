"""SavedModel in, SavedModel out. TensorFlow loads the result both ways, and checks its hashes."""

from pathlib import Path

import numpy as np
import pytest
from porting_models import randomize, run_in_session, run_loaded, sample
from safetensors.numpy import load_file, save_file


def small(k, seed):
    layers = [k.layers.Dense(3, name="body"), k.layers.BatchNormalization(name="norm")]
    layers += [k.layers.Dropout(0.1, name="drop"), k.layers.Dense(3, name="head")]
    return randomize(k.Sequential([k.Input((3,)), *layers], name="net"), seed)


def assert_serves(tfdig, tf, folder, x, wanted):
    from tensorflow.core.protobuf.fingerprint_pb2 import FingerprintDef
    from tensorflow.python.saved_model.pywrap_saved_model import fingerprinting

    np.testing.assert_allclose(run_loaded(tf, folder, x), wanted, atol=1e-5)
    np.testing.assert_allclose(run_in_session(tf, folder, x), wanted, atol=1e-5)
    tfdig("verify", folder)
    ours = FingerprintDef.FromString(Path(folder, "fingerprint.pb").read_bytes())
    theirs = FingerprintDef.FromString(fingerprinting.CreateFingerprintDef(folder))
    assert ours.uuid.isdigit()
    ours.uuid = theirs.uuid
    assert ours == theirs


def test_weights_of_any_format_go_in_by_name(tfdig, tf, keras2, keras3):
    small(keras3, 0).export("export/1", verbose=False)
    new, x = small(keras3, 1), sample(2, 3)
    new.save("new.keras")
    new.save_weights("new.weights.h5")
    tf.train.Checkpoint(model=new).write("new.ckpt")
    small(keras2, 1).save("keras2.h5")
    tfdig("convert", "new.keras", "new.safetensors", "--variable-names", "--cast", "float64")
    for path in ["new.keras", "new.weights.h5", "new.ckpt", "keras2.h5", "new.safetensors"]:
        words = ["convert", "export/1", "export/2", "--to", "saved_model", "--weights", path]
        assert tfdig.json(*words, "--force")["replaced"] >= 8
        assert_serves(tfdig, tf, "export/2", x, new(x))
    words = ["new.keras", "--variable-names", "--exclude", "seed"]
    assert tfdig.json("diff", "export/2", *words)["compared"] == 8
    assert len(tfdig.json("diff", "export/1", *words, exit=1)["changed"]) == 8
    assert "did you mean 'model/" in tfdig("diff", "export/2", "new.ckpt", exit=1).out


def test_a_value_that_is_in_the_graph_is_warned_of(tfdig, keras3):
    layers = [keras3.layers.Normalization(name="scale"), keras3.layers.Dense(1, name="head")]
    model = keras3.Sequential([keras3.Input((3,)), *layers], name="net")
    model.export("1", verbose=False)
    model.compile("adam", "mse")
    model.optimizer.build(model.trainable_variables)
    model.save("m.keras")
    said = tfdig("convert", "1", "2", "--to", "saved_model", "--weights", "m.keras").err
    assert "change no output" in said and "scale/mean" in said and "head" not in said
    tfdig("diff", "2", "m.keras", "--variable-names", exit=1)
    tfdig("diff", "2", "m.keras", "--variable-names", "--drop-optimizer")


def test_missing_and_misshapen_weights(tfdig, tf, keras3):
    model = small(keras3, 0)
    model.export("1", verbose=False)
    tfdig("convert", "1", "all.safetensors", "--variable-names")
    weights = load_file("all.safetensors")
    words = ["convert", "1", "2", "--to", "saved_model", "--weights", "w.safetensors"]
    save_file({**weights, "net/head/bias": sample(4)}, "w.safetensors")
    assert "[4], but the model has float32 [3]" in tfdig(*words, exit=2).err
    save_file({"top.weight": sample(3, 3)}, "w.safetensors")
    words += ["--transpose", "weight", "--rename", "top.weight=net/head/kernel"]
    assert "lacks 7 variables" in tfdig(*words, exit=2).err
    plan = tfdig.json(*words, "--keep-missing", "--dry-run")
    assert [row["variable"] for row in plan if "taken_from" in row] == ["net/head/kernel"]
    assert not Path("2").exists()
    tfdig(*words, "--keep-missing")
    model.layers[-1].kernel.assign(sample(3, 3).T)
    assert_serves(tfdig, tf, "2", sample(2, 3), model(sample(2, 3)))
    assert "input" in tfdig("convert", "1", "1", "--to", "saved_model", "--force", exit=2).err


@pytest.mark.parametrize("legacy", [False, True])
def test_drop_optimizer_of_keras_2_and_keep_assets(tfdig, tf, keras2, legacy):
    Path("words.txt").write_text("red\ngreen\n")
    layers = [keras2.layers.StringLookup(vocabulary="words.txt"), keras2.layers.Embedding(3, 2)]
    model = keras2.Sequential([keras2.Input((1,), dtype="string"), *layers])
    model.compile((keras2.optimizers.legacy if legacy else keras2.optimizers).Adam(), "mse")
    x = np.array([["green"], ["blue"]], object)
    model.train_on_batch(tf.constant(x), sample(2, 1, 2))
    model.save("1")
    Path("words.txt").unlink()
    Path("1/assets.extra").mkdir()
    Path("1/assets.extra/warmup").write_text("kept")
    assert (
        len(tfdig.json("convert", "1", "2", "--to", "saved_model", "--drop-optimizer")["dropped"])
        >= 4
    )
    Path("1").rename("gone")
    assert_serves(tfdig, tf, "2", x, model(tf.constant(x)))
    assert Path("2/assets.extra/warmup").read_text() == "kept"
    assert not [
        name
        for name, _ in tf.train.list_variables("2/variables/variables")
        if "optimizer" in name.lower()
    ]
    np.testing.assert_allclose(keras2.models.load_model("2")(tf.constant(x)), model(tf.constant(x)))

    Path("outside").write_text("not the model's")
    Path("2/assets.extra/link").symlink_to(Path("outside").resolve())
    assert (
        "outside the model's folder"
        in tfdig("convert", "2", "3", "--to", "saved_model", exit=2).err
    )


@pytest.mark.parametrize("resources", [False, True])
def test_drop_optimizer_of_tensorflow_1(tfdig, tf, resources):
    v1 = tf.compat.v1
    with tf.Graph().as_default(), v1.Session() as session:
        x = v1.placeholder("float32", (None, 3))
        y = x @ v1.get_variable("a", (3, 3), use_resource=resources)
        y += v1.get_variable("z", (3,), use_resource=resources)
        step = v1.train.AdamOptimizer().minimize(tf.reduce_sum(y))
        session.run(v1.global_variables_initializer())
        session.run(step, {x: sample(2, 3)})
        wanted = session.run(y, {x: sample(2, 3)})
        v1.saved_model.simple_save(session, "1", {"x": x}, {"y": y})
    tfdig("convert", "1", "2", "--to", "saved_model", "--drop-optimizer")
    assert [name for name, _ in tf.train.list_variables("2/variables/variables")] == ["a", "z"]
    assert_serves(tfdig, tf, "2", sample(2, 3), wanted)


def test_an_optimizer_that_a_function_uses_stays(tfdig, tf):
    root = tf.Module()
    root.w = tf.Variable(1.0)
    root.optimizer = tf.Module()
    root.optimizer.rate = tf.Variable(0.1)
    root.train = tf.function(lambda: root.w.assign_sub(root.optimizer.rate), input_signature=[])
    for folder, signatures in {"signed": root.train, "unsigned": {}}.items():
        tf.saved_model.save(root, folder, signatures)
        words = ["convert", folder, "out", "--to", "saved_model", "--drop-optimizer"]
        assert "training step" in tfdig(*words, exit=2).err
