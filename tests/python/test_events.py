"""Event files as Arrow streams."""

import pickle

import pyarrow as pa
import pytest


def test_the_scalars_are_a_typed_table(td, fixtures):
    logs = td.open(fixtures / "profile/logs")
    assert isinstance(logs, td.Events)
    table = pa.table(logs)
    assert table.schema.types == [pa.string(), pa.string(), pa.int64(), pa.float64(), pa.float64()]
    assert pa.schema(logs) == table.schema
    scalars = {row["name"] for row in logs.ls() if row["type"] == "scalar"}
    expected = [row for row in logs.cat(json=True) if row["tag"] in scalars]
    assert expected and table.to_pylist() == expected
    assert pa.table(pickle.loads(pickle.dumps(logs))) == table


def test_runs_and_tags_are_chosen_at_opening(td, fixtures):
    logs = td.open(fixtures / "profile/logs", run="eval", select="^loss$", restarts="all")
    table = pa.table(logs)
    assert (table["step"].to_pylist(), set(table["tag"].to_pylist())) == ([0, 5, 9], {"loss"})


def test_damage_reaches_the_consumer(td, fixtures, tmp_path):
    (file,) = (fixtures / "profile/logs/eval").iterdir()
    (tmp_path / file.name).write_bytes(file.read_bytes().replace(b"accuracy", b"accuraCy", 1))
    with pytest.raises((pa.ArrowException, OSError), match="checksum"):
        pa.table(td.open(tmp_path))


def test_many_rows_keep_their_order(td, fixtures, tmp_path):
    (file,) = (fixtures / "profile/logs/eval").iterdir()
    once = pa.table(td.open(file))["value"].to_pylist()
    for run in "abc":
        (tmp_path / run).mkdir()
        (tmp_path / run / file.name).write_bytes(file.read_bytes() * 4000)
    table = pa.table(td.open(tmp_path))
    assert table["value"].to_pylist() == once * 12000
    assert table["run"].to_pylist() == [run for run in "abc" for _ in range(4000 * len(once))]
