"""The Python package, beside other readers that need no TensorFlow."""

from __future__ import annotations

import functools
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from harness import Action, Job, built_package
from jobs.dataset import CLICK_ROWS, make_clicks
from peers import python_readers

# tfr-reader's source does not compile with later versions.
BUILD_CONSTRAINTS = "cython<3.1\n"


def environment_of(package: str) -> Path:
    """Each peer pins its own protobuf, NumPy or pyarrow."""
    folder = Path("environments", package).absolute()
    python = folder / "bin/python"
    if not (folder / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        (folder / "constraints").write_text(BUILD_CONSTRAINTS)
        limits = dict.fromkeys(("PIP_CONSTRAINT", "PIP_BUILD_CONSTRAINT"), f"{folder}/constraints")
        install = [str(python), "-m", "pip", "install", "--quiet", package]
        subprocess.run(install, env=os.environ | limits, check=True)
        (folder / "installed").touch()
    return python


@functools.cache
def peer_process(package: str) -> Any:
    words = [str(environment_of(package)), python_readers.__file__, package, "clicks"]
    return subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)


def counted(name: str, peer: str, ours: Action, count: int) -> Job:
    def theirs() -> None:
        peer_process(peer).stdin.write(b"\n")
        if (found := int(peer_process(peer).stdout.readline() or 0)) != count:
            raise RuntimeError(f"{peer} read {found} records, not {count}")

    return Job(name, make_clicks, peer, theirs, ours, floor=None)


def iterate() -> int:
    return sum(1 for _ in built_package().open("clicks/clicks-00000-of-00004"))


@functools.cache
def indexed() -> tuple[Any, list[int]]:
    dataset = built_package().open("clicks")
    return dataset, python_readers.picks(len(dataset))


def pick() -> int:
    dataset, numbers = indexed()
    return sum(dataset[i]["label"] is not None for i in numbers)


JOBS = [
    counted("python_iterate", "tfrecord", iterate, CLICK_ROWS // 4),
    counted("python_random", "tfr-reader", pick, python_readers.PICKS),
]
