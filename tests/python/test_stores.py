"""Stores that change, fail, or serve less than they might."""

import functools
import http.server
import tarfile
import threading
import traceback

import fsspec
import numpy as np
import pytest


class Handler(http.server.SimpleHTTPRequestHandler):
    """It ignores Range, wants a token, and is down for the file "busy"."""

    def send_head(self):
        if "token=secret" in self.path and "/busy" not in self.path:
            return super().send_head()
        return self.send_error(503 if "/busy" in self.path else 403)

    def log_message(self, *_):
        pass


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = functools.partial(Handler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield lambda name: f"http://127.0.0.1:{server.server_port}/{name}?token=secret"
        server.shutdown()


def test_the_command_reads_urls(td, tfdig, site, tmp_path):
    td.save_checkpoint(tmp_path / "m", {"w": np.ones(3)})
    assert tfdig.json("ls", site("m.index")) == tfdig.json("ls", tmp_path / "m")
    tfdig("convert", site("m.index"), tmp_path / "m.npz")
    assert np.load(tmp_path / "m.npz")["w"].tolist() == [1, 1, 1]
    error = tfdig("show", site("busy"), exit=2).err
    assert "503" in error and "secret" not in error
    assert "local path" in tfdig("convert", tmp_path / "m", site("n.npz"), exit=2).err


def test_without_the_package_a_url_says_what_to_install(tfdig, site, monkeypatch):
    monkeypatch.setenv("TFDIG_PYTHON", "false")
    assert "pip install '.[fsspec]'" in tfdig("show", site("m.index"), exit=2).err


def test_http_without_ranges(td, site, run_python, tmp_path):
    td.write_tfrecord(tmp_path / "a", [{"text": b"x" * 1000}] * 300)
    td.save_checkpoint(tmp_path / "m", {"w": np.ones(3)})
    assert td.open(site("m.index"))["w"].tolist() == [1, 1, 1]
    code = """
import os, sys, tfdig
dataset = tfdig.open(sys.argv[1])
if os.fork() == 0:
    print(len(list(dataset)), flush=True)
    os._exit(0)
os.wait()
"""
    assert run_python(code, site("a")) == "300\n"


def test_http_errors_are_told_apart_and_keep_secrets(td, site, tmp_path):
    (tmp_path / "junk").write_bytes(bytes(range(256)))
    for name, words in (("busy", "503"), ("absent", "no such file"), ("junk", "recognises")):
        url = site(name)
        with pytest.raises(td.Error, match=words) as raised:
            td.open(url)
        assert "=secret" not in "".join(traceback.format_exception(raised.value))


def test_an_archive_is_read_in_turns(td, tmp_path):
    arrays = {f"w{i}": np.full(30_000, i, "f") for i in range(100)}
    np.savez(tmp_path / "m.npz", **arrays)
    with tarfile.open(tmp_path / "m.tar", "w") as archive:
        archive.add(tmp_path / "m.npz", "m.npz")
    for _ in range(20):
        read = td.open(f"tar://m.npz::{tmp_path}/m.tar").to_dict()
        assert all(np.array_equal(read[name], arrays[name]) for name in arrays)


def test_an_object_that_is_replaced(td, tmp_path):
    system = fsspec.filesystem("memory")

    def put(value):
        np.savez(tmp_path / "m.npz", a=np.zeros(100_000), b=np.full(100_000, value))
        system.pipe_file("/replaced.npz", (tmp_path / "m.npz").read_bytes())

    put(1)
    opened = td.open("memory://replaced.npz")
    put(2)
    with pytest.raises(td.ReadWriteError, match="changed since"):
        opened["b"]
    assert td.open("memory://replaced.npz")["b"][0] == 2
    system.rm("/replaced.npz")
