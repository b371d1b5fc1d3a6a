import numpy as np
import pytest


@pytest.fixture
def save(tf, tmp_path):
    """Has TensorFlow write {name: array} as a checkpoint, and returns its prefix."""

    def write(tensors, name="model"):
        prefix = tmp_path / name
        tf.raw_ops.SaveV2(
            prefix=str(prefix),
            tensor_names=list(tensors),
            shape_and_slices=[""] * len(tensors),
            tensors=[tf.constant(value) for value in tensors.values()],
        )
        return prefix

    return write


@pytest.fixture
def load(tf):
    """Has TensorFlow read a checkpoint, less its object graph."""

    def read(prefix):
        reader = tf.train.load_checkpoint(str(prefix))
        return {
            name: tf.raw_ops.RestoreV2(
                prefix=str(prefix), tensor_names=[name], shape_and_slices=[""], dtypes=[dtype]
            )[0].numpy()
            for name, dtype in reader.get_variable_to_dtype_map().items()
            if name != "_CHECKPOINTABLE_OBJECT_GRAPH"
        }

    return read


@pytest.fixture
def assert_same():
    def compare(got, wanted):
        assert sorted(got) == sorted(wanted)
        for name, value in wanted.items():
            a, b = np.asarray(got[name]), np.asarray(value)
            assert (a.dtype, a.shape) == (b.dtype, b.shape), name
            assert a.tolist() == b.tolist() if a.dtype == object else a.tobytes() == b.tobytes(), (
                name
            )

    return compare


@pytest.fixture
def samples(fixtures):
    return fixtures / "checkpoint"
