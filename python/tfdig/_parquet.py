"""The part of Parquet that pyarrow does, as the core calls on it."""

from __future__ import annotations

import contextlib
import io
import os
from collections.abc import Callable, Iterator
from typing import Any

from ._dataset import record_batches
from ._errors import DamagedError, Error, UnsupportedError, require
from ._hugging_face import KEY, described, with_image_structs
from ._load import core

pa = require("pyarrow", "Parquet")
pq = require("pyarrow.parquet", "Parquet")

_READ_BYTES = 4 << 20
_ROW_GROUP_BYTES = 32 << 20


class _SourceFile(io.RawIOBase):
    def __init__(self, size: int, read: Callable[[int, int], bytes]) -> None:
        self._size = size
        self._read = read
        self._offset = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._offset = offset + (0, self._offset, self._size)[whence]
        return self._offset

    def read(self, size: int | None = -1) -> bytes:
        data = self._read(self._offset, self._size if size is None or size < 0 else size)
        self._offset += len(data)
        return data


class _SinkFile(io.RawIOBase):
    def __init__(self, write: Callable[[bytes], None]) -> None:
        self._write: Callable[[bytes], None] | None = write

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if self._write is not None:
            self._write(bytes(data))
        return len(data)

    def detach(self) -> None:
        self._write = None


@contextlib.contextmanager
def _blamed(failure: type[Error], name: str, place: str = "") -> Iterator[None]:
    try:
        yield
    except (Error, MemoryError):
        raise
    except pa.ArrowNotImplementedError as error:
        raise UnsupportedError(str(error).strip(), name, place) from error
    except (pa.ArrowException, OSError, UnicodeError) as error:
        cause = " ".join(str(error).split())
        if "magic bytes" in cause or "file size is" in cause:
            cause = "it lacks Parquet's footer, so it is truncated or of another format"
        raise failure(cause, name, place) from error


def _pandas_metadata(schema: Any, rows: int) -> dict[bytes, bytes]:
    """It may hold an index. One of another length is left from before rows were cut."""
    for index in (schema.pandas_metadata or {}).get("index_columns", []):
        is_range = isinstance(index, dict) and index.get("kind") == "range"
        if is_range and len(range(index["start"], index["stop"], index["step"])) == rows:
            return {b"pandas": schema.metadata[b"pandas"]}
    return {}


def _has_struct(type_: Any) -> bool:
    if pa.types.is_struct(type_):
        return True
    return any(_has_struct(type_.field(i).type) for i in range(type_.num_fields))


class Reading:
    """One pass over the columns that `keeps` wants, as Arrow's capsules."""

    def __init__(
        self, name: str, size: int, read: Callable[[int, int], bytes], keeps: Callable[[str], bool]
    ) -> None:
        self._name = name
        self._rows = 0
        with _blamed(DamagedError, name):
            self._file = pq.ParquetFile(
                _SourceFile(size, read),
                buffer_size=_READ_BYTES,
                pre_buffer=False,
                page_checksum_verification=True,
            )
            whole = self._file.schema_arrow
        # The core selects again, and within structs. This only spares reading.
        fields = [f for f in whole if _has_struct(f.type) or keeps(f.name)]
        metadata = _pandas_metadata(whole, self._file.metadata.num_rows)
        if KEY in (whole.metadata or {}):
            metadata[KEY] = whole.metadata[KEY]
        self._schema = pa.schema(fields, metadata)
        self._batches = self._read(None if len(fields) == len(whole) else self._schema.names)

    def _read(self, columns: list[str] | None) -> Iterator[Any]:
        for number in range(self._file.num_row_groups):
            group = self._file.metadata.row_group(number)
            rows = _READ_BYTES * group.num_rows // max(group.total_byte_size, 1)
            rows = min(max(rows, 1), 65536)
            for batch in self._file.iter_batches(rows, [number], columns, use_threads=False):
                # A name with a dot in it can bring in other columns too.
                yield batch if columns is None else batch.select(columns)

    def schema(self) -> object:
        return self._schema.__arrow_c_schema__()

    def next(self) -> object:
        with _blamed(DamagedError, self._name, f"row {self._rows} or after"):
            batch = next(self._batches, None)
            if batch is not None:
                # The core trusts the offsets of whatever it is given.
                batch.validate(full=True)
                self._rows += batch.num_rows
                return batch.__arrow_c_array__()[1]
        if self._rows != (stored := self._file.metadata.num_rows):
            raise DamagedError(f"it has {self._rows} rows, and says {stored}", self._name)
        return None


def _dictionary_paths(path: str, type_: Any) -> Iterator[str]:
    """Floats seldom repeat, and are written several times faster without a dictionary."""
    if pa.types.is_struct(type_):
        for field in type_:
            yield from _dictionary_paths(f"{path}.{field.name}", field.type)
    elif type_.num_fields:
        yield from _dictionary_paths(f"{path}.list.element", type_.value_type)
    elif not pa.types.is_floating(type_):
        yield path


class _Schema:
    def __init__(self, batches: core.ArrowBatches) -> None:
        self.__arrow_c_schema__ = batches.schema


def _row_groups(batches: core.ArrowBatches, schema: Any) -> Iterator[Any]:
    group, size = [], 0
    for batch in record_batches(batches):
        group.append(with_image_structs(batch, schema))
        size += batch.get_total_buffer_size()
        if size >= _ROW_GROUP_BYTES:
            yield pa.Table.from_batches(group)
            group, size = [], 0
    if group:
        yield pa.Table.from_batches(group)


def write(
    batches: core.ArrowBatches, compression: str, out: Callable[[bytes], None], name: str
) -> int:
    schema = described(pa.schema(_Schema(batches)))
    if not schema.names:
        raise UnsupportedError("Parquet cannot hold rows without columns", name)
    sink = _SinkFile(out)
    rows = 0
    with _blamed(UnsupportedError, name):
        writer = pq.ParquetWriter(
            sink,
            schema,
            compression=compression,
            use_dictionary=[p for f in schema for p in _dictionary_paths(f.name, f.type)],
            write_page_checksum=True,
        )
        try:
            for table in _row_groups(batches, schema):
                writer.write_table(table, row_group_size=table.num_rows)
                rows += table.num_rows
            writer.close()
        finally:
            # After a failure no footer may follow, or the part would pass for the whole.
            sink.detach()
            with contextlib.suppress(pa.ArrowException, OSError):
                writer.close()
    return rows
