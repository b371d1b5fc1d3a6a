import gc
import pickle

import ml_dtypes
import numpy as np
import pytest

TABLE = np.arange(120, dtype=np.float32).reshape(10, 4, 3)
ARRAYS = {
    name: np.arange(6).reshape(2, 3).astype(name)
    for name in ["bool", "int8", "uint16", "int32", "uint64", "float16", "float64", "complex64"]
} | {
    "bfloat16": np.array([1.5, -2], ml_dtypes.bfloat16),
    "scalar": np.array(7),
    "empty": np.zeros((0, 3), np.float32),
    "strings": np.array([[b"a\0", b""], [b"\xff", b"long"]], object),
}


def assert_same(actual, expected):
    expected = np.asarray(expected)
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    assert actual.tolist() == expected.tolist()


@pytest.fixture
def saved(td, tmp_path):
    td.save_checkpoint(tmp_path / "ckpt", {"table": TABLE, "w": TABLE}, partitions={"table": 5})
    return tmp_path / "ckpt"


def test_reads_what_tensorflow_wrote(td, tf, tmp_path):
    names, values = list(ARRAYS), [tf.constant(array) for array in ARRAYS.values()]
    prefix = str(tmp_path / "ckpt")
    blank = [""] * len(names)
    tf.raw_ops.SaveV2(prefix=prefix, tensor_names=names, shape_and_slices=blank, tensors=values)
    checkpoint = td.open(prefix)
    assert list(checkpoint) == sorted(ARRAYS)
    for name, array in checkpoint.to_dict().items():
        assert_same(array, ARRAYS[name])
        assert_same(checkpoint[name], ARRAYS[name])


def test_tensorflow_reads_what_is_saved(td, tf, tmp_path):
    odd = {"turned": TABLE.T, "swapped": TABLE.astype(">f4"), "a.b(c) é": TABLE, "text": ["é", "b"]}
    partitions = {"turned": (2, 1), "a.b(c) é": 3}
    td.save_checkpoint(tmp_path / "ckpt", ARRAYS | odd, partitions=partitions, shards=2)
    reader = tf.train.load_checkpoint(str(tmp_path / "ckpt"))
    expected = ARRAYS | odd | {"swapped": TABLE, "text": np.array(["é".encode(), b"b"], object)}
    for name, array in expected.items():
        assert_same(np.asarray(reader.get_tensor(name)), array)
    parts = td.open(tmp_path / "ckpt").lazy("turned").partitions
    assert [part[1] for part in parts] == [slice(0, 2), slice(2, 4)]


@pytest.mark.parametrize("name", ["table", "w"])
@pytest.mark.parametrize("check", [True, False])
def test_lazy_slices_are_numpys(td, saved, name, check):
    lazy = td.open(saved).lazy(name, check=check)
    s = np.s_
    for index in [3, -1, s[2:7], s[::3], s[8:1:-2, 1], s[..., 2], s[5:2], s[1, None, :99], ()]:
        assert_same(lazy[index], TABLE[index])
    assert lazy[1, 2, 0] == TABLE[1, 2, 0]
    assert_same(np.asarray(lazy), TABLE)
    for index in [10, (0, 0, 0, 0), [1, 2], True, (..., ...)]:
        with pytest.raises(IndexError):
            lazy[index]


def test_a_slice_meets_only_the_damage_in_its_partitions(td, saved, flip):
    flip(saved.with_suffix(".data-00000-of-00001"), 1)
    checkpoint = td.open(saved)
    assert_same(checkpoint.lazy("table")[2:], TABLE[2:])
    with pytest.raises(td.DamagedError, match="checksum") as raised:
        checkpoint.lazy("table")[1]
    assert raised.value.file.endswith("ckpt.data-00000-of-00001")
    assert "'table'" in raised.value.place
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)
    assert_same(checkpoint.lazy("table", check=False)[1], TABLE[1])


def test_is_a_read_only_mapping(td, saved):
    checkpoint = td.open(saved)
    assert (len(checkpoint), "w" in checkpoint, 3 in checkpoint) == (2, True, False)
    assert checkpoint.get("absent") is None
    with pytest.raises(KeyError, match="did you mean 'table'"):
        checkpoint["tabel"]
    with pytest.raises(TypeError):
        checkpoint["w"] = TABLE
    assert list(td.open(saved, select="^t")) == ["table"]
    assert_same(pickle.loads(pickle.dumps(checkpoint))["w"], TABLE)


def test_arrays_outlive_the_reader(td, saved):
    with td.open(saved) as checkpoint:
        array = checkpoint["w"]
    with pytest.raises(td.UsageError, match="closed"):
        checkpoint["w"]
    del checkpoint
    gc.collect()
    saved.with_suffix(".data-00000-of-00001").write_bytes(b"")
    assert array.flags.owndata and array.flags.writeable
    assert_same(array, TABLE)


def test_a_refused_save_leaves_nothing(td, saved, tmp_path):
    before = sorted(tmp_path.iterdir())
    with pytest.raises(td.UsageError, match="exists"):
        td.save_checkpoint(saved, {"x": 1})
    with pytest.raises(td.UnsupportedError, match=r"'when'.*datetime64"):
        td.save_checkpoint(tmp_path / "new", {"when": np.datetime64("2020")})
    with pytest.raises(td.UsageError, match="'y'"):
        td.save_checkpoint(tmp_path / "new", {"x": TABLE}, partitions={"y": 2})
    assert sorted(tmp_path.iterdir()) == before
    td.save_checkpoint(saved, {"x": 1}, force=True)
    assert list(td.open(saved)) == ["x"]


def test_other_kinds_with_tensors(td, saved, fixtures, tmp_path):
    td.convert(saved, tmp_path / "m.safetensors", cast=ml_dtypes.bfloat16)
    assert_same(td.open(tmp_path / "m.safetensors")["w"], TABLE.astype(ml_dtypes.bfloat16))
    model = fixtures / "graph/digits"
    assert list(td.open(model).tensors()) == list(td.open(model / "variables/variables"))
    with pytest.raises(td.UnsupportedError, match="no tensors"):
        td.open(fixtures / "profile/run_metadata.pb").tensors()
