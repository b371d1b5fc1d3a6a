"""LiteRT's interpreter judges what tfdig reads of TFLite models."""

import subprocess

import numpy as np
import pytest

pytestmark = pytest.mark.filterwarnings("ignore:(?s).*Interpreter is deprecated")
ALL = "python,files,network,custom"


def convert(tf, function, spec, path, **settings):
    module = tf.Module()
    module.function = tf.function(function, input_signature=[spec])
    converter = tf.lite.TFLiteConverter.from_concrete_functions(
        [module.function.get_concrete_function()], module
    )
    for name, value in settings.items():
        setattr(converter.target_spec if name.startswith("supported") else converter, name, value)
    path.write_bytes(converter.convert())
    return path


def interpreter_of(tf, path):
    resolver = tf.lite.experimental.OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    interpreter = tf.lite.Interpreter(str(path), experimental_op_resolver_type=resolver)
    interpreter.allocate_tensors()
    return interpreter


@pytest.fixture(scope="module")
def weights():
    random = np.random.default_rng(0)
    return random.normal(size=(3, 3, 2, 4)).astype("f4"), random.normal(size=(16, 5)).astype("f4")


@pytest.fixture
def network(tf, weights):
    def make(path, activation=tf.nn.relu, **settings):
        def run(x):
            x = activation(tf.nn.conv2d(x, weights[0], 1, "VALID"))
            return tf.reshape(x, (-1, 16)) @ weights[1]

        return convert(tf, run, tf.TensorSpec((None, 4, 4, 2), name="x"), path, **settings)

    return make


@pytest.mark.parametrize("form", ["plain", "int8", "float16", "offsets"])
def test_litert_gives_the_same(tfdig, tf, network, weights, tmp_path, form):
    smaller = {"optimizations": [tf.lite.Optimize.DEFAULT]}
    samples = np.random.default_rng(0).normal(size=(4, 1, 1, 4, 4, 2)).astype("f4")
    settings = {
        "plain": {},
        "int8": smaller
        | {"representative_dataset": lambda: map(list, samples), "inference_input_type": tf.int8},
        "float16": smaller | {"supported_types": [tf.float16]},
        "offsets": {"_experimental_use_buffer_offset": True},
    }
    path = network(tmp_path / "m.tflite", **settings[form])
    tfdig("verify", path, "--deny", ALL)
    lite, shown = interpreter_of(tf, path), tfdig.json("show", path)

    def assert_described(row, detail):
        assert (row["name"], row["dtype"]) == (detail["name"], detail["dtype"].__name__)
        assert row["shape"] == detail["shape_signature"].tolist()
        wanted, got = detail["quantization_parameters"], row.get("quantization", {})
        assert got.get("scales", []) == wanted["scales"].tolist()
        assert got.get("zero_points", []) == wanted["zero_points"].tolist()

    assert_described(*shown["inputs"], *lite.get_input_details())
    assert_described(*shown["outputs"], *lite.get_output_details())
    ops = [op["op_name"] for op in lite._get_ops_details()]
    assert shown["ops"] == {op: ops.count(op) for op in ops}
    assert lite.get_signature_list() == {
        key: {side: list(ends) for side, ends in signature.items()}
        for key, signature in shown["signatures"].items()
    }
    details = {detail["name"]: detail for detail in lite.get_tensor_details()}
    for row in tfdig.json("ls", path):
        assert_described(row, details[row["name"]])
        wanted = lite.get_tensor(details[row["name"]]["index"])
        assert tfdig("cat", path, row["name"], "--raw").stdout == wanted.tobytes()

    tfdig("convert", path, tmp_path / "w.npz", "--dequantize")
    by_shape = {values.shape: values for values in np.load(tmp_path / "w.npz").values()}
    for wanted in weights[0].transpose(3, 0, 1, 2), weights[1].T:
        assert by_shape[wanted.shape].dtype == np.float32
        assert np.allclose(by_shape[wanted.shape], wanted, atol=np.abs(wanted).max() / 250)


def test_diff_sees_options_and_values(tfdig, tf, network, weights, tmp_path):
    from tensorflow.lite.tools import flatbuffer_utils

    path, other = network(tmp_path / "a.tflite"), tmp_path / "b.tflite"
    model = flatbuffer_utils.read_model(str(path))
    model.description = b"a longer text, which moves the other parts of the file"
    flatbuffer_utils.write_model(model, str(other))
    assert other.read_bytes() != path.read_bytes()
    tfdig("diff", path, other)
    model.subgraphs[0].operators[0].builtinOptions.fusedActivationFunction = 3
    flatbuffer_utils.write_model(model, str(other))
    [change] = tfdig.json("diff", path, other, exit=1)["changes"]
    assert change["change"] == "its set of options differs"
    other.write_bytes(path.read_bytes().replace(weights[1].T.tobytes(), bytes(weights[1].nbytes)))
    [change] = tfdig.json("diff", path, other, exit=1)["changes"]
    assert change["change"] == "its values differ"


def test_flex_ops_and_strings(tfdig, tf, tmp_path):
    def read(index):
        return tf.io.read_file(tf.gather(tf.constant(["a.txt", "", "bc.txt"]), index))

    ops = [tf.lite.OpsSet.TFLITE_BUILTINS, tf.lite.OpsSet.SELECT_TF_OPS]
    path = convert(tf, read, tf.TensorSpec((), tf.int32), tmp_path / "m.tflite", supported_ops=ops)
    assert tfdig.json("show", path)["flex_ops"] == ["FlexReadFile"]
    [names] = [row["name"] for row in tfdig.json("ls", path) if row["dtype"] == "string"]
    assert '["a.txt","","bc.txt"]' in tfdig("cat", path, names, "--json").out.replace(" ", "")
    content = path.read_bytes()
    for name, risk, what in [
        (b"FlexReadFile", "files", "the Flex op ReadFile"),
        (b"FlexIdentity", "files", "the Flex op ReadFile"),
        (b"MyOwnOpOfOld", "custom", "the op MyOwnOpOfOld"),
    ]:
        path.write_bytes(content.replace(b"FlexReadFile", name))
        denied = tfdig.json("verify", path, "--deny", ALL, exit=1)["denied"]
        assert denied == [{"risk": risk, "what": what}]


def test_drawings_and_a_cut_file(tfdig, fixtures, tmp_path):
    path = fixtures / "keras/model.tflite"
    dot = tfdig("convert", path, "-", "--to", "dot").stdout
    drawn = subprocess.run(["dot", "-Tsvg"], input=dot, capture_output=True, check=True).stdout
    assert drawn.count(b"FULLY_CONNECTED") == tfdig.json("show", path)["ops"]["FULLY_CONNECTED"]
    assert "FULLY_CONNECTED" in tfdig("report", path, "-o", "-").out
    (tmp_path / "cut.tflite").write_bytes(path.read_bytes()[:-40])
    assert "truncated" in tfdig("verify", tmp_path / "cut.tflite", exit=1).out
