"""Inputs of ordinary size, each written by TensorFlow or Keras."""

import numpy as np

RUNS, STEPS = 12, 10_000
SPIKE_RUN, SPIKE_STEP, SPIKE = 3, 5005, 9.0
BLOCKS = 32
CLASSES = 100


def loss(run, step):
    if (run, step) == (SPIKE_RUN, SPIKE_STEP):
        return SPIKE
    return float(np.float32((1 + run / 4) / (1 + step / 300) + step % 7 / 500))


def write_long_log(tf, folder):
    for run in range(RUNS):
        (folder / f"run{run:02}").mkdir(parents=True)
        with tf.io.TFRecordWriter(str(folder / f"run{run:02}/events.out.tfevents.1")) as writer:
            for step in range(STEPS):
                values = [{"tag": "loss", "simple_value": loss(run, step)}]
                if step % 100 == 0:
                    values.append({"tag": "margin", "simple_value": step / 1000 - run})
                event = tf.compat.v1.Event(wall_time=1, step=step, summary={"value": values})
                writer.write(event.SerializeToString())


def write_deep_model(tf, folder):
    """Several traced functions hold a copy each of its 32 convolutions."""
    rng = np.random.default_rng(1)
    model = tf.Module()
    model.kernels = [
        tf.Variable(rng.normal(size=(3, 3, 4, 4)).astype(np.float32), name=f"block{i}/kernel")
        for i in range(BLOCKS)
    ]
    offset = tf.constant(rng.normal(size=(16, 16, 4)).astype(np.float32))

    def forward(image):
        x = image + offset
        for i, kernel in enumerate(model.kernels):
            with tf.name_scope(f"block{i}"):
                strides = 2 if i == 7 else 1
                y = tf.nn.relu(tf.nn.conv2d(x, kernel, strides, "SAME") * 0.5 - 0.1)
                x = tf.tanh(y if i == 7 else x + y)
        flat = tf.reshape(x, [-1, 256])
        return {"scores": tf.nn.softmax(flat), "best": tf.argmax(flat, 1)}

    spec = [tf.TensorSpec([None, 16, 16, 4], name="image")]
    model.serve = tf.function(forward, input_signature=spec)
    model.again = tf.function(lambda image: forward(image * 2), input_signature=spec)
    tf.saved_model.save(model, str(folder), {"serving_default": model.serve})


def label_counts():
    """Class 0 occurs once, class 1 thirty times, and class 99 most often."""
    return [1, 30, *range(32, 129), 900]


def write_labels(tf, path):
    labels = np.random.default_rng(1).permutation(np.repeat(range(CLASSES), label_counts()))
    with tf.io.TFRecordWriter(str(path)) as writer:
        for number, label in enumerate(labels.tolist()):
            features = {
                "id": {"bytes_list": {"value": [b"row%d" % number]}},
                "label": {"int64_list": {"value": [label]}},
                "species": {"bytes_list": {"value": [b"kind%02d" % label]}},
                "weight": {"float_list": {"value": [label / 3]}},
            }
            writer.write(tf.train.Example(features={"feature": features}).SerializeToString())


def write_keras_files(tf, folder):
    """One model as net.keras, net.h5, net.tflite and the checkpoint net.ckpt."""
    import keras
    from keras import layers

    image = keras.Input((12, 12, 3), name="image")
    stem = layers.Conv2D(4, 3, strides=2, padding="same", activation="relu", name="stem")(image)
    mixer = keras.Sequential(
        [keras.Input((6, 6, 4)), layers.Conv2D(4, 1, name="inner"), layers.ReLU(name="rectify")],
        name="mixer",
    )
    joined = layers.Add(name="join")([stem, mixer(stem)])
    flat = layers.Flatten(name="flat")(layers.MaxPooling2D(2, name="pool")(joined))
    model = keras.Model(image, layers.Dense(5, activation="softmax", name="head")(flat), name="net")
    model.compile("adam", "mse")
    model.optimizer.build(model.trainable_variables)
    model.save(folder / "net.keras")
    model.save(folder / "net.h5")
    tf.train.Checkpoint(model=model).write(str(folder / "net.ckpt"))
    (folder / "net.tflite").write_bytes(tf.lite.TFLiteConverter.from_keras_model(model).convert())
