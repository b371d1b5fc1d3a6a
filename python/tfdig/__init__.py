"""Read, check, convert and write TensorFlow's files without TensorFlow.

`open` gives a checkpoint as a mapping of arrays, and a dataset as a sequence of elements. Each verb
of the command is a function, such as `tfdig.convert(source, destination, shards=4)`.
"""

from __future__ import annotations

from ._checkpoint import Checkpoint, LazyTensor, save_checkpoint
from ._dataset import Column, Dataset, write_array_record, write_snapshot, write_tfrecord
from ._errors import (
    DamagedError,
    Error,
    NoteWarning,
    NotFoundError,
    ReadWriteError,
    UnsupportedError,
    UsageError,
)
from ._events import Events
from ._file import File
from ._functions import (
    average,
    cat,
    convert,
    diff,
    extract,
    freeze,
    index,
    lower,
    ls,
    repair,
    replay,
    report,
    show,
    stats,
    verify,
)
from ._load import core as _loaded
from ._open import open, set_limits
from ._results import Summary, Table
from ._values import Ragged, Sparse

__version__: str = _loaded.version

__all__ = [
    "Checkpoint",
    "Column",
    "DamagedError",
    "Dataset",
    "Error",
    "Events",
    "File",
    "LazyTensor",
    "NotFoundError",
    "NoteWarning",
    "Ragged",
    "ReadWriteError",
    "Sparse",
    "Summary",
    "Table",
    "UnsupportedError",
    "UsageError",
    "average",
    "cat",
    "convert",
    "diff",
    "extract",
    "freeze",
    "index",
    "lower",
    "ls",
    "open",
    "repair",
    "replay",
    "report",
    "save_checkpoint",
    "set_limits",
    "show",
    "stats",
    "verify",
    "write_array_record",
    "write_snapshot",
    "write_tfrecord",
]
