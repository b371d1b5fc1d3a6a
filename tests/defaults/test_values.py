"""Values and names stay what they were."""

import json
import subprocess

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from safetensors.numpy import save_file


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_json_numbers_are_doubles(tfdig, tmp_path):
    rows = [{"time": 1700000011.5, "lat": 37.7749295}]
    a = write_lines(tmp_path / "a.jsonl", rows)
    b = write_lines(tmp_path / "b.jsonl", [rows[0] | {"time": 1700000031.5}])
    assert tfdig.json_lines("cat", a) == rows
    tfdig("diff", a, b, exit=1)
    assert "--cast float32" in tfdig("convert", a, tmp_path / "a.tfrecord", exit=2).err
    tfdig("convert", a, tmp_path / "a.tfrecord", "--cast", "float32")
    assert "narrowed" in tfdig("convert", a, tmp_path / "b.tfrecord", "--select", "lat").err


@pytest.mark.parametrize("values", [[2**53 + 1, float("nan")], [2**64, 1]])
def test_an_integer_is_never_rounded(tfdig, tmp_path, values):
    path = write_lines(tmp_path / "a.jsonl", [{"id": value} for value in values])
    assert "an integer" in tfdig("cat", path, exit=2).err


def test_examples_survive_json_lines(tfdig, tf, tmp_path):
    bits = np.random.default_rng(0).integers(0, 2**32, 20_000, dtype=np.uint32).view(np.float32)
    example = tf.train.Example()
    feature = example.features.feature
    feature["any"].float_list.value.extend(bits[np.isfinite(bits)].tolist())
    feature["nan"].float_list.value.append(float("nan"))
    feature["word"].bytes_list.value.append(b"NaN")
    feature["empty"].int64_list.SetInParent()
    with tf.io.TFRecordWriter(str(tmp_path / "a.tfrecord")) as writer:
        writer.write(example.SerializeToString())
    tfdig("convert", tmp_path / "a.tfrecord", tmp_path / "a.jsonl")
    assert json.loads((tmp_path / "a.jsonl").read_text())["word"] == ["NaN"]
    assert tfdig("convert", tmp_path / "a.jsonl", tmp_path / "b.tfrecord").err == ""
    for other in ("a.jsonl", "b.tfrecord"):
        tfdig("diff", tmp_path / "a.tfrecord", tmp_path / other, "--exclude", "empty")
    record = next(iter(tf.data.TFRecordDataset(str(tmp_path / "b.tfrecord"))))
    assert tf.io.parse_single_example(record, {"empty": tf.io.VarLenFeature(tf.int64)})


def test_parquet_keeps_text_tensors_and_the_index(tfdig, tmp_path):
    values = np.arange(24.0).reshape(2, 2, 3, 2)
    description = {"shape": [2, 3, 2], "permutation": [2, 0, 1]}
    flat = pa.FixedSizeListArray.from_arrays(values.ravel(), 12)
    tensors = pa.ExtensionArray.from_storage(
        pa.fixed_shape_tensor(pa.float64(), **description), flat
    )
    index = {"kind": "range", "name": "user", "start": 10, "stop": 4, "step": -3}
    table = pa.table({"text": ["größe", "cup"], "raw": [b"a", b"b"], "t": tensors})
    metadata = {"pandas": json.dumps({"index_columns": [index], "columns": []})}
    pq.write_table(table.replace_schema_metadata(metadata), tmp_path / "a.parquet")
    tfdig("convert", tmp_path / "a.parquet", tmp_path / "b.parquet")
    copy = pq.read_table(tmp_path / "b.parquet").to_pydict()
    assert (copy["text"], copy["raw"], copy["user"]) == (["größe", "cup"], [b"a", b"b"], [10, 7])
    assert copy["t"] == values.transpose(0, 3, 1, 2).tolist()


def test_a_cast_never_overflows(tfdig, tmp_path):
    arrays = {"a": [1, 7e4], "b": [np.inf, np.nan, 65519], "c": [-3e5]}
    np.savez(tmp_path / "w.npz", **{name: np.float32(v) for name, v in arrays.items()})
    words = ["convert", tmp_path / "w.npz", tmp_path / "h.npz", "--cast", "float16"]
    assert "2 tensors: 'a', 'c'" in tfdig(*words, exit=2).err
    tfdig(*words, "--select", "b")


def test_tables_are_averaged_by_key(tfdig, tf, tmp_path):
    def table_of(pairs):
        table = tf.lookup.experimental.MutableHashTable(tf.string, tf.float32, [0.0, 0.0])
        for key, value in pairs.items():
            table.insert(key, [value, -value])
        return table

    first = {f"k{i}": float(i) for i in range(50)}
    last = {f"k{i}": i + 2.0 for i in reversed(range(1, 60))}
    for name, pairs in (("a", first), ("b", last)):
        tf.train.Checkpoint(table=table_of(pairs)).write(str(tmp_path / name))
    assert "1 key" in tfdig("average", tmp_path / "a", tmp_path / "b", tmp_path / "mean").err
    mean = table_of({})
    tf.train.Checkpoint(table=mean).read(str(tmp_path / "mean")).assert_consumed()
    assert mean.lookup(["k1", "k49", "k55"]).numpy().tolist() == [[2, -2], [50, -50], [57, -57]]


def test_average_refuses_codes_and_keeps_metadata(tfdig, tmp_path):
    paths = [tmp_path / f"{name}.safetensors" for name in ("a", "b", "mean")]
    for i, path in enumerate(paths[:2]):
        arrays = {"codes": np.int8([i, 2]), "same": np.int8([1, 2]), "step": np.array(i)}
        save_file(arrays, path, {"format": "pt"})
    error = tfdig("average", *paths, exit=2).err
    assert "'codes'" in error and "'same'" not in error
    tfdig("average", *paths, "--exclude", "codes")
    assert tfdig.json("show", paths[2])["metadata"] == {"format": "pt"}


def test_selection_and_optimizers_go_by_variables(tfdig, tf, tmp_path):
    quantizer = tf.Module()
    for name in ("codebook", "decay", "iterations"):
        setattr(quantizer, name, tf.Variable(1.0, name=f"vq/{name}"))
    head = [tf.Variable(1.0, name="head/kernel")]
    prefix = tf.train.Checkpoint(a=quantizer, b=head).write(str(tmp_path / "m"))
    for verb in ("ls", "stats"):
        assert len(tfdig.json(verb, prefix, "--select", "^head/")) == 1
    assert tfdig.json("diff", prefix, prefix, "--exclude", "^vq/")["compared"] == 1
    flags = ["--drop-optimizer", "--variable-names", "--exclude", "^head/"]
    tfdig("convert", prefix, tmp_path / "o.npz", *flags)
    assert sorted(np.load(tmp_path / "o.npz")) == ["vq/codebook", "vq/decay", "vq/iterations"]


def test_the_printed_load_call_keeps_the_order(tfdig, tf, tmp_path):
    rows = write_lines(tmp_path / "a.jsonl", [{"i": i} for i in range(1000)])
    call = tfdig.json("convert", rows, tmp_path / "s", "--to", "snapshot", "--shards", 300)["load"]
    assert [int(row["i"]) for row in eval(call, {"tf": tf})] == list(range(1000))


@pytest.mark.parametrize("item", ["1", "0.5", '"a"', "[1]"])
def test_a_long_line_takes_modest_memory(tfdig, tmp_path, item):
    path = tmp_path / "a.jsonl"
    path.write_text('{"x": [' + ",".join([item] * 8_000_000) + "]}\n")
    words = ["/usr/bin/time", "-f", "%M", tfdig.program, "verify", path]
    peak = int(subprocess.run(words, capture_output=True, check=True).stderr.split()[-1]) * 1024
    assert peak < 10 * path.stat().st_size


@pytest.mark.parametrize("target", ["pb", "pbtxt", "json"])
def test_unknown_fields_of_a_text_are_not_dropped_unasked(tfdig, tmp_path, target):
    (tmp_path / "g.pbtxt").write_text('node { name: "a" op: "NoOp" of_next_year: 1 }')
    words = ["convert", tmp_path / "g.pbtxt", tmp_path / "out", "--to", target]
    assert "of_next_year" in tfdig(*words, exit=2).err
    assert not (tmp_path / "out").exists()
    tfdig(*words, "--drop-unknown")
    assert [node["name"] for node in tfdig.json("ls", tmp_path / "out")] == ["a"]


def test_a_log_that_starts_like_a_table_is_still_a_log(tfdig, fixtures, tmp_path):
    rows = "step,loss\n" + "".join(f"{i},0.5\n" for i in range(20_000))
    (tmp_path / "a.log").write_text(rows + (fixtures / "memory/fragmented.log").read_text())
    assert tfdig.json("show", tmp_path / "a.log")["verdict"] == "fragmented"
