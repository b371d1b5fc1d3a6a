import shutil

import pytest


@pytest.fixture
def here(fixtures, tmp_path, monkeypatch):
    """A copy of the fixtures, as the current folder."""
    shutil.copytree(fixtures / "graph", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def text_graph(here):
    """Writes a GraphDef from nodes given as (name, op, inputs, more text) or as text."""

    def node(name, op, inputs="", more=""):
        listed = "".join(f'input: "{each}" ' for each in inputs.split())
        return f'node {{ name: "{name}" op: "{op}" {listed}{more} }}'

    def write(*nodes, path="graph.pbtxt"):
        lines = [each if isinstance(each, str) else node(*each) for each in nodes]
        (here / path).write_text("\n".join(lines))
        return path

    return write


@pytest.fixture
def run_frozen(tfdig, tf, here):
    """Freezes a model, and computes the result in TensorFlow."""

    def run(source, inputs, *flags):
        names = tfdig.json("freeze", source, "frozen.pb", "--force", *flags)
        tfdig("verify", "frozen.pb")
        ops = set(tfdig.json("show", "frozen.pb")["ops"])
        assert not [op for op in ops if "Var" in op or op.startswith(("Resource", "Restore"))]
        graph = tf.compat.v1.GraphDef.FromString((here / "frozen.pb").read_bytes())
        assert not [node.name for node in graph.node if node.op.endswith("PartitionedCall")]
        with tf.Graph().as_default(), tf.compat.v1.Session() as session:
            tf.import_graph_def(graph, name="")
            feeds = {names["inputs"][key]: value for key, value in inputs.items()}
            return session.run(names["outputs"], feeds)

    return run
