"""Models that cover the ways in which Keras names and orders its weights."""

import numpy as np


def randomized(model, seed=0):
    """Gives every weight values of its own, so that two cannot be mistaken for each other."""
    random = np.random.default_rng(seed)
    for weight in model.weights:
        if "float" in str(weight.dtype):
            values = random.uniform(0.01, 0.2, tuple(weight.shape))
            weight.assign(values.astype(weight.numpy().dtype))
    return model


def zoo(keras):
    layers = keras.layers
    image = keras.Input((8, 8, 3), name="image")
    x = layers.Conv2D(4, 3, name="stem")(image)
    x = layers.BatchNormalization(name="bn")(x)
    x = layers.DepthwiseConv2D(3, name="dw")(x)
    x = layers.BatchNormalization(center=False, name="no_beta")(x)
    x = layers.SeparableConv2D(4, 1, use_bias=False, name="separable")(x)
    x = layers.BatchNormalization(scale=False, name="no_gamma")(x)
    x = layers.Conv2DTranspose(4, 1, name="up")(x)
    x = layers.PReLU(name="prelu")(x)
    x = layers.GroupNormalization(2, name="groups")(x)
    x = layers.Reshape((4, 16), name="steps")(x)
    x = layers.LSTM(3, return_sequences=True, name="lstm")(x)
    x = layers.Bidirectional(layers.GRU(2, return_sequences=True, name="gru"), name="bi")(x)
    x = layers.MultiHeadAttention(2, 2, name="mha")(x, x)
    x = layers.TimeDistributed(layers.Dense(4, name="each"), name="over_time")(x)
    x = layers.LayerNormalization(name="ln")(x)
    x = layers.SimpleRNN(4, use_bias=False, name="simple")(x)
    shared = layers.Dense(4, name="shared")
    x = shared(shared(x))
    for i in range(12):
        x = layers.Dense(4, use_bias=i % 3 > 0, name=f"d{11 - i}")(x)
    chain = [keras.Input((4,)), layers.Dense(4, name="link")]
    x = keras.Sequential(chain, name="chain")(x)
    inner = keras.Input((4,))
    x = keras.Model(inner, layers.Dense(4, name="deep")(inner), name="inner")(x)
    return randomized(keras.Model(image, layers.Dense(2, name="head")(x), name="zoo"))


def small(keras, seed=0):
    """It has taken a step, so its optimizer has state."""
    layers = keras.layers
    x = keras.Input((4,), name="x")
    y = layers.BatchNormalization(name="bn")(layers.Dense(3, name="hidden")(x))
    model = keras.Model(x, layers.Dense(2, name="head")(y), name="small")
    model.compile("adam", "mse")
    model.train_on_batch(np.ones((2, 4), "float32"), np.ones((2, 2), "float32"))
    return randomized(model, seed)


def variables(model):
    return {
        (getattr(weight, "path", None) or weight.name).removesuffix(":0"): weight.numpy()
        for weight in model.weights
    }
