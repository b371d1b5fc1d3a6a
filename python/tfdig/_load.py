"""Loads the extension so that it can share a process with TensorFlow."""

import ctypes
import os
import sys

import numpy  # noqa: F401  (the extension needs it, and it must not load under the flags below)

_PROTOBUF_SYMBOL = "_ZN6google8protobuf14DescriptorPool14generated_poolEv"

# TensorFlow may have made its own protobuf global. The extension would then register its messages,
# which have TensorFlow's names, in that one, and the process would abort.
_flags = sys.getdlopenflags()
if hasattr(ctypes.CDLL(None), _PROTOBUF_SYMBOL):
    sys.setdlopenflags(os.RTLD_NOW | os.RTLD_DEEPBIND)
else:
    sys.setdlopenflags(os.RTLD_NOW)
try:
    from . import _core as core
finally:
    sys.setdlopenflags(_flags)

__all__ = ["core"]
