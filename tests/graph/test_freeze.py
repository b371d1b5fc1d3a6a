"""TensorFlow must compute from a frozen graph what it does from the model."""

import numpy as np
import pytest

random = np.random.default_rng(1)


def sample(*shape):
    return random.normal(size=shape).astype(np.float32)


def resnet(keras):
    options = {"weights": None, "classes": 5, "classifier_activation": None}
    return keras.applications.ResNet50(input_shape=(32, 32, 3), **options), sample(2, 32, 32, 3)


def mobilenet(keras):
    options = {"weights": None, "classes": 5, "classifier_activation": None}
    return keras.applications.MobileNet((32, 32, 3), alpha=0.25, **options), sample(2, 32, 32, 3)


def transformer(keras):
    layers = keras.layers
    tokens = keras.Input((6,), dtype="int32")
    x = layers.Embedding(20, 8)(tokens)
    attended = layers.MultiHeadAttention(2, 4, dropout=0.1)(x, x, use_causal_mask=True)
    x = layers.LayerNormalization()(x + attended)
    x = layers.LayerNormalization()(x + layers.Dense(8)(layers.Dense(16, "gelu")(x)))
    return keras.Model(tokens, x), random.integers(0, 20, (3, 6), np.int32)


def lstm(keras):
    layers = [keras.Input((None, 3)), keras.layers.Bidirectional(keras.layers.LSTM(4))]
    return keras.Sequential(layers), sample(2, 7, 3)


@pytest.mark.parametrize("build", [resnet, mobilenet, transformer, lstm])
def test_keras_model(tf, tfdig, run_frozen, build):
    model, x = build(tf.keras)
    # Fresh biases and scales are all alike, and would hide a mix-up of keys.
    for variable in model.weights:
        if len(variable.shape) == 1:
            variable.assign(variable.numpy() + 0.1 * sample(*variable.shape).clip(-3, 3))
    model.export("model", verbose=False)
    (key,) = tfdig.json("show", "model")["signatures"]["serving_default"]["inputs"]
    (got,) = run_frozen("model", {key: x}).values()
    want = np.asarray(model(x))
    assert want.std() > 1e-3
    np.testing.assert_allclose(got, want, rtol=1e-3, atol=1e-4 * np.abs(want).max())


def test_handles_in_loops_branches_and_calls(tf, run_frozen):
    model = tf.Module()
    model.a, model.b = tf.Variable(sample(3, 3)), tf.Variable(sample(3, 3))
    model.rows = tf.Variable(sample(2, 5, 3))
    model.words = tf.Variable(["left", "", "right"])
    model.nothing = tf.Variable(tf.zeros([0, 3]))

    @tf.function
    def step(i, x):
        branches = [lambda: x @ model.a, lambda: x + model.a.sparse_read([2, 0]), lambda: -x]
        x = tf.switch_case(i % 3, branches)
        return i + 1, tf.cond(i > 1, lambda: x @ model.b, lambda: x * model.b.gather_nd([[1, 1]]))

    @tf.function(input_signature=[tf.TensorSpec([2, 3]), tf.TensorSpec([2, 2], tf.int32)])
    def serve(x, ids):
        return {
            "loop": tf.while_loop(lambda i, _: i < 5, step, [0, x])[1],
            "batched": tf.gather(model.rows, ids, batch_dims=1),
            "shape": tf.raw_ops.VariableShape(input=model.rows.handle),
            "ready": tf.raw_ops.VarIsInitializedOp(resource=model.a.handle),
            "words": model.words.read_value(),
            "joined": tf.concat([model.nothing, x], 0),
        }

    tf.saved_model.save(model, "model", serve)
    inputs = {"x": sample(2, 3), "ids": np.array([[4, 0], [1, 1]], np.int32)}
    got, want = run_frozen("model", inputs), serve(**inputs)
    assert got.keys() == want.keys()
    np.testing.assert_allclose(got.pop("loop"), want["loop"], rtol=1e-5)
    for key, value in got.items():
        np.testing.assert_array_equal(value, want[key])


@pytest.mark.parametrize("use_resource", [False, True])
def test_partitioned_and_renamed_variables_in_old_loops(tf, run_frozen, use_resource):
    v1 = tf.compat.v1
    v1.disable_control_flow_v2()
    try:
        with tf.Graph().as_default(), v1.Session() as session:
            x = v1.placeholder(tf.float32, [2, 4], name="x")
            how = {"use_resource": use_resource, "initializer": v1.random_normal_initializer()}
            parts = v1.fixed_size_partitioner(3, axis=1)
            wide = v1.get_variable("wide", [4, 4], partitioner=parts, **how)
            a, b = v1.get_variable("a", [3, 4], **how), v1.get_variable("b", [4], **how)
            called = tf.function(lambda value: value * 2 + 1)

            def body(i, value):
                value = tf.cond(i > 0, lambda: called(value) + b, lambda: value * b)
                return i + 1, tf.tanh(value) + tf.gather(a, i)

            y = tf.matmul(tf.while_loop(lambda i, _: i < 3, body, [0, x])[1], wide, name="y")
            session.run(v1.global_variables_initializer())
            v1.train.Saver({"b": a, "a": b, "other": wide}).save(session, "./old")
            value = sample(2, 4)
            want = session.run(y, {x: value})
    finally:
        v1.enable_control_flow_v2()
    got = run_frozen("old.meta", {"x": value}, "--output", "y")
    np.testing.assert_allclose(got["y"], want, rtol=1e-5, atol=1e-6)


def test_signature_cut_at_an_inner_port(tf, run_frozen):
    v1 = tf.compat.v1
    with tf.Graph().as_default(), v1.Session() as session:
        left, right = tf.split(tf.constant([1.0, 2.0, 3.0, 4.0]), 2)
        y = left + right * v1.Variable([10.0, 100.0])
        session.run(v1.global_variables_initializer())
        v1.saved_model.simple_save(session, "model", {"right": right}, {"y": y})
    assert run_frozen("model", {"right": [5, 6]})["y"].tolist() == [51, 602]


def test_bare_graph_without_a_saver_goes_by_name(tf, run_frozen, text_graph):
    tf.raw_ops.SaveV2(prefix="c", tensor_names=["w"], shape_and_slices=[""], tensors=[[3.0, 4.0]])
    typed = 'attr { key: "dtype" value { type: DT_FLOAT } }'
    shaped = 'attr { key: "shape" value { shape { dim { size: 2 } } } }'
    graph = text_graph(("w", "VariableV2", "", typed + shaped))
    assert run_frozen(graph, {}, "--output", "w", "--checkpoint", "c")["w"].tolist() == [3, 4]


def test_binary_and_text_results_are_equal_and_repeatable(tfdig, here):
    for name in ("a.pb", "b.pb", "c.pbtxt"):
        tfdig("freeze", "digits", name)
    assert (here / "a.pb").read_bytes() == (here / "b.pb").read_bytes()
    tfdig("convert", "c.pbtxt", "c.pb")
    assert (here / "a.pb").read_bytes() == (here / "c.pb").read_bytes()
    assert tfdig("freeze", "digits", "-").stdout == (here / "a.pb").read_bytes()


@pytest.mark.parametrize(
    ("words", "mentions"),
    [
        ("digits --signature count", ["AssignAddVariableOp", "changes variable 'calls'"]),
        ("digits --signature absent", ["absent", "'count', 'name', 'serving_default'"]),
        ("digits --tags train", ["train", "serve"]),
        ("gate.ckpt.meta", ["--output"]),
        ("gate.ckpt.meta --output scalde", ["did you mean 'scaled'"]),
        ("gate.ckpt.meta --output gain/Assign", ["changes variable 'gain'"]),
        ("gate.ckpt.meta --output y:1", ["1 output"]),
        ("gate.ckpt --output y", ["SavedModel"]),
    ],
)
def test_refusals(tfdig, here, words, mentions):
    source, *flags = words.split()
    error = tfdig("freeze", source, "no.pb", *flags, exit=2).err
    assert all(mention in error for mention in mentions), error
    assert not (here / "no.pb").exists()


def test_wrong_or_missing_checkpoint(tfdig, here):
    words = ["freeze", "gate.ckpt.meta", "no.pb", "--output", "y"]
    assert "layer/gain" in tfdig(*words, "--checkpoint", "digits/variables/variables", exit=1).err
    data = here / "gate.ckpt.data-00000-of-00001"
    data.write_bytes(b"\1" + data.read_bytes()[1:])
    assert "layer/gain" in tfdig(*words, exit=1).err
    data.unlink()
    (here / "gate.ckpt.index").unlink()
    assert "--checkpoint" in tfdig(*words, exit=2).err
    assert not (here / "no.pb").exists()


@pytest.mark.parametrize("name", ["saved_model.pb", "variables/variables.index"])
def test_inputs_are_never_replaced(tfdig, here, name):
    before = (here / "digits" / name).read_bytes()
    tfdig("freeze", "digits", f"digits/{name}", "--force", exit=2)
    assert (here / "digits" / name).read_bytes() == before


def test_more_than_2_gib_is_refused_before_reading(tf, tfdig, here):
    """600 variables restore from one tensor of 4 MiB, whose data file is gone."""
    where = {"tensor_names": ["w"], "shape_and_slices": [""]}
    tf.raw_ops.SaveV2(prefix="big", tensors=[tf.zeros([1 << 20])], **where)
    (here / "big.data-00000-of-00001").unlink()
    with tf.Graph().as_default() as graph:
        (value,) = tf.raw_ops.RestoreV2(prefix="big", dtypes=[tf.float32], **where)
        variables = [tf.raw_ops.VariableV2(shape=[1 << 20], dtype=tf.float32) for _ in range(600)]
        for variable in variables:
            tf.raw_ops.Assign(ref=variable, value=value)
        tf.add_n(variables, name="y")
    (here / "big.pb").write_bytes(graph.as_graph_def().SerializeToString())
    words = ["freeze", "big.pb", "no.pb", "--output", "y", "--checkpoint", "big"]
    assert "2.34 GiB" in tfdig(*words, exit=2).err


TEMPLATE = """library { function {
  signature { name: "Twice" input_arg { name: "x" type_attr: "T" } attr { name: "T" type: "type" }
              output_arg { name: "y" type_attr: "T" } }
  node_def { name: "sum" op: "Add" input: "x" input: "x"
             attr { key: "T" value { placeholder: "T" } } }
  ret { key: "y" value: "sum:z:0" } } }"""


def test_a_template_function_as_an_op(run_frozen, text_graph):
    typed = 'attr { key: "T" value { type: DT_INT32 } }'
    x = ("x", "Placeholder", "", typed.replace('"T"', '"dtype"'))
    graph = text_graph(x, ("y", "Twice", "x", typed), ("y/sum", "Twice", "y", typed), TEMPLATE)
    assert run_frozen(graph, {"x": 3}, "--output", "y/sum") == {"y/sum": 12}


def test_sparse_and_ragged_ends_of_a_model_without_variables(tf, tfdig, run_frozen):
    v1 = tf.compat.v1
    with tf.Graph().as_default(), v1.Session() as session:
        x = v1.sparse_placeholder(tf.float32, [None, 2])
        rows = tf.RaggedTensor.from_row_splits(x.values * 2, tf.constant([0, 1, 2], tf.int64))
        v1.saved_model.simple_save(session, "model", {"x": x}, {"rows": rows})
    assert tfdig.json("ls", "model") == []
    tfdig("verify", "model")
    assert (
        tfdig.json("show", "model")["signatures"]["serving_default"]["inputs"]["x"]["name"] is None
    )
    got = run_frozen("model", {"x/values": [3, 4]})
    assert {key: value.tolist() for key, value in got.items()} == {
        "rows/0": [6, 8],
        "rows/1": [0, 1, 2],
    }
