"""What tfdig reads is what TensorFlow wrote."""

import os
import shutil

import ml_dtypes
import numpy as np
import pytest

FLOATS = ["float16", "bfloat16", "float32", "float64", "float8_e5m2", "float8_e4m3fn"]
FLOATS += ["float8_e4m3fnuz", "float8_e4m3b11fnuz", "float8_e5m2fnuz", "float4_e2m1fn"]
INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (2, 4, 8, 16, 32, 64)]


def some_of(name):
    """Every value of a narrow dtype, and random bits of a wide one."""
    dtype = np.dtype(getattr(ml_dtypes, name, name))
    if dtype.itemsize > 2:
        return np.frombuffer(np.random.default_rng(0).bytes(4096), dtype)
    bits = (ml_dtypes.finfo if name in FLOATS else ml_dtypes.iinfo)(dtype).bits
    return np.arange(2**bits).astype(f"u{dtype.itemsize}").view(dtype)


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize("name", FLOATS + INTEGERS)
def test_every_dtype_is_printed_exactly(tfdig, save, name):
    values = some_of(name)
    prefix = save({"x": values})
    (row,) = tfdig.json_lines("cat", prefix)
    assert row["dtype"] == name
    assert tfdig("cat", prefix, "x", "--raw").stdout == values.tobytes()
    if name in INTEGERS:
        assert row["values"] == [int(x) for x in values]
    else:
        wide = np.float64 if name == "float64" else np.float32
        np.testing.assert_array_equal(
            np.array(list(map(float, row["values"])), wide), values.astype(wide)
        )


def test_v1_and_v2_agree_with_what_was_saved(tfdig, samples):
    for name in ("v1.ckpt", "v2"):
        rows = {row["name"]: row for row in tfdig.json_lines("cat", samples / "mixed" / name)}
        assert rows["counts"]["values"] == [-1, 0, 300]
        assert rows["grid"]["values"] == list(range(24))
        assert [s["spec"] for s in rows["grid"]["slices"]] == ["4 6 0,4:0,2", "4 6 0,4:2,4"]
        assert rows["half"]["values"] == [0.5, -2, 65504]
        assert rows["words"]["values"] == ["a", "", {"base64": "/wA="}]
        (part,) = tfdig.json_lines("cat", samples / "mixed" / name, "grid", "--slice", "2:,1:3")
        assert part["values"] == [13, 14, 19, 20]


def test_show_counts_what_tensorflow_lists(tfdig, samples, load):
    tensors = load(samples / "keras/ckpt-2")
    shown = tfdig.json("show", samples / "keras")
    assert shown["parameters"] == sum(x.size for x in tensors.values())
    assert shown["size_bytes"] == sum(x.nbytes for x in tensors.values())
    assert [row["scope"] for row in shown["by_scope"]] == ["adam", "sequential", "save_counter"]
    assert shown["optimizer_bytes"] == shown["by_scope"][0]["size_bytes"]
    assert shown["others"] == ["ckpt-1"]


def test_variables_have_the_slices_of_the_meta_file(tfdig, samples):
    rows = tfdig.json(
        "ls", samples / "partitioned", "--variables", "--select", r"^embedding/part_\d$"
    )
    assert [row["slice"]["var_offset"] for row in rows] == [[0, 0], [34, 0], [67, 0]]
    assert {row["tensor"] for row in rows} == {"embedding"}


@pytest.mark.parametrize(
    "name", ["", "checkpoint", "ckpt-2", "ckpt-2.index", "ckpt-2.data-00000-of-00001"]
)
def test_every_name_finds_the_checkpoint(tfdig, samples, name):
    assert tfdig.json(samples / "keras" / name)["name"] == "ckpt-2"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_state_file_from_windows(tfdig, samples, tmp_path, encoding):
    folder = shutil.copytree(samples / "keras", tmp_path / "run [1]")
    state = '\r\nmodel_checkpoint_path: "C:\\\\train\\\\ckpt-1"\r\n'
    (folder / "checkpoint").write_bytes(state.encode(encoding))
    assert tfdig.json("show", folder)["name"] == "ckpt-1"


def test_leftovers_of_an_interrupted_save_are_shown(tfdig, samples, tmp_path):
    folder = shutil.copytree(samples / "keras", tmp_path / "run")
    (folder / "ckpt-3_temp").mkdir()
    (folder / "ckpt-3.data-00000-of-00001").touch()
    assert tfdig.json("show", folder)["leftovers"] == ["ckpt-3.data-00000-of-00001", "ckpt-3_temp"]


def test_a_tensor_is_found_by_its_variable_or_suggested(tfdig, samples):
    assert len(tfdig("cat", samples / "keras", "sequential/logits/bias", "--raw").stdout) == 12
    assert "'dense/kernel'" in tfdig("cat", samples / "partitioned", "dense/kernal", exit=2).err


def test_stats_agree_with_numpy(tfdig, save):
    rng = np.random.default_rng(0)
    tensors = {
        "far": rng.normal(1e9, 1, 1_200_003),
        "half": rng.normal(size=(70, 50)).astype(np.float16),
        "ids": rng.integers(-3, 3, 5000),
        "spoilt": rng.normal(size=(3000, 500)).astype(np.float32),
    }
    tensors["spoilt"][2999, 3:6] = np.nan, np.inf, 0
    prefix = save(tensors)
    for row in tfdig.json("stats", prefix):
        x = tensors[row["name"]].astype(np.float64)
        finite = x[np.isfinite(x)]
        wanted = [finite.min(), finite.max(), finite.mean(), finite.std()]
        assert [row[key] for key in ("min", "max", "mean", "std")] == pytest.approx(
            wanted, rel=1e-7
        )
        assert [row["zeros"], row["nan"], row["inf"]] == [
            f(x).sum() for f in (np.logical_not, np.isnan, np.isinf)
        ]
    assert (
        "'spoilt': 1 NaN and 1 infinite, the first at [2999, 3]"
        in tfdig("stats", prefix, "--check-finite", exit=1).out
    )
    tfdig("stats", prefix, "--check-finite", "--exclude", "spoilt")


def test_diff_measures_and_tolerates(tfdig, save):
    a = save({"w": [1.0, 2.0, np.nan], "big": np.int64(2**62), "old/kernel": 1}, "a")
    b = save({"w": [1.0, 2.5, np.nan], "big": np.int64(2**62 + 1), "new/kernel": 1}, "b")
    found = tfdig.json("diff", a, b, exit=1)
    assert [(d["name"], d["max_abs"]) for d in found["changes"]] == [("big", 1), ("w", 0.5)]
    assert found["max_rel"] == 0.2
    assert found["near_names"][0] == {"name": "old/kernel", "near": ["new/kernel"]}
    tfdig("diff", a, b, "--select", "^w", "--rtol", "0.21")
    tfdig("diff", a, b, "--select", "^w", "--atol", "0.49", exit=1)


def test_a_flipped_bit_is_found_and_repaired_around(
    tfdig, tf, samples, tmp_path, load, assert_same
):
    folder = shutil.copytree(samples / "keras", tmp_path / "run")
    wanted = load(folder / "ckpt-2")
    lost = "optimizer/_trainable_variables/1/.ATTRIBUTES/VARIABLE_VALUE"
    data = folder / "ckpt-2.data-00000-of-00001"
    content = bytearray(data.read_bytes())
    content[content.index(wanted.pop(lost).tobytes()) + 9] ^= 4
    data.write_bytes(content)
    assert tfdig.json("verify", folder, exit=1)["damaged"] == [lost]
    assert lost in tfdig("convert", folder, tmp_path / "w.npz", exit=1).err
    assert os.listdir(tmp_path) == ["run"]
    assert tfdig.json("repair", folder, tmp_path / "fixed")["damaged"] == [lost]
    assert_same(load(tmp_path / "fixed"), wanted)
    assert lost.encode() not in tf.train.load_variable(
        str(tmp_path / "fixed"), "_CHECKPOINTABLE_OBJECT_GRAPH"
    )


def test_a_cut_index_gives_back_its_whole_rows(tfdig, save, tmp_path, load, assert_same):
    tensors = {f"w{i:02}": np.full(3, i) for i in range(40)}
    prefix = save(tensors)
    os.truncate(f"{prefix}.index", os.path.getsize(f"{prefix}.index") // 2)
    assert "truncated" in tfdig("ls", prefix, exit=1).err
    kept = tfdig.json("repair", prefix, tmp_path / "fixed")["kept"]
    assert 18 <= kept < 40
    assert_same(load(tmp_path / "fixed"), dict(list(tensors.items())[:kept]))


def test_files_of_two_saves_are_called_out(tfdig, samples, tmp_path):
    shutil.copy(samples / "keras/ckpt-1.index", tmp_path / "c.index")
    shutil.copy(samples / "keras/ckpt-2.data-00000-of-00001", tmp_path / "c.data-00000-of-00001")
    assert "not a pair" in tfdig("verify", tmp_path / "c", exit=1).out
