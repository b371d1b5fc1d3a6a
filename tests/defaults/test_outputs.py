"""What an output may replace."""

import resource
import shutil
import subprocess

import numpy as np
import pytest


def tree(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture
def shapes(fixtures):
    return fixtures / "dataset/shapes.tfrecord"


@pytest.fixture
def weights(tmp_path_factory):
    def make(value, count=8):
        path = tmp_path_factory.mktemp("weights") / "w.npz"
        np.savez(path, **{f"w{i}": np.full(100, value, "f") for i in range(count)})
        return path

    return make


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("extract {s} image {d}", "extract {s} image {d} --limit 2"),
        ("convert {s} {d} --to snapshot --shards 3", "convert {s} {d} --to snapshot"),
        ("convert {s} {d} --to snapshot --snapshot-version 1", "convert {s} {d} --to snapshot"),
        ("convert {s} {d} --to snapshot", "convert {s} {d} --to snapshot --snapshot-version 1"),
    ],
)
def test_other_files_in_a_folder_stay(tfdig, shapes, tmp_path, first, second):
    mine, fresh = tmp_path / "mine", tmp_path / "fresh"
    (mine / "src").mkdir(parents=True)
    (mine / "empty").mkdir()
    own = {"src/main.c": b"int main;", "src/00000001.png": b"mine", "notes.txt": b"notes"}
    for name, content in own.items():
        (mine / name).write_bytes(content)
    tfdig(*first.format(s=shapes, d=mine).split(), exit=2)
    for call in (first, second):
        tfdig(*call.format(s=shapes, d=mine).split(), "--force")
    tfdig(*second.format(s=shapes, d=fresh).split())
    assert tree(mine) == own | tree(fresh)
    assert (mine / "empty").is_dir()


@pytest.mark.parametrize("name", ["o.tfrecord", "o.safetensors", "o.ckpt"])
@pytest.mark.parametrize(("before", "after"), [(4, 2), (None, 2), (3, None)])
def test_all_of_an_earlier_output_goes(tfdig, shapes, weights, tmp_path, name, before, after):
    source = shapes if name == "o.tfrecord" else weights(1)

    def write(folder, shards, *flags, exit=0):
        (tmp_path / folder).mkdir(exist_ok=True)
        sharding = ["--shards", shards] if shards else []
        return tfdig("convert", source, tmp_path / folder / name, *sharding, *flags, exit=exit)

    write("used", before)
    for file in (tmp_path / "used").iterdir():
        file.chmod(0o600)
    assert "--force" in write("used", after, exit=2).err
    write("used", after, "--force")
    write("fresh", after)
    assert tree(tmp_path / "used") == tree(tmp_path / "fresh")
    assert {file.stat().st_mode & 0o777 for file in (tmp_path / "used").iterdir()} == {0o600}


def test_force_spares_another_kind(tfdig, shapes, weights, tmp_path):
    model = tmp_path / "model"
    tfdig("convert", weights(1), model, "--to", "safetensors")
    before = model.read_bytes()
    for words in (
        ["convert", shapes, model, "--to", "jsonl"],
        ["repair", shapes, model],
        ["report", shapes, "-o", model],
    ):
        assert "same kind" in tfdig(*words, "--force", exit=2).err
    assert model.read_bytes() == before


@pytest.mark.parametrize(
    "call",
    [
        "o.ckpt --shards 4",
        "o.safetensors --shards 4",
        "o.npz",
        "o --to snapshot --shards 4",
        "o --to tfrecord --shards 4",
    ],
)
def test_two_writers_leave_one_output(tfdig, weights, tmp_path, call):
    sources = [weights(1), weights(2)]
    name, *flags = call.split()

    def race(folder, *more):
        words = [[tfdig.program, "convert", s, folder / name, *flags, *more] for s in sources]
        jobs = [subprocess.Popen(w, stdout=subprocess.PIPE, stderr=subprocess.PIPE) for w in words]
        return sorted((job.communicate(), job.returncode)[1] for job in jobs)

    wholes = []
    for i, source in enumerate(sources):
        (tmp_path / f"whole{i}").mkdir()
        tfdig("convert", source, tmp_path / f"whole{i}" / name, *flags)
        wholes.append(tree(tmp_path / f"whole{i}"))
    for turn in range(15):
        folder = tmp_path / str(turn)
        folder.mkdir()
        assert race(folder) == [0, 2]
        assert tree(folder) in wholes
        assert race(folder, "--force")[0] == 0
        assert tree(folder) in wholes


def test_a_file_that_appears_meanwhile_stays(tfdig, shapes, tmp_path):
    words = [tfdig.program, "index", "-", tmp_path / "o.idx", "--threads", "1"]
    job = subprocess.Popen(words, stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    while not list(tmp_path.glob(".tfdig-partial-*")):
        job.stdin.write(shapes.read_bytes())
        job.stdin.flush()
    (tmp_path / "o.idx").write_text("precious")
    assert b"during the work" in job.communicate()[1]
    assert (job.returncode, (tmp_path / "o.idx").read_text()) == (2, "precious")


def test_links_modes_and_standard_output(tfdig, shapes, tmp_path):
    (tmp_path / "disk").mkdir()
    (tmp_path / "disk/private").mkdir(0o700)
    (tmp_path / "folder").symlink_to("disk/private")
    (tmp_path / "a.tfrecord").symlink_to("disk/b.tfrecord")
    for flags in ([], ["--force"]):
        tfdig("convert", shapes, tmp_path / "folder", "--to", "snapshot", *flags)
        tfdig("convert", shapes, tmp_path / "a.tfrecord", *flags)
    assert (tmp_path / "folder").is_symlink() and (tmp_path / "a.tfrecord").is_symlink()
    assert (tmp_path / "disk/private").stat().st_mode & 0o777 == 0o700
    assert tfdig.json("show", tmp_path / "disk/private")["elements"] == 24
    assert (tmp_path / "disk/b.tfrecord").read_bytes() == shapes.read_bytes()
    assert tfdig("convert", shapes, "/dev/stdout", "--to", "tfrecord").stdout == shapes.read_bytes()


def test_a_mount_point(tfdig, shapes, tmp_path):
    script = 'mount -t tmpfs none "$1" && shift && "$@" && "$@" --force'
    write = [tfdig.program, "convert", shapes, tmp_path, "--to", "snapshot"]
    if subprocess.run(["unshare", "-rm", "true"], capture_output=True, check=False).returncode:
        pytest.skip("this user cannot make a mount namespace")
    subprocess.run(["unshare", "-rm", "sh", "-c", script, "", tmp_path, *write], check=True)


@pytest.mark.parametrize("name", ["o.ckpt", "o.safetensors"])
def test_many_shards_in_few_descriptors(tfdig, weights, tmp_path, name):
    source = weights(1, 600)
    for words in (
        ["convert", source, tmp_path / name, "--shards", "600"],
        ["diff", source, tmp_path / name],
    ):
        subprocess.run(
            [tfdig.program, *words],
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (200, 200)),
            capture_output=True,
            check=True,
        )


def test_a_model_keeps_its_weights(tfdig, tf, fixtures, tmp_path):
    graphs = shutil.copytree(fixtures / "graph", tmp_path / "graph")
    before = tree(graphs)
    own = [graphs / "digits/variables/variables", "--to", "checkpoint", "--force"]
    tfdig("convert", graphs / "gate.ckpt.meta", graphs / "gate.ckpt", "--force", exit=2)
    tfdig("convert", graphs / "digits", *own, "--nodes", exit=2)
    for edit in (["--cast", "float16"], ["--exclude", "bias"], ["--variable-names"]):
        assert "no longer load" in tfdig("convert", graphs / "digits", *own, *edit, exit=2).err
    assert tree(graphs) == before
    tfdig("convert", graphs / "digits", *own, "--shards", 2)
    assert tf.saved_model.load(str(graphs / "digits")).signatures
