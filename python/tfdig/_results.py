"""What verbs return: plain values, which also print as the command's output does."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

from ._errors import require


class _Printed:
    text = ""
    """What the command prints for people."""

    exit_status = 0
    """The command's: 1 for damage or a difference that the result reports."""

    def __str__(self) -> str:
        return self.text or repr(self)


class Table(_Printed, list[Any]):
    """A list of rows, each a dict. pyarrow, Polars and DuckDB take it as a table."""

    def __init__(
        self, rows: Iterable[Any] = (), title: str = "", columns: Iterable[str] = ()
    ) -> None:
        super().__init__(rows)
        self.title = title
        self._columns = list(columns)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        pa = require("pyarrow", "a table as Arrow")
        rows = [row if isinstance(row, dict) else {"value": row} for row in self]
        keys = dict.fromkeys(key for row in rows for key in row) or self._columns
        table = pa.table({key: _column(pa, [row.get(key) for row in rows]) for key in keys})
        return table.__arrow_c_stream__(requested_schema)


class Summary(_Printed, dict[str, Any]):
    """The object that the command prints with --json."""

    tables: dict[str, Table]
    """The tables in `text`, by title."""


_NOT_FINITE = ("NaN", "Infinity", "-Infinity")


def _column(pa: Any, values: list[Any]) -> Any:
    """Of the first type that holds every value exactly, and failing that as JSON text."""
    floats = [float(value) if value in _NOT_FINITE else value for value in values]
    whole = all(value is None or type(value) is int for value in values)
    for items, type_ in [(values, None), (values, pa.uint64()) if whole else (floats, None)]:
        try:
            return pa.array(items, type_)
        except (pa.ArrowException, OverflowError, UnicodeError):
            continue
    return pa.array([None if value is None else json.dumps(value) for value in values], pa.string())


def result_of(findings: tuple[Any, ...]) -> Any:
    data, found, is_listing, text, exit_status = findings
    tables = [Table(rows, title, columns) for title, columns, rows in found]
    result: Table | Summary
    if is_listing:
        result = tables[0]
    elif isinstance(data, list):
        result = Table(data)
    else:
        result = Summary({key: _tabled(key, value) for key, value in (data or {}).items()})
        result.tables = {}
        for table in tables:
            title = table.title or "table"
            repeated = title in result.tables
            result.tables[f"{title} {len(result.tables) + 1}" if repeated else title] = table
    result.text = text
    result.exit_status = exit_status
    return result


def _tabled(key: str, value: Any) -> Any:
    is_rows = isinstance(value, list) and all(isinstance(item, dict) for item in value)
    return Table(value, key) if is_rows else value
