"""Restarts, hyperparameters, and the tables and files made from event files."""

import sys

import pyarrow.parquet as pq
import pytest
from tensorboardX import SummaryWriter
from tensorboardX.proto.summary_pb2 import Summary


def log(folder, steps, base=0, part=0, tag="loss", **options):
    with SummaryWriter(str(folder), filename_suffix=f".{part}", **options) as writer:
        for step in steps:
            writer.add_scalar(tag, base + step, step)
    return folder


def values(tfdig, *words):
    return [line["value"] for line in tfdig.json_lines("cat", *words)]


@pytest.fixture
def restarted(tmp_path):
    log(tmp_path / "logs", range(6))
    log(tmp_path / "logs", [3, 4], 100, 1, purge_step=3)
    return log(tmp_path / "logs", [4, 5], 200, 2)


def test_restarts(tfdig, restarted):
    assert values(tfdig, restarted, "loss") == [0, 1, 2, 103, 104, 204, 205]
    assert values(tfdig, restarted, "loss", "--restarts", "latest") == [0, 1, 2, 103, 204, 205]
    assert len(values(tfdig, restarted, "loss", "--restarts", "all")) == 10
    assert tfdig.json("show", restarted)["void_values"] == 3
    assert tfdig.json("ls", restarted)[0]["count"] == 7
    assert "left out 3 values" in tfdig("stats", restarted).err


def test_a_tag_that_is_void_throughout_is_gone(tfdig, tmp_path):
    log(tmp_path, [5], tag="gone")
    log(tmp_path, [2], part=1, purge_step=2)
    assert [row["name"] for row in tfdig.json("ls", tmp_path)] == ["loss"]


def test_parquet_is_typed(tfdig, restarted, tmp_path, monkeypatch):
    monkeypatch.setenv("TFDIG_PYTHON", sys.executable)
    log(restarted / "é", [7], 0.5, tag="=a")
    tfdig("convert", restarted, tmp_path / "s.parquet", "--restarts", "latest")
    table = pq.read_table(tmp_path / "s.parquet")
    assert [(f.name, str(f.type)) for f in table.schema] == [
        ("run", "string"),
        ("tag", "string"),
        ("step", "int64"),
        ("wall_time_s", "double"),
        ("value", "double"),
    ]
    assert table.to_pylist() == tfdig.json_lines("cat", restarted, "--restarts", "latest")
    assert (
        "leaves no scalar"
        in tfdig("convert", restarted, tmp_path / "n.parquet", "--select", "zz", exit=2).err
    )
    assert not (tmp_path / "n.parquet").exists()


def test_hyperparameters_join_the_last_values(tfdig, tmp_path):
    settings = {"rate": 0.5, "layers": 3, "solver": "lamb"}
    with SummaryWriter(str(tmp_path)) as writer:
        writer.add_hparams(settings, {"score": 0.25}, name="trial")
    log(tmp_path / "trial/train", range(3))
    assert values(tfdig, tmp_path, "_hparams_/session_start_info") == [settings]
    joined = {f"hparams.{name}": value for name, value in settings.items()}
    assert tfdig.json("ls", tmp_path, "--by", "run") == [
        {"run": "trial", **joined, "last.score": 0.25},
        {"run": "trial/train", **joined, "last.loss": 2},
    ]


def test_extract_images_and_audio(tfdig, tf, tmp_path):
    png = tf.io.encode_png(tf.zeros([2, 2, 3], tf.uint8)).numpy()
    wav = tf.audio.encode_wav(tf.zeros([8, 1]), 8000).numpy()
    with SummaryWriter(str(tmp_path / "logs/old")) as writer:
        summary = Summary(value=[{"tag": "x", "image": {"encoded_image_string": png}}])
        for _ in range(2):
            writer.file_writer.add_summary(summary, 4)
        writer.add_scalar("loss", 1, 0)
    writer = tf.summary.create_file_writer(str(tmp_path / "logs/new"))
    with writer.as_default():
        for tag, plugin, content in [
            ("x", "images", [b"2", b"2", png]),
            ("y", "audio", [[wav, b""]]),
        ]:
            metadata = tf.compat.v1.SummaryMetadata(plugin_data={"plugin_name": plugin})
            tf.summary.write(tag, tf.constant(content), 9, metadata)
    writer.close()

    def extracted(tag):
        out = tmp_path / tag
        tfdig("extract", tmp_path / "logs", tag, out, "--force")
        return {str(p.relative_to(out)): p.read_bytes() for p in out.rglob("*.*")}

    names = ["new/00000009.png", "old/00000004.png", "old/00000004-1.png"]
    assert extracted("x") == extracted("x") == dict.fromkeys(names, png)
    assert extracted("y") == {"new/00000009.wav": wav}
    assert (
        "not image or audio"
        in tfdig("extract", tmp_path / "logs", "loss", tmp_path / "z", exit=2).err
    )
    assert not (tmp_path / "z").exists()


def test_a_log_is_rewritten(tfdig, tf, restarted, tmp_path):
    log(restarted / "eval", [1], tag="junk")
    out = tmp_path / "out"
    tfdig(
        "convert",
        restarted,
        out,
        "--to",
        "events",
        "--exclude",
        "junk",
        "--rename",
        "^(l)=train/\\1",
    )
    (file,) = out.glob("*tfevents*")
    events = list(tf.compat.v1.train.summary_iterator(str(file)))
    assert [e.file_version for e in events if e.file_version] == ["brain.Event:2"]
    assert [(v.tag, v.simple_value) for e in events for v in e.summary.value] == [
        ("train/loss", value) for value in values(tfdig, restarted, "loss")
    ]
    assert [row["name"] for row in tfdig.json("ls", out)] == ["train/loss"]


def test_a_rewrite_refuses_what_would_mix_values(tfdig, tmp_path):
    logs = log(log(tmp_path / "logs", [1]), [1], part=1, tag="other")
    log(logs / "eval", [1])
    for name, flags, words in [
        ("out", ["--rename", ".+=x"], "both"),
        ("out", ["--rename", "absent=x"], "matches no tag"),
        ("a.tfevents", [], "--run"),
    ]:
        assert (
            words in tfdig("convert", logs, tmp_path / name, "--to", "events", *flags, exit=2).err
        )
        assert not (tmp_path / name).exists()


def test_a_plain_copy_keeps_every_record(tfdig, profiles):
    (file,) = (profiles / "logs/train").iterdir()
    assert tfdig("convert", file, "-", "--to", "events").stdout == file.read_bytes()


def test_diff_of_two_runs(tfdig, tmp_path):
    a, b = log(tmp_path / "a", range(4), 100), log(tmp_path / "b", range(4), 101)
    assert tfdig.json("diff", a, log(tmp_path / "same", range(4), 100))["equal"]
    assert tfdig.json("diff", a, b, "--threshold", 1)["equal"]
    log(b, [9], part=1)
    (change,) = tfdig.json("diff", tmp_path, tmp_path, "--run", "a", "--run", "b", exit=1)[
        "changes"
    ]
    assert change == {
        "name": "loss",
        "type": "scalar",
        "differing": 4,
        "only_a": 0,
        "only_b": 1,
        "first_step": 0,
        "max_abs_diff": 1,
        "a_last": 103,
        "b_last": 9,
    }
    assert "leaves no tag" in tfdig("diff", a, b, "--select", "typo", exit=2).err


@pytest.mark.extended
def test_tensorboard_agrees_and_reads_a_rewritten_log(tfdig, tmp_path):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    def read(folder, tag):
        return [event.value for event in EventAccumulator(str(folder)).Reload().Scalars(tag)]

    logs = log(log(tmp_path / "logs", range(10)), range(5, 8), 100, 1, purge_step=5)
    tfdig("convert", logs, tmp_path / "out", "--to", "events", "--rename", "loss=cost")
    assert read(logs, "loss") == values(tfdig, logs, "loss") == read(tmp_path / "out", "cost")
