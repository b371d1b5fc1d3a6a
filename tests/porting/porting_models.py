"""What the tests of moving weights share."""

import numpy as np


def randomize(model, seed=0):
    """Fresh layers hold zeros and ones, under which a wrong layout would go unseen."""
    rng = np.random.default_rng(seed)
    for weight in model.weights:
        if "float" not in str(weight.dtype):
            continue
        values = rng.uniform(-0.5, 0.5, tuple(weight.shape)).astype("float32")
        weight.assign(values + 1 if "variance" in weight.name else values)
    return model


def sample(*shape):
    return np.random.default_rng(1).standard_normal(shape).astype("float32")


def run_in_session(tf, folder, value, key="serving_default"):
    """As TensorFlow Serving loads and runs a model."""
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        meta = tf.compat.v1.saved_model.load(session, ["serve"], str(folder))
        (source,) = meta.signature_def[key].inputs.values()
        (result,) = meta.signature_def[key].outputs.values()
        return session.run(result.name, {source.name: value})


def run_loaded(tf, folder, value):
    loaded = tf.saved_model.load(str(folder))
    (result,) = loaded.signatures["serving_default"](tf.constant(value)).values()
    return result.numpy()
