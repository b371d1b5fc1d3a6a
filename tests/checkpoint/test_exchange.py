"""safetensors and npz, judged by their own libraries."""

import json
import os

import ml_dtypes
import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

KINDS = "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8"
ARRAYS = {f"t/{code}": np.arange(6).reshape(2, 3).astype(code) for code in KINDS.split()}
ARRAYS |= {"scalar é": np.array(1.5), "empty": np.zeros((0, 4), np.float32)}


def test_exports_load(tfdig, save, tmp_path, assert_same):
    prefix = save(ARRAYS)
    tfdig("convert", prefix, tmp_path / "w.safetensors")
    tfdig("convert", prefix, tmp_path / "w.npz")
    assert_same(load_file(tmp_path / "w.safetensors"), ARRAYS)
    assert_same(dict(np.load(tmp_path / "w.npz")), ARRAYS)
    assert tfdig("convert", prefix, "-", "--to", "npz").stdout == (tmp_path / "w.npz").read_bytes()


def test_imports_restore(tfdig, tmp_path, load, assert_same):
    save_file(ARRAYS, tmp_path / "w.safetensors")
    tfdig("convert", tmp_path / "w.safetensors", tmp_path / "w.ckpt")
    assert_same(load(tmp_path / "w.ckpt"), ARRAYS)


@pytest.mark.parametrize("write", [np.savez, np.savez_compressed])
def test_npz_in_any_order(tfdig, tmp_path, load, assert_same, write):
    cube = np.arange(120 * 110 * 100, dtype=np.float32).reshape(120, 110, 100)
    odd = {
        "fortran": np.asfortranarray(cube),
        "big": cube.astype(">f4"),
        "text": ["é😀", ""],
        "raw": [b"a", b"bc"],
    }
    write(tmp_path / "w.npz", **odd)
    tfdig("convert", tmp_path / "w.npz", tmp_path / "w.ckpt", "--partition", "fortran|big=3@1")
    strings = {
        "text": np.array(["é😀".encode(), b""], object),
        "raw": np.array([b"a", b"bc"], object),
    }
    assert_same(load(tmp_path / "w.ckpt"), {"fortran": cube, "big": cube, **strings})


def test_pickles_are_refused(tfdig, tmp_path):
    np.savez(tmp_path / "w.npz", x=np.array([{}], object))
    assert "pickled" in tfdig("cat", tmp_path / "w.npz", exit=2).err


def test_shards_as_hugging_face_lays_them_out(tfdig, save, tmp_path, assert_same):
    tensors = {f"h.{i}.weight": np.full(100, i, np.float32) for i in range(5)}
    prefix, folder = save(tensors), tmp_path / "out"
    folder.mkdir()
    tfdig("convert", prefix, folder / "model.safetensors", "--shards", 4)
    tfdig("convert", prefix, folder / "model.safetensors", "--max-shard-size", 800, "--force")
    shards = [f"model-0000{i}-of-00003.safetensors" for i in (1, 2, 3)]
    assert sorted(os.listdir(folder)) == [*shards, "model.safetensors.index.json"]
    index = json.loads((folder / "model.safetensors.index.json").read_text())
    assert index["metadata"]["total_size"] == 2000
    assert_same(
        {name: load_file(folder / file)[name] for name, file in index["weight_map"].items()},
        tensors,
    )
    for path in ("", "model.safetensors", "model.safetensors.index.json"):
        tfdig("diff", prefix, folder / path)
    (folder / shards[2]).unlink()
    assert "h.4.weight" in tfdig("verify", folder, exit=1).out


def test_metadata_is_kept(tfdig, tmp_path):
    save_file({"w": np.ones(1)}, tmp_path / "a.safetensors", {"format": "pt"})
    tfdig("convert", tmp_path / "a.safetensors", tmp_path / "b.safetensors", "--metadata", "k=v=w")
    assert safe_open(tmp_path / "b.safetensors", "np").metadata() == {"format": "pt", "k": "v=w"}


def test_a_cut_safetensors_is_repaired(tfdig, tmp_path, assert_same):
    save_file({"a": np.ones(9), "b": np.ones(9)}, tmp_path / "w.safetensors")
    os.truncate(tmp_path / "w.safetensors", os.path.getsize(tmp_path / "w.safetensors") - 1)
    assert tfdig.json("repair", tmp_path / "w.safetensors", tmp_path / "r")["damaged"] == ["b"]
    assert_same(load_file(tmp_path / "r"), {"a": np.ones(9)})


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize("name", ["float16", "bfloat16"])
def test_casts_round_as_numpy_does(tfdig, tmp_path, name):
    dtype = np.dtype(getattr(ml_dtypes, name, name))
    # Every tie of either dtype, and its neighbours.
    bits = (np.arange(2**20, dtype=np.uint32) << 12)[:, None] + np.array([0, 1, 4095], np.uint32)
    singles = bits.view(np.float32)[np.isfinite(bits.view(np.float32))]
    singles = singles[np.isfinite(singles.astype(dtype))]
    # Above a tie by less than a float32 can show: rounding twice would go to even.
    nudged = np.array([1 + ml_dtypes.finfo(dtype).eps.astype(float) / 2 + 1e-12])
    np.savez(tmp_path / "w.npz", single=singles, double=singles.astype(np.float64), nudged=nudged)
    tfdig("convert", tmp_path / "w.npz", tmp_path / "w.ckpt", "--cast", name)
    for key in ("single", "double"):
        assert (
            tfdig("cat", tmp_path / "w.ckpt", key, "--raw").stdout
            == singles.astype(dtype).tobytes()
        )
    assert tfdig.json_lines("cat", tmp_path / "w.ckpt", "nudged")[0]["values"][0] > 1


def test_nothing_is_dropped_silently(tfdig, samples, tmp_path):
    assert "'words'" in tfdig("convert", samples / "mixed/v2", tmp_path / "w.npz", exit=2).err
    assert not os.listdir(tmp_path)
    assert (
        "'words'"
        in tfdig("convert", samples / "mixed/v2", tmp_path / "w.npz", "--skip-unsupported").err
    )


def test_memory_does_not_grow_with_a_tensor(tfdig, tmp_path):
    rows, width = 100_000, 1000
    entry = {"dtype": "F32", "shape": [rows, width], "data_offsets": [0, 4 * rows * width]}
    header = json.dumps({"w": entry}).encode()
    source = tmp_path / "w.safetensors"
    source.write_bytes(len(header).to_bytes(8, "little") + header)
    os.truncate(source, 8 + len(header) + 4 * rows * width)
    tfdig(
        "convert",
        source,
        tmp_path / "w.ckpt",
        "--partition",
        "w=7@-1",
        "--threads",
        2,
        memory_mb=128,
    )
    tfdig("diff", source, tmp_path / "w.ckpt", "--threads", 2, memory_mb=128)
    (tmp_path / "w.ckpt.data-00000-of-00001").unlink()


def test_only_shards_named_as_ours_are_stale(tfdig, samples, tmp_path):
    stale, other = tmp_path / "w-00001-of-00003.safetensors", tmp_path / "w-1-of-3.safetensors"
    stale.touch()
    other.touch()
    source = samples / "mixed/stored.npz"
    tfdig("convert", source, tmp_path / "w.safetensors", "--shards", 2, "--force")
    assert (stale.exists(), other.exists()) == (False, True)
