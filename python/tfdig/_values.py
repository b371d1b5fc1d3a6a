"""The values in elements that are not plain arrays."""

from __future__ import annotations

import collections
import functools
import itertools
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from ._errors import UnsupportedError, UsageError

Array = np.ndarray[Any, np.dtype[Any]]


class Sparse(NamedTuple):
    """A sparse tensor, with the parts of `tf.SparseTensor`."""

    indices: Array
    values: Array
    dense_shape: Array


class Ragged(NamedTuple):
    """A ragged tensor, with the arguments of `tf.RaggedTensor.from_nested_row_splits`."""

    values: Array
    row_splits: tuple[Array, ...]  # outermost first

    @classmethod
    def from_rows(cls, rows: Iterable[Any]) -> Ragged:
        """From rows that differ in length. A row that is None is empty."""
        listed = [() if row is None else row for row in rows]
        if any(isinstance(row, bytes | str) or not hasattr(row, "__len__") for row in listed):
            raise UsageError("each row must be a list or an array")
        splits = np.cumsum([0, *map(len, listed)], dtype=np.int64)
        arrays = [_array(row) for row in listed if len(row) or isinstance(row, np.ndarray)]
        filled = [array for array in arrays if len(array)] or arrays[:1]
        # With nothing to tell the dtype, a list leaves it to the column's other values.
        values: Any = np.concatenate(filled) if filled else []
        return cls(values, (splits,))

    def tolist(self) -> Any:
        """As nested lists."""
        rows = np.asarray(self.values).tolist()
        for splits in reversed(self.row_splits):
            rows = [rows[start:end] for start, end in itertools.pairwise(splits)]
        return rows


def _array(row: Any) -> Array:
    array = np.asarray(row)
    # NumPy's own strings lose their final zero bytes.
    return np.asarray(row, object) if array.dtype.kind in "SU" else array


def numpy_dtype(name: str) -> np.dtype[Any]:
    if name == "bool":
        return np.dtype(bool)
    if name == "object" or hasattr(np, name):
        return np.dtype(name)
    import ml_dtypes

    if not hasattr(ml_dtypes, name):
        raise UnsupportedError(f"this ml_dtypes lacks {name}", way_out="install a later one")
    scalar: type[np.generic] = getattr(ml_dtypes, name)
    return np.dtype(scalar)


@functools.cache
def named_tuple(name: str, fields: tuple[str, ...]) -> Any:
    """A class for a saved named tuple. Its values can be pickled, though no module holds it."""
    make: Any = collections.namedtuple
    try:
        made = make(name, fields, rename=True)
    except ValueError:
        made = make("Element", fields, rename=True)
    made.__reduce__ = lambda self: (_named_tuple_value, (name, fields, tuple(self)))
    return made


def _named_tuple_value(name: str, fields: tuple[str, ...], items: tuple[Any, ...]) -> Any:
    return named_tuple(name, fields)(*items)
