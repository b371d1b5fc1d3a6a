"""The layout of a transfer, and what cannot be lowered."""

import numpy as np
import pytest


@pytest.fixture
def lower(tf, tfdig, here):
    """Builds a graph on the Placeholder x, and lowers its node y with every op in the table."""

    def run(build, shape, **how):
        with tf.Graph().as_default() as graph:
            tf.identity(build(tf.compat.v1.placeholder(tf.float32, name="x")), name="y")
        (here / "graph.pb").write_bytes(graph.as_graph_def().SerializeToString())
        ops = sorted({"INPUT", "FLATTEN"} | {node.type for node in graph.get_operations()})
        (here / "all.csv").write_text("op,soc_op_id\n" + "".join(f"{op},9\n" for op in ops))
        flags = ["--input", f"x={shape}", "--output", "y", "--ops", "all.csv"]
        return tfdig("lower", "graph.pb", "t.pb", *flags, **how)

    return run


def read_transfer(path):
    from tensorflow.core.framework.graph_transfer_info_pb2 import GraphTransferInfo

    return GraphTransferInfo.FromString(path.read_bytes())


def test_ids_and_extra_constants(tf, tfdig, here, lower):
    def build(x):
        x = tf.pad(x, tf.constant([[1, 0], [0, 2], [0, 0]], name="margins"), name="pad")
        x = tf.expand_dims(x, tf.constant(0, name="axis"), name="widen")
        return tf.nn.max_pool2d(x, 3, 2, "SAME", name="pool")

    lower(build, "4,4,2")
    transfer = read_transfer(here / "t.pb")
    widened = np.int32([0, 0, 1, 0, 0, 2, 0, 0]).tobytes()
    assert [(c.node_id, c.name, c.shape, c.dtype, c.data) for c in transfer.const_node_info] == [
        (4, "margins", [1, 1, 3, 2], 3, widened[8:]),
        (10, "const_tensor__margins_pad_1", [1, 1, 4, 2], 3, widened),
        (6, "axis", [1, 1, 1, 1], 3, bytes(4)),
        (11, "const_val_7_2", [1, 1, 1, 1], 0, b"\3\0\0\0"),
        (12, "const_shape_1x2x2x1", [1, 2, 2, 1], 0, b""),
        (13, "const_shape_1x3x3x1", [1, 3, 3, 1], 0, b""),
    ]
    assert [entry.node_id for entry in transfer.node_input_info] == [5, 7, 8, 9, 0, 1]
    nodes = [row for row in tfdig.json("ls", "t.pb") if row["op"] != "Const"]
    assert [
        (n["id"], n["op"], n["padding_id"], n["inputs"], n["max_byte_size"]) for n in nodes
    ] == [
        (0, "RemoteFusedGraphExecute", 0, [], [128]),
        (1, "Identity", 0, [[0, 0]], [128]),
        (5, "Pad", 0, [[1, 0], [10, 0]], [240]),
        (7, "ExpandDims", 0, [[5, 0], [6, 0], [11, 0]], [240]),
        (8, "MaxPool", 2, [[7, 0], [13, 0], [12, 0]], [72]),
        (9, "Identity", 0, [[8, 0]], [72]),
    ]


def test_a_model_lowers_as_its_frozen_graph_does(tfdig, here):
    table = ["--ops", "ops.csv"]
    tfdig("lower", "digits", "direct.pb", "--input", "image=1,8,8,1", *table)
    names = tfdig.json("freeze", "digits", "frozen.pb")
    ends = ["--input", "serving_default_image=1,8,8,1", "--output", names["outputs"]["scores"]]
    tfdig("lower", "frozen.pb", "later.pb", *ends, *table)
    tfdig("diff", "direct.pb", "later.pb")
    ids = {row["op"]: row.get("soc_op_id") for row in tfdig.json("ls", "direct.pb")}
    assert (ids["Conv2D"], ids["Reshape"]) == (53, 14)

    tfdig("lower", "gate.ckpt.meta", "gate.pb", "--input", "scaled=2,3", "--output", "y")
    assert tfdig("cat", "gate.pb", "offset", "--raw").stdout == np.float32([0.5, 0, -0.5]).tobytes()
    assert "gain" not in [row["name"] for row in tfdig.json("ls", "gate.pb")]


def test_one_run_lists_every_unsupported_op(tfdig, here):
    error = tfdig("lower", "digits", "no.pb", "--input", "image=1,8,8,1", exit=2).err
    for op in ("BiasAdd", "Conv2D", "MatMul", "MaxPool", "Relu"):
        assert f"{op} (node 'StatefulPartitionedCall" in error
    assert not (here / "no.pb").exists()


def test_losing_an_attribute_is_refused(tf, lower):
    def build(x):
        return tf.raw_ops.MatMul(a=x, b=tf.ones([5, 3]), transpose_b=True)

    error = lower(build, "2,3", exit=2).err
    assert "'transpose_b' of MatMul" in error
    assert "transpose_a" not in error


@pytest.mark.parametrize(
    ("build", "shape", "cause"),
    [
        (lambda tf, x: x + tf.constant([1.0, 2.0]), "3", "do not broadcast"),
        (lambda tf, x: tf.reshape(x, [4, -1]), "6", "do not fit"),
        (lambda tf, x: tf.reduce_sum(tf.reshape(x, [1, 1, 1, 2, 3])), "6", "four axes"),
        (lambda tf, x: tf.reshape(x, tf.cast(x, tf.int32)), "2", "is not constant"),
        (lambda tf, x: tf.pad(x, np.int64([[1, 1]])), "2", "must be int32"),
        (lambda tf, x: tf.constant("text"), "2", "string"),
        (lambda tf, x: x, "65536,65536", "beyond int32"),
        (lambda tf, x: tf.cumsum(x), "2", "cannot infer the shapes of Cumsum"),
        (lambda tf, x: x + tf.compat.v1.placeholder(tf.float32, name="z"), "2", "--input z="),
        (lambda tf, x: x, "2,-1", "NAME=SHAPE"),
    ],
)
def test_refusals(tf, here, lower, build, shape, cause):
    assert cause in lower(lambda x: build(tf, x), shape, exit=2).err
    assert not (here / "t.pb").exists()


def test_op_table_as_a_spreadsheet_saves_it(tfdig, here):
    words = ["--input", "image=1,8,8,1", "--ops"]
    tfdig("lower", "digits", "a.pb", *words, "ops.csv")
    table = (here / "ops.csv").read_text()
    saved = "My ops\n\n" + table.replace(",", ";").replace("op;", "Op;", 1).replace("53", "53.0")
    (here / "saved.csv").write_text(saved, encoding="utf-16", newline="\r\n")
    tfdig("lower", "digits", "b.pb", *words, "saved.csv")
    tfdig("diff", "a.pb", "b.pb")
    (here / "twice.csv").write_text(table + "Relu,56\n")
    assert "Relu has two ids" in tfdig("lower", "digits", "c.pb", *words, "twice.csv", exit=1).err


FAULTS = {
    "of data": lambda t: setattr(t.const_node_info[0], "data", b"x"),
    "four sizes": lambda t: t.const_node_info[0].shape.append(1),
    "also that of": lambda t: setattr(t.const_node_info[1], "node_id", 4),
    "used twice": lambda t: setattr(t.node_info[-1], "name", "x"),
    "input_count": lambda t: setattr(t.node_info[-1], "input_count", 7),
    "0 entries": lambda t: t.node_output_info.pop(0),
    "padding_id": lambda t: setattr(t.node_info[2], "padding_id", 4),
    "no earlier node": lambda t: t.node_info.reverse(),
    "no such port": lambda t: setattr(t.node_input_info[0].node_input[0], "output_port", 1),
    "no such node": lambda t: setattr(t.graph_output_node_info[0], "name", "y:1"),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_damaged_transfer(tfdig, here, cause):
    tfdig("lower", "gate.pbtxt", "good.pb", "--input", "x=2,3", "--output", "y")
    transfer = read_transfer(here / "good.pb")
    FAULTS[cause](transfer)
    (here / "bad.pb").write_bytes(transfer.SerializeToString())
    assert cause in tfdig("verify", "bad.pb", exit=1).out
    assert tfdig.json("diff", "good.pb", "bad.pb", exit=1)["changes"]
