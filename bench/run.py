"""Runs the benchmarks, and prints the tables of docs/performance.md."""

from __future__ import annotations

import argparse
import importlib
import multiprocessing
import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import tenfold
from harness import Job, measure, usage_of_call

BENCH = Path(__file__).resolve().parent
HEADINGS = ["job", "peer", "ratio", "tfdig, s", "floor, s", "peak, MB", "serial", "on 16 cores"]


def all_jobs() -> dict[str, Job]:
    modules = [importlib.import_module(f"jobs.{f.stem}") for f in sorted(BENCH.glob("jobs/*.py"))]
    return {job.name: job for module in modules for job in module.JOBS}


def measure_named(name: str) -> list[str]:
    return measure(all_jobs()[name])


def measure_apart(jobs: list[Job]) -> Iterator[list[str]]:
    """Each in a new process, since the heap that one job leaves spares the next its page faults."""
    for job in jobs:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            yield pool.submit(measure_named, job.name).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=BENCH.parent / "build/release")
    parser.add_argument("--tenfold", action="store_true", help="measure growth, and no peer")
    parser.add_argument("--once", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("data", type=Path, help="where inputs are made and kept")
    parser.add_argument("jobs", nargs="*", help="all, unless some are named")
    args = parser.parse_args()
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ["TFDIG_BUILD"] = str(args.build.resolve())
    jobs = all_jobs()
    if unknown := set(args.jobs) - set(jobs):
        parser.error(f"no job {', '.join(sorted(unknown))}; there are {', '.join(jobs)}")
    args.data.mkdir(parents=True, exist_ok=True)
    os.chdir(args.data)
    chosen = [jobs[name] for name in args.jobs or jobs]
    if args.once and callable(action := chosen[0].ours):
        chosen[0].prepare()
        print(*usage_of_call(action))
        return
    headings = tenfold.HEADINGS if args.tenfold else HEADINGS
    print("|", " | ".join(headings), "|\n|" + " --- |" * len(headings))
    for row in tenfold.rows(chosen) if args.tenfold else measure_apart(chosen):
        print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
