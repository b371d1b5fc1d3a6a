"""The manual's table of kinds and verbs says exactly what works."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest

PAGE = (Path(__file__).resolve().parents[2] / "docs/command.md").read_text()
ROWS = re.findall(r"^\| \[`(\w+)`\]\(.*?\) \|.*?\| (.*?) \|$", PAGE, re.MULTILINE)
FOR_ALL = {"show", "verify", "report"}

# What a verb takes after its source, which is {}.
ARGUMENTS = {
    "report": "-o out.html",
    "diff": "{}",
    "repair": "out",
    "average": "{} out",
    "index": "out",
    "extract": "name out",
    "replay": "--find-limit",
    "freeze": "out.pb",
    "lower": "out.pb --input image=1,8,8,1 --ops graph/ops.csv",
    "convert": "out.npz",
}
ROWS_OUT = {"convert": "out.jsonl"}
MESSAGE_OUT = {"convert": "out.pbtxt"}
# An example of each kind, and the arguments that differ for it.
KINDS = {
    "checkpoint": ("checkpoint/partitioned", {}),
    "safetensors": ("w.safetensors", {}),
    "npz": ("w.npz", {}),
    "npy": ("keras/grid.npy", {}),
    "keras": ("keras/model.keras", {}),
    "tflite": ("keras/model.tflite", {}),
    "tfrecord": ("dataset/shapes.tfrecord", ROWS_OUT),
    "array_record": ("s.array_record", ROWS_OUT),
    "riegeli": ("s.riegeli", ROWS_OUT),
    "snapshot": ("s", ROWS_OUT),
    "cache": ("dataset/cache", ROWS_OUT | {"extract": "1 out"}),
    "jsonl": ("dataset/rows.jsonl", ROWS_OUT | {"extract": "tags out"}),
    "parquet": ("s.parquet", ROWS_OUT),
    "profile": ("profile/run_metadata.pb", MESSAGE_OUT),
    "events": ("", {"convert": "out.csv"}),
    "memory": ("memory/training.dump", MESSAGE_OUT),
    "allocations": ("memory/trace.csv", {"convert": "out.csv"}),
    "graph": (
        "graph/gate.pbtxt",
        MESSAGE_OUT | {"freeze": "out.pb --output y", "lower": "out.pb --input x=2,3 --output y"},
    ),
    "saved_model": ("graph/digits", {"convert": "out.safetensors"}),
    "transfer": ("t.pb", MESSAGE_OUT),
    "message": ("message/part_0.pb --type SaveSliceInfoDef", MESSAGE_OUT),
}


def make(kind, path, tfdig, request):
    if kind == "events":
        tf = request.getfixturevalue("tf")
        with tf.summary.create_file_writer("log").as_default(step=0):
            tf.summary.scalar("loss", 1)
            tf.summary.image("name", np.zeros((1, 2, 2, 1)))
            tf.summary.flush()
        return str(next(Path("log").iterdir()))
    if kind == "transfer":
        tfdig("lower", "graph/gate.pbtxt", path, "--input", "x=2,3", "--output", "y")
    elif path.startswith("w."):
        tfdig("convert", "checkpoint/partitioned", path)
    elif path.split(".")[0] == "s":
        tfdig("convert", "dataset/shapes.tfrecord", path, "--to", kind)
    return path


def test_the_table_has_every_kind(tfdig):
    listed = tfdig("show", __file__, "--as", "none", exit=2).err.split("one of ")[1]
    assert sorted(dict(ROWS)) == sorted(KINDS) == listed.split(", not ")[0].split(", ")


@pytest.mark.parametrize(("kind", "cell"), ROWS, ids=dict(ROWS))
def test_a_kind_takes_the_verbs_of_its_row(tfdig, td, workshop, request, kind, cell):
    path, own = KINDS[kind]
    path = make(kind, path, tfdig, request)
    assert tfdig.json("show", *path.split())["kind"] == kind
    working = set()
    for verb, *_ in td._load.core.verbs():
        more = (ARGUMENTS | own).get(verb, "").replace("out", f"{verb}-out", 1)
        more = more.replace("{}", path.split()[0])
        if tfdig(verb, *shlex.split(f"{path} {more}"), exit=(0, 2)).returncode == 0:
            working.add(verb)
    assert working == FOR_ALL | set(re.findall(r"`(\w+)`", cell))
