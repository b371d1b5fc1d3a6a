"""Times a job of tfdig beside its peer, on one input and in one run."""

from __future__ import annotations

import shutil
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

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
    ours: str | Action  # the command's arguments, or a call in this process
    floor: str | None = "cat"  # "cat" or "cp" over the input's files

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


def peak_megabytes(words: list[str]) -> float:
    """GNU time starts the child, because a fork of this process would inherit its peak."""
    empty_out()
    done = subprocess.run(
        ["time", "-f", "%M", *words], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True
    )
    return int(done.stderr.split()[-1]) * 1024 / 1e6


def input_files(job: Job) -> list[str]:
    made = job.folder.with_suffix(".made")
    if not made.exists():
        shutil.rmtree(job.folder, ignore_errors=True)
        job.folder.mkdir()
        job.make(job.folder)
        made.touch()
    return [str(file) for file in job.folder.rglob("*") if file.is_file()]


def measure(job: Job, program: str) -> list[str]:
    """The cells of the job's row."""
    files = input_files(job)
    floors = {"cat": ["cat", *files], "cp": ["cp", "--reflink=never", *files, str(OUT)]}
    floor = f"{job.floor} {best_seconds(process(*floors[job.floor])):.3f}" if job.floor else ""
    peer = best_seconds(job.peer)
    if isinstance(job.ours, str):
        words = [program, *job.ours.split()]
        ours, peak = best_seconds(process(*words)), f"{peak_megabytes(words):.0f}"
    else:
        ours, peak = best_seconds(job.ours), ""
    shutil.rmtree(OUT)
    return [
        job.name,
        job.peer_name,
        f"{peer:.3f}",
        f"{ours:.4f}",
        f"{peer / ours:.1f}x",
        floor,
        peak,
    ]
