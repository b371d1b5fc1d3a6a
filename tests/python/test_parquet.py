import decimal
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
    expected = pa.table(td.open(tmp_path / "a.tfrecord", features={"id": "int64[]"})).to_pydict()
    assert pq.read_table(tmp_path / "a.parquet").to_pydict() == expected
    assert len(expected["id"]) == 500


def test_absent_values_are_null(convert, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"v": [1, 2], "n": 1}\n{"n": 2}\n{"v": [3, 4]}\n')
    assert convert(tmp_path / "a.jsonl", tmp_path / "a.parquet") == (0, "")
    expected = {"v": [[1, 2], None, [3, 4]], "n": [1, 2, None]}
    assert pq.read_table(tmp_path / "a.parquet").to_pydict() == expected


def test_a_column_that_no_tensor_holds(td, convert, tmp_path):
    table = pa.table({"cost": [decimal.Decimal("1.5")], "box": [{"w": 1}], "text": ["é"]})
    pq.write_table(table, tmp_path / "a.parquet")
    status, message = convert(tmp_path / "a.parquet", tmp_path / "a.jsonl")
    assert status == 2 and "'cost'" in message
    assert convert(tmp_path / "a.parquet", tmp_path / "a.jsonl", exclude="cost") == (0, "")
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
    assert tfdig.json("show", path) == {
        "kind": "parquet",
        "elements": 1000,
        "columns": 2,
        "shards": 1,
    }
    assert tfdig.json_lines("cat", path, "id", "--limit", 1) == [1000]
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


def test_examples_become_scalars_text_and_images(td, fixtures, tmp_path):
    rows = [
        {"id": 1, "name": "é", "raw": b"\0", "tags": ["a", "b"], "rare": 0.5},
        {"id": 2, "name": "b", "raw": b"a", "tags": ["c"], "note": "n"},
    ]
    td.write_tfrecord(tmp_path / "a.tfrecord", rows)
    td.convert(tmp_path / "a.tfrecord", tmp_path / "a.parquet")
    absent = {"rare": None, "note": None}
    assert pq.read_table(tmp_path / "a.parquet").to_pylist() == [absent | row for row in rows]
    assert pq.read_metadata(tmp_path / "a.parquet").row_group(0).column(0).compression == "ZSTD"
    td.convert(fixtures / "dataset/shapes.tfrecord", tmp_path / "shapes.parquet")
    assert pq.read_table(tmp_path / "shapes.parquet")["image"][0]["bytes"].as_py()[:4] == b"\x89PNG"
    for source, name in [(tmp_path / "a", "a"), (fixtures / "dataset/shapes", "shapes")]:
        td.convert(tmp_path / f"{name}.parquet", tmp_path / "back.tfrecord", force=True)
        assert td.diff(f"{source}.tfrecord", tmp_path / "back.tfrecord", values=True)["equal"]


def test_shards_out_and_sets_in(td, tfdig, numbered, tmp_path):
    (out := tmp_path / "out").mkdir()
    td.convert(numbered, out / "train.parquet", shards=2)
    assert td.convert(numbered, out / "train.parquet", shards=3, force=True)["elements"] == 1000
    files = sorted(out.iterdir())
    assert [pq.read_metadata(file).num_rows for file in files] == [334, 333, 333]
    assert files[2].name == "train-00002-of-00003.parquet"
    for path in (out, out / "*.parquet", out / "train@3.parquet"):
        assert [row["id"] for row in td.open(path)] == list(range(1000, 2000))
    assert tfdig.json("show", out)["shards"] == 3
    files[1].unlink()
    with pytest.raises(td.DamagedError, match="missing"):
        td.open(out)

    (mixed := tmp_path / "mixed").mkdir()
    pq.write_table(pa.table({"a": [1], "b": [None]}), mixed / "0.parquet")
    pq.write_table(pa.table({"b": [0.5], "c": ["x"], "a": [2]}), mixed / "1.parquet")
    assert list(td.open(mixed)) == [{"a": 1, "b": None, "c": None}, {"a": 2, "b": 0.5, "c": b"x"}]


def test_times_and_nested_lists(td, tfdig, tmp_path):
    table = pa.table(
        {
            "at": pa.array([1_700_000_000_123, None], pa.timestamp("ms", "UTC")),
            "day": pa.array([19_000, -1], pa.date32()),
            "grid": [[[1], [2, 3]], []],
            "boxes": [[{"x": 1, "in": {"tags": ["a"]}}, {"x": 2, "in": {"tags": []}}], None],
        }
    )
    pq.write_table(table, tmp_path / "a.parquet")
    first = {"at": 1_700_000_000_123, "day": 19_000, "grid": [[1], [2, 3]]}
    assert tfdig.json_lines("cat", tmp_path / "a.parquet")[0] == first | {
        "boxes/x": [1, 2],
        "boxes/in/tags": [["a"], []],
    }
    td.convert(tmp_path / "a.parquet", tmp_path / "b.parquet")
    assert pq.read_table(tmp_path / "b.parquet").select(["at", "day"]) == table.select(
        ["at", "day"]
    )
    td.convert(tmp_path / "a.parquet", tmp_path / "c.parquet", explode="boxes", select="day|x$")
    assert pq.read_table(tmp_path / "c.parquet")["boxes/x"].to_pylist() == [1, 2]


def test_sequence_examples_come_back_even_without_our_metadata(td, fixtures, tmp_path):
    source = fixtures / "dataset/sequences.tfrecord"
    td.convert(source, tmp_path / "a.parquet")
    table = pq.read_table(tmp_path / "a.parquet")
    bare = pa.schema([field.remove_metadata() for field in table.schema])
    pq.write_table(pa.Table.from_arrays(table.columns, schema=bare), tmp_path / "b.parquet")
    for name in ("a.parquet", "b.parquet"):
        td.convert(tmp_path / name, tmp_path / "back.tfrecord", force=True)
        assert td.diff(source, tmp_path / "back.tfrecord", values=True)["equal"]
