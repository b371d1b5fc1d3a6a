"""Read, check, convert and write TensorFlow's files without TensorFlow.

`open` gives a checkpoint as a mapping of arrays, and a dataset as a sequence of elements. Each verb
of the command is a function, such as `tfdig.convert(source, destination, shards=4)`.
"""

from __future__ import annotations

from typing import Any as _Any

from . import _verbs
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
from ._load import core as _loaded
from ._open import open, set_limits
from ._results import Summary, Table
from ._values import Ragged, Sparse

__version__: str = _loaded.version

# These only give the types. The functions, their flags and their help come from the core.
average: _verbs.Verb[Summary]
cat: _verbs.Verb[_Any]
convert: _verbs.Verb[_Any]
diff: _verbs.Verb[Summary]
extract: _verbs.Verb[Summary]
freeze: _verbs.Verb[Summary]
index: _verbs.Verb[Summary]
lower: _verbs.Verb[Summary]
ls: _verbs.Verb[Table]
repair: _verbs.Verb[Summary]
replay: _verbs.Verb[Summary]
report: _verbs.Verb[Summary]
show: _verbs.Verb[Summary]
stats: _verbs.Verb[Table]
verify: _verbs.Verb[Summary]
globals().update(_verbs.FUNCTIONS)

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
    "open",
    "save_checkpoint",
    "set_limits",
    "write_array_record",
    "write_snapshot",
    "write_tfrecord",
]
__all__ += list(_verbs.FUNCTIONS)
