"""The verbs, and how the package behaves in a process."""

import io
import json
import re

import duckdb
import pyarrow as pa
import pytest

FILES = [
    "profile/run_metadata.pb",
    "profile/logs/train",
    "memory/fragmented.dump",
    "memory/training.log",
    "graph/digits",
    "dataset/sentences",
]


def test_every_verb_is_a_typed_function(td, tfdig):
    verbs = set(td._verbs.FUNCTIONS)
    assert verbs == set(re.findall(r"^  ([a-z]+) [A-Z]\S* ", tfdig("--help").out, re.MULTILINE)) - {
        "tfdig"
    }
    assert verbs <= set(td.__all__)
    assert "shards=N" in td.convert.__doc__


@pytest.mark.parametrize("name", FILES)
def test_results_are_the_commands(td, tfdig, fixtures, name):
    path = fixtures / name
    opened = td.open(path)
    summary, rows = opened.show(), opened.ls()
    assert json.loads(json.dumps(summary)) == tfdig.json("show", path) == td.show(path)
    assert str(summary) == tfdig("show", path).out
    assert rows == tfdig.json("ls", path)
    for table in [rows, *summary.tables.values()]:
        assert pa.table(table).num_rows == len(table)


@pytest.mark.parametrize("name", [*FILES, "graph/gate.ckpt", "dataset/shapes.tfrecord"])
def test_a_notebook_draws_what_is_open(td, fixtures, name):
    html = td.open(fixtures / name)._repr_html_()
    assert html.startswith("<") and name.rpartition("/")[2] in html and "<script" not in html


def test_a_report_goes_to_its_output(td, fixtures, tmp_path):
    td.report(fixtures / FILES[0], fixtures / FILES[2], output=tmp_path / "page.html")
    assert "fragmented.dump" in (tmp_path / "page.html").read_text()


def test_tables_keep_their_values(td, fixtures):
    rows = td.ls(fixtures / "profile/run_metadata.pb", by="node", top=3)
    assert pa.table(rows).to_pylist() == rows.rows
    assert duckdb.sql("select count(*) from rows").fetchall() == [(3,)]
    odd = td.Table([{"big": 2**63, "x": 1.5, "any": 1}, {"big": 1, "x": "Infinity", "any": "a"}])
    expected = {
        "big": [2**63, 1],
        "x": [1.5, float("inf")],
        "any": [1, None],
        "any_text": [None, "a"],
    }
    assert pa.table(odd).to_pydict() == expected


def test_cat(td, tfdig, fixtures):
    path = fixtures / "dataset/shapes.tfrecord"
    assert td.cat(path, limit=2) == tfdig("cat", path, "--limit", 2).out
    assert td.cat(path, "label", json=True, limit=3) == [[0], [1], [2]]
    out = io.BytesIO()
    td.cat(path, raw=True, out=out)
    assert out.getvalue() == td.open(path).cat(raw=True) == tfdig("cat", path, "--raw").stdout


def test_damage_and_differences_are_results(td, fixtures):
    verdict = td.verify(fixtures / "dataset/flipped.tfrecord")
    assert (verdict["ok"], verdict.exit_status, len(verdict.tables["problems"])) == (False, 1, 1)
    assert not td.diff(fixtures / "dataset/sentences", fixtures / "dataset/rows.jsonl")["equal"]


def test_notes_are_warnings_at_the_call(td, tmp_path):
    with pytest.warns(td.NoteWarning, match="narrowed") as caught:
        td.write_tfrecord(tmp_path / "a", [{"x": 1 / 3}])
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"shard": 2}, "did you mean 'shards'"),
        ({"shards": "many"}, "shards"),
        ({"shards": True}, "takes N"),
        ({"force": "no"}, "True or False"),
        ({"shards": [1, 2]}, "one value"),
        ({"rename": "a=b"}, "does not apply"),
        ({"threads": 1}, "set_limits"),
    ],
)
def test_wrong_flags(td, fixtures, tmp_path, flags, message):
    with pytest.raises(td.UsageError, match=message):
        td.convert(fixtures / "dataset/sentences", tmp_path / "a.tfrecord", **flags)


def test_names_need_not_be_utf8(td, tmp_path):
    path = bytes(tmp_path) + b"/\xff"
    with pytest.raises(td.NotFoundError) as raised:
        td.open(path)
    assert raised.value.file.endswith("\udcff") and "\\xff" in str(raised.value)
    td.write_tfrecord(path, [b"a"])
    assert list(td.open(path)) == [b"a"]


@pytest.mark.parametrize("order", ["tensorflow tfdig pyarrow", "tfdig pyarrow tensorflow"])
def test_beside_tensorflow(run_python, fixtures, order):
    beside(run_python, fixtures, order)


@pytest.mark.extended
@pytest.mark.parametrize(
    "order",
    [
        "tensorflow pyarrow tfdig",
        "tfdig tensorflow pyarrow",
        "pyarrow tensorflow tfdig",
        "pyarrow tfdig tensorflow",
        "global tensorflow tfdig pyarrow",
    ],
)
def test_beside_tensorflow_in_the_other_orders(run_python, fixtures, order):
    beside(run_python, fixtures, order)


def beside(run_python, fixtures, order):
    code = """
import importlib, os, sys
for name in sys.argv[1].split():
    if name == "global":
        sys.setdlopenflags(os.RTLD_NOW | os.RTLD_GLOBAL)
    else:
        importlib.import_module(name)
import pyarrow, tensorflow as tf, tfdig
ours = pyarrow.table(tfdig.open("dataset/sentences"))["id"].to_pylist()
theirs = tf.data.Dataset.load("dataset/sentences", compression="SNAPPY")
assert sorted(ours) == sorted(int(element["id"]) for element in theirs)
assert "node" in tfdig.cat("graph/gate.pbtxt")
assert not tfdig.verify("dataset/flipped.tfrecord")["ok"]
"""
    run_python(code, order, cwd=fixtures)


def test_import_is_light(run_python):
    code = "import sys, numpy; old = set(sys.modules); import tfdig; print(*set(sys.modules) - old)"
    added = {name.partition(".")[0] for name in run_python(code).split()}
    assert not added & {"pyarrow", "fsspec", "ml_dtypes", "pyspark", "tempfile"}


ENDLESS = """
import os, signal, sys, threading, tfdig, pyarrow
record = open(sys.argv[1], "rb").read()

class Endless:
    offset = 0
    def seekable(self): return True
    def seek(self, offset, whence=0): self.offset = len(record) << 40 if whence else offset
    def tell(self): return self.offset
    def read(self, count):
        start = self.offset % len(record)
        if self.offset > 20 << 20: started.set()
        return (record * (count // len(record) + 2))[start:start + count]

def to_arrow(dataset):
    # Arrow's stream can end only in the consumer's own error. Python's interrupt follows it.
    try:
        pyarrow.table(dataset)
    except OSError as error:
        assert "interrupted" in str(error)

started = threading.Event()
threading.Thread(target=lambda: (started.wait(), os.kill(os.getpid(), signal.SIGINT))).start()
try:
    WORK
    for _ in range(9): pass
except KeyboardInterrupt:
    print("stopped")
"""


@pytest.mark.parametrize(
    "work",
    [
        "tfdig.verify(Endless())",
        "tfdig.convert(Endless(), sys.argv[2], compression='gzip')",
        "to_arrow(tfdig.open(Endless(), record_type='bytes'))",
    ],
)
def test_ctrl_c_stops_work_that_has_let_go_of_the_gil(run_python, numbered, tmp_path, work):
    code = ENDLESS.replace("WORK", work)
    assert run_python(code, numbered, tmp_path / "out.tfrecord") == "stopped\n"
    assert list(tmp_path.iterdir()) == [numbered]
