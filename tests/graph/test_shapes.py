"""Every op of the shape table must give the shapes and dtypes that running it does."""

import re
from pathlib import Path

import numpy as np
import pytest

TABLE = Path(__file__).parents[2] / "src/tfdig/graph/shapes/table.cc"
COVERED = " ".join(re.findall(r'"([A-Z][^"]*)"', TABLE.read_text())).split()

UNARY = """Abs Ceil Cos Elu Erf Erfc Exp Floor LRN LeakyRelu Log LogSoftmax Neg Reciprocal Relu
Relu6 Round Rsqrt Selu Sigmoid Sin Softmax Softplus Sqrt Square Tanh ZerosLike Identity StopGradient
Rank Shape Size"""
BINARY = """Add AddV2 Equal FloorDiv Greater Less Maximum Minimum Mul Pow RealDiv SquaredDifference
Sub"""


class Ops:
    """tf.raw_ops, with positional arguments."""

    def __init__(self, tf):
        self.tf = tf

    def __getattr__(self, name):
        return getattr(self.tf.raw_ops, name).__wrapped__


def elementwise(tf, op, ones):
    for name in UNARY.split():
        getattr(op, name)(ones(2, 3, 4, 5))
    for name in BINARY.split():
        getattr(op, name)(ones(3, 1, 5), ones(2, 1, 4, 1))
    flags = op.LogicalNot(ones(2, 1) > 0)
    op.LogicalOr(op.LogicalAnd(flags, ones(3) > 0), flags)
    op.AddN([ones(2, 3)] * 3)
    op.Cast(ones(2, 0, 3), tf.int16)
    op.BiasAdd(ones(2, 3, 4), ones(4))
    op.BiasAdd(ones(2, 3, 4, 5), ones(3), "NCHW")
    for name in ("Max", "Mean", "Min", "Prod", "Sum"):
        for axes, keep in ((1, False), ([0, -1], True), (tf.zeros([0], tf.int32), False)):
            getattr(op, name)(ones(2, 3, 4), axes, keep)
    op.ArgMax(ones(2, 3, 4), -2)
    op.ArgMin(ones(2, 3, 4), 0, tf.int32)
    with tf.control_dependencies([op.NoOp()]):
        op.Identity(ones())


def products_and_windows(tf, op, ones):
    op.MatMul(ones(2, 3), ones(3, 4))
    op.MatMul(ones(3, 2), ones(4, 3), True, True)
    op.BatchMatMulV2(ones(5, 1, 2, 3), ones(6, 4, 3), adj_y=True)
    image = ones(2, 11, 8, 4)
    for padding in ("SAME", "VALID"):
        for strides in ([1, 1, 1, 1], [1, 3, 2, 1]):
            op.Conv2D(image, ones(3, 2, 4, 5), strides, padding)
            op.MaxPool(image, [1, 4, 3, 1], strides, padding)
            op.AvgPool(image, [1, 2, 5, 1], strides, padding)
        op.DepthwiseConv2dNative(image, ones(3, 3, 4, 2), [1, 2, 2, 1], padding)
        op.Conv2D(image, ones(3, 2, 2, 6), [1, 1, 1, 1], padding, dilations=[1, 2, 3, 1])
    margins = [0, 0, 1, 2, 3, 0, 0, 0]
    op.Conv2D(image, ones(3, 3, 4, 1), [1, 2, 2, 1], "EXPLICIT", explicit_paddings=margins)
    op.ResizeBilinear(image, [5, 6])
    op.ResizeNearestNeighbor(image, tf.shape(image)[1:3] * 2)


def quantized(tf, op, ones):
    def eight_bit(*shape):
        return op.QuantizeV2(ones(*shape), 0.0, 2.0, tf.quint8)

    def apply(name, a, b, *more, **attributes):
        return getattr(op, name)(a[0], b[0], *a[1:], *b[1:], *more, **attributes)

    image = eight_bit(1, 9, 7, 3)
    wide = apply("QuantizedConv2D", image, eight_bit(3, 3, 3, 4), [1, 2, 2, 1], "VALID")
    op.Requantize(*wide, *op.RequantizationRange(*wide), tf.quint8)
    op.QuantizeDownAndShrinkRange(*wide, tf.quint8)
    apply("QuantizedMatMul", eight_bit(2, 3), eight_bit(5, 3), transpose_b=True)
    apply("QuantizedBiasAdd", image, eight_bit(3), tf.qint32)
    for name in ("QuantizedAdd", "QuantizedMul"):
        apply(name, eight_bit(2, 3), eight_bit(3))
    for name in ("QuantizedMaxPool", "QuantizedAvgPool"):
        getattr(op, name)(*image, [1, 3, 3, 1], [1, 2, 2, 1], "SAME")
    op.Dequantize(*op.QuantizedRelu6(*op.QuantizedRelu(*image)))
    op.QuantizedReshape(image[0], [-1, 7], *image[1:])
    op.QuantizedConcat(2, *([part] * 2 for part in image))
    op.QuantizeV2(ones(2, 3), -ones(3), ones(3), tf.qint8, "SCALED", axis=1)
    # A CPU has no kernel for it, so TensorFlow's own inference is the judge.
    op.QuantizedReluX(image[0], 1.0, *image[1:], name="static")


def arrays(tf, op, ones):
    x = ones(2, 6, 8)
    op.Fill(tf.shape(x)[:2], 1.0)
    op.Reshape(x, [4, -1, 2])
    rows, columns, _ = tf.unstack(tf.shape(x))
    op.Reshape(x, [rows * columns // 3, -1])
    op.Reshape(x, tf.concat([[tf.reduce_prod(tf.shape(x)[1:])], [tf.rank(x) - 1]], 0))
    for axis in (0, 2, -1):
        op.Squeeze(op.ExpandDims(x, axis), [axis])
        op.Pack([x, x, x], axis)
        op.ConcatV2([x, x, x], axis)
        op.Concat(axis, [x, x])
        op.Split(axis, x, 2)
        op.GatherV2(x, [[0, 1, 1], [1, 0, 0]], axis)
    op.GatherV2(x, [[0, 1, 1], [1, 0, 0]], 2, batch_dims=1)
    op.Squeeze(ones(1, 3, 1, 2))
    op.Unpack(x, 6, 1)
    op.Transpose(x, [2, 0, 1])
    margins = [[0, 1], [2, 3], [0, 0]]
    op.Pad(x, margins)
    op.PadV2(x, margins, 1.0)
    op.MirrorPad(x, margins, "REFLECT")
    op.Tile(x, [3, 1, 2])
    op.Slice(x, [1, 2, 0], [-1, 3, 0])


def strided_slices(tf, op, ones):
    random = np.random.default_rng(2)
    x = ones(4, 5, 6)

    def index():
        if random.random() < 0.25:
            return int(random.integers(-4, 4))
        begin, end = (None if random.random() < 0.3 else int(random.integers(-8, 9)) for _ in "ab")
        return slice(begin, end, int(random.choice([1, 1, 2, 3, -1, -2])))

    for _ in range(100):
        indices = [index() for _ in range(random.integers(1, 4))]
        for extra in (..., tf.newaxis):
            if random.random() < 0.4:
                indices.insert(random.integers(len(indices) + 1), extra)
        x[tuple(indices)]


BUILDERS = [elementwise, products_and_windows, quantized, arrays, strided_slices]


@pytest.fixture(scope="module")
def graphs(tf):
    def build(builder):
        with tf.Graph().as_default() as graph:
            builder(tf, Ops(tf), lambda *shape: tf.constant(np.ones(shape, np.float32)))
        return graph

    return {builder: build(builder) for builder in BUILDERS}


def test_every_op_of_the_table_has_a_case(graphs):
    used = {node.type for graph in graphs.values() for node in graph.get_operations()}
    assert len(COVERED) > 90
    assert not set(COVERED) - used


@pytest.mark.parametrize("builder", BUILDERS)
def test_shapes_are_tensorflows(tf, tfdig, here, graphs, builder):
    graph = graphs[builder]
    (here / "graph.pb").write_bytes(graph.as_graph_def().SerializeToString())
    rows = [f"{op},1\n" for op in [*COVERED, "INPUT", "FLATTEN"]]
    (here / "all.csv").write_text("op,soc_op_id\n" + "".join(rows))
    tensors = [tensor for node in graph.get_operations() for tensor in node.outputs]
    shapes = {t.name: tuple(t.shape) for t in tensors if t.op.name == "static"}
    runnable = [node for node in graph.as_graph_def().node if node.name != "static"]
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        tf.import_graph_def(
            tf.compat.v1.GraphDef(node=runnable, versions=graph.graph_def_versions), name=""
        )
        values = session.run({t.name: t.name for t in tensors if t.name not in shapes})
    shapes |= {name: np.shape(value) for name, value in values.items()}

    flags = [word for tensor in tensors for word in ("--output", tensor.name)]
    tfdig("lower", "graph.pb", "t.pb", "--ops", "all.csv", "--lose-attributes", *flags)
    tfdig("verify", "t.pb")
    assert tfdig.json("show", "t.pb")["outputs"] == [
        {"name": t.name, "dtype": t.dtype.name, "shape": [1, 1, 1, 1, *shapes[t.name]][-4:]}
        for t in tensors
    ]
