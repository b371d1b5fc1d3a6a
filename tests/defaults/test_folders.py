"""Which files a path means."""

import json
import os
import random
import shutil

import pytest

POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"
LAYOUTS = {
    "numbered": [f"train-{i:05}-of-00003" for i in range(3)],
    "from_one": [f"train-{i}-of-3.tfrecord" for i in range(1, 4)],
    "gzip": [f"train-{i:05}-of-00003.gz" for i in range(3)],
    "hadoop": [f"part-r-{i:05}" for i in range(3)],
    "loose": ["test.bin", "train.bin", "val.bin"],
    "mixed": ["test.tfrecord", "train-00000-of-00002.tfrecord", "train-00001-of-00002.tfrecord"],
    "partitioned": ["day=1/part-0.tfrecord", "day=1/part-1.tfrecord", "day=2/part-0.tfrecord"],
    "tfds": [f"_toy-train.tfrecord-{i:05}-of-00003" for i in range(3)],
}
COUNTED = {"numbered", "from_one", "gzip", "tfds"}


@pytest.fixture
def lay_out(write_records):
    def make(folder, layout):
        names = LAYOUTS[layout]
        files = [write_records(folder / n, range(4 * i, 4 * i + 4)) for i, n in enumerate(names)]
        if layout == "tfds":
            info = {"name": "_toy", "splits": [{"name": "train", "shardLengths": ["4"] * 3}]}
            (folder / "dataset_info.json").write_text(json.dumps(info))
        return files

    return make


def spoil(file, how):
    content = file.read_bytes()
    file.unlink()
    if how == "dangling":
        file.symlink_to("nowhere")
    else:
        spoiled = {
            "flipped": bytes([content[0] ^ 4]) + content[1:],
            "zeroed": bytes(len(content)),
            "pointer": POINTER,
            "page": b"<!DOCTYPE html><html>Sign in</html>",
        }
        file.write_bytes(spoiled[how])


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("how", ["flipped", "zeroed", "pointer", "page", "dangling"])
def test_a_spoiled_shard_is_still_a_shard(tfdig, lay_out, tmp_path, layout, how):
    file = lay_out(tmp_path / "d", layout)[1]
    spoil(file, how)
    assert str(file) in tfdig("verify", tmp_path / "d", exit=1).out
    tfdig("convert", tmp_path / "d", tmp_path / "all.tfrecord", exit=1)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_row_is_read_once_or_reported(tfdig, lay_out, write_records, tmp_path, layout):
    for seed in range(25):
        rng, folder = random.Random(seed), tmp_path / str(seed)
        holders = {file: range(4 * i, 4 * i + 4) for i, file in enumerate(lay_out(folder, layout))}
        lost = set()
        for step in range(rng.randint(1, 2)):
            file = rng.choice(sorted(f for f in holders if f.is_file()))
            action = rng.choice(["damage", "remove", "add", "rename", "side", "copy"])
            if action == "damage":
                spoil(file, rng.choice(["flipped", "zeroed", "pointer", "dangling"]))
            elif action == "remove" and layout in COUNTED:
                file.unlink()
                lost |= set(holders.pop(file))
            elif action == "add":
                numbers = range(100 + step, 101 + step)
                name = rng.choice(["extra{}.tfrecord", "extra{}", "more/extra{}.tfrecord"])
                holders[write_records(folder / name.format(step), numbers)] = numbers
            elif action == "rename":
                name = rng.choice([f"{file.name}.bak", f"moved{step}", f"moved{step}.txt"])
                holders[file.rename(file.with_name(name))] = holders.pop(file)
            elif action == "side":
                suffix = rng.choice([".spec", ".sha256", ".idx", ":Zone.Identifier"])
                write_records(file.with_name(file.name + suffix), [999])
            elif action == "copy":
                shutil.copy(file, file.with_name(file.name + ".bak"))

        done = tfdig("verify", folder, "--json", exit=(0, 1, 2))
        if done.returncode != 0:
            assert str(folder) in done.out + done.err, seed
            continue
        assert not lost, seed
        left_out = [entry["path"] for entry in json.loads(done.out)["left_out"]]
        read = [
            number
            for file, numbers in holders.items()
            if str(file) not in left_out and str(file.parent) not in left_out
            for number in numbers
        ]
        rows = tfdig.json_lines("cat", folder)
        assert sorted(int(row.split()[1]) for row in rows) == sorted(read), seed


def test_an_empty_file_among_gzip_files_is_cut(tfdig, lay_out, tmp_path):
    lay_out(tmp_path / "gzip", "gzip")[1].write_bytes(b"")
    assert "truncated" in tfdig("verify", tmp_path / "gzip", exit=1).out
    lay_out(tmp_path / "plain", "hadoop")[1].write_bytes(b"")
    assert tfdig.json("verify", tmp_path / "plain")["records"] == 8


def test_what_is_left_out_is_named(tfdig, lay_out, rows_of, write_records, tmp_path):
    lay_out(tmp_path, "mixed")
    write_records(tmp_path / "test.tfrecord.spec", [99])
    write_records(tmp_path / "val/a.tfrecord", [98])
    (tmp_path / "LICENSE").write_text("free")
    assert rows_of(tmp_path) == rows_of(tmp_path / "*") == list(range(12))
    for verb in ("show", "verify"):
        left_out = tfdig.json(verb, tmp_path)["left_out"]
        assert {os.path.basename(e["path"]): e["reason"] for e in left_out} == {
            "LICENSE": "no TFRecord file",
            "test.tfrecord.spec": "a side file",
            "val": "a folder",
        }
    assert "val (a folder)" in tfdig("convert", tmp_path, "-", "--to", "tfrecord").err


def test_a_glob_misses_only_what_it_would_match(tfdig, lay_out, rows_of, tmp_path):
    lay_out(tmp_path, "numbered")[1].unlink()
    assert "00001-of-00003" in tfdig("verify", tmp_path / "train-*", exit=1).out
    assert rows_of(tmp_path / "train-0000[02]-*") == [0, 1, 2, 3, 8, 9, 10, 11]


@pytest.mark.parametrize(
    "other", ["train-00000-of-00001", "train-00000-of-00003.gz", "train", "train.gz"]
)
def test_two_sets_of_one_name(tfdig, lay_out, rows_of, write_records, tmp_path, other):
    lay_out(tmp_path, "numbered")
    write_records(tmp_path / other, [0])
    for path in (tmp_path, tmp_path / "train*"):
        assert f"'{other}'" in tfdig("show", path, exit=2).err
    assert rows_of(tmp_path / "train@3") == list(range(12))


def test_a_template_names_the_shards(tfdig, rows_of, write_records, tmp_path):
    template = "{SPLIT}/{DATASET}.{SHARD_INDEX}.{NUM_SHARDS}"
    split = {"name": "train", "shardLengths": ["1", "2"], "filepathTemplate": template}
    (tmp_path / "dataset_info.json").write_text(json.dumps({"name": "toy", "splits": [split]}))
    write_records(tmp_path / "train/toy.00000.00002", [0])
    write_records(tmp_path / "train/toy.00001.00002", [1, 2])
    assert rows_of(tmp_path) == [0, 1, 2]


def test_the_highest_version_is_served(tfdig, fixtures, tmp_path):
    shutil.copytree(fixtures / "graph/digits", tmp_path / "9")
    shutil.copytree(fixtures / "graph/digits", tmp_path / "10")
    (tmp_path / "9/saved_model.pb").write_bytes(b"x")
    assert "version 10" in tfdig("verify", tmp_path).err


def test_a_training_folder(tfdig, tf, tmp_path):
    variable = tf.Variable(1.0)
    checkpoint = tf.train.Checkpoint(v=variable)
    checkpoint.write(str(tmp_path / "run/ckpt-1"))
    variable.assign(2.0)
    checkpoint.write(str(tmp_path / "run/best/ckpt-1"))
    for stated in ("best/ckpt-1", "/gone/run/best/ckpt-1", tmp_path / "run/best/ckpt-1"):
        (tmp_path / "run/checkpoint").write_text(f'model_checkpoint_path: "{stated}"')
        assert tfdig.json("cat", tmp_path / "run", "v")["values"] == [2.0]
    tfdig("verify", tmp_path / "run")
    spoil(tmp_path / "run/ckpt-1.data-00000-of-00001", "flipped")
    assert "run/ckpt-1.data" in tfdig("verify", tmp_path / "run", exit=1).out
