"""`verify` and `show` say that all is well only of what the owning library takes."""

import gzip
import io
import json
import re
import shutil
import struct
import subprocess
import zipfile

import numpy as np
import pyarrow as pa
import pytest
import safetensors

HEADER = '{"w":{"dtype":"F32","shape":[1],"data_offsets":[0,4]}%s}'
SCALES = ',"s":{"dtype":"F8_E8M0","shape":[2],"data_offsets":[4,%d]}'


def safetensors_file(header, size=4):
    return struct.pack("<Q", len(header)) + header.encode() + bytes(size)


@pytest.mark.parametrize(
    "content",
    [
        safetensors_file(" " + HEADER % ""),
        safetensors_file("{\r\n" + (HEADER % "")[1:] + "\r\n"),
        safetensors_file(HEADER % "" + "\0\0"),
        safetensors_file(HEADER % ',"__metadata__":"text"'),
        safetensors_file(HEADER % ',"__metadata__":{"a":1}'),
        safetensors_file(HEADER % ',"__metadata__":null'),
        safetensors_file(HEADER % "", 5),
        safetensors_file(HEADER % "", 3),
        safetensors_file(HEADER % (SCALES % 6), 6),
        safetensors_file(HEADER % (SCALES % 7), 7),
    ],
)
def test_safetensors_decides(tfdig, tmp_path, content):
    (tmp_path / "m.safetensors").write_bytes(content)
    try:
        status = 0 if safetensors.deserialize(content) else 1
    except safetensors.SafetensorError:
        status = 1
    for words in (["verify"], ["ls"], ["cat", "--select", "w"]):
        tfdig(*words, tmp_path / "m.safetensors", exit=status)


def test_a_foreign_dtype_blocks_only_itself(tfdig, tmp_path):
    path = tmp_path / "m.npz"
    np.savez(path, w=np.ones(2), config=np.array({"a": 1}), day=np.datetime64("2020-01-01"))
    assert len(tfdig.json("ls", path)) == 3
    tfdig("verify", path)
    assert "pickled object" in tfdig("cat", path, "config", exit=2).err
    tfdig("convert", path, tmp_path / "o.ckpt", exit=2)
    assert tfdig.json("convert", path, tmp_path / "o.ckpt", "--skip-unsupported")["tensors"] == 1


def test_zeros_after_gzip_and_within_json(tfdig, tf, write_records, tmp_path):
    path = write_records(tmp_path / "a.tfrecord.gz", range(3))
    path.write_bytes(path.read_bytes() + bytes(8))
    with pytest.raises(tf.errors.DataLossError):
        list(tf.data.TFRecordDataset(str(path), "GZIP"))
    tfdig("verify", path, exit=1)
    (tmp_path / "a.jsonl").write_bytes(b'{"a": 1}\n{"a": 2}\0\0{"a": 3}\n')
    assert "line 2" in tfdig("verify", tmp_path / "a.jsonl", exit=1).out


def test_snapshots_and_caches(tfdig, tf, fixtures, tmp_path):
    for count in (0, 3):
        tf.data.Dataset.range(count).save(str(tmp_path / f"save{count}"))
        list(tf.data.Dataset.range(count).snapshot(str(tmp_path / f"snapshot{count}")))
        tfdig("verify", tmp_path / f"save{count}", tmp_path / f"snapshot{count}")
    tfdig("convert", tmp_path / "save3", tmp_path / "ours", "--to", "snapshot")
    for name, status in (("save3", 0), ("ours", 1)):
        (tmp_path / name / "dataset_spec.pb").unlink()
        assert "dataset_spec.pb" in tfdig("verify", tmp_path / name, exit=status).out
    legacy = shutil.copytree(fixtures / "dataset/legacy", tmp_path / "legacy")
    for folder in (legacy, tmp_path / "snapshot3"):
        for file in list(folder.rglob("*.snapshot")):
            file.unlink()
        tfdig("verify", folder, exit=1)
    list(tf.data.Dataset.range(0).cache(str(tmp_path / "cache")))
    tfdig("verify", tmp_path / "cache")


@pytest.fixture
def model(tf, tmp_path):
    (tmp_path / "words.txt").write_text("a\n")
    module = tf.Module()
    module.w = tf.Variable([2.0], name="weight")
    module.words = tf.saved_model.Asset(str(tmp_path / "words.txt"))
    tf.saved_model.save(module, str(tmp_path / "model"))
    return tmp_path / "model"


def test_a_saved_models_files(tfdig, model, tmp_path):
    subprocess.run(["cp", "-rs", model, tmp_path / "links"], check=True)
    tfdig("verify", tmp_path / "links")
    (model / "assets/words.txt").write_text("version https://git-lfs.github.com/spec/v1\n")
    assert "Git LFS" in tfdig("verify", model, exit=1).out
    (model / "variables/variables.data-00000-of-00001").unlink()
    for verb in ("show", "ls"):
        assert "is missing" in tfdig(verb, model).err


def test_an_object_graph_that_misses_a_weight(tfdig, tf, model):
    from tensorflow.core.protobuf.trackable_object_graph_pb2 import TrackableObjectGraph

    prefix, key = str(model / "variables/variables"), "_CHECKPOINTABLE_OBJECT_GRAPH"
    reader = tf.train.load_checkpoint(prefix)
    tensors = {name: reader.get_tensor(name) for name in reader.get_variable_to_shape_map()}
    graph = TrackableObjectGraph.FromString(tensors[key])
    graph.nodes[0].children[0].local_name = "other"
    tensors[key] = graph.SerializeToString()
    tf.raw_ops.SaveV2(
        prefix=prefix,
        tensor_names=list(tensors),
        shape_and_slices=[""] * len(tensors),
        tensors=list(tensors.values()),
    )
    with pytest.raises(AssertionError):
        tf.saved_model.load(str(model))
    assert "'weight'" in tfdig("verify", model, exit=1).out


# Strings with these names may be a place or a program. Each op that has one was looked at.
SUSPECT = re.compile(
    "file|path|dir$|directory|prefix|uri|url|address|source|graph|module|target|pattern|stream"
)
HARMLESS = re.compile("Regex|SetStatsAggregatorDataset|TensorArrayGrad|^_?TPUReplicate")


def test_effects_cover_tensorflows_registry(tfdig, tf, tmp_path):
    from tensorflow.python.framework.c_api_util import ApiDefMap

    registry, graph = ApiDefMap(), tf.compat.v1.GraphDef()
    for name in registry.op_names():
        op = registry.get_op_def(name)
        attributes = [a.name for a in op.attr if "string" in a.type and SUSPECT.search(a.name)]
        inputs = [a.name for a in op.input_arg if a.type == tf.string.as_datatype_enum]
        if (attributes or any(map(SUSPECT.search, inputs))) and not HARMLESS.search(name):
            node = graph.node.add(name=f"n{name}", op=name)
            for attribute in attributes:
                node.attr[attribute].s = b"file:///x"
    (tmp_path / "all.pb").write_bytes(graph.SerializeToString())
    effects = tfdig.json("show", tmp_path / "all.pb")["effects"]
    assert len(graph.node) > 70
    assert {node.op for node in graph.node} == set().union(*effects.values())


def zipped(name):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr(name, "x")
    return out.getvalue()


def hadoop_snappy(content):
    block = pa.compress(content, "snappy", asbytes=True)
    return struct.pack(">II", len(content), len(block)) + block


TRACE = {"displayTimeUnit": "ns", "traceEvents": [{"ph": "X", "name": "a"}] * 5000}
FOREIGN = [
    ("train.tfrecord", lambda _: b"\n<!doctype HTML><html></html>", "HTML"),
    ("model.safetensors", lambda _: b'{"error":"Entry not found"}', "error in JSON"),
    ("rows.jsonl", lambda _: b'{"message":"Not Found","status":404}', "error in JSON"),
    ("frozen.pb", lambda _: b"<?xml?><Error><Code>AccessDenied</Code></Error>", "error in XML"),
    ("a.trace.json.gz", lambda _: gzip.compress(json.dumps(TRACE).encode()), "Chrome trace"),
    ("model.json", lambda _: b'{"modelTopology": {}}', "TensorFlow.js"),
    ("config.json", lambda _: b'{\n  "a": 1\n}\n', "JSON document"),
    ("model.onnx", lambda _: b"\x08\x07\x12\x07pytorch\x1a\x032.0", "ONNX"),
    ("model.bin", lambda _: zipped("archive/data.pkl"), "PyTorch"),
    ("table", lambda _: b"id,name\r\n1,a\r\n2,b\r\n", "CSV"),
    ("a.tfrecord.snappy", hadoop_snappy, "Hadoop"),
]


@pytest.mark.parametrize(("name", "make", "word"), FOREIGN, ids=[row[0] for row in FOREIGN])
def test_what_cannot_be_read_is_named(tfdig, fixtures, tmp_path, name, make, word):
    (tmp_path / name).write_bytes(make((fixtures / "dataset/shapes.tfrecord").read_bytes()))
    for verb in ("show", "verify"):
        assert word in tfdig(verb, tmp_path / name, exit=2).err


@pytest.mark.parametrize("name", ["graph/gate.ckpt.meta", "dataset/shapes.tfrecord"])
@pytest.mark.parametrize(
    "mangle",
    [
        lambda content: content.replace(b"\n", b"\r\n"),
        lambda content: content.decode(errors="replace").encode(),
    ],
)
def test_a_copy_in_text_mode(tfdig, fixtures, tmp_path, name, mangle):
    path = tmp_path / (fixtures / name).name
    path.write_bytes(mangle((fixtures / name).read_bytes()))
    assert "as text" in tfdig("verify", path, exit=1).out
    assert "as text" in tfdig("ls", path, exit=1).err


def test_a_repair_that_keeps_nothing_fails(tfdig, write_records, tmp_path):
    path = write_records(tmp_path / "a.tfrecord", [1])
    path.write_bytes(path.read_bytes()[:-1])
    tfdig("repair", path, tmp_path / "b.tfrecord", exit=1)
    assert not (tmp_path / "b.tfrecord").exists()
