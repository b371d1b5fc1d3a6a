"""Profiles and event files."""

from __future__ import annotations

import csv
import subprocess
from pathlib import Path

from harness import OUT, Job, built_package

RECORDS = 200_000


def write_step(path: Path, records: int) -> None:
    """Four interleaved chains of nodes, each reading its own chain and the next one."""
    from tensorflow.core.protobuf.config_pb2 import RunMetadata

    def name(i: int) -> str:
        return f"chain{i % 4}/block{i // 200}/node{i}"

    run = RunMetadata()
    device = run.step_stats.dev_stats.add(device="/job:worker/replica:0/task:0/device:CPU:0")
    for i in range(records):
        inputs = ", ".join(name(j) for j in (i - 4, i - 7) if j >= 0)
        node = device.node_stats.add(
            node_name=name(i),
            timeline_label=f"{name(i)} = {('Conv2D', 'BiasAdd', 'Tanh')[i % 3]}({inputs})",
            all_start_micros=1_700_000_000_000_000 + 25 * i,
            all_end_rel_micros=20 + i * 7919 % 75,
        )
        tensor = node.output.add().tensor_description
        tensor.dtype = 1
        tensor.shape.dim.add(size=256)
        tensor.allocation_description.requested_bytes = 1024
        tensor.allocation_description.allocator_name = "cpu"
    path.write_bytes(run.SerializeToString())


def make_step(folder: Path) -> None:
    write_step(folder / "run.pb", RECORDS)


def make_events(folder: Path) -> None:
    """Four runs of 50,000 steps, with five scalars in each step."""
    import tensorflow as tf
    from tensorflow.core.util.event_pb2 import Event

    for run in range(4):
        (folder / f"run{run}").mkdir()
        with tf.io.TFRecordWriter(str(folder / f"run{run}/events.out.tfevents.0")) as writer:
            writer.write(Event(wall_time=1.7e9, file_version="brain.Event:2").SerializeToString())
            for step in range(50_000):
                values = [{"tag": f"metric{k}", "simple_value": k / (1 + step)} for k in range(5)]
                event = Event(wall_time=1.7e9 + step, step=step, summary={"value": values})
                writer.write(event.SerializeToString())


def write_kernels(folder: Path, steps: int) -> None:
    """Each step launches 1,000 kernels of 250 kinds on the host, and runs them on a GPU."""
    from tensorflow.tsl.profiler.protobuf.xplane_pb2 import XSpace

    space = XSpace()
    gpu, host = space.planes.add(name="/device:GPU:0"), space.planes.add(id=1, name="/host:CPU")
    for plane in gpu, host:
        for key, name in enumerate(["correlation_id", "tf_op", "step_num", "_r"], 1):
            plane.stat_metadata[key].MergeFrom(type(plane.stat_metadata[key])(id=key, name=name))
    kernels = [f"fused_kernel_{k}" for k in range(250)]
    for plane, names in (gpu, kernels), (host, ["train", "cuLaunchKernel"]):
        for key, name in enumerate(names, 1):
            plane.event_metadata[key].id, plane.event_metadata[key].name = key, name
    stream, thread = gpu.lines.add(name="Stream #1(Compute)"), host.lines.add(name="python")
    for step in range(steps):
        start = step * 20_000_000_000
        marks = [{"metadata_id": 3, "int64_value": step}, {"metadata_id": 4, "int64_value": 1}]
        thread.events.add(metadata_id=1, offset_ps=start, duration_ps=19_000_000_000, stats=marks)
        for k in range(1000):
            at, link = start + 15_000_000 * k, {"metadata_id": 1, "uint64_value": step * 1000 + k}
            op = {"metadata_id": 2, "str_value": f"model/block{k // 4}/op{k}:MatMul"}
            thread.events.add(metadata_id=2, offset_ps=at, duration_ps=4_000_000, stats=[link])
            run = {"offset_ps": at + 6_000_000, "duration_ps": 2_000_000 + k * 7919 % 9_000_000}
            stream.events.add(metadata_id=1 + k % 250, stats=[link, op], **run)
    (folder / "host.xplane.pb").write_bytes(space.SerializeToString())


def make_kernels(folder: Path) -> None:
    write_kernels(folder, 100)


def tabulate_with_xprof() -> None:
    from xprof.convert.raw_to_tool_data import xspace_to_tool_data

    uncached = {"use_saved_result": False}
    xspace_to_tool_data(["kernels/host.xplane.pb"], "framework_op_stats", uncached)


def draw_with_timeline() -> None:
    from tensorflow.core.protobuf.config_pb2 import RunMetadata
    from tensorflow.python.client.timeline import Timeline

    step = RunMetadata.FromString(Path("step/run.pb").read_bytes()).step_stats
    (OUT / "trace.json").write_text(Timeline(step).generate_chrome_trace_format())


def export_with_summary_iterator() -> None:
    import tensorflow as tf

    with (OUT / "scalars.csv").open("w", newline="") as file:
        rows = csv.writer(file)
        for path in sorted(Path("events").rglob("events.*")):
            for event in tf.compat.v1.train.summary_iterator(str(path)):
                rows.writerows(
                    (path.parent.name, value.tag, event.step, event.wall_time, value.simple_value)
                    for value in event.summary.value
                )


def load_with_tensorboard() -> None:
    """Its Rust server, until the log says that every scalar is loaded. No client asks for them."""
    from tensorboard_data_server import server_binary

    words = [server_binary(), "--logdir=events", "--host=127.0.0.1", "--port=0", "--reload=once"]
    words += ["--samples-per-plugin=scalars=all", "--checksum", "--verbose"]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as server:
        finished = any(b"Finished load cycle" in line for line in server.stderr or [])
        server.kill()
    if not finished:
        raise RuntimeError("TensorBoard's server stopped before it had loaded the log")


def scalars_as_arrow() -> None:
    import pyarrow

    pyarrow.table(built_package().open("events"))


JOBS = [
    Job(
        "trace",
        make_step,
        "timeline.py",
        draw_with_timeline,
        "tfdig convert step/run.pb out/trace.json",
    ),
    Job(
        "xspace",
        make_kernels,
        "XProf",
        tabulate_with_xprof,
        "tfdig ls kernels/host.xplane.pb --by node",
        enlarge=lambda _, large: write_kernels(large, 1000),
    ),
    Job(
        "scalars", make_events, "TensorBoard's Rust loader", load_with_tensorboard, scalars_as_arrow
    ),
    Job(
        "scalars_csv",
        make_events,
        "summary_iterator",
        export_with_summary_iterator,
        "tfdig convert events out/scalars.csv",
    ),
]
