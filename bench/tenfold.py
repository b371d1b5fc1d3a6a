"""How time and memory grow when a job's input is ten times as large."""

from __future__ import annotations

import contextlib
import itertools
import shutil
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from harness import (
    RUNS,
    Job,
    Usage,
    built_package,
    floor_words,
    make_input,
    usage_of,
    usage_of_program,
    words_of,
)

TIMES = 10
HEADINGS = ["job", "time", "floor's time", "peak, MB"]
LARGE = Path("tenfold")


def more_tensors(small: Path, large: Path) -> None:
    tensors = built_package().open(small / "ckpt").to_dict()
    copies = {f"part{k}/{name}": x for k in range(TIMES) for name, x in tensors.items()}
    built_package().save_checkpoint(large / "ckpt", copies)


def longer_table(small: Path, large: Path) -> None:
    rows, width = built_package().open(small / "ckpt").lazy("table").shape
    table = np.zeros((rows * TIMES, width), np.float32)
    built_package().save_checkpoint(large / "ckpt", {"table": table}, partitions={"table": 8})


def longer_snapshot(small: Path, large: Path) -> None:
    like = built_package().show(small)
    flags = f"--snapshot-version {like['version']} --shards {like['shards']} --compression snappy"
    call = f"tfdig convert {f'{small} ' * TIMES} {large} --to snapshot {flags}"
    subprocess.run(words_of(call), stdout=subprocess.DEVNULL, check=True)


def longer_files(small: Path, large: Path) -> None:
    """Records, gzip members and lines can all be joined end to end."""
    for file in filter(Path.is_file, small.rglob("*")):
        copy = large / file.relative_to(small)
        copy.parent.mkdir(exist_ok=True)
        with copy.open("wb") as out:
            out.writelines([file.read_bytes()] * TIMES)


def longer_array_records(small: Path, large: Path) -> None:
    call = f"tfdig convert {f'{small} ' * TIMES} {large}/rows.array_record --shards 4"
    subprocess.run(words_of(call), stdout=subprocess.DEVNULL, check=True)


def longer_step(_: Path, large: Path) -> None:
    from jobs.profile import RECORDS, write_step

    write_step(large / "run.pb", RECORDS * TIMES)


def more_resnets(_: Path, large: Path) -> None:
    import keras

    image = keras.Input((224, 224, 3))
    nets = [keras.applications.ResNet50(weights=None, name=f"net{k}") for k in range(TIMES)]
    mean = keras.layers.Average()([net(image) for net in nets])
    keras.Model(image, mean).export(str(large), verbose=False)


ENLARGERS: dict[str, Callable[[Path, Path], None]] = {
    "transformer": more_tensors,
    "table": longer_table,
    "tokens_v1": longer_snapshot,
    "tokens_v2": longer_snapshot,
    "sentences": longer_array_records,
    "step": longer_step,
    "resnet50": more_resnets,
}


def least_usages(job: Job) -> list[Usage]:
    """Of the job and of its floor, which shows how much of the growth is the machine's."""
    ours = min(usage_of(job) for _ in range(RUNS))
    return [ours, min(usage_of_program(floor_words(job)) for _ in range(RUNS))]


def rows(jobs: list[Job]) -> Iterator[list[str]]:
    """A large input is deleted after its jobs, since together they would take 40 GB."""
    for folder, group in itertools.groupby(jobs, lambda job: job.folder):
        sharing = list(group)
        make_input(sharing[0])
        small = [least_usages(job) for job in sharing]
        shutil.rmtree(LARGE, ignore_errors=True)
        (LARGE / folder).mkdir(parents=True)
        enlarge = sharing[0].enlarge or ENLARGERS.get(folder.name, longer_files)
        enlarge(folder, LARGE / folder)
        for job, (once, floor) in zip(sharing, small, strict=True):
            with contextlib.chdir(LARGE):
                large, large_floor = least_usages(job)
            growth = large.seconds / once.seconds, large_floor.seconds / floor.seconds
            yield [job.name, *(f"{x:.1f}" for x in growth), f"{large.megabytes:.0f}"]
        shutil.rmtree(LARGE)
