"""`cmake --install`, and programs built against what it installs."""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def manual_program():
    """Each C++ block of the manual, in a scope of its own."""
    blocks = re.findall(r"```cpp\n(.*?)```", (ROOT / "docs/messages.md").read_text(), re.S)
    assert blocks
    include = re.compile(r"^#include .*\n", re.M)
    includes = "".join(include.findall("".join(blocks)))
    scopes = "".join("{\n" + include.sub("", block) + "}\n" for block in blocks)
    return f"{includes}int main() {{\n{scopes}}}\n"


@pytest.fixture(scope="module")
def programs(build_programs):
    examples = {path.name: path.read_text() for path in ROOT.glob("examples/*.cc")}
    return build_programs(examples | {"manual.cc": manual_program()})


def test_only_the_promised_files_are_installed(installed):
    headers = {path.relative_to(installed) for path in installed.rglob("*.h")}
    public = {path.relative_to(ROOT) for path in ROOT.glob("include/tfdig/*.h")}
    generated = {
        Path(f"include/tfdig/messages/{p.stem}.pb.h") for p in ROOT.glob("proto/**/*.proto")
    }
    assert headers == public | generated
    assert [path.name for path in installed.rglob("*.a")] == ["libtfdig.a"]
    for header in public:
        for name in re.findall(
            r'#include ["<](.*\.h(?:pp)?)[">]', (installed / header).read_text()
        ):
            assert Path("include", name) in headers, f"{header} includes {name}"


def test_the_man_page_and_completions_are_installed(installed, tfdig):
    assert (installed / "share/man/man1/tfdig.1").read_bytes() == tfdig("--man").stdout
    completion = installed / "share/bash-completion/completions/tfdig"
    assert completion.read_bytes() == tfdig("--completion", "bash").stdout


def test_the_installed_command_runs(installed):
    assert b"tfdig" in subprocess.check_output([installed / "bin/tfdig", "--version"])


def test_the_example_reads_a_stream(programs, fixtures, tmp_path):
    steps = fixtures / "message/steps.pb"
    lines = subprocess.check_output([programs / "busiest_node", steps], text=True).splitlines()
    assert lines == ['"dense/MatMul" 310 us', '"dense/Relu" 40 us', '"dense/MatMul" 95 us']

    (tmp_path / "cut").write_bytes(steps.read_bytes()[:-1])
    cut = subprocess.run([programs / "busiest_node", tmp_path / "cut"], capture_output=True)
    assert cut.returncode == 1
    assert b"truncated" in cut.stderr


def test_the_manuals_examples_hold(programs):
    subprocess.run([programs / "manual"], check=True)


def test_the_example_splits_a_tensor(programs, tfdig, fixtures, tmp_path):
    source, target = fixtures / "checkpoint/partitioned", tmp_path / "halves"
    subprocess.run([programs / "split_rows", source, "dense/kernel", target], check=True)
    (row,) = tfdig.json("ls", target)
    assert [part["spec"] for part in row["slices"]] == ["16 6 0,8:0,6", "16 6 8,8:0,6"]
    tfdig("diff", source, target, "--select", "kernel$")
