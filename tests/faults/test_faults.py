"""Every read, write, sync and rename of a job goes wrong in turn, in each way that it can."""

import itertools
import os
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

# Each job: a folder of fixtures, a call that makes an earlier output (None: it is there), the call
# under test, and the output that they share.
JOBS = {
    "checkpoint_in_place": (
        "checkpoint/mixed",
        None,
        "convert v2 v2 --to checkpoint --cast float64",
        "v2",
    ),
    "checkpoint_resharded": (
        "checkpoint/mixed",
        None,
        "convert v1.ckpt v2 --to checkpoint --cast float64 --shards 2",
        "v2",
    ),
    "checkpoint_new": ("checkpoint/mixed", None, "convert v2 o.ckpt --shards 2", "o.ckpt"),
    "safetensors": (
        "checkpoint/mixed",
        None,
        "convert stored.npz weights.safetensors --select grid",
        "weights.safetensors",
    ),
    "snapshot": (
        "dataset",
        "convert rows.jsonl o --to snapshot",
        "convert sentences o --to snapshot --shards 2",
        "o",
    ),
    "tfrecord": (
        "dataset",
        "convert sentences o.tfrecord",
        "convert shapes.tfrecord o.tfrecord --shuffle 1",
        "o.tfrecord",
    ),
    "tfrecord_shards": (
        "dataset",
        None,
        "convert shapes.tfrecord o --to tfrecord --shards 2",
        "o@2",
    ),
    "tfrecord_shards_replaced": (
        "dataset",
        "convert sentences o --to tfrecord --shards 2",
        "convert shapes.tfrecord o --to tfrecord --shards 2",
        "o@2",
    ),
    "safetensors_shards_replaced": (
        "checkpoint/mixed",
        "convert stored.npz o.safetensors --shards 2",
        "convert stored.npz o.safetensors --shards 2 --cast float64",
        "o.safetensors.index.json",
    ),
    "frozen": ("graph", "convert gate.pbtxt o.pb", "freeze digits o.pb", "o.pb"),
}


@pytest.fixture(scope="session")
def shim(tmp_path_factory):
    library = tmp_path_factory.mktemp("shim") / "shim.so"
    source = Path(__file__).with_name("shim.cc")
    subprocess.run(["c++", "-std=c++20", "-shared", "-fPIC", source, "-o", library], check=True)
    return library


@pytest.fixture
def spoil(tfdig, shim):
    """Runs a call with a fault. Gives None if the call made too few system calls to meet it."""

    def run(folder, words, kind, at, file="", posix=""):
        fault = {"FOLDER": folder, "KIND": kind, "AT": at, "FILE": file, "POSIX": posix}
        settings = {f"FAULT_{name}": str(value) for name, value in fault.items()}
        done = subprocess.run(
            [tfdig.program, *map(str, words)],
            env=os.environ | settings | {"LD_PRELOAD": str(shim)},
            capture_output=True,
            text=True,
            timeout=60,
            check=False,
            # A test runner in the background inherits an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        return done if "FAULT" in done.stderr else None

    return run


def loads_in_tensorflow(tf, prefix):
    try:
        reader = tf.train.load_checkpoint(str(prefix))
        return [reader.get_tensor(name) for name in reader.get_variable_to_shape_map()] != []
    except tf.errors.OpError:
        return False


def within(folder, call):
    """The words of a call, with absolute paths, which is how the shim knows them."""
    verb, *words = call.split()
    paths = [folder / word for word in itertools.takewhile(lambda w: not w.startswith("-"), words)]
    return [verb, *paths, *words[len(paths) :]]


@pytest.mark.parametrize(
    ("kind", "posix"),
    [("error", ""), ("full", ""), ("kill", ""), ("interrupt", ""), ("error", "1")],
)
@pytest.mark.parametrize("job", JOBS)
def test_an_output_is_old_or_new_and_never_between(
    tfdig, tf, fixtures, spoil, tmp_path, job, kind, posix
):
    source, earlier, call, output = JOBS[job]
    start, folder = shutil.copytree(fixtures / source, tmp_path / "start"), tmp_path / "work"
    if earlier:
        tfdig(*within(start, earlier))

    def content():
        done = tfdig("cat", folder / output, "--json", exit=(0, 1, 2))
        if job.startswith("checkpoint"):
            assert loads_in_tensorflow(tf, folder / output) == (done.returncode == 0)
        return done.stdout if done.returncode == 0 else None

    def reset():
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(start, folder, copy_function=os.link)

    words = [*within(folder, call), "--force"]
    reset()
    old = content()
    tfdig(*words)
    new = content()
    assert new not in (None, old)

    for at in itertools.count(1):
        reset()
        done = spoil(folder, words, kind, at, posix=posix)
        if done is None:
            break
        if kind == "kill" and content() is None:
            for file in folder.glob("*.old-*/*"):
                file.replace(folder / file.name)
        assert content() in ((new,) if done.returncode == 0 else (old, new)), (at, done.stderr)
        if kind != "kill":
            assert not list(folder.glob(".tfdig-partial-*")), at
        if kind in ("error", "full") and done.returncode != 0:
            assert done.returncode == 2, (at, done.stderr)
            assert ("No space left" if kind == "full" else "Input/output error") in done.stderr, at
    assert at > 2
    assert content() == new


@pytest.mark.parametrize("call", ["stats w.ckpt", "convert w.ckpt o.npz"])
def test_an_input_that_shrinks_is_an_error(tfdig, spoil, tmp_path, call):
    np.savez(tmp_path / "w.npz", a=np.ones(3), b=np.ones(3), c=np.ones(100_000))
    data = tmp_path / "w.ckpt.data-00000-of-00001"
    messages = set()
    for at in itertools.count(1):
        (tmp_path / "o.npz").unlink(missing_ok=True)
        tfdig("convert", tmp_path / "w.npz", tmp_path / "w.ckpt", "--force")
        done = spoil(tmp_path, [*within(tmp_path, call), "--threads", 1], "shrink", at, data)
        if done is None:
            break
        assert done.returncode in (0, 1, 2), (at, done.stderr)
        assert not list(tmp_path.glob(".tfdig-partial-*"))
        if (tmp_path / "o.npz").exists():
            assert done.returncode == 0
            tfdig("diff", tmp_path / "w.npz", tmp_path / "o.npz")
        messages.add(done.stderr)
    assert any("it shrank" in message for message in messages)
    assert any("shrank or became unreadable" in message for message in messages)
