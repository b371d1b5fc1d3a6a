"""File objects and fsspec."""

import io
import pickle

import fsspec
import numpy as np
import polars
import pyarrow as pa
import pytest

NAMES = ["dataset/sentences", "dataset/legacy", "graph/digits", "graph/gate.ckpt", "profile/logs"]


@pytest.fixture
def memory():
    system = fsspec.filesystem("memory")
    yield system
    system.store.clear()
    system.pseudo_dirs[:] = [""]


@pytest.fixture
def reads(memory, monkeypatch):
    """The size of each read of the memory file system."""
    sizes, cat_file = [], type(memory).cat_file

    def counting(self, path, start, end):
        sizes.append(end - start)
        return cat_file(self, path, start=start, end=end)

    monkeypatch.setattr(type(memory), "cat_file", counting)
    return sizes


def upload(system, folder, prefix):
    for file in folder.rglob("*"):
        if file.is_file():
            system.pipe_file(f"{prefix}/{file.relative_to(folder)}", file.read_bytes())


def assert_same_as_local(td, fixtures, url, **how):
    for name in NAMES:
        assert td.ls(f"{url}/{name}", **how) == td.ls(fixtures / name), name
        assert td.verify(f"{url}/{name}", **how)["ok"]
    local = pa.table(td.open(fixtures / "dataset/catalogue", split="train"))
    remote = td.open(f"{url}/dataset/catalogue/shapes-train*", **how)
    assert pa.table(remote) == local
    assert polars.DataFrame(remote).height == 9
    assert [len(pickle.loads(pickle.dumps(split))) for split in remote.splits()] == [5, 4]
    with pytest.raises(td.NotFoundError, match=r"did you mean 'shapes\.tfrecord'"):
        td.open(f"{url}/dataset/shapes.tfrecrd", **how)


def test_memory_file_system(td, memory, fixtures):
    upload(memory, fixtures, "/all")
    assert_same_as_local(td, fixtures, "memory://all")
    upload(memory, fixtures / "graph", "")
    assert list(td.open("memory://gate.ckpt")) == list(
        td.open(f"file://{fixtures}/graph/gate.ckpt")
    )


def test_reads_are_few(td, memory, reads, tmp_path):
    small = {f"small{i}": np.full(256, i) for i in range(1000)}
    td.save_checkpoint(tmp_path / "ckpt", small | {"table": np.ones((4096, 1024), np.float32)})
    td.write_tfrecord(tmp_path / "records", (b"x" * 1000 for _ in range(16_000)))
    upload(memory, tmp_path, "/big")
    assert sum(1 for _ in td.open("memory://big/records")) == 16_000
    assert len(reads) <= 16
    reads.clear()
    checkpoint = td.open("memory://big/ckpt")
    assert sum(array.sum() for array in checkpoint.values()) == 256 * 499_500 + 2**22
    assert len(reads) <= 20
    reads.clear()
    assert td.open("memory://big/ckpt").lazy("table", check=False)[7].sum() == 1024
    assert sum(reads) < 300_000


def test_a_stores_failure_names_the_file(td, memory, numbered, monkeypatch):
    memory.pipe_file("/a", numbered.read_bytes())
    monkeypatch.setattr(type(memory), "cat_file", lambda *_, **__: 1 / 0)
    with pytest.raises(td.ReadWriteError, match=r"memory://.*a: cannot read: ZeroDivisionError"):
        td.open("memory://a")
    with pytest.raises(td.UsageError, match="local path"):
        td.convert(numbered, "memory://b.jsonl")


class Trickle(io.RawIOBase):
    """It cannot seek, and gives a little at a time."""

    def __init__(self, content):
        self.rest = io.BytesIO(content)

    def read(self, size=-1):
        return self.rest.read(min(size, 999))


@pytest.mark.parametrize("wrap", [io.BytesIO, Trickle])
def test_file_objects(td, numbered, wrap):
    dataset = td.open(wrap(numbered.read_bytes()))
    assert (len(dataset), dataset[7]["text"][0], dataset.show()["records"]) == (1000, b"0007", 1000)
    out = io.BytesIO()
    td.convert(wrap(numbered.read_bytes()), out, to="parquet")
    assert pa.table(td.open(out))["id"].to_pylist() == list(range(1000, 2000))
    with numbered.open() as text, pytest.raises(td.UsageError, match="'rb'"):
        td.open(text)


@pytest.mark.extended
def test_s3(td, tfdig, fixtures, monkeypatch, s3_options):
    options = s3_options
    system = fsspec.filesystem("s3", **options)
    for family in ("dataset", "graph", "profile"):
        upload(system, fixtures / family, f"bucket/{family}")
    assert_same_as_local(td, fixtures, "s3://bucket", storage_options=options)

    monkeypatch.setenv("AWS_ENDPOINT_URL", options["endpoint_url"])
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, "dummy")
    for path in ("dataset/sentences", "graph/digits"):
        assert tfdig.json("ls", f"s3://bucket/{path}") == tfdig.json("ls", fixtures / path)

    other = fsspec.filesystem("s3", skip_instance_cache=True, **options)
    shapes = (fixtures / "dataset/shapes.tfrecord").read_bytes()
    other.pipe_file("bucket/grows/part-0", shapes)
    before = td.open("s3://bucket/grows", storage_options=options)
    other.pipe({"bucket/grows/part-0": shapes * 2, "bucket/grows/part-1": shapes})
    assert len(td.open("s3://bucket/grows", storage_options=options)) == 72
    with pytest.raises(td.ReadWriteError, match="changed since"):
        list(before)
