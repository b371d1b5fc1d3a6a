"""The BFC allocator beside TensorFlow's, and a gigabyte of log beside grep."""

from __future__ import annotations

import array
import ctypes
import functools
import random
import subprocess
from pathlib import Path

from harness import Job

ROOT = Path(__file__).resolve().parents[2]
ROUNDS = 100


def training_trace() -> array.array[int]:
    """Pairs of a slot and its bytes, or 0 to free it. Everything is freed by the end.

    Weights stay, activations are freed in reverse, and scratch space and small tensors come and go.
    """
    rng = random.Random(1)
    trace = array.array("I")
    unused = list(reversed(range(1000)))

    def allocate(size: float) -> int:
        trace.extend((unused[-1], max(int(size), 1)))
        return unused.pop()

    def free(slots: list[int]) -> None:
        for slot in slots:
            trace.extend((slot, 0))
            unused.append(slot)

    widths = [rng.choice([1, 2, 3, 4, 8]) << 20 for _ in range(100)]
    weights = [allocate(width / share) for width in widths for share in (4, 1000)]
    for _ in range(50):
        length = rng.uniform(0.3, 1)
        activations, others = [], []
        for width in widths:
            scratch = allocate(width * rng.random())
            activations.append(allocate(width * length))
            others.append(allocate(rng.choice([4, 16, 1000, 4096])))
            free([scratch])
        for width in reversed(widths):
            others.append(allocate(width / 4))
            free([activations.pop()])
        rng.shuffle(others)
        free(others)
    free(weights)
    return trace


def make_allocators(folder: Path) -> None:
    import tensorflow as tf

    (folder / "trace").write_bytes(training_trace().tobytes())
    core = ROOT / "src/tfdig/memory/bfc"
    sources = [ROOT / "bench/peers/bfc.cc", core / "allocator.cc", core / "pool.cc"]
    sources.append(ROOT / "src/tfdig/base/errors.cc")
    flags = [*tf.sysconfig.get_compile_flags(), "-std=c++20", "-O2", "-DNDEBUG", "-w", "-fPIC"]
    flags += ["-shared", "-fno-semantic-interposition", "-Wl,-Bsymbolic"]
    flags += [f"-I{ROOT}/include", f"-I{ROOT}/src", "-o", str(folder / "bfc.so")]
    libraries = [*tf.sysconfig.get_link_flags(), "-lfmt"]
    subprocess.run(["c++", *flags, *map(str, sources), *libraries], check=True)


@functools.cache
def allocators() -> tuple[ctypes.CDLL, bytes]:
    import tensorflow  # noqa: F401 (loads the library that bfc.so needs)

    library = ctypes.CDLL(str(Path("allocators/bfc.so").resolve()))
    trace = Path("allocators/trace").read_bytes()
    library.play_theirs.restype = library.play_ours.restype = ctypes.c_uint64
    arguments = (trace, len(trace) // 8, 1)
    if library.play_theirs(*arguments) != library.play_ours(*arguments):
        raise RuntimeError("the two allocators place chunks differently")
    return library, trace


def play(function: str) -> None:
    library, trace = allocators()
    library[function](trace, len(trace) // 8, ROUNDS)


def make_long_log(folder: Path) -> None:
    rng = random.Random(1)
    block = "".join(
        f"I0314 09:{i // 600 % 60:02}:{i // 10 % 60:02}.{rng.randrange(10**6):06} train.py:88] "
        f"step {i}: loss = {rng.random():.4f}, accuracy = {rng.random():.4f}, batch size 32 "
        f"({rng.uniform(400, 500):.1f} examples/sec)\n"
        for i in range(10_000)
    )
    with (folder / "train.log").open("w") as log:
        for _ in range(10**9 // len(block) + 1):
            log.write(block)
        log.write((ROOT / "tests/fixtures/memory/training.log").read_text())


def grep() -> None:
    # With its output on /dev/null, grep would stop at the first match.
    words = ["grep", "-c", "ran out of memory", "long_log/train.log"]
    subprocess.run(words, capture_output=True, check=True)


JOBS = [
    Job(
        "allocate",
        make_allocators,
        "TensorFlow's BFCAllocator",
        lambda: play("play_theirs"),
        lambda: play("play_ours"),
        floor=None,
        prepare=allocators,
    ),
    Job("long-log", make_long_log, "grep -c", grep, "tfdig show long_log/train.log"),
]
