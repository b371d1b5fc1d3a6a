import datetime
import io
import shutil
import subprocess
import sys

import ml_dtypes
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest


@pytest.fixture(params=["command", "package"])
def convert(request, td, tfdig):
    """Gives the exit status and the message."""

    def by_command(*paths, **flags):
        words = [word for name, value in flags.items() for word in (f"--{name}", value)]
        done = tfdig("convert", *paths, *words, exit=(0, 1, 2))
        return done.returncode, done.err

    def by_package(*paths, **flags):
        try:
            td.convert(*paths, **flags)
        except td.Error as error:
            return 1 if isinstance(error, td.DamagedError) else 2, str(error)
        return 0, ""

    return by_command if request.param == "command" else by_package


def test_every_type_comes_back(td, convert, tmp_path):
    def element(i):
        return {
            "bf16": np.full(2, i, ml_dtypes.bfloat16),
            "complex": np.complex64(i + 1j),
            "flag": i % 2 == 0,
            "half": np.float16(i),
            "image": np.full((2, 3), i, np.uint8),
            "name": bytes([255, i]),
            "none": np.zeros((2, 0), np.int8),
            "ragged": td.Ragged.from_rows([[i], [], [1, 2]]),
            "sparse": td.Sparse(np.array([[i, 0]]), np.float32([i]), np.array([9, 2])),
            "tokens": np.arange(i),
        }

    td.write_snapshot(tmp_path / "a", map(element, range(5)))
    assert convert(tmp_path / "a", tmp_path / "a.parquet", compression="zstd") == (0, "")
    table = pq.read_table(tmp_path / "a.parquet")
    assert table.to_pylist() == pa.table(td.open(tmp_path / "a")).to_pylist()
    assert table.schema.field("image").type == pa.list_(pa.list_(pa.uint8(), 3), 2)
    assert convert(tmp_path / "a.parquet", tmp_path / "b", to="snapshot") == (0, "")
    assert td.diff(tmp_path / "a", tmp_path / "b")["equal"]
    dtypes = [[column.dtype for column in td.open(tmp_path / name).columns] for name in "ab"]
    assert dtypes[0] == dtypes[1]


def test_rows_are_chosen_as_for_other_targets(td, convert, numbered, tmp_path):
    flags = {"skip": 990, "limit": 500, "shuffle": 3, "select": "id"}
    assert convert(numbered, numbered, tmp_path / "a.parquet", **flags) == (0, "")
    td.convert(numbered, numbered, tmp_path / "a.tfrecord", **flags)
    expected = pa.table(td.open(tmp_path / "a.tfrecord")).to_pydict()
    assert pq.read_table(tmp_path / "a.parquet").to_pydict() == expected
    assert len(expected["id"]) == 500


def test_absent_values_are_null(convert, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"v": [1, 2], "n": 1}\n{"n": 2}\n{"v": [3, 4]}\n')
    assert convert(tmp_path / "a.jsonl", tmp_path / "a.parquet") == (0, "")
    expected = {"v": [[1, 2], None, [3, 4]], "n": [1, 2, None]}
    assert pq.read_table(tmp_path / "a.parquet").to_pydict() == expected


def test_a_column_that_no_tensor_holds(td, convert, tmp_path):
    table = pa.table({"day": [datetime.date(2020, 1, 1)], "box": [{"w": 1}], "text": ["é"]})
    pq.write_table(table, tmp_path / "a.parquet")
    status, message = convert(tmp_path / "a.parquet", tmp_path / "a.jsonl")
    assert status == 2 and "'day'" in message
    assert convert(tmp_path / "a.parquet", tmp_path / "a.jsonl", exclude="day") == (0, "")
    assert td.cat(tmp_path / "a.jsonl", json=True) == [{"box/w": 1, "text": "é"}]


def test_damage_on_either_side_writes_nothing(td, convert, numbered, flip, tmp_path):
    td.convert(numbered, tmp_path / "flipped.parquet")
    (tmp_path / "cut.parquet").write_bytes((tmp_path / "flipped.parquet").read_bytes()[:-9])
    flip(tmp_path / "flipped.parquet", 2000)
    flip(numbered, -9)
    before = sorted(tmp_path.iterdir())
    for source, cause in [
        (numbered.name, "checksum"),
        ("flipped.parquet", "checksum"),
        ("cut.parquet", "truncated"),
    ]:
        status, message = convert(tmp_path / source, tmp_path / "new.parquet")
        assert status == 1 and source in message and cause in message
    assert sorted(tmp_path.iterdir()) == before


def test_the_other_verbs_and_pipes(tfdig, numbered, tmp_path):
    written = tfdig("convert", "-", "-", "--to", "parquet", stdin=numbered.read_bytes()).stdout
    assert pq.read_table(io.BytesIO(written)).num_rows == 1000
    path = tmp_path / "unnamed"
    path.write_bytes(written)
    assert tfdig.json("show", path) == {"kind": "parquet", "elements": 1000, "columns": 2}
    assert tfdig.json_lines("cat", path, "id", "--limit", 1) == [[1000]]
    assert tfdig.json("verify", path)["ok"]
    assert "exists" in tfdig("convert", numbered, path, "--to", "parquet", exit=2).err
    assert "pipe" in tfdig("cat", "-", stdin=written, exit=2).err


def test_the_command_finds_python_or_says_what_to_install(tfdig, numbered, tmp_path, monkeypatch):
    program = tmp_path / "build/release/tfdig"
    program.parent.mkdir(parents=True)
    shutil.copy(tfdig.program, program)
    monkeypatch.delenv("TFDIG_PYTHON")
    monkeypatch.setenv("PATH", str(tmp_path / "nowhere"))
    words = [program, "convert", numbered, tmp_path / "a.parquet"]
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode == 2 and "pip install" in done.stderr

    python = tmp_path / "build/venv/bin/python"
    python.parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    python.chmod(0o755)
    (tmp_path / "pyarrow.py").write_text("raise SystemExit('code in the current folder ran')")
    subprocess.run(words, cwd=tmp_path, check=True)
    assert pq.read_table(tmp_path / "a.parquet").num_rows == 1000
