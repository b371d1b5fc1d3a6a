"""Named tensors: checkpoints, safetensors and npz."""

from __future__ import annotations

import operator
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, cast

import numpy as np

from ._errors import NotFoundError, UsageError
from ._file import File
from ._files import Path
from ._flags import Pairs, flags_of_verb, to_pairs
from ._load import core
from ._results import Summary, result_of
from ._values import Array
from ._verbs import destination_for


class LazyTensor:
    """A tensor that is read only when it is indexed, as an array would be.

    Its attributes are `name`, `dtype`, `shape`, `variable` (its own name in the object graph, or
    None) and `partitions` (the slices in which it is stored; none if it is whole).
    """

    def __init__(self, tensors: core.Tensors, name: str, check: bool) -> None:
        self.name, self.dtype, shape, parts, row = tensors.describe(name)
        self.shape = tuple(shape)
        self.variable: str | None = row.get("variable") or None
        self.partitions = [
            tuple(slice(start, start + size) for start, size in zip(*part, strict=True))
            for part in parts
        ]
        self._tensors = tensors
        self._check = check

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("a scalar has no length")
        return self.shape[0]

    def __getitem__(self, index: Any) -> Any:
        """Takes integers, slices, ... and None, and reads the smallest box that holds them."""
        offset: list[int] = []
        shape: list[int] = []
        within: list[Any] = []
        for item in self._one_for_each_axis(index):
            if item is not None:
                start, size, item = _span(item, self.shape[len(shape)])
                offset.append(start)
                shape.append(size)
            within.append(item)
        box = self._tensors.read_part(self.name, offset, shape, self._check)
        part = box[tuple(within)]
        return part.copy() if isinstance(part, np.ndarray) and part.size < box.size else part

    def _one_for_each_axis(self, index: Any) -> list[Any]:
        items = list(index) if isinstance(index, tuple) else [index]
        gaps = [i for i, item in enumerate(items) if item is Ellipsis]
        missing = self.ndim - sum(item is not None for item in items) + len(gaps)
        if len(gaps) > 1 or missing < 0:
            raise IndexError(f"too many indices for the shape {self.shape}")
        at = gaps[0] if gaps else len(items)
        items[at : at + 1] = [slice(None)] * missing
        return items

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.asarray(self._tensors.read_one(self.name), dtype)

    def __repr__(self) -> str:
        return f"<tfdig.LazyTensor {self.name!r} {self.dtype} {self.shape}>"


def _span(item: Any, length: int) -> tuple[int, int, Any]:
    """The start and size of what to read along one axis, and the index within that."""
    if isinstance(item, slice):
        places = range(length)[item]
        if not places:
            return 0, 0, slice(None)
        size = abs(places[-1] - places[0]) + 1
        return min(places[0], places[-1]), size, slice(None, None, places.step)
    if isinstance(item, bool) or np.ndim(item) > 0:
        raise IndexError("a lazy tensor takes integers, slices, ... and None")
    if not -length <= operator.index(item) < length:
        raise IndexError(f"index {item} is outside an axis of size {length}")
    return operator.index(item) % length, 1, 0


class Checkpoint(File, Mapping[str, Array]):
    """A read-only mapping from name to array. Each look-up reads and checks the tensor anew.

    A key may be given without "/.ATTRIBUTES/VARIABLE_VALUE", or as the variable's own name. Strings
    are arrays of bytes objects.
    """

    _views: tuple[Pairs, ...] = ()  # the flags of each call of `view` that led here

    @property
    def _tensors(self) -> core.Tensors:
        tensors: core.Tensors | None = self._cache.get("tensors")
        if tensors is None:
            tensors = core.Tensors(self._handle())
            for flags in self._views:
                tensors = tensors.view(flags)
            self._cache["tensors"] = tensors
        return tensors

    def view(self, **flags: Any) -> Checkpoint:
        """These tensors as `convert` would write them with such flags as layout and transpose.

        Nothing is read until it is looked up. The verbs, such as `ls`, still describe the file.
        """
        view = Checkpoint(self._address, self._handle())
        view._views = (*self._views, to_pairs("view", flags_of_verb("convert"), flags))
        view._cache["tensors"] = self._tensors.view(view._views[-1])
        return view

    def __getitem__(self, name: str) -> Array:
        if not isinstance(name, str):
            raise NotFoundError(f"it has no tensor {name!r}", self.path)
        return self._tensors.read_one(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._tensors.names())

    def __len__(self) -> int:
        return len(self._tensors.names())

    def __contains__(self, name: object) -> bool:
        try:
            return isinstance(name, str) and bool(self._tensors.describe(name))
        except NotFoundError:
            return False

    def get(self, name: str, default: Any = None) -> Any:
        # A missing data file is a KeyError too, and must not pass for a missing name.
        return self[name] if name in self else default  # noqa: SIM401

    # Mapping would read everything to compare, and then fail on the arrays.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def lazy(self, name: str, *, check: bool = True) -> LazyTensor:
        """The tensor, unread. A slice of it reads only the partitions that it touches.

        A checksum covers a whole partition, so the first slice of one reads all of it. With
        check=False a checkpoint's numbers are read just where they lie, and damage can go unseen.
        """
        return LazyTensor(self._tensors, name, check)

    def to_dict(self, names: Iterable[str] | None = None) -> dict[str, Array]:
        """Reads these tensors, or all, on every core."""
        listed = list(self if names is None else names)
        return dict(zip(listed, self._tensors.read_whole(listed), strict=True))


def save_checkpoint(
    prefix: Path,
    tensors: Mapping[str, Any],
    *,
    partitions: Mapping[str, int | tuple[int, int]] | None = None,
    **flags: Any,
) -> Summary:
    """Writes arrays, or whatever NumPy takes for one, as a checkpoint that TensorFlow loads.

    `partitions` gives for a name the number of parts, or (parts, axis). `flags` are those of
    `convert`, such as shards, cast and force.
    """
    rules = []
    for name, how in (partitions or {}).items():
        if name not in tensors:
            raise UsageError(f"partitions names '{name}', which is not among the tensors")
        parts, axis = how if isinstance(how, tuple) else (how, 0)
        rules.append(f"^{re.escape(name)}$={parts}@{axis}")
    if rules and flags.setdefault("partition", rules) is not rules:
        raise UsageError("give either partitions or partition")
    if not all(isinstance(name, str) and name for name in tensors):
        raise UsageError("a tensor's name must be a str, and not empty")
    destination = destination_for("checkpoint", prefix, flags)
    arrays = tensors.to_dict() if isinstance(tensors, Checkpoint) else dict(tensors)
    return cast(Summary, result_of(core.write_tensors(destination, arrays)))
