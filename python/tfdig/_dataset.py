"""Snapshots, caches, TFRecord, ArrayRecord, JSON Lines and Parquet."""

from __future__ import annotations

import copy
import operator
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, SupportsIndex, cast

import numpy as np

from ._errors import Error, UsageError, from_core, require
from ._file import Address, File
from ._files import Path, Source
from ._load import core
from ._results import Summary, result_of
from ._values import Array
from ._verbs import destination_for


class Column(NamedTuple):
    """A component of a dataset's elements, or a feature of its records."""

    name: str
    dtype: np.dtype[Any] | None  # None if it differs among records
    shape: tuple[int | None, ...] | None  # None for an unknown rank
    layout: str  # "dense", "sparse" or "ragged"


class Dataset(File):
    """Elements in their nested structure, or records. It can be read any number of times.

    pyarrow, Polars and DuckDB take it as a table, without a copy.
    """

    def __init__(
        self, address: Address, opened: core.Opened, skips: bool, decodes_images: bool = False
    ) -> None:
        super().__init__(address, opened)
        self._skips = skips
        self._decodes_images = decodes_images
        self._split: tuple[str, int, int] | None = None
        self._slice: range | None = None  # of the rows of that split, or of all
        self._schema: bytes | None = None  # once it has been found, for other processes
        self._count: int | None = None

    @property
    def _rows(self) -> core.Rows:
        if "rows" not in self._cache:
            rows = core.Rows(self._handle(), self._skips, self._decodes_images)
            if self._split is not None:
                rows.narrow(*self._split)
            if self._schema is not None:
                rows.adopt_schema(self._schema)
            self._cache.setdefault("rows", _sliced(rows, self._slice))
        return cast(core.Rows, self._cache["rows"])

    @property
    def columns(self) -> list[Column]:
        """Where no spec is stored, finding them takes one reading of the whole dataset."""
        self._schema = self._rows.packed_schema()
        return [
            Column(name, dtype, shape and tuple(None if n < 0 else n for n in shape), layout)
            for name, dtype, sizes, layout, _ in self._rows.columns()
            for shape in [None if sizes is None else tuple(sizes)]
        ]

    @property
    def class_names(self) -> dict[str, list[str]]:
        """For each column of class labels, the name of each value."""
        return {name: names for name, *_, names in self._rows.columns() if names}

    @property
    def damage(self) -> list[Error]:
        """What on_damage="skip" has passed over so far, each place once."""
        return [from_core(0, problem) for problem in self._rows.damage()]

    @property
    def skipped(self) -> int:
        """How many bad records, or unreadable stretches, that is."""
        return len(self._rows.damage())

    def __iter__(self) -> Iterator[Any]:
        return self._rows.cursor()

    def batches(
        self,
        size: int,
        *,
        shuffle: int | None = None,
        epoch: int = 0,
        shard: tuple[int, int] = (0, 1),
        start: int = 0,
        pad: Mapping[str, float | str | bytes] | None = None,
        drop_remainder: bool = False,
    ) -> Iterator[Any]:
        """One epoch of batches of `size` elements, nested as an element is.

        `shuffle` is a seed, which with `epoch` orders the whole dataset alike on any machine.
        `shard` is (rank, world): all ranks take the same number of steps, and together they get
        each element once. `start` is the step to resume at. A column of one shape is a stacked
        array, as is one that `pad` gives a value to fill up with; any other is a list of its
        values. The last batches may be smaller, unless `drop_remainder` leaves the last step out.
        """
        if size < 1:
            raise UsageError(f"a batch cannot have {size} elements")
        if isinstance(shuffle, bool):
            raise UsageError(f"shuffle takes a seed, not {shuffle}", way_out="give 0, or None")
        rank, world = shard
        numbers = {"shuffle": shuffle or 0, "epoch": epoch, "start": start}
        for name, number in {**numbers, "the rank": rank, "the world": world}.items():
            if not 0 <= operator.index(number) < 2**64:
                raise UsageError(f"{name} cannot be {number}")
        return self._rows.batches(
            size, drop_remainder, shuffle, epoch, (rank, world), start, dict(pad or {})
        )

    def __len__(self) -> int:
        """Unless the count is stored or there is an index file, the first call reads the data."""
        if self._count is None:
            self._count = self._rows.count()
        return self._count

    def _places(self) -> range:
        if "places" not in self._cache:
            self._cache["places"] = range(self._rows.index())
        return cast(range, self._cache["places"])

    def __getitem__(self, index: SupportsIndex | slice | Sequence[int] | Array) -> Any:
        """An element by its number, a list of them by theirs, or a slice as a Dataset.

        The first call finds where they all are. A slice reads nothing until it is read.
        """
        places = self._places()
        if isinstance(index, slice):
            part = copy.copy(self)
            part._opened, part._count = self._opened, len(places[index])
            part._slice = (places if self._slice is None else self._slice)[index]
            part._cache = {"rows": _sliced(self._rows, places[index])}
            return part
        if isinstance(index, Sequence) or getattr(index, "ndim", 0) > 0:
            return self.__getitems__(cast(Sequence[int], index))
        if not -len(places) <= (number := operator.index(index)) < len(places):
            raise IndexError(f"there is no element {number} among {len(places)}")
        return self._rows.at(places[number])

    def __getitems__(self, numbers: Iterable[SupportsIndex]) -> list[Any]:
        """Those elements, read on every core in one call. PyTorch's DataLoader uses it."""
        self._places()
        return self._rows.take(list(map(operator.index, numbers)))

    _getitems = __getitems__  # as Grain spells it

    def splits(self, size: int = 64 << 20) -> list[Dataset]:
        """Parts that together hold each element once, and can be pickled for other processes.

        There is one for each file, but a plain TFRecord file or an ArrayRecord file is cut about
        every `size` bytes.
        """
        if size < 1:
            raise UsageError(f"a split cannot have {size} bytes")
        if self._split is not None or self._slice is not None:
            return [self]
        parts = []
        for split in self._rows.splits(size):
            part = copy.copy(self)
            part._opened, part._split, part._count = self._opened, split, None
            parts.append(part)
        return parts

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._rows.arrow().into_stream()

    def __arrow_c_schema__(self) -> object:
        return self._rows.arrow().schema()

    def _run(self, verb: str, flags: dict[str, Any], *more: str) -> Any:
        if self._slice is not None:
            way_out = "call it on the whole dataset, with skip and limit where it takes them"
            raise UsageError(f"{verb} does not apply to a slice", self.path, way_out=way_out)
        return super()._run(verb, flags, *more)

    def __repr__(self) -> str:
        """The same in any process for the same elements, as Grain needs to resume."""
        details = {
            "on_damage": "skip" if self._skips else None,
            "decode_images": self._decodes_images or None,
            "part": self._split,
            "rows": self._slice,
        }
        pairs = [*self._address.flags, *details.items()]
        words = [f" {name}={value!r}" for name, value in pairs if value is not None]
        return f"{super().__repr__()[:-1]}{''.join(words)}>"


def _sliced(rows: core.Rows, numbers: range | None) -> core.Rows:
    if numbers is None:
        return rows
    return rows.slice(max(numbers.start, 0), len(numbers), numbers.step if len(numbers) > 1 else 1)


class _Batch:
    def __init__(self, schema: object, array: object) -> None:
        self._capsules = schema, array

    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        return self._capsules


def record_batches(batches: core.ArrowBatches) -> Iterator[Any]:
    """As pyarrow's batches. Errors stay tfdig's own, which a C stream would turn into text."""
    pa = require("pyarrow", "Arrow")
    while (array := batches.next()) is not None:
        yield pa.record_batch(_Batch(batches.schema(), array))


def _write(target: str, destination: Source, data: Any, flags: dict[str, Any]) -> Summary:
    if isinstance(data, str | bytes | os.PathLike | Mapping):
        raise UsageError(
            f"the data is a {type(data).__name__}",
            way_out="pass an iterable of elements, a Dataset or an Arrow table",
        )
    if isinstance(data, Dataset):
        for name in ("select", "exclude"):
            patterns = [value for flag, value in data._address.flags if flag == name]
            if patterns and flags.setdefault(name, patterns) is not patterns:
                raise UsageError(f"give {name} either to open or to the writer")
    where = destination_for(target, destination, flags)
    if isinstance(data, Dataset):
        findings = data._rows.write(where)
    elif hasattr(data, "__arrow_c_stream__"):
        findings = core.write_arrow(where, data.__arrow_c_stream__())
    else:
        findings = core.write_elements(where, data)
    return cast(Summary, result_of(findings))


def write_tfrecord(destination: Source, data: Iterable[Any] | Any, **flags: Any) -> Summary:
    """Writes a TFRecord file, or with shards=N a set of them.

    `data` is a Dataset, an Arrow table or stream, or an iterable. Of that, bytes are written as
    they are, and dicts as Examples; {"context": ..., "feature_lists": ...} is a SequenceExample.
    `flags` are those of `convert`, such as compression, shards, shuffle and force.
    """
    return _write("tfrecord", destination, data, flags)


def write_array_record(destination: Source, data: Iterable[Any] | Any, **flags: Any) -> Summary:
    """Writes an ArrayRecord file, or with shards=N a set of them, from what `write_tfrecord` takes.

    `flags` are those of `convert`, such as compression, group_size, shards, shuffle and force.
    """
    return _write("array_record", destination, data, flags)


def write_snapshot(destination: Path, data: Iterable[Any] | Any, **flags: Any) -> Summary:
    """Writes a folder that `tf.data.Dataset.load` reads.

    `data` is a Dataset, an Arrow table or stream, or an iterable of elements: arrays, Sparse and
    Ragged values, nested alike in tuples and dicts. `flags` are those of `convert`, such as
    compression, shards, snapshot_version and force.
    """
    return _write("snapshot", destination, data, flags)
