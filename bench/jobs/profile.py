"""Profiles and event files."""

from __future__ import annotations

import csv
from pathlib import Path

from harness import OUT, Job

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


JOBS = [
    Job(
        "trace",
        make_step,
        "timeline.py",
        draw_with_timeline,
        "tfdig convert step/run.pb out/trace.json",
    ),
    Job(
        "scalars",
        make_events,
        "summary_iterator",
        export_with_summary_iterator,
        "tfdig convert events out/scalars.csv",
    ),
]
