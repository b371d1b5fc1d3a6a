"""show, ls, cat, verify, diff and convert."""

import json
import shutil
import subprocess

import numpy as np
import pytest

FLOAT = 'attr { key: "dtype" value { type: DT_FLOAT } }'
CALL_F = 'attr { key: "f" value { func { name: "f" } } }'


def constant(name, sizes, values):
    shape = " ".join(f"dim {{ size: {size} }}" for size in sizes)
    tensor = f"tensor {{ dtype: DT_FLOAT tensor_shape {{ {shape} }} float_val: {values} }}"
    return (name, "Const", "", f'{FLOAT} attr {{ key: "value" value {{ {tensor} }} }}')


def function(body):
    return f'library {{ function {{ signature {{ name: "f" }} {body} }} }}'


@pytest.fixture
def edit_digits(here):
    def edit(change):
        from tensorflow.core.protobuf.saved_model_pb2 import SavedModel

        path = here / "digits/saved_model.pb"
        model = SavedModel.FromString(path.read_bytes())
        change(model.meta_graphs[0])
        path.write_bytes(model.SerializeToString())

    return edit


def test_saved_model(tf, tfdig, here):
    shown = tfdig.json("show", "digits")
    assert (shown["kind"], shown["tags"], shown["assets"]) == (
        "saved_model",
        ["serve"],
        ["names.txt"],
    )
    assert shown["effects"] == {
        "files": ["InitializeTableFromTextFileV2"],
        "network": [],
        "programs": [],
        "python": [],
    }
    loaded = tf.saved_model.load("digits")
    assert sorted(shown["signatures"]) == sorted(loaded.signatures)
    scores = shown["signatures"]["serving_default"]["outputs"]["scores"]
    assert (scores["dtype"], scores["shape"]) == ("float32", [-1, 10])
    key = "kernel/.ATTRIBUTES/VARIABLE_VALUE"
    assert tfdig("cat", "digits", key, "--raw").stdout == loaded.kernel.numpy().tobytes()
    assert len(tfdig.json("ls", "digits")) == shown["tensors"]
    assert len(tfdig.json("ls", "digits", "--nodes")) == shown["nodes"]


@pytest.mark.parametrize("name", ["gate.pbtxt", "gate.ckpt.meta"])
def test_likely_ends(tfdig, here, name):
    shown = tfdig.json("show", name)
    assert shown["likely_inputs"] == [{"name": "x:0", "dtype": "float32", "shape": [-1, 3]}]
    assert [end["name"] for end in shown["likely_outputs"]] == ["y:0"]
    assert shown["effects"]["files"] == []


def test_effects_and_unknown_ops_inside_functions(tfdig, text_graph):
    body = [f'node_def {{ name: "{op}" op: "{op}" }}' for op in ("EagerPyFunc", "House", "SaveV2")]
    stream = 'attr { key: "output_stream" value { s: "file://log" } }'
    nodes = [("a", "f"), ("b", "Snapshot"), ("c", "PrintV2", "", stream), ("d", "DebugIdentityV2")]
    shown = tfdig.json("show", text_graph(*nodes, function(" ".join(body))))
    assert shown["unknown_ops"] == ["House"]
    assert shown["effects"] == {
        "files": ["DebugIdentityV2", "PrintV2", "SaveV2"],
        "network": ["DebugIdentityV2"],
        "programs": [],
        "python": ["EagerPyFunc"],
    }


def test_the_saver_counts_once_a_signature_runs_it(tfdig, edit_digits):
    def change(meta):
        meta.signature_def["name"].outputs["name"].name = meta.saver_def.save_tensor_name

    edit_digits(change)
    assert "SaveV2" in tfdig.json("show", "digits")["effects"]["files"]


@pytest.mark.parametrize("name", ["../../ops.csv", "{here}/ops.csv"])
def test_no_asset_leads_outside(tfdig, here, edit_digits, name):
    edit_digits(lambda meta: setattr(meta.asset_file_def[0], "filename", name.format(here=here)))
    assert "outside the model's folder" in tfdig("verify", "digits", exit=1).out
    assert "outside the model's folder" in tfdig("show", "digits").out


def test_a_link_may_lead_an_asset_only_to_where_the_model_is(tfdig, here):
    (here / "blobs").mkdir()

    def link_to_blobs(path):
        path.symlink_to(path.rename(here / "blobs" / path.name))

    link_to_blobs(here / "digits/assets/names.txt")
    assert "outside the model's folder" in tfdig("verify", "digits", exit=1).out
    link_to_blobs(here / "digits/saved_model.pb")
    tfdig("verify", "digits")


def test_damaged_saved_model(tfdig, here, edit_digits):
    tfdig("verify", "digits", "gate.ckpt.meta", "gate.pbtxt")
    for suffix in ("index", "data-00000-of-00001"):
        shutil.copy(f"gate.ckpt.{suffix}", f"digits/variables/variables.{suffix}")
    (here / "digits/assets/names.txt").unlink()
    report = tfdig("verify", "digits", exit=1).out
    assert "names.txt' is missing" in report
    assert "kernel/.ATTRIBUTES/VARIABLE_VALUE" in report
    shutil.rmtree("digits/variables")
    edit_digits(lambda meta: setattr(meta.signature_def["name"].inputs["image"], "name", "gone:0"))
    report = tfdig("verify", "digits", exit=1).out
    assert "gone:0" in report
    assert "variables/variables, is missing" in report
    tfdig("ls", "digits", exit=1)


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [
        ([("a", "NoOp"), ("a", "NoOp")], "used twice"),
        ([("a", "Relu", "b")], "'b' does not exist"),
        ([("a", "Placeholder"), ("b", "Relu", "a:1")], "'a:1' does not exist"),
        ([("a", "Placeholder"), ("b", "Relu", "^a a")], "after a control input"),
        (
            [("c", "Relu", "b"), ("a", "Relu", "a"), ("b", "Relu", "a")],
            "'a' (Relu): it is on a cycle",
        ),
        ([("a", "Const")], "no value"),
        ([constant("a", [-2], [1])], "node 'a'"),
        ([("a", "PartitionedCall", "", CALL_F)], "no function 'f'"),
        ([("a", "f"), function('node_def { name: "n" op: "Relu" input: "z" }')], "function 'f'"),
        ([("a", "NoOp"), 'node { nmae: "b" }'], "line 2"),
    ],
)
def test_damaged_graph(tfdig, text_graph, nodes, cause):
    graph = text_graph(*nodes)
    assert cause in tfdig("verify", graph, exit=1).out
    tfdig("show", graph)


@pytest.mark.parametrize("source", ["gate.pbtxt", "gate.ckpt.meta", "digits", "transfer"])
def test_each_encoding_is_known_by_content(tfdig, here, source):
    tfdig("lower", "gate.pbtxt", "transfer", "--input", "x=2,3", "--output", "y")
    want = tfdig.json("show", source)
    for suffix, encoding in (("pb", "binary"), ("pbtxt", "text"), ("json", "json")):
        tfdig("convert", source, f"copy.{suffix}")
        content = (here / f"copy.{suffix}").read_bytes()
        got = tfdig.json("show", "-", stdin=content)
        assert (got["kind"], got["encoding"], got["ops"]) == (want["kind"], encoding, want["ops"])
    cut = (here / "copy.pb").read_bytes()[:200]
    assert "truncated" in tfdig("verify", "-", stdin=cut, exit=1).out


def test_constants(tfdig, text_graph):
    from safetensors.numpy import load_file

    graph = text_graph(constant("c", [2, 3], [1, 2]), ("r", "Relu", "c"))
    want = np.float32([[1, 2, 2], [2, 2, 2]])
    assert tfdig("cat", graph, "c", "--raw").stdout == want.tobytes()
    assert tfdig("cat", graph, "c", "--raw", "--slice", ":,0:2").stdout == want[:, :2].tobytes()
    assert 'op: "Relu"' in tfdig("cat", graph, "r").out
    tfdig("convert", graph, "c.safetensors")
    np.testing.assert_array_equal(load_file("c.safetensors")["c"], want)


def test_diff_goes_by_name_and_value(tfdig, text_graph):
    default = 'attr { key: "transpose_a" value { b: false } }'
    a = text_graph(constant("c", [2, 2], [1]), ("m", "MatMul", "c c"), path="a")
    b = text_graph(("m", "MatMul", "c:0 c", default), constant("c", [2, 2], [1] * 4), path="b")
    tfdig("diff", a, b)
    flipped = ("m", "MatMul", "c c", default.replace("false", "true"))
    c = text_graph(constant("c", [2, 2], [1, 2]), flipped, ("n", "NoOp"), path="c")
    assert tfdig.json("diff", a, c, exit=1)["changes"] == [
        {"place": "node 'c'", "change": "its values differ"},
        {"place": "node 'm'", "change": "attribute 'transpose_a' differs"},
        {"place": "node 'n'", "change": "only in the second"},
    ]


def test_diff_of_saved_models_sees_variables_and_assets(tf, tfdig, here):
    shutil.copytree("digits", "other")
    tfdig("diff", "digits", "other")
    (here / "other/assets/names.txt").write_text("nought\n")
    reader = tf.train.load_checkpoint("digits/variables/variables")
    keys = sorted(reader.get_variable_to_shape_map())
    tensors = [reader.get_tensor(key) * (2 if key.startswith("bias") else 1) for key in keys]
    where = {"tensor_names": keys, "shape_and_slices": [""] * len(keys)}
    tf.raw_ops.SaveV2(prefix="other/variables/variables", tensors=tensors, **where)
    places = [row["place"] for row in tfdig.json("diff", "digits", "other", exit=1)["changes"]]
    assert places == ["asset 'names.txt'", "tensor 'bias/.ATTRIBUTES/VARIABLE_VALUE'"]


def test_diff_of_model_and_checkpoint(tf, tfdig, here):
    assert tfdig.json("diff", "gate.ckpt.meta", "gate.ckpt")["keys"] == 2
    tfdig("diff", "digits/variables/variables", "digits")
    where = {"tensor_names": ["layer/gain", "layer_1/offset"], "shape_and_slices": ["", ""]}
    tf.raw_ops.SaveV2(prefix="other", tensors=[tf.ones(4), tf.ones(3)], **where)
    found = tfdig.json("diff", "gate.ckpt.meta", "other", exit=1)
    assert [(m["key"], m["near"]) for m in found["missing"]] == [
        ("layer/offset", ["layer_1/offset"])
    ]
    assert [(m["shape"], m["found_shape"]) for m in found["mismatched"]] == [([3], [4])]


def drawn(path):
    done = subprocess.run(["dot", "-Tjson", path], capture_output=True, check=True)
    assert done.stderr == b""
    return json.loads(done.stdout)


def test_graphviz_reads_any_names(tf, tfdig, here):
    names = ['a"]; b -> c', "back\\", "\\N", "<b>&amp;</b>", "{x|y}", "node", "größe"]
    graph = tf.compat.v1.GraphDef()
    for name in [*names, "line\nbreak\0", "é" * 20000]:
        graph.node.add(name=name, op="NoOp", input=[f"^{node.name}" for node in graph.node[-1:]])
    (here / "odd.pb").write_bytes(graph.SerializeToString())
    tfdig("convert", "odd.pb", "odd.dot")
    drawing = drawn("odd.dot")
    labels = [next(d["text"] for d in box["_ldraw_"] if "text" in d) for box in drawing["objects"]]
    assert labels[:-2] == names
    assert len(drawing["edges"]) == len(graph.node) - 1


def test_graphviz_reads_functions_and_transfers(tfdig, here):
    tfdig("convert", "digits", "model.dot")
    assert drawn("model.dot")["_subgraph_cnt"] == tfdig.json("show", "digits")["functions"]
    tfdig("lower", "gate.pbtxt", "t.pb", "--input", "x=2,3", "--output", "y")
    tfdig("convert", "t.pb", "t.dot")
    assert len(drawn("t.dot")["objects"]) == len(tfdig.json("ls", "t.pb"))
