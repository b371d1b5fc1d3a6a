"""Seeded random messages between the C++ library and TensorFlow's own Java classes.

Each peer takes `write|read FOLDER COUNT`. For each type the folder has COUNT files TYPE.N, and the
same messages as the delimited stream TYPE. A peer prints a line PATH=VALUE for each value that it
wrote or read, so the two are compared by content and not through a second trip over the wire.
"""

import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.extended

PEERS = Path(__file__).parent / "java"
COUNT = 100
TYPES = [
    "SnapShot",
    "MemoryDump",
    "StepStats",
    "SaveSliceInfoDef",
    "GraphTransferConstNodeInfo",
    "GraphTransferInfo",
    "SnapshotTensorMetadata",
]


@pytest.fixture(scope="module")
def peers(build_programs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("java")
    maven = ["mvn", "-q", "-B", "-f", PEERS / "pom.xml", "dependency:copy-dependencies"]
    subprocess.run([*maven, f"-DoutputDirectory={folder}"], check=True)
    class_path = f"{folder}:{folder}/*"
    subprocess.run(["javac", "-cp", class_path, "-d", folder, PEERS / "Peer.java"], check=True)
    programs = build_programs({"peer.cc": (PEERS / "peer.cc").read_text()})
    return {"java": ["java", "-cp", class_path, "Peer"], "c++": [programs / "peer"]}


def values(peer, verb, folder):
    return sorted(subprocess.check_output([*peer, verb, folder, str(COUNT)]).splitlines())


@pytest.mark.parametrize(("writer", "reader"), [("java", "c++"), ("c++", "java")])
def test_one_reads_what_the_other_wrote(peers, tmp_path, writer, reader):
    written = values(peers[writer], "write", tmp_path)
    assert {line.split(b".")[0].decode() for line in written} == set(TYPES)
    assert len(written) > 10 * COUNT * len(TYPES)
    assert values(peers[reader], "read", tmp_path) == written


def test_java_reads_its_streams_back_from_the_command(peers, tfdig, tmp_path):
    written = values(peers["java"], "write", tmp_path)
    for name in TYPES:
        stream = tmp_path / name
        tfdig("convert", stream, tmp_path / "copy.pb", "--type", name, "--delimited")
        (tmp_path / "copy.pb").replace(stream)
    assert values(peers["java"], "read", tmp_path) == written
