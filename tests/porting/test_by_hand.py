"""--transpose, --reshape, --split-into, --join, --rename-all, --cast and recipes, against NumPy."""

import itertools
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

import tfdig as module


def numbers(*shape, dtype="float32"):
    return np.random.default_rng(sum(shape)).integers(0, 120, shape).astype(dtype)


def converted(tfdig, arrays, *flags):
    np.savez("in.npz", **arrays)
    tfdig("convert", "in.npz", "out.npz", "--force", *flags)
    return dict(np.load("out.npz"))


def assert_same(found, wanted):
    assert sorted(found) == sorted(wanted)
    for name, array in wanted.items():
        np.testing.assert_array_equal(found[name], array, err_msg=name, strict=True)


def test_every_width_and_every_edge_of_a_tile(tfdig):
    shapes = [(1, 7), (3, 200), (16, 16), (64, 64), (67, 131), (0, 3), (5,), (), (2, 70, 33)]
    dtypes = ["bool", "uint8", "float16", "float32", "int64", "complex128"]
    arrays = {f"{d}{s}": numbers(*s, dtype=d) for d in dtypes for s in shapes}
    assert_same(converted(tfdig, arrays, "--transpose", "."), {k: v.T for k, v in arrays.items()})


def test_every_order_of_four_axes(tfdig):
    orders = {"".join(map(str, p)): p for p in itertools.permutations(range(4))}
    array = numbers(3, 18, 5, 70)
    flags = [f"--transpose={name}={','.join(name)}" for name in orders]
    found = converted(tfdig, dict.fromkeys(orders, array), *flags)
    assert_same(found, {name: array.transpose(axes) for name, axes in orders.items()})


@pytest.mark.parametrize(
    ("shape", "axes"),
    [((1100, 1001), (1, 0)), ((6001, 7, 900), (2, 0, 1)), ((2, 9_000_001), (1, 0))],
)
def test_a_tensor_of_many_pieces_in_bounded_memory(tfdig, shape, axes):
    array = np.arange(np.prod(shape), dtype="int32").reshape(shape)
    save_file({"w": array}, "in.safetensors")
    rule = "w=" + ",".join(map(str, axes))
    tfdig(
        "convert",
        "in.safetensors",
        "out.safetensors",
        "--transpose",
        rule,
        "--threads",
        2,
        memory_mb=140,
    )
    assert np.array_equal(load_file("out.safetensors")["w"], array.transpose(axes))


def test_split_and_join_are_each_others_inverse(tfdig):
    arrays = {f"layer{i}/qkv": numbers(4 + i, 12) for i in range(2)}
    parts = converted(tfdig, arrays, "--split-into", "qkv=query:6,key,value@-1")
    wanted = {}
    for name, array in arrays.items():
        for leaf, part in zip(["query", "key", "value"], np.split(array, [6, 9], 1), strict=True):
            wanted[name.replace("qkv", leaf)] = part
    assert_same(parts, wanted)
    assert_same(converted(tfdig, parts, "--join", "query,k[e,]{1,2}y,value=qkv@1"), arrays)


def test_casts_by_name_are_exceptions_to_a_general_one(tfdig):
    arrays = {"a/b/norm": numbers(3), "a/kernel": numbers(2), "step": numbers(dtype="int64")}
    flags = ["--cast", "norm=float64", "--cast", "float16", "--rename-all", "/=."]
    found = converted(tfdig, arrays, *flags)
    assert {k: v.dtype.name for k, v in found.items()} == {
        "a.b.norm": "float64",
        "a.kernel": "float16",
        "step": "int64",
    }


RECIPE = """\ufeff# fused attention
reshape kernel$=6,-1

--transpose 'kernel$'
join query,key=both
split-into both=first,second@1
rename-all /=.
exclude ^junk
cast second=float16
"""


def test_recipe_goes_in_order_and_any_part_can_be_read(tfdig):
    query, key = numbers(6, 2, 4), numbers(6, 2, 5)
    Path("steps.txt").write_bytes(RECIPE.replace("\n", "\r\n").encode())
    arrays = {"a/query/kernel": query, "a/key/kernel": key, "junk": key}
    both = np.concatenate([query.reshape(6, -1).T, key.reshape(6, -1).T])
    wanted = {"a.first.kernel": both[:, :3], "a.second.kernel": both[:, 3:].astype("float16")}
    assert_same(converted(tfdig, arrays, "--recipe", "steps.txt"), wanted)

    view = pickle.loads(pickle.dumps(module.open("in.npz").view(recipe="steps.txt")))
    assert_same(view.to_dict(), wanted)
    turned = view.view(transpose="first", reshape="first=9,6").lazy("a.first.kernel")
    np.testing.assert_array_equal(turned[2:7, 1:4], both[:, :3].T.reshape(9, 6)[2:7, 1:4])

    plan = tfdig.json("convert", "in.npz", "x.npz", "--recipe", "steps.txt", "--dry-run")
    (first,) = [row for row in plan if row.get("new_name") == "a.first.kernel"]
    assert first["shape"] == [18, 3] and first["joined"] == ["a/key/kernel"]
    assert first["steps"].startswith("reshape [6, 8], then transpose, then join 2")
    assert not Path("x.npz").exists()


@pytest.mark.parametrize(
    ("flags", "mention"),
    [
        ("--transpose kernal", "matches no tensor"),
        ("--transpose kernel=0,0", "no order of the axes"),
        ("--transpose kernel=a", "REGEX=AXES"),
        ("--reshape kernel=5,-1", "[4, 6] cannot become [5, -1]"),
        ("--reshape kernel=-1,-1", "cannot become"),
        ("--split-into kernel=a,b,c", "3 equal parts"),
        ("--split-into kernel=a,b@2", "no axis 2"),
        ("--join kernel,bias=both", "cannot be joined"),
        ("--join kernel,absent=both", "no tensor is the part 'absent'"),
        ("--cast kernel=int8", "not int8"),
        ("--as-is kernel", "only with --layout"),
        ("--recipe in.npz", "in.npz: line 1"),
    ],
)
def test_refusals(tfdig, flags, mention):
    np.savez("in.npz", kernel=numbers(4, 6), bias=numbers(6))
    assert mention in tfdig("convert", "in.npz", "out.npz", *flags.split(), exit=2).err
    assert not Path("out.npz").exists()


def test_the_manuals_python_and_its_recipe(tfdig, fixtures, monkeypatch):
    manual = (fixtures.parent.parent / "docs/porting.md").read_text()
    Path("steps.txt").write_text(re.search(r"^# Kernels of.*?(?=^```)", manual, re.M | re.S)[0])
    kernels = {f"a/{p}/kernel": numbers(768, 2, 3) + len(p) for p in ("query", "key", "value")}
    joined = np.concatenate([kernel.reshape(768, 6).T for kernel in kernels.values()])
    assert_same(converted(tfdig, kernels, "--recipe", "steps.txt"), {"a.in_proj_weight": joined})
    monkeypatch.chdir(fixtures)
    exec(re.search(r"^```python\n(.*?)^```", manual, re.M | re.S)[1], {})


def test_damage_under_a_view_is_found(tfdig):
    module.save_checkpoint("ckpt", {"w": numbers(4, 6)})
    data = Path("ckpt.data-00000-of-00001")
    data.write_bytes(data.read_bytes()[:-1] + b"\1")
    flags = ["--transpose", "w", "--reshape", "w=8,3", "--split-into", "w=a,b"]
    assert "checksum" in tfdig("convert", "ckpt", "out.npz", *flags, exit=1).err


def test_latest_joins_a_managers_checkpoints(tfdig, tf):
    checkpoint = tf.train.Checkpoint(w=tf.Variable(numbers(2, 3)))
    first = tf.train.CheckpointManager(checkpoint, "run", 5).save()
    for _ in range(2):
        tfdig(
            "convert",
            "run/ckpt-1",
            "run/turned",
            "--to=checkpoint",
            "--transpose=^w$",
            "--latest",
            "--force",
        )
    assert tf.train.latest_checkpoint("run") == "run/turned"
    assert tf.train.CheckpointManager(checkpoint, "run", 5).checkpoints == [first, "run/turned"]
    turned = tf.train.Checkpoint(w=tf.Variable(np.zeros((3, 2), "float32")))
    turned.restore("run/turned").assert_consumed()
    np.testing.assert_array_equal(turned.w, numbers(2, 3).T)

    Path("checkpoint").write_text("my notes")
    assert "no state file" in tfdig("convert", "run", "new.ckpt", "--latest", exit=2).err
    assert not Path("new.ckpt.index").exists()
