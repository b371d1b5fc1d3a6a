"""Files as they are downloaded: in archives, compressed, or as one NumPy array."""

import bz2
import gzip
import io
import lzma
import shutil
import tarfile
import zipfile

import numpy as np
import pyarrow as pa
import pytest

CODECS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": lambda content: pa.compress(content, "zstd", asbytes=True),
}


@pytest.mark.parametrize("codec", CODECS)
@pytest.mark.parametrize(
    "name", ["keras/model.keras", "keras/model.tflite", "dataset/shapes.tfrecord"]
)
def test_compression_around_any_kind(tfdig, fixtures, tmp_path, name, codec):
    path = tmp_path / f"file.{codec}"
    path.write_bytes(CODECS[codec]((fixtures / name).read_bytes()))
    tfdig("diff", path, fixtures / name)
    path.write_bytes(path.read_bytes()[:-20])
    tfdig("verify", path, exit=1)


@pytest.mark.parametrize("form", ["zip", "tar", "gztar", "xztar"])
@pytest.mark.parametrize("root", [("graph", "digits"), ("graph/digits", ".")])
def test_an_archive_opens_as_the_one_thing_in_it(tfdig, fixtures, tmp_path, form, root):
    path = shutil.make_archive(tmp_path / "model", form, fixtures / root[0], root[1])
    assert tfdig.json("verify", path)["kind"] == "saved_model"
    tfdig("diff", path, fixtures / "graph/digits")
    tfdig("diff", path, path)


def test_one_of_several_is_named_by_its_path(tfdig, fixtures, tmp_path):
    path = tmp_path / "all.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(fixtures / "keras/model.keras", "modèle.keras")
        archive.write(fixtures / "keras/model.tflite", "lite/model.tflite")
    before = path.read_bytes()
    assert "lite, modèle.keras" in tfdig("show", path, exit=2).err
    assert tfdig.json("show", path / "lite/model.tflite")["kind"] == "tflite"
    tfdig("diff", path / "modèle.keras", fixtures / "keras/model.keras")
    tfdig("convert", path / "modèle.keras", path, "--to", "npz", "--force", exit=2)
    assert path.read_bytes() == before


@pytest.mark.parametrize("name", ["../outside", "/outside", "a/../../outside"])
def test_no_name_leads_outside(tfdig, tmp_path, name):
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.addfile(tarfile.TarInfo(name), io.BytesIO())
    assert "no place within" in tfdig("show", tmp_path / "a.tar", exit=1).err


def test_a_link_is_not_followed(tfdig, fixtures, tmp_path):
    (tmp_path / "model.keras").symlink_to(fixtures / "keras/model.keras")
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.add(tmp_path / "model.keras", "model.keras")
    assert "not followed" in tfdig("show", tmp_path / "a.tar/model.keras", exit=2).err


def test_expansion_has_limits(tfdig, tmp_path):
    path = tmp_path / "zeros.zst"
    path.write_bytes(CODECS["zst"](bytes(1 << 24)) * 65)
    assert "more than 1.00 GiB" in tfdig("show", path, exit=2).err
    content = b"x"
    for _ in range(5):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("inner", content)
        content = path.read_bytes()
    assert "over 4 deep" in tfdig("show", path, exit=2).err


def test_a_lone_array(tfdig, tmp_path):
    values = np.asfortranarray(np.arange(6, dtype=">i4").reshape(2, 3))
    path = tmp_path / "grid.npy"
    np.save(path, values)
    assert tfdig.json("verify", path)["kind"] == "npy"
    assert tfdig("cat", path, "grid", "--raw").stdout == values.astype("<i4").tobytes()
    path.write_bytes(path.read_bytes()[:-1])
    tfdig("verify", path, exit=1)
