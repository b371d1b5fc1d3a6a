"""The schemas, TensorFlow's classes for them, and an installed copy of the library."""

import importlib
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

# Importing tensorflow registers the rest.
TENSORFLOW_MODULES = [
    "tensorflow.core.framework.graph_transfer_info_pb2",
    "tensorflow.core.protobuf.bfc_memory_map_pb2",
    "tensorflow.core.protobuf.snapshot_pb2",
    "tensorflow.core.protobuf.tensor_bundle_pb2",
    "tensorflow.core.util.saved_tensor_slice_pb2",
    "tensorflow.tsl.profiler.protobuf.xplane_pb2",
]


@pytest.fixture(scope="session")
def our_files(tmp_path_factory):
    """The descriptor of each schema of the project."""
    from google.protobuf import descriptor_pb2, descriptor_pool

    compiled = tmp_path_factory.mktemp("schemas") / "set.pb"
    schemas = [str(path.relative_to(ROOT / "proto")) for path in ROOT.glob("proto/**/*.proto")]
    subprocess.run(
        ["protoc", "--include_imports", f"--descriptor_set_out={compiled}", *schemas],
        cwd=ROOT / "proto",
        check=True,
    )
    pool = descriptor_pool.DescriptorPool()
    for file in descriptor_pb2.FileDescriptorSet.FromString(compiled.read_bytes()).file:
        pool.Add(file)
    return [pool.FindFileByName(schema) for schema in schemas]


@pytest.fixture(scope="session")
def our_types(our_files):
    """The descriptor of every message, nested ones too."""
    types = [message for file in our_files for message in file.message_types_by_name.values()]
    for outer in types:
        types += [inner for inner in outer.nested_types if not inner.GetOptions().map_entry]
    return types


@pytest.fixture(scope="session")
def tensorflow_pool(tf):
    from google.protobuf import descriptor_pool

    for module in TENSORFLOW_MODULES:
        importlib.import_module(module)
    return descriptor_pool.Default()


@pytest.fixture(scope="session")
def message_class(tensorflow_pool):
    from google.protobuf import message_factory

    return lambda name: message_factory.GetMessageClass(tensorflow_pool.FindMessageTypeByName(name))


@pytest.fixture(scope="session")
def installed(build_folder, tmp_path_factory):
    """The prefix, moved after installing, so that nothing can depend on where it was."""
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run(["cmake", "--build", build_folder, "--target", "tfdig_library"], check=True)
    for component in ("command", "library"):
        install = ["cmake", "--install", build_folder, "--component", component]
        subprocess.run([*install, "--prefix", folder / "first"], check=True)
    return (folder / "first").rename(folder / "prefix")


@pytest.fixture(scope="session")
def build_programs(installed, tmp_path_factory):
    """Builds {file name: source} as examples/ is built, and returns the folder of the programs."""

    def build(sources):
        project = tmp_path_factory.mktemp("project")
        shutil.copy(ROOT / "examples/CMakeLists.txt", project)
        for name, source in sources.items():
            (project / name).write_text(source)
        settings = [f"-DCMAKE_PREFIX_PATH={installed}", "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror"]
        subprocess.run(["cmake", "-GNinja", "-B", "build", *settings], cwd=project, check=True)
        subprocess.run(["cmake", "--build", "build"], cwd=project, check=True)
        return project / "build"

    return build
