"""What a page tells of each op or layer, held to the library that made it."""

import re

import numpy as np
import pytest
import report_samples as samples


def type_text(tensor):
    shape = [-1 if size is None else size for size in tensor.shape]
    return f"{getattr(tensor.dtype, 'name', tensor.dtype)} {shape}"


def test_op_counts_are_of_one_copy_of_the_model(markup, tfdig, sample):
    shown = tfdig.json("show", sample("deep"))
    assert shown["serving_ops"]["Conv2D"] == samples.BLOCKS < shown["ops"]["Conv2D"]
    assert re.search(
        r"Ops of serving_default\n.*Conv2D 32,", tfdig("show", sample("deep")).out, re.S
    )
    rows = markup(sample("deep")).rows("Ops of serving_default")
    assert {op: int(count) for op, count, _ in rows} == shown["serving_ops"]


def test_captures_are_values_and_outputs_have_their_keys(markup, sample):
    page = markup(sample("deep"))
    assert page.details("add")["y"] == "float32 [16, 16, 4] from Const"
    assert page.details("Softmax")["read by"] == "scores"
    assert page.details("ArgMax")["read by"] == "best"


def test_shapes_that_a_graph_does_not_record_are_those_of_tensorflow(markup, tf, tmp_path):
    with tf.Graph().as_default() as graph:
        x = tf.compat.v1.placeholder(tf.float32, [None, 9, None, 2], name="x")
        conv = tf.nn.conv2d(x, np.ones((3, 3, 2, 5), np.float32), 2, "VALID", name="conv")
        normal = tf.compat.v1.nn.fused_batch_norm(conv, tf.ones(5), tf.zeros(5), name="normal")[0]
        mean = tf.reduce_mean(normal, 2, name="mean")
        flat = tf.reshape(mean, [tf.shape(mean)[0], 20], name="flat")
        some = tf.strided_slice(flat, [0, 0], [4, 7], [1, 1], name="some")
        tf.where(some > 0, name="found")
    (tmp_path / "g.pb").write_bytes(graph.as_graph_def().SerializeToString())
    page = markup(tmp_path / "g.pb")
    for tensor in (conv, mean, flat, some):
        assert page.details(tensor.op.name)["output"] == type_text(tensor)
    assert page.details("found")["output"] == "int64"


@pytest.mark.parametrize("name", ["net.keras", "net.h5"])
def test_layers_have_the_shapes_and_weights_that_keras_gives(markup, sample, name):
    import keras

    page = markup(sample(name))
    model = keras.saving.load_model(sample("net.keras"))
    for layer in [*model.layers[1:], model.get_layer("mixer").get_layer("inner")]:
        told = page.details(layer.name)
        assert told["op"] == type(layer).__name__
        if not isinstance(layer, keras.Model):
            assert all(told[weight.name] == type_text(weight) for weight in layer.weights)
        assert told["output"].endswith(type_text(layer.output).split(" ", 1)[1])
    assert page.details("join")["input 1"].endswith("[-1, 6, 6, 4] from mixer")


def test_a_chain_of_layers_has_shapes_although_its_config_has_few(markup, tmp_path):
    import keras
    from keras import layers

    chains = {
        (33, None, 3): [
            layers.Conv2D(4, 3, dilation_rate=2),
            layers.MaxPooling2D((3, 2)),
            layers.DepthwiseConv2D(3, strides=2, depth_multiplier=2, padding="same"),
            layers.Dropout(0.1),
            layers.GlobalAveragePooling2D(keepdims=True),
            layers.Flatten(),
        ],
        (3, 20): [
            layers.SeparableConv1D(5, 4, strides=3, data_format="channels_first"),
            layers.AveragePooling1D(2, 1, data_format="channels_first"),
            layers.GlobalMaxPooling1D(data_format="channels_first"),
            layers.Dense(2),
        ],
        (7,): [layers.Embedding(9, 3), layers.GRU(4, return_sequences=True), layers.LSTM(2)],
    }
    for i, (shape, chain) in enumerate(chains.items()):
        keras.Sequential([keras.Input(shape), *chain]).save(tmp_path / f"{i}.h5")
        page = markup(tmp_path / f"{i}.h5")
        for layer in chain:
            assert page.details(layer.name)["output"] == type_text(layer.output).split(" ", 1)[1]


def test_tflite_options_are_those_of_the_schema(markup, tmp_path):
    """Every option of every op that has any gets a value of its own, and TensorFlow packs them."""
    import flatbuffers
    from tensorflow.lite.python import schema_py_generated as schema

    def camel(name):
        return re.sub("_(.)", lambda letter: letter[1].upper(), name)

    graph = schema.SubGraphT()
    graph.tensors, graph.operators, graph.inputs, graph.outputs = [], [], [], []
    made = {}
    for name, number in vars(schema.BuiltinOptions).items():
        if not name.endswith("Options"):
            continue
        options = getattr(schema, name + "T")()
        made[name] = texts = {}
        for i, (key, default) in enumerate(list(vars(options).items())):
            if key in ("padding", "fusedActivationFunction"):
                value, texts[key] = (1, "VALID") if key == "padding" else (3, "RELU6")
            elif key in ("newShape", "squeezeDims"):
                value, texts[key] = [4, -1], "[4, -1]"
            elif default is None:
                continue
            else:
                value = {bool: i % 2 == 0, float: i + 0.5}.get(type(default), i + 2)
                texts[key] = str(value).lower()
            setattr(options, key, value)
        tensor, op = schema.TensorT(), schema.OperatorT()
        tensor.name, tensor.shape = name, [1]
        op.inputs, op.outputs = [], [len(graph.tensors)]
        op.builtinOptionsType, op.builtinOptions = number, options
        graph.tensors.append(tensor)
        graph.operators.append(op)
    model = schema.ModelT()
    model.version, model.subgraphs = 3, [graph]
    model.operatorCodes, model.buffers = [schema.OperatorCodeT()], [schema.BufferT()]
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    (tmp_path / "all.tflite").write_bytes(builder.Output())

    page = markup(tmp_path / "all.tflite")
    known = 0
    for name, texts in made.items():
        told = page.details(name)
        settings = {camel(key): told[key] for key in told.keys() - {"op", "output", "read by"}}
        assert settings.items() <= texts.items(), name
        known += bool(settings)
    assert known == 34
