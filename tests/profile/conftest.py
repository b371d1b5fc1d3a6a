"""Profiles for the tests: recorded afresh by TensorFlow, or built record by record."""

import pytest

MICRO = 10**6
CPU = "/job:localhost/replica:0/task:0/device:CPU:0"


@pytest.fixture(scope="session")
def profiles(fixtures):
    return fixtures / "profile"


@pytest.fixture(scope="session")
def build_step(tf):
    """Makes a RunMetadata of (label, start, duration[, device[, node]]), in microseconds."""

    def record(run, label, start, duration, device=CPU, node=None):
        lists = run.step_stats.dev_stats
        stats = next((d for d in lists if d.device == device), None) or lists.add(device=device)
        stats.node_stats.add(
            node_name=node or label.split(" = ")[0],
            timeline_label=label,
            all_start_micros=1_700_000_000_000_000 + start,
            all_end_rel_micros=duration,
        )

    def build(*records):
        run = tf.compat.v1.RunMetadata()
        for fields in records:
            record(run, *fields)
        return run

    return build


@pytest.fixture
def build_space(tf):
    """Makes an XSpace of {plane: {line: [(name, start, duration, stats)]}}, in microseconds."""
    from tensorflow.tsl.profiler.protobuf.xplane_pb2 import XSpace

    def intern(table, name):
        key = next((k for k in table if table[k].name == name), len(table) + 1)
        table[key].name = name
        return key

    def add_event(plane, line, name, start, duration, stats=()):
        key = intern(plane.event_metadata, name)
        event = line.events.add(
            metadata_id=key, offset_ps=start * MICRO, duration_ps=duration * MICRO
        )
        for stat, value in dict(stats).items():
            added = event.stats.add(metadata_id=intern(plane.stat_metadata, stat))
            if isinstance(value, int):
                added.int64_value = value
            else:
                added.ref_value = intern(plane.stat_metadata, value)

    def build(planes, started_ns=None):
        space = XSpace()
        for name, lines in planes.items():
            plane = space.planes.add(name=name)
            for line_name, events in lines.items():
                line = plane.lines.add(
                    name=line_name, timestamp_ns=0 if started_ns else 17 * 10**17
                )
                for event in events:
                    add_event(plane, line, *event)
        if started_ns:
            plane = space.planes.add(name="Task Environment")
            key = intern(plane.stat_metadata, "profile_start_time")
            plane.stats.add(metadata_id=key, uint64_value=started_ns)
        return space

    return build


@pytest.fixture
def save(tmp_path):
    def write(content, name="run.pb"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.SerializeToString())
        return path

    return write


def branches(tf):
    """Training across two devices, with work that can run side by side."""
    x = tf.random.normal([128, 128])
    towers = []
    for i in range(4):
        with tf.device(f"/cpu:{i % 2}"), tf.name_scope(f"tower{i}"):
            left, right = tf.split(tf.tanh(x @ tf.Variable(tf.eye(128))), 2)
            towers.append(left * right)
    loss = tf.reduce_mean(tf.add_n(towers))
    return tf.compat.v1.train.AdamOptimizer().minimize(loss)


def loop(tf):
    """A node has a record for each turn."""
    weights = tf.Variable(tf.eye(32))
    return tf.while_loop(
        lambda i, _: i < 6,
        lambda i, x: (i + 1, tf.tanh(x @ weights)),
        (0, tf.random.normal([8, 32])),
    )


@pytest.fixture(scope="session")
def record_step(tf):
    v1 = tf.compat.v1
    config = v1.ConfigProto(device_count={"CPU": 2}, inter_op_parallelism_threads=4)

    def record(model):
        run = v1.RunMetadata()
        options = v1.RunOptions(trace_level=v1.RunOptions.FULL_TRACE, output_partition_graphs=True)
        with tf.Graph().as_default(), v1.Session(config=config) as session:
            fetch = {"branches": branches, "loop": loop}[model](tf)
            session.run(v1.global_variables_initializer())
            session.run(fetch, options=options, run_metadata=run)
        return run

    return record
