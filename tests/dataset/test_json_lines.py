"""JSON Lines as people save it."""

import gzip
import json

import pytest

FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n  \n")).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "keys reversed": lambda text: "\n".join(
        json.dumps(dict(reversed(json.loads(line).items()))) for line in text.splitlines()
    ).encode(),
}


@pytest.fixture
def lines(tmp_path):
    def write(*texts):
        (tmp_path / "in.jsonl").write_text("\n".join(texts))
        return tmp_path / "in.jsonl"

    return write


@pytest.mark.parametrize("form", FORMS)
def test_reads_as_the_clean_file_does(tfdig, fixtures, form):
    clean = fixtures / "dataset/rows.jsonl"
    saved = FORMS[form](clean.read_text())
    assert tfdig("cat", "-", "--json", stdin=saved).out == clean.read_text()
    words = "-", "--to", "tfrecord"
    assert (
        tfdig("convert", "-", *words, stdin=saved).stdout == tfdig("convert", clean, *words).stdout
    )


@pytest.mark.parametrize(
    ("first", "second", "dtype", "shape", "layout"),
    [
        ("1", "2.5", "float64", [], "dense"),
        ("NaN", "1", "float64", [], "dense"),
        ("1", "18446744073709551615", "uint64", [], "dense"),
        ("[true]", "null", "bool", [-1], "dense"),
        ('"a"', '{"base64": "/w=="}', "string", [], "dense"),
        ("[[1, 2]]", "[]", "int64", [-1, 2], "dense"),
        ("[[1], [2, 3]]", "[[], []]", "int64", [2, -1], "ragged"),
        ("1", "[[2]]", "int64", None, "dense"),
        ("1", '"a"', "mixed", [], "dense"),
        ("[1, null]", "[1, 2]", "mixed", [2], "dense"),
    ],
)
def test_all_lines_settle_the_type(tfdig, lines, first, second, dtype, shape, layout):
    (column,) = tfdig.json("ls", lines(f'{{"x": {first}}}', f'{{"x": {second}}}'))
    assert (column["dtype"], column["shape"], column["layout"]) == (dtype, shape, layout)


def test_mixed_column_is_refused_not_dropped(tfdig, lines, tmp_path):
    path = lines('{"x": 1, "y": {"z": 1}}', '{"x": "a", "y": {"z": 2}}')
    error = tfdig("convert", path, tmp_path / "x.tfrecord", exit=2).err
    assert "'x' (mixed: an integer on line 1, a string on line 2)" in error
    assert tfdig.json_lines("cat", path, "--exclude", "x") == [{"y/z": 1}, {"y/z": 2}]


def test_absent_scalar_fits_an_example_but_not_a_snapshot(tfdig, lines, tmp_path):
    path = lines('{"x": 1}', "{}")
    tfdig("convert", path, tmp_path / "x.tfrecord")
    assert tfdig.json_lines("cat", tmp_path / "x.tfrecord") == [{"x": [1]}, {}]
    assert (
        "line 2: 'x' is absent"
        in tfdig("convert", path, tmp_path / "s", "--to", "snapshot", exit=2).err
    )


def test_lost_digits_are_told(tfdig, lines):
    words = ["-", "--to", "tfrecord"]
    assert "narrowed" in tfdig("convert", lines('{"x": 0.123456789012}', '{"x": 1}'), *words).err
    assert tfdig("convert", lines('{"x": 0.1}', '{"x": 1}'), *words).err == ""


@pytest.mark.parametrize("bad", ['{"x": 2', '{"x": 2, "x": 3}', "[" * 5000])
def test_bad_line_is_named_and_repaired(tfdig, lines, tmp_path, bad):
    path = lines('{"x": 0.123456789012}', "", bad, '{"x": 4}')
    assert "in.jsonl: line 3" in tfdig("verify", path, exit=1).out
    tfdig("convert", path, tmp_path / "x.tfrecord", exit=1)
    assert tfdig.json("repair", path, tmp_path / "out.jsonl")["kept"] == 2
    assert (tmp_path / "out.jsonl").read_text() == '{"x": 0.123456789012}\n{"x": 4}\n'


def test_one_line_needs_no_name_to_be_known(tfdig):
    assert tfdig.json_lines("cat", "-", stdin=b'{"a": 1}\n') == [{"a": 1}]
