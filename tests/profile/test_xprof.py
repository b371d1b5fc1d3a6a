"""Fresh profiles, with XProf as the judge of their figures."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.extended

# In a process of its own, since XProf and TensorFlow each bring a copy of one runtime.
ASK_XPROF = """
import json, sys
from xprof.convert.raw_to_tool_data import xspace_to_tool_data
options = {"use_saved_result": False}
answers = [xspace_to_tool_data([sys.argv[1]], tool, options)[0] for tool in sys.argv[2:]]
print(json.dumps([json.loads(answer) for answer in answers]))
"""


def record(framework, folder):
    script = Path(__file__).with_name("record_training.py")
    subprocess.run([sys.executable, script, framework, folder], check=True)
    (file,) = folder.rglob("*.xplane.pb")
    return file


def xprof(file):
    """The rows of its tables of steps and of operations."""

    def rows(tables, key):
        for table in tables:
            keys = [column["id"] for column in table.get("cols", [])]
            if key in keys:
                cells = [[cell["v"] for cell in row["c"]] for row in table.get("rows", [])]
                return [dict(zip(keys, row, strict=False)) for row in cells]
        return []

    tools = ["input_pipeline_analyzer", "framework_op_stats"]
    steps, ops = json.loads(
        subprocess.check_output([sys.executable, "-c", ASK_XPROF, file, *tools])
    )
    return rows(steps, "stepnum"), rows(ops, "total_self_time")


def assert_steps_agree(tfdig, file, theirs):
    ours = tfdig.json("ls", file, "--by", "step")
    assert [row["duration_us"] / 1000 for row in ours] == pytest.approx(
        [r["stepTimeMs"] for r in theirs]
    )
    share = sum(r["infeedTimeMs"] for r in theirs) / sum(r["stepTimeMs"] for r in theirs)
    assert tfdig.json("show", file)["input_share"] == pytest.approx(share, abs=1e-5)


def assert_ops_agree(tfdig, file, theirs):
    expected = {r["operation"]: r["total_self_time"] for r in theirs if "MatMul" in r["type"]}
    ours = {
        r["name"]: r["self_us"]
        for r in tfdig.json("ls", file, "--by", "node")
        if "MatMul" in r["op"]
    }
    assert expected and ours == pytest.approx(expected)


def test_tensorflow(tfdig, tmp_path):
    file = record("tensorflow", tmp_path)
    steps, ops = xprof(file)
    assert len(steps) == 4
    assert_steps_agree(tfdig, file, steps)
    assert_ops_agree(tfdig, file, ops)
    assert "Map" in tfdig.json("show", file)["slowest_input_stage"]


def test_keras_has_steps_that_xprof_misses(tfdig, tmp_path):
    file = record("keras", tmp_path)
    assert [row["step"] for row in tfdig.json("ls", file, "--by", "step")] == [1, 2, 3, 4]
    assert tfdig.json("show", file)["input_recorded"]
    assert_ops_agree(tfdig, file, xprof(file)[1])


def test_jax(tfdig, tmp_path):
    file = record("jax", tmp_path)
    assert_steps_agree(tfdig, file, xprof(file)[0])
    gaps = tfdig.json("show", file)["idle_gaps"]
    assert "load_batch" in [work["name"] for gap in gaps for work in gap["host"]]
    assert "jit(step)/mlp" in [
        row["name"] for row in tfdig.json("ls", file, "--by", "scope", "--depth", 2)
    ]


def test_a_gpu_whose_kernels_outlast_their_step(tfdig, build_space, save):
    host, kernels = [], []
    for step, (delay, length) in enumerate([(40, 30), (60, 500), (40, 20)]):
        at, stats = 1000 * step, {"correlation_id": step + 1}
        host += [("train", at, 100, {"step_num": step, "_r": 1}), ("IteratorGetNext", at + 1, 45)]
        host += [("cuLaunchKernel", at + 30, 2, stats | {"device_id": 0})]
        kernels += [
            ("gemm", at + delay, length, stats | {"tf_op": "a:MatMul", "kernel_details": "regs:1"})
        ]
    planes = {"/host:CPU": {"main": host}, "/device:GPU:0": {"Stream #1": kernels}}
    space = build_space(planes, started_ns=10**18)
    for plane in space.planes:
        for table in (plane.event_metadata, plane.stat_metadata):
            for key in table:
                table[key].id = key
    file = save(space, "host.xplane.pb")
    steps, ops = xprof(file)
    spans = [row["device_span_us"] / 1000 for row in tfdig.json("ls", file, "--by", "step")]
    assert spans == pytest.approx([row["stepTimeMs"] for row in steps])
    assert_ops_agree(tfdig, file, ops)
