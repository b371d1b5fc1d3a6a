"""Making TFRecords and reading TensorFlow's values, for the tests of datasets."""

import shutil

import pytest


@pytest.fixture
def data(fixtures, tmp_path):
    """A copy of the fixtures, to damage."""
    return shutil.copytree(fixtures / "dataset", tmp_path / "data")


@pytest.fixture
def write_records(tf, tmp_path):
    def write(name, records, compression=""):
        with tf.io.TFRecordWriter(str(tmp_path / name), compression) as writer:
            for record in records:
                writer.write(record)
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def read_records(tf):
    def read(paths, compression=""):
        files = [str(path) for path in paths] if isinstance(paths, list) else str(paths)
        return list(tf.data.TFRecordDataset(files, compression).as_numpy_iterator())

    return read


@pytest.fixture(scope="session")
def example(tf):
    def make(**features):
        kinds = {int: "int64_list", float: "float_list", bytes: "bytes_list"}
        lists = {name: {kinds[type(v[0])]: {"value": v}} for name, v in features.items()}
        return tf.train.Example(features={"feature": lists}).SerializeToString(deterministic=True)

    return make
