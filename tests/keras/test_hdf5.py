"""The HDF5 reader and writer, held to h5py."""

import h5py
import numpy as np
import pytest

DTYPES = [
    "f2",
    "f4",
    "f8",
    "i1",
    "i2",
    "i4",
    "i8",
    "u1",
    "u2",
    "u4",
    "u8",
    "?",
    "c8",
    "c16",
    ">f4",
    ">i2",
]


def datasets_of(path):
    found = {}
    with h5py.File(path) as file:
        file.visititems(
            lambda name, item: (
                found.update({name: item[()]}) if isinstance(item, h5py.Dataset) else None
            )
        )
    return found


def assert_same(got, wanted):
    assert sorted(got) == sorted(wanted)
    for name, values in wanted.items():
        assert got[name].dtype == values.dtype.newbyteorder("<"), name
        assert got[name].shape == values.shape, name
        assert np.array_equal(got[name], values), name


@pytest.fixture
def varied(tmp_path):
    values = np.random.default_rng(0).uniform(0, 100, (13, 7, 5))
    with h5py.File(tmp_path / "varied.h5", "w") as file:
        file.attrs.update(text="é" * 70_000, texts=["a", ""], fixed=np.array([b"ab", b"c"]), n=7)
        for i, dtype in enumerate(DTYPES):
            file[f"types/{i}"] = values.astype(dtype)
        for i in range(600):
            file[f"many/{i}"] = np.int32(i)
        file["empty"] = np.zeros((0, 3), "f4")
        file["many.b"] = file["types/0"]
        file.create_group("no_members")
        file.create_dataset("chunked", data=values, chunks=(2, 2, 2))
        file.create_dataset("deflated", data=values, chunks=(4, 7, 3), compression="gzip")
        file.create_dataset("shuffled", data=values.astype(">f4"), shuffle=True, compression=9)
    return tmp_path / "varied.h5"


def test_reads_what_h5py_reads(tfdig, varied, tmp_path):
    tfdig("verify", varied)
    tfdig("convert", varied, tmp_path / "all.npz")
    wanted = datasets_of(varied)
    wanted["types/0"] = wanted["many.b"]  # h5py visits an object under one of its names
    assert_same(dict(np.load(tmp_path / "all.npz")), wanted)
    part = tfdig("cat", varied, "deflated", "--slice", "5:11,2:4", "--raw").stdout
    assert part == wanted["deflated"][5:11, 2:4].tobytes()


def test_h5py_reads_and_extends_what_is_written(tfdig, varied, tmp_path):
    copy = tmp_path / "copy.h5"
    tfdig("convert", varied, copy)
    tfdig("diff", varied, copy)
    wanted = datasets_of(varied)
    wanted["types/0"] = wanted["many.b"]
    assert_same(datasets_of(copy), wanted)
    with h5py.File(varied) as old, h5py.File(copy, "r+") as new:
        for key, value in old.attrs.items():
            assert np.array_equal(new.attrs[key], value)
        assert [new[f"many/{i}"][()] for i in range(600)] == list(range(600))
        new["many/300a"] = new["no_members/first"] = 1.5
    assert tfdig("cat", copy, "many/300a", "--raw").stdout == np.float64(1.5).tobytes()


@pytest.mark.parametrize(
    ("file_options", "options", "feature"),
    [
        ({"libver": "latest"}, {}, "superblock of version"),
        ({"track_order": True}, {}, "headers of version 2"),
        ({}, {"compression": "lzf"}, "lzf"),
        ({}, {"fletcher32": True}, "fletcher32"),
    ],
)
def test_other_features_are_refused_by_name(tfdig, tmp_path, file_options, options, feature):
    with h5py.File(tmp_path / "a.h5", "w", **file_options) as file:
        file.create_dataset("w", data=np.ones(4), **options)
    assert feature in tfdig("cat", tmp_path / "a.h5", "w", exit=2).err


@pytest.mark.parametrize("how", ["external link", "external storage", "virtual dataset"])
def test_other_files_are_reported_and_not_followed(tfdig, tmp_path, how):
    other, path = tmp_path / "other.h5", tmp_path / "a.weights.h5"
    with h5py.File(other, "w") as file:
        file["w"] = np.ones(4)
    with h5py.File(path, "w") as file:
        group = file.create_group("vars")
        if how == "external link":
            group["0"] = h5py.ExternalLink(other, "w")
        elif how == "external storage":
            group.create_dataset("0", (4,), "f8", external=[(other, 0, 32)])
        else:
            layout = h5py.VirtualLayout((4,), "f8")
            layout[:] = h5py.VirtualSource(other, "w", (4,))
            group.create_virtual_dataset("0", layout)
    assert how in tfdig("show", path).out
    assert how in tfdig.json("verify", path, "--deny", "files", exit=1)["denied"][0]["what"]
    assert tfdig("cat", path, "vars/0", "--raw", exit=(1, 2)).stdout == b""
    tfdig("convert", path, tmp_path / "b.weights.h5", exit=1)


def test_a_cycle_and_unwritten_values_are_refused(tfdig, tmp_path):
    with h5py.File(tmp_path / "cycle.h5", "w") as file:
        file.create_group("a")["up"] = file
    assert "two names" in tfdig("ls", tmp_path / "cycle.h5", exit=2).err
    with h5py.File(tmp_path / "hollow.h5", "w") as file:
        file.create_dataset("plain", (1 << 40,), "f4")
        file.create_dataset("chunked", (1 << 40,), "f4", chunks=(8,))
    problems = tfdig.json("verify", tmp_path / "hollow.h5", exit=1)["problems"]
    assert [str(problem).count("never written") > 0 for problem in problems] == [True, True]
