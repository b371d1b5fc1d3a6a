"""Event files and log folders."""

import csv
import io
import math
import shutil

import pytest

NAME = "events.out.tfevents.1700000000.host"


def write(tf, tag, value, step, plugin="scalars"):
    metadata = tf.compat.v1.SummaryMetadata(plugin_data={"plugin_name": plugin})
    tf.summary.write(tag, tf.convert_to_tensor(value), step, metadata)


def scalars(tfdig, *words):
    return list(csv.DictReader(io.StringIO(tfdig("convert", *words, "-", "--to", "csv").out)))


def test_a_file_that_tensorflow_is_still_writing(tfdig, tf, tmp_path):
    writer = tf.summary.create_file_writer(str(tmp_path))
    values = [
        0.1,
        math.inf,
        math.nan,
        tf.constant(2.5, tf.float16),
        7,
        tf.constant(1e-300, tf.float64),
    ]
    with writer.as_default():
        for step, value in zip([0, 1, 2, 1, 2, 3], values, strict=True):
            write(tf, "loss", value, step)
        write(tf, "table", [["a", "é"]], 0, "text")
        write(tf, "raw", [1, 2], 0, "")
    writer.flush()
    (file,) = tmp_path.iterdir()
    events = list(tf.compat.v1.train.summary_iterator(str(file)))
    lines = tfdig.json_lines("cat", file, "loss")
    assert [(x["step"], x["wall_time_s"]) for x in lines] == [
        (e.step, e.wall_time) for e in events[1:7]
    ]
    expected = [float(tf.constant(0.1)), "Infinity", "NaN", 2.5, 7, 1e-300]
    assert [line["value"] for line in lines] == expected
    assert [str(float(row["value"])) for row in scalars(tfdig, file)] == [
        str(float(x)) for x in expected
    ]
    assert tfdig.json_lines("cat", file, "table")[0]["value"] == [["a", "é"]]
    assert tfdig.json_lines("cat", file, "raw")[0]["value"] == [1, 2]
    assert [r["type"] for r in tfdig.json("ls", file)] == ["scalar", "tensor", "text"]
    assert tfdig("cat", file).out == "".join(f"# record {i}\n{e}" for i, e in enumerate(events))
    (stats,) = tfdig.json("stats", file)
    assert (stats["max"], stats["nan"], stats["inf"]) == (7, 1, 1)
    writer.close()


def test_the_first_value_fixes_a_tags_type(tfdig, tf, tmp_path):
    v1 = tf.compat.v1
    with tf.Graph().as_default(), v1.summary.FileWriter(str(tmp_path)) as writer:
        for step, value in enumerate([1.5, 2.5, [1.0, 2.0]]):
            summary = v1.Summary()
            added = summary.value.add(tag="=x", tensor=tf.make_tensor_proto(value))
            added.metadata.plugin_data.plugin_name = "scalars"
            writer.add_summary(summary, step)
        histogram = {"min": 1, "max": 4, "bucket_limit": [0, 2, 1e308], "bucket": [0, 3, 5]}
        writer.add_summary(v1.Summary(value=[{"tag": "h", "histo": histogram}]), 0)
    assert [(r["tag"], r["value"]) for r in scalars(tfdig, tmp_path)] == [
        ("'=x", "1.5"),
        ("'=x", "2.5"),
    ]
    assert "left out 1 value" in tfdig("convert", tmp_path, "-", "--to", "csv").err
    assert tfdig.json_lines("cat", tmp_path, "h")[0]["value"] == [[1, 2, 3], [2, 4, 5]]


def test_any_cut_in_the_last_record_is_a_note(tfdig, profiles, save):
    data = (profiles / "logs/eval" / NAME).read_bytes()
    whole = tfdig.json("show", save(data))
    for missing in (1, 4, 5, 30):
        path = save(data[:-missing])
        shown = tfdig.json("show", path)
        assert shown["records"] == whole["records"] - 1 and shown["partial_tail_bytes"] > 0
        assert "partial" in tfdig("ls", path).err
        assert "truncated" in tfdig("verify", path, exit=1).out


def test_a_bad_record_is_damage_that_repair_drops(tfdig, tf, profiles, save, tmp_path):
    data = (profiles / "logs/eval" / NAME).read_bytes()
    path = save(data.replace(b"accuracy", b"accuraCy", 1))
    assert "checksum" in tfdig("ls", path, exit=1).err
    assert len(tfdig.json("repair", path, tmp_path / "fixed")["lost"]) == 1
    assert len(list(tf.compat.v1.train.summary_iterator(str(tmp_path / "fixed")))) == 7


def test_a_log_folder_has_runs(tfdig, profiles, tmp_path):
    logs = shutil.copytree(profiles / "logs", tmp_path / "logs")
    shutil.copy(logs / "eval" / NAME, logs / "eval" / (NAME + ".restarted"))
    (logs / "train" / (NAME + ".just-opened")).touch()
    rows = tfdig.json("ls", logs, "--select", "^loss$")
    assert [(r["run"], r["count"], r["last_step"]) for r in rows] == [
        ("eval", 6, 9),
        ("train", 10, 9),
    ]
    assert [r["files"] for r in tfdig.json("show", logs)["runs"]] == [2, 2]
    assert {line["run"] for line in tfdig.json_lines("cat", logs, "loss")} == {"eval", "train"}
    rows = scalars(tfdig, logs, "--run", "eval/", "--exclude", "acc")
    assert [(r["run"], r["step"], r["value"]) for r in rows[:2]] == [
        ("eval", "0", "1.25"),
        ("eval", "5", "0.5"),
    ]
    assert "eval, train" in tfdig("ls", logs, "--run", "test", exit=2).err
    assert "'loss'" in tfdig("cat", logs, "los", exit=2).err


def test_a_folder_that_links_to_itself(tfdig, profiles, tmp_path):
    logs = shutil.copytree(profiles / "logs", tmp_path / "logs")
    (logs / "again").symlink_to(".")
    assert "link" in tfdig("ls", logs, "--as", "events", exit=2).err


def test_events_beside_the_profilers_files(tfdig, profiles, tmp_path):
    logs = shutil.copytree(profiles / "logs", tmp_path / "logs")
    shutil.copytree(profiles / "profiler/plugins", logs / "train/plugins")
    assert "--as profile" in tfdig("show", logs).out
    assert tfdig.json("show", logs, "--as", "profile")["format"] == "xspace"
    assert tfdig.json("ls", logs, "--by", "device")[0]["name"] == "/host:CPU"
    assert tfdig.json("convert", logs, tmp_path / "t.json", "--to", "trace")["slices"] > 0


def test_stored_profiles_and_graphs(tfdig, tf, profiles, tmp_path):
    file = profiles / "logs/train" / NAME
    events = list(tf.compat.v1.train.summary_iterator(str(file)))
    stored = {e.tagged_run_metadata.tag: e.tagged_run_metadata.run_metadata for e in events}
    for source in (file, profiles / "logs"):
        assert tfdig("convert", source, "-", "--to", "graph").stdout == events[1].graph_def
        done = tfdig("convert", source, "-", "--to", "run_metadata", "--tag", "step8")
        assert done.stdout == stored["step8"]
    tfdig("diff", file, profiles / "steps.pb", "--tag", "step4", "--step", 0, "--step", 1)
    tfdig("diff", file, file, "--tag", "step4", "--tag", "step8", exit=1)
    assert "step4, step8" in tfdig("show", file, "--tag", "loss", exit=2).err
    for run in ("a", "b"):
        shutil.copytree(file.parent, tmp_path / run)
    assert "--run" in tfdig("show", tmp_path, "--tag", "step4", exit=2).err
    assert tfdig.json("show", tmp_path, "--tag", "step4", "--run", "b")["kind"] == "profile"


@pytest.mark.parametrize("words", [["ls", "--window", "1:2"], ["convert", "-", "--to", "trace"]])
def test_what_needs_a_profile_says_how_to_get_one(tfdig, profiles, words):
    assert "--tag" in tfdig(words[0], profiles / "logs", *words[1:], exit=2).err
