"""The exceptions of real TensorFlow and JAX, which ask for more than any machine can address."""

import os
import subprocess
import sys

import pytest

SIDE = 1 << 28
JAX_PROGRAM = f"""
import jax, jax.numpy as jnp

def pairs(seed):
    points = jnp.arange({SIDE}, dtype=jnp.float32) + seed
    return jnp.sin(points[:, None] - points[None, :])

jax.jit(pairs)(1.0).block_until_ready()
"""


def test_tensorflow_eager_and_in_a_graph(tfdig, tf):
    def fill(side):
        return tf.fill([side, side], 1.0, name="square")

    for run, op in [(fill, "Fill"), (tf.function(fill), "square")]:
        with pytest.raises(tf.errors.ResourceExhaustedError) as caught:
            run(tf.constant(SIDE))
        found = tfdig.json("show", "-", stdin=str(caught.value).encode())
        assert (found["memory"], found["op"], found["failures"]) == ("host", op, 1)
        assert (found["shape"], found["request_bytes"]) == ([SIDE, SIDE], 4 * SIDE**2)


@pytest.mark.extended
def test_jax_and_its_memory_usage_report(tfdig, tmp_path):
    settings = {"XLA_FLAGS": f"--xla_dump_to={tmp_path}", "JAX_PLATFORMS": "cpu"}
    words = [sys.executable, "-c", JAX_PROGRAM]
    run = subprocess.run(words, env=os.environ | settings, capture_output=True, check=False)
    found = tfdig.json("show", "-", stdin=run.stderr)
    assert (found["verdict"], found["request_bytes"]) == ("host_refused", 4 * SIDE**2)
    report = next(tmp_path.glob("*jit_pairs*memory-usage-report.txt"))
    found = tfdig.json("show", report, "--limit", "80GiB")
    assert found["verdict"] == "program_exceeds_limit"
    assert found["buffers"][0]["shape"] == f"f32[{SIDE},{SIDE}]"
