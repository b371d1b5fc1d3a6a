"""`stats --counts`."""

import json
from collections import Counter

import numpy as np
import pytest


@pytest.fixture
def write_lines(tmp_path):
    def write(rows):
        (tmp_path / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        return tmp_path / "rows.jsonl"

    return write


def pairs(rows):
    return [(row["value"], row["count"]) for row in rows]


def test_counts_every_value_of_every_shard_commonest_first(tfdig, tf, tmp_path):
    rng = np.random.default_rng(1)
    wanted = {"tokens": Counter(), "word": Counter()}
    for shard in range(3):
        with tf.io.TFRecordWriter(str(tmp_path / f"rows-{shard:05}-of-00003")) as writer:
            for _ in range(1000):
                tokens = (rng.geometric(0.1, rng.integers(5)) - 3).tolist()
                word = f"wörd{rng.geometric(0.3)}"
                features = {"word": {"bytes_list": {"value": [word.encode()]}}}
                if tokens:
                    features["tokens"] = {"int64_list": {"value": tokens}}
                writer.write(tf.train.Example(features={"feature": features}).SerializeToString())
                wanted["tokens"].update(tokens)
                wanted["word"].update([word])
    for name, counts in wanted.items():
        rows = tfdig.json("stats", tmp_path / "rows@3", "--counts", name)
        assert pairs(rows) == sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
        assert rows[0]["share"] == pytest.approx(rows[0]["count"] / counts.total())


def test_keeps_the_type_of_a_value_and_heeds_the_range(tfdig, tmp_path):
    big = np.array([2**64 - 1, 1, 2**64 - 1, 7], np.uint64)
    np.savez(tmp_path / "rows.npz", big=big, small=-big.astype(np.int8), flag=big > 5)
    tfdig("convert", tmp_path / "rows.npz", tmp_path / "rows", "--to", "snapshot")

    def counted(name, *flags):
        return pairs(tfdig.json("stats", tmp_path / "rows", "--counts", name, *flags))

    assert counted("big") == [(2**64 - 1, 2), (1, 1), (7, 1)]
    assert counted("small") == [(1, 2), (-7, 1), (-1, 1)]
    assert json.dumps(counted("flag")) == "[[true, 3], [false, 1]]"
    assert counted("big", "--skip", 1, "--limit", 2) == [(1, 1), (2**64 - 1, 1)]


def test_refuses_what_it_cannot_count(tfdig, write_lines):
    path = write_lines([{"label": "cat", "weight": 0.5}])
    assert "did you mean 'label'" in tfdig("stats", path, "--counts", "lable", exit=2).err
    assert "needs text or integers" in tfdig("stats", path, "--counts", "weight", exit=2).err
    assert "no --select" in tfdig("stats", path, "--counts", "label", "--select", "l", exit=2).err


@pytest.mark.parametrize(
    "values",
    [lambda: [list(range(300_001))], lambda: [str(i).ljust(1 << 20) for i in range(33)]],
    ids=["many", "long"],
)
def test_refuses_past_its_limit(tfdig, write_lines, values):
    path = write_lines({"x": value} for value in values())
    result = tfdig("stats", path, "--counts", "x", exit=2)
    assert "at most 300,000 different values, of 32.0 MiB" in result.err
    assert result.out == ""


def test_classes_are_named_and_an_absent_one_has_a_row(tfdig, fixtures):
    rows = tfdig.json("stats", fixtures / "dataset/robot", "--counts", "label", "--limit", 2)
    counts = [(row["value"], row["class"], row["count"]) for row in rows]
    assert counts == [(0, "square", 1), (1, "cross", 1), (2, "stripe", 0)]
