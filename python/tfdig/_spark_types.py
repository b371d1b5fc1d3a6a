"""Arrow's types as Spark can hold them."""

from __future__ import annotations

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ._errors import UnsupportedError

# Spark has no unsigned integers and no 16-bit floats.
_WIDER = {
    pa.uint8(): pa.int16(),
    pa.uint16(): pa.int32(),
    pa.uint32(): pa.int64(),
    pa.uint64(): pa.decimal128(20, 0),
    pa.float16(): pa.float32(),
}


def _is_list(type_: Any) -> bool:
    return bool(pa.types.is_list(type_) or pa.types.is_fixed_size_list(type_))


def _spark_type(type_: Any) -> Any:
    if pa.types.is_struct(type_):
        return pa.struct([(field.name, _spark_type(field.type)) for field in type_])
    return pa.list_(_spark_type(type_.value_type)) if _is_list(type_) else _WIDER.get(type_, type_)


def spark_schema(schema: Any) -> Any:
    return pa.schema([(field.name, _spark_type(field.type)) for field in schema])


def _only_values(lists: Any) -> Any:
    """The one value of each list, or null for an empty one."""
    lengths = pc.list_value_length(lists)
    if (most := pc.max(lengths).as_py() or 0) > 1:
        raise pa.ArrowInvalid(f"a row has {most} values")
    places = pc.subtract(pc.cumulative_sum(lengths.fill_null(0)), 1)
    return pc.list_flatten(lists).take(pc.if_else(pc.equal(lengths, 1), places, None))


def _leaf(type_: Any) -> Any:
    return _leaf(type_.value_type) if _is_list(type_) else type_


def _convert(column: Any, type_: Any) -> Any:
    if column.null_count == len(column):
        return pa.nulls(len(column), type_)
    if _is_list(column.type) and not _is_list(type_):
        column = _only_values(column)
    converted = column.cast(type_)
    # Arrow refuses the other casts of integers that lose something.
    is_truth = pa.types.is_boolean(_leaf(type_)) and pa.types.is_integer(_leaf(column.type))
    if is_truth and not converted.cast(column.type).equals(column):
        raise pa.ArrowInvalid("a value is neither 0 nor 1")
    return converted


def conform(batch: Any, schema: Any, file: str) -> Any:
    """With just the columns of `schema`, of its types. One that the batch lacks is null."""
    columns = []
    for field in schema:
        position = batch.schema.get_field_index(field.name)
        column = batch.column(position) if position >= 0 else pa.nulls(batch.num_rows)
        try:
            columns.append(_convert(column, field.type))
        except pa.ArrowException as error:
            raise UnsupportedError(
                f"{column.type} cannot be read as {field.type}: {error}",
                file,
                f"column '{field.name}'",
                "change its type in the schema",
            ) from error
    return pa.record_batch(columns, schema=schema)
