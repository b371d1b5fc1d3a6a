"""Times a job of tfdig beside its peer, on one input and in one run."""

from __future__ import annotations

import importlib
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

# Jobs run in the data folder, and write here. It is emptied before every timed run.
OUT = Path("out")
RUNS = 3

Action = Callable[[], object]


@dataclass(frozen=True)
class Job:
    """A module of bench/jobs lists its jobs in JOBS."""

    name: str
    make: Callable[[Path], None]  # fills an empty folder, named after this function less "make_"
    peer_name: str
    peer: Action
    ours: str | Action  # a program of the build and its arguments, or a call in this process
    floor: str | None = "cat"  # "cat" or "cp" over the input's files
    enlarge: Callable[[Path, Path], None] | None = None  # makes ten times the input, in a folder
    prepare: Action = lambda: None  # loads what `ours` needs, before its usage is taken

    @property
    def folder(self) -> Path:
        return Path(self.make.__name__.removeprefix("make_"))


def best_seconds(action: Action) -> float:
    times = []
    for _ in range(RUNS):
        empty_out()
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def empty_out() -> None:
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir()


def process(*words: str) -> Action:
    return lambda: subprocess.run(words, stdout=subprocess.DEVNULL, check=True)


def words_of(call: str) -> list[str]:
    program, *arguments = call.split()
    return [os.path.join(os.environ["TFDIG_BUILD"], program), *arguments]


def built_package() -> Any:
    if (folder := os.path.join(os.environ["TFDIG_BUILD"], "python")) not in sys.path:
        sys.path.insert(0, folder)
    return importlib.import_module("tfdig")


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def usage_of_program(words: list[str]) -> Usage:
    """GNU time starts the child, because a fork of this process would inherit its peak."""
    empty_out()
    start = time.perf_counter()
    words = ["time", "-f", "%M", *words]
    done = subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return Usage(time.perf_counter() - start, int(done.stderr.split()[-1]) * 1024 / 1e6)


def usage_of_call(action: Action) -> Usage:
    """Its peak is what it adds to this process, which must be a new one."""

    def megabytes(key: str) -> float:
        status = Path("/proc/self/status").read_text().split()
        return int(status[status.index(key) + 1]) * 1024 / 1e6

    built_package(), importlib.import_module("pyarrow")
    empty_out()
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before, start = megabytes("VmRSS:"), time.perf_counter()
    action()
    return Usage(time.perf_counter() - start, megabytes("VmHWM:") - before)


def usage_of(job: Job) -> Usage:
    if isinstance(job.ours, str):
        return usage_of_program(words_of(job.ours))
    words = [sys.executable, str(Path(__file__).with_name("run.py")), "--once", ".", job.name]
    words += ["--build", os.environ["TFDIG_BUILD"]]
    return Usage(*map(float, subprocess.check_output(words).split()))


def on_sixteen_cores(job: Job) -> list[str]:
    """The share of the work that one thread does alone, and the speed-up that it allows."""
    if not isinstance(job.ours, str):
        return ["", ""]
    program, *arguments = words_of(job.ours)
    if not Path(f"{program}_on_16").exists():
        return ["", ""]
    empty_out()
    words = [f"{program}_on_16", *arguments]
    done = subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    share, speedup = done.stderr.decode().split()[-2:]
    return [f"{share}%", speedup]


def make_input(job: Job) -> None:
    made = job.folder.with_suffix(".made")
    if not made.exists():
        shutil.rmtree(job.folder, ignore_errors=True)
        job.folder.mkdir()
        job.make(job.folder)
        made.touch()


def floor_words(job: Job) -> list[str]:
    files = [str(file) for file in job.folder.rglob("*") if file.is_file()]
    return ["cp", "--reflink=never", *files, str(OUT)] if job.floor == "cp" else ["cat", *files]


def measure(job: Job) -> list[str]:
    """The cells of the job's row."""
    make_input(job)
    floor = f"{job.floor} {best_seconds(process(*floor_words(job))):.3f}" if job.floor else ""
    peer = best_seconds(job.peer)
    ours = best_seconds(process(*words_of(job.ours)) if isinstance(job.ours, str) else job.ours)
    cells = [job.name, job.peer_name, f"{peer / ours:.1f}", f"{ours:.3f}", floor]
    cells += [f"{usage_of(job).megabytes:.0f}", *on_sixteen_cores(job)]
    shutil.rmtree(OUT)
    return cells
