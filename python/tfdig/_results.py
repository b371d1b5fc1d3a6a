"""What verbs return: plain values, which also print as the command's output does."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from ._errors import require


class _Printed:
    text = ""
    """What the command prints for people."""

    exit_status = 0
    """The command's: 1 for damage or a difference that the result reports."""

    def __str__(self) -> str:
        return self.text or repr(self)


class Table(_Printed):
    """Dicts, in the plain list `rows`. pyarrow, Polars and DuckDB take it as a table."""

    # It is no list itself, since pyarrow would take that for a list of columns.
    def __init__(self, rows: Iterable[Any] = (), columns: Iterable[str] = ()) -> None:
        self.rows = list(rows)
        self._columns = list(columns)  # for when there are no rows to tell

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.rows)

    def __getitem__(self, index: int | slice) -> Any:
        return self.rows[index]

    def __eq__(self, other: object) -> bool:
        return self.rows == (other.rows if isinstance(other, Table) else other)

    def __repr__(self) -> str:
        return self.text or f"Table({self.rows!r})"

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        pa = require("pyarrow", "a table as Arrow")
        rows = [row if isinstance(row, dict) else {"value": row} for row in self]
        keys = dict.fromkeys(key for row in rows for key in row) or self._columns
        columns = {}
        for key in keys:
            for name, values in _numbers_apart(key, [row.get(key) for row in rows]).items():
                columns[name] = _column(pa, values)
        return pa.table(columns).__arrow_c_stream__(requested_schema)


class Summary(_Printed, dict[str, Any]):
    """The object that the command prints with --json."""

    @property
    def tables(self) -> dict[str, Table]:
        """Its members that are lists of rows."""
        return {
            key: Table(value)
            for key, value in self.items()
            if isinstance(value, list) and all(isinstance(row, dict) for row in value)
        }


_NOT_FINITE = ("NaN", "Infinity", "-Infinity")


def _numbers_apart(key: str, values: list[Any]) -> dict[str, list[Any]]:
    """Numbers stay numbers, and what stands among them goes to the column KEY_text."""
    if not any(type(value) in (int, float) for value in values):
        return {key: values}
    is_number = [type(value) in (int, float) or value in _NOT_FINITE for value in values]
    pairs = list(zip(values, is_number, strict=True))
    others = [None if number else value for value, number in pairs]
    if all(other is None for other in others):
        return {key: values}
    return {key: [value if number else None for value, number in pairs], f"{key}_text": others}


def _column(pa: Any, values: list[Any]) -> Any:
    """Of the first type that holds every value exactly, and failing that as JSON text."""
    import json

    floats = [float(value) if value in _NOT_FINITE else value for value in values]
    whole = all(value is None or type(value) is int for value in values)
    for items, type_ in [(values, None), (values, pa.uint64()) if whole else (floats, None)]:
        try:
            return pa.array(items, type_)
        except (pa.ArrowException, OverflowError, UnicodeError):
            continue
    return pa.array([None if value is None else json.dumps(value) for value in values], pa.string())


def result_of(findings: tuple[Any, ...]) -> Any:
    data, columns, text, exit_status = findings
    result = Table(data, columns) if isinstance(data, list) else Summary(data or {})
    result.text = text
    result.exit_status = exit_status
    return result
