"""A data source for PySpark 4: `spark.read.format("tfdig")` and `df.write.format("tfdig")`."""

from __future__ import annotations

import functools
import json
import os
import re
import shutil
import uuid
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import pyarrow as pa
from pyspark.errors import AnalysisException
from pyspark.sql.datasource import (
    DataSource,
    DataSourceArrowWriter,
    DataSourceReader,
    InputPartition,
    WriterCommitMessage,
)
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema
from pyspark.sql.types import StructType

from ._dataset import Dataset, record_batches, write_tfrecord
from ._errors import UnsupportedError, UsageError
from ._files import output_of
from ._load import core
from ._open import open as open_file
from ._spark_types import conform, spark_schema

__all__ = ["TfdigDataSource", "register"]

_PART = re.compile(r"^part-\d{5}-of-\d{5}\.tfrecord(\.gz)?$")


def register(spark: Any) -> None:
    """Makes the format "tfdig" known to a session. Its executors need tfdig installed too."""
    spark.dataSource.register(TfdigDataSource)
    _allow_every_mode(type(spark.range(0).write))


def _allow_every_mode(writer_class: Any) -> None:
    """Spark gives a Python source only "append" and "overwrite", and refuses its own default mode
    before the source is asked. So `save` is wrapped to try again after that one refusal."""
    save = writer_class.save
    if hasattr(save, "is_tfdigs"):
        return

    @functools.wraps(save)
    def save_in_any_mode(writer: Any, *arguments: Any, **keywords: Any) -> Any:
        try:
            return save(writer, *arguments, **keywords)
        except AnalysisException as error:
            facts = error.getMessageParameters() or {}
            is_about_mode = error.getCondition() == "UNSUPPORTED_DATA_SOURCE_SAVE_MODE"
            if not is_about_mode or facts.get("source") != TfdigDataSource.name():
                raise
        mode = "ignore" if "ignore" in facts["createMode"].lower() else "error"
        try:
            # The first call has left the format and the options on the writer.
            path = arguments[0] if arguments else keywords.get("path")
            return save(writer, path, mode="append", if_exists=mode)
        finally:
            writer.mode(mode).option("if_exists", "append")

    save_in_any_mode.is_tfdigs = True  # type: ignore[attr-defined]
    writer_class.save = save_in_any_mode


def _path_of(options: dict[str, Any]) -> str:
    if "path" not in options:
        raise UsageError("tfdig takes one path", way_out="name a folder or a glob for many files")
    # Hadoop spells a local path file:/a/b.
    return re.sub(r"^file:(//(localhost)?)?(?=/)", "", str(options.pop("path")))


def _feature_types(files: list[str]) -> dict[str, str]:
    """Of the features that have a type in any of the files."""
    datasets = (open_file(file, "tfrecord", record_type="example") for file in files)
    rows = (row for dataset in datasets for row in dataset.ls())
    return {row["name"]: row["type"] for row in rows if row["type"] != "none"}


def _open_dataset(options: dict[str, Any]) -> Dataset:
    flags = {name: value for name, value in options.items() if name != "split_size"}
    flags["storage_options"] = json.loads(flags.get("storage_options", "{}"))
    dataset = open_file(_path_of(flags), **flags)
    if not isinstance(dataset, Dataset):
        raise UnsupportedError(f"the kind {dataset.kind} has no rows for Spark", dataset.path)
    return dataset


class _Reader(DataSourceReader):
    def __init__(self, options: dict[str, Any], schema: StructType) -> None:
        self._options = options
        self._schema = schema

    def partitions(self) -> list[InputPartition]:
        size = int(self._options.get("split_size", 64 << 20))
        splits = _open_dataset(self._options).splits(size)
        return [InputPartition(split) for split in splits] or [InputPartition(None)]

    def read(self, partition: InputPartition) -> Iterator[Any]:
        split = partition.value
        if split is None:
            return
        schema = to_arrow_schema(self._schema)
        # No task reads more than its own split, so each finds its own columns.
        split._rows.adopt_schema_of_split()
        if split.columns:
            for batch in record_batches(split._rows.arrow()):
                yield conform(batch, schema, split.path)
        elif count := len(split):
            yield pa.record_batch([pa.nulls(count, field.type) for field in schema], schema=schema)
        for damage in split.damage:
            warnings.warn(f"skipped {damage}", stacklevel=1)


@dataclass
class _Written(WriterCommitMessage):
    file: str | None  # None for a partition without rows


class _Writer(DataSourceArrowWriter):
    """Each attempt of a task writes a file of its own in a hidden folder. The commit gathers those
    of the attempts that Spark accepted, and puts them in place."""

    def __init__(self, options: dict[str, Any], schema: Any, overwrite: bool) -> None:
        self._path = os.path.realpath(output_of(_path_of(options))[0])
        self._columns = set(schema.names if schema else ())
        self._flags = {"compression": options.pop("compression", "none").lower()}
        if "cast" in options:
            self._flags["cast"] = options.pop("cast")
        self._if_exists = options.pop("if_exists", "append")  # see _allow_every_mode
        self._is_ignored = self._if_exists == "ignore" and os.path.lexists(self._path)
        if options:
            raise UsageError(f"writing has no option '{min(options)}'")
        self._overwrite = overwrite
        folder = self._path if os.path.isdir(self._path) else os.path.dirname(self._path)
        self._stage = os.path.join(folder, f".tfdig-partial-{uuid.uuid4().hex}")
        self._kept()
        # Not by the tasks, or one that outlived an abort would make it again.
        os.makedirs(self._stage)

    def _kept(self) -> list[str]:
        """The files already there that the result must hold too."""
        if not os.path.lexists(self._path) or self._is_ignored:
            return []
        if self._if_exists != "append":
            way_out = "name a new folder, or use mode('overwrite') or mode('append')"
            raise UsageError("it already exists", self._path, way_out=way_out)
        if not os.path.isdir(self._path):
            raise UsageError("it is a file, and Spark writes a folder", self._path)
        if self._overwrite:
            return []
        names = sorted(name for name in os.listdir(self._path) if name[0] not in "._")
        if not all(map(_PART.fullmatch, names)):
            raise UsageError(
                "only a folder that this source wrote can be appended to",
                self._path,
                way_out="name a new folder, or use mode('overwrite')",
            )
        if names:
            # Renumbering must not hide a lost shard.
            open_file(self._path, "tfrecord").splits(2**62)
        return [os.path.join(self._path, name) for name in names]

    def _refuse_other_schema(self, kept: list[str], added: list[str]) -> None:
        old, new = _feature_types(kept), _feature_types(added)
        # A column that is null throughout leaves no trace in the files.
        changes = [
            f"'{name}' is {new.get(name, 'absent')}, and was {old.get(name, 'absent')}"
            for name in sorted(old.keys() | new.keys())
            if old.get(name) != new.get(name)
            and (name in new or name.partition("/")[0] not in self._columns)
        ]
        if old and changes:
            raise UsageError(
                f"the rows have another schema than those there: {', '.join(changes)}",
                self._path,
                way_out="name a new folder, or use mode('overwrite')",
            )

    def _new_file(self) -> str:
        suffix = ".gz" if self._flags["compression"] == "gzip" else ""
        return os.path.join(self._stage, uuid.uuid4().hex + suffix)

    def write(self, iterator: Iterator[Any]) -> _Written:
        first = next(iterator, None)
        if first is None or self._is_ignored:
            return _Written(None)
        file = self._new_file()
        rows = pa.RecordBatchReader.from_batches(first.schema, chain([first], iterator))
        write_tfrecord(file, rows, sync=True, **self._flags)
        return _Written(file)

    def commit(self, messages: list[Any]) -> None:
        try:
            if self._is_ignored:
                return
            kept, added = self._kept(), [message.file for message in messages if message.file]
            if kept and added:
                self._refuse_other_schema(kept, added)
            files = kept + added
            if not files:
                files = [self._new_file()]
                write_tfrecord(files[0], [], **self._flags)
            parts = [
                (f"part-{i:05}-of-{len(files):05}.tfrecord{'.gz' * file.endswith('.gz')}", file)
                for i, file in enumerate(files)
            ]
            core.replace_parts(self._path, parts, _PART.pattern)
        finally:
            self.abort(messages)

    def abort(self, messages: list[Any]) -> None:
        shutil.rmtree(self._stage, ignore_errors=True)


class TfdigDataSource(DataSource):
    """Reads any dataset, a split to a partition, and writes TFRecord.

    Reading takes the options split_size (bytes), storage_options (JSON) and those of `tfdig.open`.
    Writing takes compression and cast.
    """

    @classmethod
    def name(cls) -> str:
        return "tfdig"

    def schema(self) -> StructType:
        dataset = _open_dataset(dict(self.options))
        return from_arrow_schema(spark_schema(pa.schema(dataset)))

    def reader(self, schema: StructType) -> DataSourceReader:
        return _Reader(dict(self.options), schema)

    def writer(self, schema: StructType, overwrite: bool) -> DataSourceArrowWriter:
        return _Writer(dict(self.options), schema, overwrite)
