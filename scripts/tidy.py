"""tidy.py BUILD [WORD...]: runs clang-tidy on every C++ file, or where the path has a WORD.

Most of its time goes into library headers, so it takes the release build's unity files, which parse
those once for many sources.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Flags of GCC that clang does not know.
GCC_ONLY = re.compile(r" (-fvect-cost-model=\S+|-Wno-restrict|-Wno-maybe-uninitialized|-Werror)")


def sources_in(unit: Path) -> set[Path]:
    if ROOT / "build" not in unit.parents:
        return {unit}
    return {Path(path) for path in re.findall(r'#include "(/[^"]+\.cc)"', unit.read_text())}


def commands_for_strays(strays: set[Path], build: Path) -> list[dict[str, str]]:
    """For the programs that tests and benchmarks compile themselves."""
    folders = [ROOT / "include", ROOT / "src"]
    flags = " ".join(f"-I{folder}" for folder in folders) + f" -isystem {build / 'generated'}"
    tensorflow = Path(sysconfig.get_path("purelib"), "tensorflow/include")
    # With C++20, TensorFlow's headers need a later clang than Debian 12 has.
    peer_flags = f"-std=c++17 -I{ROOT / 'include'} -isystem {tensorflow}"
    return [
        {
            "directory": str(ROOT),
            "file": str(path),
            "command": f"c++ -std=c++20 {peer_flags if 'peers' in path.parts else flags} -c {path}",
        }
        for path in sorted(strays)
    ]


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    listed = subprocess.check_output(["git", "ls-files", "*.cc"], cwd=ROOT, text=True)
    unchecked = {ROOT / name for name in listed.splitlines()}
    commands = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        unit = Path(entry["file"])
        if unit.exists() and (ours := sources_in(unit) & unchecked):
            unchecked -= ours
            commands.append(entry | {"command": GCC_ONLY.sub("", entry["command"])})
    commands += commands_for_strays(unchecked, build)
    database = build / "tidy"
    database.mkdir(exist_ok=True)
    (database / "compile_commands.json").write_text(json.dumps(commands))
    if words := sys.argv[2:]:
        commands = [entry for entry in commands if any(word in entry["file"] for word in words)]

    def passes(entry: dict[str, str]) -> bool:
        words = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", f"-p={database}"]
        done = subprocess.run([*words, entry["file"]], capture_output=True, text=True, check=False)
        if done.returncode != 0:
            print(done.stdout or done.stderr, flush=True)
        return done.returncode == 0

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(passes, commands))) else 1


if __name__ == "__main__":
    sys.exit(main())
