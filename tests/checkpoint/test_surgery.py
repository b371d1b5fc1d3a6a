"""TensorFlow restores what tfdig wrote, after each kind of edit."""

import os
import shutil

import ml_dtypes
import numpy as np
import pytest

VALUE = "/.ATTRIBUTES/VARIABLE_VALUE"


def test_a_copy_is_what_tensorflow_wrote(tfdig, save, tmp_path):
    prefix = save({"a": np.arange(5.0), "b": np.int8(3), "c": ["x", "yz"]})
    tfdig("convert", prefix, tmp_path / "copy", "--to", "checkpoint")
    for suffix in (".index", ".data-00000-of-00001"):
        assert (tmp_path / f"copy{suffix}").read_bytes() == (
            tmp_path / f"model{suffix}"
        ).read_bytes()


def test_a_saver_restores_into_a_third_partitioning(tfdig, tf, samples, tmp_path, load):
    source, target = samples / "partitioned/model.ckpt-100", tmp_path / "w.ckpt"
    tfdig("convert", source, target, "--partition", "^embedding=5@1", "--shards", 3)
    v1, wanted = tf.compat.v1, load(source)["embedding"]
    with tf.Graph().as_default(), v1.Session() as session:
        table = v1.get_variable("embedding", (100, 16), partitioner=v1.fixed_size_partitioner(7))
        v1.train.Saver().restore(session, str(target))
        np.testing.assert_array_equal(session.run(table.as_tensor()), wanted)
    with tf.Graph().as_default():
        parts = v1.get_variable("e", (100, 16), partitioner=v1.fixed_size_partitioner(5, axis=1))
        specs = [part._save_slice_info.spec for part in parts]
    assert [
        s["spec"] for s in tfdig.json("ls", target, "--select", "^embedding$")[0]["slices"]
    ] == specs


def test_dtypes_that_cannot_be_joined_are_those_warned_of(tfdig, tf, save, tmp_path):
    names = (
        "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 bfloat16 float32 float64"
    )
    names += " complex64 complex128 float8_e5m2 int4 uint4"
    prefix = save({n: np.ones(4, getattr(ml_dtypes, n, n)) for n in names.split()})
    for name in names.split():
        target = str(tmp_path / f"{name}.ckpt")
        warned = "cannot join" in tfdig("convert", prefix, target, "--partition", f"^{name}$=2").err
        try:
            tf.raw_ops.RestoreV2(
                prefix=target, tensor_names=[name], shape_and_slices=[""], dtypes=[name]
            )
            joined = True
        except tf.errors.OpError:
            joined = False
        assert joined != warned, name


def test_shards_stay_under_the_size(tfdig, save, tmp_path, load, assert_same):
    tensors = {
        "wide": np.arange(3000.0).reshape(2, 1500),
        "small": np.ones(5),
        "text": np.array([b"a"] * 9, object),
    }
    files = tfdig.json("convert", save(tensors), tmp_path / "w.ckpt", "--max-shard-size", "4KB")[
        "paths"
    ]
    assert max(map(os.path.getsize, files[1:])) <= 4000
    assert_same(load(tmp_path / "w.ckpt"), tensors)


def test_v1_is_upgraded(tfdig, samples, tmp_path, load, assert_same):
    tfdig("convert", samples / "mixed/v1.ckpt", tmp_path / "w.ckpt")
    assert_same(load(tmp_path / "w.ckpt"), load(samples / "mixed/v2"))


def test_an_iterator_and_a_table_survive_a_rename(tfdig, tf, tmp_path):
    def objects():
        table = tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, -1)
        return tf.train.Checkpoint(rows=iter(tf.data.Dataset.range(9)), table=table)

    old, new = objects(), objects()
    old.table.insert("a", next(old.rows) + 7)
    tfdig("convert", old.write(tmp_path / "a"), tmp_path / "b.ckpt", "--rename", "^=moved_")
    new.read(tmp_path / "b.ckpt").assert_consumed()
    assert (int(next(new.rows)), int(new.table.lookup(tf.constant("a")))) == (1, 7)


def pair(tf, first=0.0, second=0.0):
    inner = tf.train.Checkpoint(a=tf.Variable([first] * 4), b=tf.Variable([second] * 4))
    return tf.train.Checkpoint(net=inner)


@pytest.mark.parametrize(
    "edit", [["--rename", "^net/(.)=other/\\1x"], ["--partition", ".=3"], ["--max-shard-size", 8]]
)
def test_an_object_restore_follows_the_edit(tfdig, tf, tmp_path, edit):
    tfdig("convert", pair(tf, 1.0, 2.0).write(tmp_path / "a"), tmp_path / "b.ckpt", *edit)
    restored = pair(tf)
    restored.read(tmp_path / "b.ckpt").assert_consumed()
    assert (restored.net.a[3], restored.net.b[0]) == (1, 2)


def test_what_is_left_out_is_not_matched(tfdig, tf, tmp_path):
    tfdig(
        "convert",
        pair(tf, 1.0, 2.0).write(tmp_path / "a"),
        tmp_path / "b.ckpt",
        "--select",
        "net/a",
    )
    restored = pair(tf)
    status = restored.read(tmp_path / "b.ckpt")
    assert (restored.net.a[0], restored.net.b[0]) == (1, 0)
    with pytest.raises(AssertionError, match="not bound"):
        status.assert_existing_objects_matched()


def test_an_object_restore_takes_what_was_cast(tfdig, tf, tmp_path):
    source = tf.train.Checkpoint(w=tf.Variable([1.5]), step=tf.Variable(7)).write(tmp_path / "a")
    tfdig("convert", source, tmp_path / "b.ckpt", "--cast", "bfloat16")
    restored = tf.train.Checkpoint(w=tf.Variable([0.0], dtype=tf.bfloat16), step=tf.Variable(0))
    restored.read(tmp_path / "b.ckpt").assert_consumed()
    assert (float(restored.w[0]), int(restored.step)) == (1.5, 7)


def test_merged_sources_restore_as_one(tfdig, tf, tmp_path):
    halves = [
        tf.train.Checkpoint(net=tf.train.Checkpoint(**{name: tf.Variable([value] * 4)})).write(
            tmp_path / name
        )
        for name, value in (("a", 1.0), ("b", 2.0))
    ]
    tfdig("convert", *halves, tmp_path / "m.ckpt")
    restored = pair(tf)
    restored.read(tmp_path / "m.ckpt").assert_consumed()
    assert (restored.net.a[0], restored.net.b[0]) == (1, 2)
    assert (
        f"net/a{VALUE}"
        in tfdig("convert", halves[0], tmp_path / "m.ckpt", tmp_path / "x.ckpt", exit=2).err
    )


def test_keras_weights_stay_although_the_optimizer_keys_them(tfdig, tf, samples, tmp_path, load):
    dropped = tfdig.json("convert", samples / "keras", tmp_path / "w.ckpt", "--drop-optimizer")[
        "dropped"
    ]
    assert len(dropped) == 12
    layers = tf.keras.layers
    model = tf.keras.Sequential(
        [
            tf.keras.Input((4,)),
            layers.Embedding(100, 8),
            layers.Flatten(),
            layers.Dense(16),
            layers.Dense(3),
        ]
    )
    tf.train.Checkpoint(model=model).restore(str(tmp_path / "w.ckpt")).assert_consumed()
    saved = load(samples / "keras/ckpt-2")
    for i, weight in enumerate(model.get_weights()):
        np.testing.assert_array_equal(weight, saved[f"optimizer/_trainable_variables/{i}{VALUE}"])


def test_slots_go_under_any_name(tfdig, tf, tmp_path, load):
    weight = tf.Variable([1.0])
    adam = tf.compat.v1.train.AdamOptimizer()
    adam.apply_gradients([(weight, weight)])
    source = tf.train.Checkpoint(optimizer_gate=weight, trainer=adam).write(tmp_path / "a")
    tfdig("convert", source, tmp_path / "w.ckpt", "--drop-optimizer")
    assert list(load(tmp_path / "w.ckpt")) == [f"optimizer_gate{VALUE}"]


def test_slots_go_by_name_without_a_graph(tfdig, save, tmp_path, load):
    kept = ["Adam/w", "attention/v", "w"]
    slots = ["w/Adam", "w/Adam_1", "w/adam_m", "w/Momentum", "beta1_power", "training/Adam/w/v"]
    done = tfdig(
        "convert", save(dict.fromkeys(kept + slots, 1.0)), tmp_path / "w.ckpt", "--drop-optimizer"
    )
    assert sorted(load(tmp_path / "w.ckpt")) == kept
    assert all(f"'{slot}'" in done.err for slot in slots)


def test_variable_names_fall_back_to_paths(tfdig, tf, tmp_path, load):
    named = {
        key: tf.Variable(1.0, name=name)
        for key, name in (("a", "dense/kernel"), ("b", "twin"), ("c", "twin"))
    }
    source = tf.train.Checkpoint(**named).write(tmp_path / "a")
    tfdig("convert", source, tmp_path / "w.ckpt", "--variable-names")
    assert sorted(load(tmp_path / "w.ckpt")) == ["b", "c", "dense/kernel"]


@pytest.mark.parametrize(
    "table",
    [
        b"a,b\nb,a",
        b'\xef\xbb\xbfOld Name;New Name\r\n\r\n"a";"b"\r\nb ; a\r\n;\r\n',
        "Renames\t\nFROM\tTO\na\tb\nb\ta\n".encode("utf-16"),
        b"note,new,old\nswapped,b,a\n,a,b\n",
    ],
)
def test_a_rename_file_as_people_save_it(tfdig, save, tmp_path, load, table):
    (tmp_path / "names.csv").write_bytes(table)
    tfdig(
        "convert",
        save({"a": 1, "b": 2, "c": 3}),
        tmp_path / "w.ckpt",
        "--rename-file",
        tmp_path / "names.csv",
    )
    assert load(tmp_path / "w.ckpt") == {"a": 2, "b": 1, "c": 3}


def test_a_typo_in_a_rename_file_is_no_header(tfdig, save, tmp_path):
    (tmp_path / "names.csv").write_text("kernal,w\n")
    done = tfdig(
        "convert",
        save({"kernel": 1}),
        tmp_path / "w.ckpt",
        "--rename-file",
        tmp_path / "names.csv",
        exit=2,
    )
    assert "line 1: no tensor is named 'kernal'; did you mean 'kernel'?" in done.err


def test_a_dry_run_writes_nothing(tfdig, samples, tmp_path):
    flags = [
        "--dry-run",
        "--select",
        "bias$",
        "--rename",
        "dense=d",
        "--cast",
        "half",
        "--partition",
        "d=2",
    ]
    plan = tfdig.json("convert", samples / "partitioned", tmp_path / "w.ckpt", *flags)
    assert plan[0] == {
        "name": "dense/bias",
        "new_name": "d/bias",
        "dtype": "float16",
        "shape": [6],
        "parts": 2,
    }
    assert plan[1] == {"name": "dense/bias/Momentum", "dropped": "not selected"}
    assert not os.listdir(tmp_path)


def test_average_sums_in_double(tfdig, save, tmp_path, load, assert_same):
    rng = np.random.default_rng(0)
    floats = {
        "half": np.float16,
        "single": np.float32,
        "tiny": ml_dtypes.float8_e4m3fn,
        "z": np.complex64,
    }
    runs = [
        {name: rng.normal(0, 50, 600_000).astype(dtype) for name, dtype in floats.items()}
        | {"step": np.int64(i)}
        for i in range(4)
    ]
    tfdig("average", *(save(run, f"c{i}") for i, run in enumerate(runs)), tmp_path / "mean")
    wide = {name: complex if name == "z" else float for name in floats}
    wanted = {
        name: (sum(run[name].astype(wide[name]) for run in runs) / 4).astype(t)
        for name, t in floats.items()
    }
    assert_same(load(tmp_path / "mean"), wanted | {"step": np.int64(3)})


def test_an_average_restores_by_object_and_refuses_strangers(tfdig, tf, save, tmp_path):
    sources = [pair(tf, x, -x).write(tmp_path / f"c{x}") for x in (1.0, 2.0)]
    tfdig("average", *sources, tmp_path / "mean")
    restored = pair(tf)
    restored.read(tmp_path / "mean").assert_consumed()
    assert restored.net.b[0] == -1.5
    stranger = save({f"net/a{VALUE}": [1.0], f"net/b{VALUE}": [1.0] * 4})
    assert "net/a" in tfdig("average", sources[0], stranger, tmp_path / "x", exit=2).err


@pytest.mark.parametrize("shards", [1, 3])
def test_a_checkpoint_is_rewritten_in_place(tfdig, samples, tmp_path, load, assert_same, shards):
    prefix = shutil.copytree(samples / "partitioned", tmp_path / "run") / "model.ckpt-100"
    before = load(prefix)
    words = [
        "convert",
        prefix,
        prefix,
        "--to",
        "checkpoint",
        "--partition",
        ".=2",
        "--shards",
        shards,
    ]
    assert "--force" in tfdig(*words, exit=2).err
    tfdig(*words, "--force")
    assert_same(load(prefix), before)
    assert len(os.listdir(prefix.parent)) == 3 + shards
