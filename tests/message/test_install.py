"""`cmake --install`, and programs built against what it installs."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


BLOCKS = {
    page.stem: blocks
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    if (blocks := re.findall(r"```cpp\n(.*?)```", page.read_text(), re.S))
}


def manual_program(blocks):
    """Each block in a scope of its own. Designated initializers leave out most members."""
    include = re.compile(r"^#include .*\n", re.M)
    includes = "".join(include.findall("".join(blocks)))
    scopes = "".join("{\n" + include.sub("", block) + "}\n" for block in blocks)
    quiet = '#pragma GCC diagnostic ignored "-Wmissing-field-initializers"\n'
    return f"{quiet}{includes}int main() {{\n{scopes}}}\n"


@pytest.fixture(scope="module")
def programs(build_programs):
    examples = {path.name: path.read_text() for path in ROOT.glob("examples/*.cc")}
    pages = {f"manual_{name}.cc": manual_program(blocks) for name, blocks in BLOCKS.items()}
    return build_programs(examples | pages)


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


@pytest.mark.parametrize("page", BLOCKS)
def test_the_manuals_blocks_hold(programs, fixtures, tmp_path, page):
    here = shutil.copytree(fixtures, tmp_path / "fixtures")
    subprocess.run([programs / f"manual_{page}"], cwd=here, check=True)


def test_the_example_streams_a_set(programs, tf, tmp_path):
    for shard in range(3):
        with tf.io.TFRecordWriter(str(tmp_path / f"a-0000{shard}-of-00003"), "GZIP") as writer:
            for i in range(100):
                example = tf.train.Example()
                example.features.feature["label"].int64_list.value.append(i % (shard + 1))
                writer.write(example.SerializeToString())
    out = subprocess.check_output([programs / "count_labels", tmp_path / "a@3", "label"], text=True)
    assert out.splitlines() == ["0 184", "1 83", "2 33"]


def test_the_example_writes_a_snapshot(programs, tf, tmp_path):
    subprocess.run([programs / "write_squares", tmp_path / "s"], check=True)
    rows = tf.data.Dataset.load(str(tmp_path / "s")).as_numpy_iterator()
    assert list(rows) == [{"number": i, "square": i * i} for i in range(1000)]


def test_the_example_renames_and_casts(programs, tf, tmp_path):
    kernel = tf.Variable([[1.5, -2.0]], name="head/kernel")
    prefix = tf.train.Checkpoint(anything=kernel).write(str(tmp_path / "a"))
    subprocess.run([programs / "export_weights", prefix, tmp_path / "b"], check=True)
    reader = tf.train.load_checkpoint(str(tmp_path / "b"))
    assert reader.get_variable_to_dtype_map() == {"head.kernel": tf.bfloat16}
    assert reader.get_tensor("head.kernel").astype(float).tolist() == [[1.5, -2.0]]


def test_the_example_diagnoses_a_dump(programs, tfdig, fixtures):
    log = tfdig.json("show", fixtures / "memory/fragmented.log")
    sizes = [str(log["request_bytes"]), str(log["limit_bytes"])]
    words = [programs / "diagnose", fixtures / "memory/fragmented.dump", *sizes]
    assert subprocess.check_output(words, text=True).startswith("fragmented\n")


def test_the_example_splits_a_tensor(programs, tfdig, fixtures, tmp_path):
    source, target = fixtures / "checkpoint/partitioned", tmp_path / "halves"
    subprocess.run([programs / "split_rows", source, "dense/kernel", target], check=True)
    (row,) = tfdig.json("ls", target)
    assert [part["spec"] for part in row["slices"]] == ["16 6 0,8:0,6", "16 6 8,8:0,6"]
    tfdig("diff", source, target, "--select", "kernel$")
