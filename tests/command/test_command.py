"""What every verb shares: help, errors, exit statuses, pipes and the terminal."""

import os
import pty
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="module")
def verbs(tfdig):
    listed = tfdig("--help").out.split("Verbs:\n")[1].split("\n\n")[0]
    return [line.split()[0] for line in listed.splitlines()]


def test_every_verb_has_examples_that_use_its_own_flags(tfdig, verbs):
    assert {"show", "convert", "average", "freeze", "replay"} <= set(verbs)
    for verb in verbs:
        _, examples, flags = tfdig(verb, "--help").out.split("\n\n", 2)
        assert f"  tfdig {verb} " in examples
        for flag in re.findall(r" (--[a-z-]+)", examples):
            assert f"\n  {flag} " in flags, (verb, flag)


def test_the_manual_names_every_flag(tfdig, verbs):
    manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    flags = {
        flag for verb in verbs for flag in re.findall(r"\n  (--[a-z-]+)", tfdig(verb, "--help").out)
    }
    assert sorted(flag for flag in flags if not re.search(rf"{flag}(?![a-z-])", manual)) == []


def test_version(tfdig):
    version = re.search(r"project\(tfdig VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
    assert tfdig("--version").out == f"tfdig {version}\n"


def test_the_man_page_is_clean_roff(tfdig):
    page = tfdig("--man").stdout
    done = subprocess.run(
        ["groff", "-man", "-ww", "-Tascii", "-P-cbou"], input=page, capture_output=True, check=True
    )
    assert b"--drop-optimizer" in done.stdout
    assert not done.stderr


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("ver", "verify"), ("convert a --drop-op", "--drop-optimizer"), ("ls --as sn", "snapshot")],
)
def test_bash_completes(tfdig, typed, offered):
    script = f"COMP_WORDS=(tfdig {typed}); COMP_CWORD={len(typed.split())}; _tfdig; "
    script += 'echo "${COMPREPLY[@]}"'
    assert (
        subprocess.check_output(
            ["bash", "-c", tfdig("--completion", "bash").out + script], text=True
        )
        == f"{offered}\n"
    )


@pytest.mark.parametrize(
    ("content", "status", "said"),
    [
        (None, 2, "no such file"),
        (b"", 2, "empty"),
        (bytes(range(128, 256)) + bytes(9), 2, "--as"),
        (b"a shopping list\n", 2, "--as"),
        (b"version https://git-lfs.github.com/spec/v1\n", 1, "Git LFS"),
    ],
)
def test_what_is_no_input_is_named_and_nothing_is_written(tfdig, tmp_path, content, status, said):
    if content is not None:
        (tmp_path / "input").write_bytes(content)
    for words in (["show", "input"], ["convert", "input", "out.npz"]):
        done = tfdig(*words, exit=status, cwd=tmp_path)
        assert done.err.startswith("tfdig: input: ")
        assert said in done.err
    assert set(os.listdir(tmp_path)) <= {"input"}


@pytest.mark.parametrize(
    ("call", "said"),
    [
        ("veriffy keras", "did you mean 'verify'"),
        ("ls keras --jsn", "did you mean '--json'"),
        ("ls keras --critical-path", "does not apply to the kind checkpoint"),
        ("convert keras x.npz --partition a=2", "does not apply"),
        ("convert keras x.csv", "choose with --to among checkpoint, keras, npz, safetensors"),
        ("diff keras", "takes A B"),
        ("ls keras --threads many", "--threads takes a whole number"),
        ("ls keras --select (", "no regular expression"),
        ("convert mixed/stored.npz mixed/stored.npz --force", "would replace the input"),
    ],
)
def test_wrong_calls(tfdig, fixtures, call, said):
    assert said in tfdig(*call.split(), exit=2, cwd=fixtures / "checkpoint").err


@pytest.mark.parametrize(
    "call",
    [
        "convert o@2 o --to tfrecord --shards 2",
        "convert o-* o-00001-of-00002 --to tfrecord",
        "convert dataset/sentences dataset/sentences/dataset_spec.pb --to jsonl",
        "convert profile/logs profile/logs/eval/events.out.tfevents.1700000000.host --to csv",
        "convert checkpoint/mixed/stored.npz checkpoint/mixed/renames.csv --to npz "
        "--rename-file checkpoint/mixed/renames.csv",
        "lower graph/digits graph/ops.csv --input image=1,8,8,1 --ops graph/ops.csv",
        "freeze graph/digits graph/digits/variables/variables.index",
    ],
)
def test_no_file_of_an_input_is_replaced(tfdig, fixtures, tmp_path, call):
    here = shutil.copytree(fixtures, tmp_path / "copy")
    tfdig("convert", "dataset/shapes.tfrecord", "o", "--to", "tfrecord", "--shards", 2, cwd=here)
    error = tfdig(*call.split(), "--force", exit=2, cwd=here).err
    assert "would replace the input" in error or "only an earlier output" in error


@pytest.mark.parametrize(
    "call",
    [
        "convert checkpoint/mixed/stored.npz OUT --to checkpoint",
        "convert dataset/sentences OUT --to jsonl",
        "convert profile/run_metadata.pb OUT --to trace",
        "convert memory/training.log OUT --to dump",
        "convert graph/gate.pbtxt OUT --to dot",
        "average checkpoint/keras/ckpt-1 checkpoint/keras/ckpt-2 OUT --to checkpoint",
        "freeze graph/digits OUT",
        "index dataset/shapes.tfrecord OUT",
        "extract dataset/shapes.tfrecord image OUT",
    ],
)
def test_every_writer_names_its_output(tfdig, fixtures, tmp_path, call):
    words = [tmp_path / "o" if word == "OUT" else word for word in call.split()]
    written = tfdig.json(*words, cwd=fixtures)
    assert written["path"] == str(tmp_path / "o")
    assert written.get("format") == (words[-1] if "--to" in words else None)


@pytest.mark.parametrize(
    ("source", "victim"),
    [
        ("checkpoint/mixed/v2", "checkpoint/mixed/v2.data-00000-of-00001"),
        ("dataset/shapes.tfrecord",) * 2,
        ("profile/logs/train/events.out.tfevents.1700000000.host",) * 2,
    ],
)
def test_every_repair_reports_alike(tfdig, fixtures, tmp_path, source, victim):
    here = shutil.copytree(fixtures, tmp_path / "copy")
    (here / victim).write_bytes((here / victim).read_bytes()[:-1])
    repaired = tfdig.json("repair", source, "fixed", cwd=here)
    assert repaired["kept"] > 0
    assert repaired["problem_count"] == len(repaired["lost"]) > 0
    assert list(repaired["lost"][0]) == ["file", "place", "cause", "way_out"]


def test_help_lists_only_the_flags_of_kinds_that_the_verb_takes(tfdig):
    assert "--tags" in tfdig("freeze", "--help").out
    assert "--record-type" not in tfdig("freeze", "--help").out


def test_verify_goes_through_every_path(tfdig, fixtures):
    paths = ["dataset/flipped.tfrecord", "missing", "checkpoint/keras"]
    results = tfdig.json("verify", *paths, exit=2, cwd=fixtures)["results"]
    assert [result["ok"] for result in results] == [False, False, True]


def test_a_closed_pipe_ends_it_quietly(tfdig, tmp_path):
    np.savez(tmp_path / "w.npz", w=np.arange(500_000))
    words = [tfdig.program, "cat", tmp_path / "w.npz"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == -signal.SIGPIPE


def test_names_cannot_move_the_cursor(tfdig, tmp_path):
    np.savez(tmp_path / "w.npz", **{"a\x1b[2J\rb": [np.nan]})
    for words in (
        ["show"],
        ["ls"],
        ["cat"],
        ["ls", "--json"],
        ["stats", "--check-finite"],
        ["cat", "a\x1b"],
    ):
        done = tfdig(words[0], tmp_path / "w.npz", *words[1:], exit=(0, 1, 2))
        assert not re.search("[\x1b\r]", done.out + done.err), words


@pytest.mark.parametrize("no_color", ["", "1"])
def test_colour_is_for_terminals(tfdig, fixtures, no_color):
    ours, theirs = pty.openpty()
    settings = {"TERM": "xterm", "NO_COLOR": no_color}
    subprocess.run(
        [tfdig.program, "verify", fixtures / "checkpoint/keras"],
        stdout=theirs,
        env=settings,
        check=True,
    )
    assert (b"\x1b[32m" in os.read(ours, 4096)) == (not no_color)
    assert "\x1b" not in tfdig("verify", fixtures / "checkpoint/keras").out


def test_slow_work_shows_progress_on_a_terminal_and_then_erases_it(tfdig, fixtures, tmp_path):
    records = tmp_path / "many.tfrecord"
    records.write_bytes((fixtures / "dataset/shapes.tfrecord").read_bytes() * 4000)
    ours, theirs = pty.openpty()
    words = [tfdig.program, "cat", records, "--raw", "--threads", "1"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=theirs) as process:
        process.stdout.read(1)
        time.sleep(0.7)  # the full pipe holds it up
        process.stdout.read()
    shown = os.read(ours, 4096)
    assert re.search(rb"many.tfrecord: .* of .*%\)", shown)
    assert shown.endswith(b"\r\x1b[K")


def test_the_tour_runs(tfdig):
    tour = subprocess.run(
        [ROOT / "scripts/tour", tfdig.program], capture_output=True, text=True, check=True
    )
    assert "Partitioned" in tour.stdout
    assert not tour.stderr
