"""What every end-to-end test shares: the built command, the fixtures and TensorFlow."""

import json
import os
import resource
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
# On some processors TensorFlow would swap its ops for oneDNN's, under other names.
os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"


def pytest_addoption(parser):
    parser.addoption(
        "--all", action="store_true", help="also the suites that need Java or Chromium"
    )


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--all"):
        extended = [item for item in items if item.get_closest_marker("extended")]
        config.hook.pytest_deselected(items=extended)
        items[:] = [item for item in items if item not in extended]


class Command:
    """Runs tfdig. `out` and `err` of a result are text; `stdout` is bytes."""

    def __init__(self, program):
        self.program = str(program)

    def __call__(self, *words, exit=0, stdin=b"", cwd=None, memory_mb=None, timeout=300):
        def cap_memory():
            resource.setrlimit(resource.RLIMIT_DATA, (memory_mb << 20, memory_mb << 20))

        done = subprocess.run(
            [self.program, *map(str, words)],
            input=stdin,
            cwd=cwd,
            capture_output=True,
            timeout=timeout,
            preexec_fn=cap_memory if memory_mb else None,
            check=False,
        )
        done.out = done.stdout.decode(errors="replace")
        done.err = done.stderr.decode(errors="replace")
        allowed = exit if isinstance(exit, tuple) else (exit,)
        assert done.returncode in allowed, f"tfdig {words}: {done.returncode}: {done.err}"
        return done

    def json(self, *words, **how):
        return json.loads(self(*words, "--json", **how).stdout)

    def json_lines(self, *words, **how):
        return [json.loads(line) for line in self(*words, "--json", **how).stdout.splitlines()]


@pytest.fixture(scope="session")
def build_folder():
    return Path(os.environ.get("TFDIG_BUILD", ROOT / "build/release")).resolve()


@pytest.fixture(scope="session")
def tfdig(build_folder):
    return Command(build_folder / "tfdig")


@pytest.fixture(scope="session")
def fixtures():
    return ROOT / "tests/fixtures"


@pytest.fixture(scope="session")
def tf():
    import tensorflow

    return tensorflow
