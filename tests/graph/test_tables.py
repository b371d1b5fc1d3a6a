"""Freezing graphs that have tables, and models that a session cannot serve."""

from pathlib import Path

import numpy as np
import pytest

WORDS = ["green", "absent", "red"]


@pytest.fixture
def run_with_tables(tfdig, tf, here):
    def run(source, value, *flags):
        names = tfdig.json("freeze", source, "frozen.pb", "--force", *flags)
        tfdig("verify", "frozen.pb")
        graph = tf.compat.v1.GraphDef.FromString(Path("frozen.pb").read_bytes())
        assert not [
            n.op for n in graph.node if "Var" in n.op or "File" in n.op or "Restore" in n.op
        ]
        (feed,) = names["inputs"].values()
        with tf.Graph().as_default(), tf.compat.v1.Session() as session:
            tf.import_graph_def(graph, name="")
            session.run(names["initializer"])
            fetched = [name for name in names["outputs"].values() if name != names["initializer"]]
            return session.run(fetched[0], {feed: value})

    return run


@pytest.mark.parametrize("library", ["keras", "tf_keras"])
def test_text_vectorization(run_with_tables, tf, library):
    k = __import__(library)
    words = k.layers.TextVectorization(output_sequence_length=3)
    words.adapt(["red green", "green blue"])
    model = k.Sequential([k.Input((1,), dtype="string"), words, k.layers.Embedding(9, 2)])
    model.export("model")
    x = [["green red pink"], ["blue"]]
    np.testing.assert_array_equal(run_with_tables("model", x), model(tf.constant(x)))


def test_vocabulary_files_and_saved_tables_are_folded_in(run_with_tables, tfdig, tf):
    lookup = tf.lookup
    Path("lines.txt").write_bytes(b"red\r\ngreen")
    Path("columns.txt").write_text("1.5,green\n-2,red\n7,absent\n")
    root = tf.Module()
    numbered = lookup.TextFileInitializer(
        "lines.txt", "string", -2, "int64", -1, value_index_offset=5
    )
    columns = lookup.TextFileInitializer("columns.txt", "string", 1, "float32", 0, 2, ",")
    root.tables = [lookup.StaticHashTable(each, -1) for each in (numbered, columns)]
    root.tables.append(lookup.experimental.MutableHashTable("string", "float32", 0.5))
    root.tables[-1].insert(["red"], [3.0])
    root.unused = lookup.StaticHashTable(lookup.KeyValueTensorInitializer([1], ["a"], "int64"), "")

    @tf.function(input_signature=[tf.TensorSpec([None], "string")])
    def serve(x):
        return tf.stack([tf.cast(table.lookup(x), "float32") for table in root.tables])

    tf.saved_model.save(root, "model", serve)
    np.testing.assert_array_equal(run_with_tables("model", WORDS), serve(WORDS))
    assert tfdig.json("show", "frozen.pb")["ops"]["HashTableV2"] == 2
    Path("model/assets/columns.txt").write_text("1.5,green\nmany,red\n")
    assert "line 2: 'many' is no float32" in tfdig("freeze", "model", "no.pb", exit=1).err


@pytest.mark.parametrize("more", [[], ["--output", "init_all_tables"]])
def test_tables_of_tensorflow_1(run_with_tables, tfdig, tf, more):
    v1 = tf.compat.v1
    with tf.Graph().as_default(), v1.Session() as session:
        table = tf.lookup.StaticHashTable(
            tf.lookup.KeyValueTensorInitializer(["red", "green"], [1, 2]), 0
        )
        x = v1.placeholder("string", [None])
        tf.gather(v1.get_variable("scores", initializer=[0.5, 1.5, 2.5]), table.lookup(x), name="y")
        session.run([v1.global_variables_initializer(), v1.tables_initializer()])
        v1.train.Saver().save(session, "./m")
    assert list(run_with_tables("m.meta", WORDS, "--output", "y", *more)) == [2.5, 0.5, 1.5]
    assert "NoOp" in tfdig("cat", "frozen.pb", "init_all_tables").out


def test_keras_3_under_saved_model_save(run_frozen, tfdig, tf):
    import keras

    x = keras.Input((3,), name="x")
    model = keras.Model(x, keras.layers.Dense(3, name="head")(keras.layers.Dense(3)(x)))
    tf.saved_model.save(model, "unservable")
    said = tfdig("verify", "unservable", exit=1).out
    assert "'head/kernel'" in said and "model.export" in said
    value = np.ones((1, 3), "float32")
    (found,) = run_frozen("unservable", {"inputs": value}).values()
    np.testing.assert_allclose(found, model(value), atol=1e-6)
    tfdig("convert", "unservable", "mended", "--to", "saved_model")
    tfdig("verify", "mended")
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        serve = tf.compat.v1.saved_model.load(session, ["serve"], "mended").signature_def[
            "serving_default"
        ]
        found = session.run(serve.outputs["output_0"].name, {serve.inputs["inputs"].name: value})
    np.testing.assert_allclose(found, model(value), atol=1e-6)
    model.export("servable", verbose=False)
    tfdig("verify", "servable")


@pytest.mark.parametrize("sparse", [False, True])
def test_likely_outputs_of_a_training_graph(tfdig, tf, here, sparse):
    v1 = tf.compat.v1
    with tf.Graph().as_default():
        x, labels = v1.placeholder("float32", [None, 3]), v1.placeholder("int64", [None])
        logits = tf.matmul(x, v1.get_variable("w", [3, 2]), name="logits")
        tf.equal(tf.argmax(logits, 1, name="guess"), labels, name="is_right")
        if sparse:
            loss = tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits)
        else:
            loss = tf.nn.softmax_cross_entropy_with_logits(tf.one_hot(labels, 2), logits)
        v1.train.AdamOptimizer().minimize(loss)
        v1.train.export_meta_graph("m.meta")
    said = tfdig("show", "m.meta").out
    assert "guess:0" in said and "Reshape:0" not in said
