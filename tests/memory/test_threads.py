"""The allocator under ThreadSanitizer."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = [
    "tests/memory/threads_driver.cc",
    "src/tfdig/memory/bfc/allocator.cc",
    "src/tfdig/memory/bfc/pool.cc",
    "src/tfdig/base/errors.cc",
]


def test_threads_share_an_allocator_without_a_race(tmp_path):
    program = tmp_path / "driver"
    flags = ["-std=c++20", "-fsanitize=thread", "-Iinclude", "-Isrc", "-o", program]
    subprocess.run(["c++", *flags, *SOURCES, "-lfmt"], cwd=ROOT, check=True)

    def run(*words):
        return subprocess.run([program, *words], capture_output=True, text=True, check=False)

    clean = run()
    assert (clean.returncode, clean.stdout, clean.stderr) == (0, "0 in use\n", "")
    assert "data race" in run("race").stderr
