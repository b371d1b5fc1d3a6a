"""Graphs and SavedModels."""

from __future__ import annotations

from pathlib import Path

from harness import OUT, Job


def make_resnet50(folder: Path) -> None:
    import keras

    keras.applications.ResNet50(weights=None).export(str(folder), verbose=False)


def freeze_in_tensorflow() -> None:
    import tensorflow as tf
    from tensorflow.python.framework import convert_to_constants

    loaded = tf.saved_model.load("resnet50")
    function = convert_to_constants.convert_variables_to_constants_v2(
        loaded.signatures["serving_default"]
    )
    tf.io.write_graph(function.graph, str(OUT), "frozen.pb", as_text=False)


JOBS = [
    Job(
        "freeze",
        make_resnet50,
        "TensorFlow's freezer",
        freeze_in_tensorflow,
        "tfdig freeze resnet50 out/frozen.pb",
        floor="cp",
    ),
]
