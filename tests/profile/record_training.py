"""Records a profile: record_training.py tensorflow|keras|jax FOLDER."""

import sys
import time

STEPS = 4


def slow_dataset(tf):
    def load(_):
        tf.numpy_function(lambda: time.sleep(0.005), [], [])
        return tf.ones([64]), tf.ones([1])

    return tf.data.Dataset.range(400).map(load).batch(4).prefetch(1)


def record_tensorflow(folder):
    import tensorflow as tf

    weights = tf.Variable(tf.ones([64, 64]))
    batches = iter(slow_dataset(tf))
    step = tf.function(lambda batches: tf.tanh(next(batches)[0] @ weights))
    step(batches)
    with tf.profiler.experimental.Profile(folder):
        for number in range(STEPS):
            with tf.profiler.experimental.Trace("train", step_num=number, _r=1):
                step(batches)


def record_keras(folder):
    import keras
    import tensorflow as tf

    model = keras.Sequential([keras.Input([64]), keras.layers.Dense(1)])
    model.compile("sgd", "mse")
    board = keras.callbacks.TensorBoard(folder, profile_batch=(2, STEPS + 1), write_graph=False)
    model.fit(slow_dataset(tf), steps_per_epoch=STEPS + 3, callbacks=[board], verbose=0)


def record_jax(folder):
    import jax

    @jax.jit
    def step(x):
        with jax.named_scope("mlp"):
            return jax.numpy.tanh(x @ x)

    x = step(jax.numpy.ones([256, 256])).block_until_ready()
    with jax.profiler.trace(folder):
        for number in range(STEPS):
            with jax.profiler.StepTraceAnnotation("train", step_num=number):
                with jax.profiler.TraceAnnotation("load_batch"):
                    time.sleep(0.05)
                step(x).block_until_ready()


if __name__ == "__main__":
    globals()[f"record_{sys.argv[1]}"](sys.argv[2])
