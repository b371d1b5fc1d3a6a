"""Event files and log folders."""

from __future__ import annotations

from ._file import File
from ._load import core


class Events(File):
    """TensorBoard's logs. pyarrow, Polars and DuckDB take its scalars as a table.

    The columns are run, tag, step, wall_time_s and value. `ls(by="run")` gives each run's
    hyperparameters beside its last values.
    """

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return core.scalars(self._handle()).into_stream()

    def __arrow_c_schema__(self) -> object:
        return core.scalars(self._handle()).schema()
