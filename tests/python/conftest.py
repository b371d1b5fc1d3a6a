"""The built package, and processes that import it."""

import importlib
import os
import re
import shutil
import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def package_folder(build_folder):
    folder = build_folder / "python"
    assert (folder / "tfdig").is_dir(), "configure the build with -DTFDIG_PYTHON=ON"
    return folder


@pytest.fixture(scope="session", autouse=True)
def environment(package_folder):
    """Lets child processes find the package, and the command this interpreter."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(package_folder)
        patch.setenv("PYTHONPATH", str(package_folder), prepend=os.pathsep)
        patch.setenv("TFDIG_PYTHON", sys.executable)
        yield


@pytest.fixture(scope="session")
def td(environment):
    return importlib.import_module("tfdig")


@pytest.fixture(scope="session")
def run_python():
    def run(code, *arguments, cwd=None):
        words = [sys.executable, "-c", code, *map(str, arguments)]
        done = subprocess.run(words, capture_output=True, text=True, cwd=cwd, timeout=300)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def tfds(tf):
    import tensorflow_datasets

    tensorflow_datasets.core.utils.gcs_utils._is_gcs_disabled = True
    return tensorflow_datasets


@pytest.fixture
def s3_options(monkeypatch, tmp_path):
    """For an S3 server on loopback, which has the empty bucket "bucket"."""
    import fsspec
    from moto.server import ThreadedMotoServer

    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "none"))
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(tmp_path / "none"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    try:
        options = {
            "key": "dummy",
            "secret": "dummy",
            "endpoint_url": f"http://127.0.0.1:{server.get_host_and_port()[1]}",
            "client_kwargs": {"region_name": "eu-west-1"},
        }
        system = fsspec.filesystem("s3", **options)
        system.mkdir("bucket")
        yield options
        system.rm("bucket", recursive=True)  # all servers of one process share their buckets
    finally:
        server.stop()


@pytest.fixture(scope="session")
def flip():
    def flip_bit(path, offset):
        content = bytearray(path.read_bytes())
        content[offset] ^= 1
        path.write_bytes(content)

    return flip_bit


@pytest.fixture
def numbered(td, tmp_path):
    """A TFRecord file of 1,000 Examples, each of one size."""
    path = tmp_path / "numbered.tfrecord"
    td.write_tfrecord(path, ({"id": 1000 + i, "text": f"{i:04}"} for i in range(1000)))
    return path


@pytest.fixture(scope="session")
def recipes(fixtures):
    """The Python blocks of the manual."""
    root = fixtures.parent.parent
    page = "".join(p.read_text() for p in [root / "README.md", *sorted(root.glob("docs/*.md"))])
    return re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)


@pytest.fixture
def workshop(fixtures, tmp_path, monkeypatch):
    """A copy of the fixtures as the current folder."""
    monkeypatch.chdir(shutil.copytree(fixtures, tmp_path / "fixtures"))
