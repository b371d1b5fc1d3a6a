"""Installing into clean environments, outside the checkout."""

import os
import re
import subprocess
import sys

import pytest

pytestmark = pytest.mark.extended

JOB = """
import sys, tfdig
assert tfdig.__file__.startswith(sys.prefix)
tfdig.save_checkpoint("ckpt", tfdig.open(sys.argv[1] + "/graph/gate.ckpt"))
assert tfdig.diff("ckpt", sys.argv[1] + "/graph/gate.ckpt")["equal"]
tfdig.write_tfrecord("rows.tfrecord", tfdig.open(sys.argv[1] + "/dataset/sentences"))
print(*{line.split()[-1] for line in open("/proc/self/maps")})
"""
BUNDLED = re.compile(
    r"\S*/lib(?:protobuf|re2|leveldb|snappy|isal|tbb|fmt|utf8proc|brotlidec|zstd|\w+hash)\.so\S*"
)


@pytest.fixture
def run(tmp_path):
    clean = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "TFDIG_PYTHON")}

    def run(*words, **environment):
        done = subprocess.run(
            words, cwd=tmp_path, env=clean | environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run(sys.executable, "-m", "venv", "--without-pip", "clean")
    return run


@pytest.fixture
def pip(run, build_folder):
    """It builds with the compiler and flags of the build under test, and so from its cache."""
    cache = (build_folder / "CMakeCache.txt").read_text()
    setting = dict(re.findall(r"^(\w+):\w+=(.*)$", cache, re.MULTILINE))
    same = {
        "CXX": setting["CMAKE_CXX_COMPILER"],
        "SKBUILD_CMAKE_DEFINE": f"TFDIG_WERROR={setting['TFDIG_WERROR']}",
        "CMAKE_BUILD_PARALLEL_LEVEL": str(os.cpu_count()),
    }
    return lambda *words: run(sys.executable, "-m", "pip", *words, **same)


def check_installed(run, tmp_path, fixtures):
    command = tmp_path / "clean/bin/tfdig"
    assert command.read_bytes().startswith(b"\x7fELF")
    for listing in (run("clean/bin/python", "-c", JOB, fixtures), run("ldd", command)):
        libraries = BUNDLED.findall(listing)
        assert libraries and all("/tfdig/libs/" in path for path in libraries), libraries
    assert "intact" in run(command, "verify", "ckpt", "rows.tfrecord", PATH="")


def test_from_a_git_url(run, pip, tmp_path, fixtures):
    url = f"git+{fixtures.parent.parent.as_uri()}"
    pip("--python", "clean/bin/python", "install", "--no-compile", url)
    check_installed(run, tmp_path, fixtures)
    installed = pip("--python", "clean/bin/python", "list", "--format=freeze").lower()
    assert re.findall(r"(\w+)==", installed) == ["ml_dtypes", "numpy", "tfdig"]


def test_from_a_wheel(run, pip, tmp_path, fixtures):
    pip("wheel", "--no-deps", "--no-build-isolation", fixtures.parent.parent)
    (wheel,) = tmp_path.glob("tfdig-*.whl")
    assert wheel.stat().st_size < 15e6
    pip("--python", "clean/bin/python", "install", "--no-compile", f"{wheel}[parquet]")
    check_installed(run, tmp_path, fixtures)
    assert list(tmp_path.glob("clean/lib/*/site-packages/tfdig/py.typed"))
    assert list(tmp_path.glob("clean/lib/*/site-packages/tfdig/licenses/libprotobuf*"))
    assert "Wrote" in run("clean/bin/tfdig", "convert", "rows.tfrecord", "rows.parquet", PATH="")
