"""From Keras 2's SavedModels and checkpoints to a file that Keras 3 loads."""

import numpy as np
import pytest
from porting_models import randomize, sample


def functional(k, frozen=False):
    layers = k.layers
    deepest = k.Sequential([k.Input((3, 4)), layers.BatchNormalization(), layers.Dense(4)])
    inner = k.Sequential(
        [k.Input((3, 4)), layers.BatchNormalization(), deepest, layers.BatchNormalization()]
    )
    deepest.trainable = not frozen
    shared = layers.Dense(4)
    x = k.Input((3, 4))
    y = layers.DepthwiseConv1D(1)(shared(shared(inner(x))))
    y = layers.Bidirectional(layers.GRU(2, return_sequences=True, unroll=True))(y)
    y = layers.MultiHeadAttention(2, 2)(y, y)
    return k.Model(x, layers.LSTM(2, unroll=True)(layers.Dropout(0.1)(y)))


def subclassed(k):
    class Block(k.layers.Layer):
        def __init__(self):
            super().__init__()
            self.norm = k.layers.BatchNormalization()
            self.dense = k.layers.Dense(4)
            self.gain = self.add_weight(name="gain", shape=(4,))

        def call(self, x):
            return self.dense(self.norm(x)) * self.gain

    class Net(k.Model):
        def __init__(self):
            super().__init__()
            self.blocks = [Block(), Block()]
            self.head = k.layers.Dense(4)
            self.shift = self.add_weight(name="shift", shape=(4,))

        def call(self, x):
            return self.head(self.blocks[1](self.blocks[0](x))) + self.shift

    return Net()


def assert_moves(tfdig, source, old, new):
    x = sample(2, 3, 4)
    new(x)
    said = tfdig("convert", source, "model.h5", "--force").err
    randomize(new, 7).load_weights("model.h5")
    np.testing.assert_allclose(new(x), old(x), atol=1e-5, err_msg=source)
    tfdig("verify", "model.h5")
    return said


@pytest.mark.parametrize("build", [functional, subclassed])
def test_keras_3_computes_what_keras_2_did(tfdig, tf, keras2, keras3, build):
    old, new = build(keras2), build(keras3)
    old(sample(2, 3, 4))
    randomize(old).compile("adam", "mse", metrics=["mae"])
    old.optimizer.build(old.trainable_variables)
    old.test_on_batch(sample(2, 3, 4), old(sample(2, 3, 4)))
    old.save("saved", save_traces=False if build is functional else None)
    old.save_weights("weights")
    held = tf.train.Checkpoint(step=tf.Variable(3), net=old, optimizer=old.optimizer).save("held")
    for source in ("saved", "weights", held):
        assert "optimizer state" in assert_moves(tfdig, source, old, new)


def test_a_saved_model_tells_what_was_frozen(tfdig, keras2, keras3):
    old = randomize(functional(keras2, frozen=True))
    old.save("saved", save_traces=False)
    assert "same layers frozen" in assert_moves(
        tfdig, "saved", old, functional(keras3, frozen=True)
    )


def test_refusals(tfdig, tf, keras2, keras3):
    keras2.Sequential([keras2.Input((2,)), keras2.layers.Dense(2)]).save_weights("old")
    assert "NAME.h5" in tfdig("convert", "old", "m.weights.h5", exit=2).err
    assert "every weight" in tfdig("convert", "old", "m.h5", "--exclude", "bias", exit=2).err
    new = keras3.Sequential([keras3.Input((2,)), keras3.layers.Dense(2)])
    tf.train.Checkpoint(model=new).write("new")
    assert "Keras 3 saved it" in tfdig("convert", "new", "m.h5", exit=2).err
