"""What Hugging Face's `datasets` needs in Parquet to see images and class labels as such."""

from __future__ import annotations

import json
from typing import Any

from ._errors import require

pa = require("pyarrow", "Parquet")

KEY = b"huggingface"
_IMAGE = pa.struct([("bytes", pa.binary()), ("path", pa.string())])


def _within_lists(type_: Any, feature: dict[str, Any], storage: Any) -> tuple[dict[str, Any], Any]:
    """The feature and the type of a column of `type_` whose values are `feature` in `storage`."""
    if not type_.num_fields:
        return feature, storage
    feature, storage = _within_lists(type_.value_type, feature, storage)
    length = getattr(type_, "list_size", -1)
    return {"_type": "Sequence", "feature": feature, "length": length}, pa.list_(storage, length)


def described(schema: Any) -> Any:
    """With each image as a struct, and with the features that the types do not tell."""
    features, fields = {}, []
    for field in schema:
        marks, type_ = field.metadata or {}, field.type
        names = json.loads(marks.get(b"tfdig.class_names", "[]"))
        if b"tfdig.image" in marks:
            features[field.name], type_ = _within_lists(type_, {"_type": "Image"}, _IMAGE)
        elif names and len(set(names)) == len(names):  # it refuses names that repeat
            label = {"_type": "ClassLabel", "names": names}
            features[field.name], _ = _within_lists(type_, label, pa.int64())
        fields.append(field.with_type(type_))
    return pa.schema(
        fields, {KEY: json.dumps({"info": {"features": features}})} if features else None
    )


def _as_images(array: Any, type_: Any) -> Any:
    nulls = array.is_null() if array.null_count else None
    if type_ == _IMAGE:
        parts = [array, pa.nulls(len(array), pa.string())]
        return pa.StructArray.from_arrays(parts, fields=list(_IMAGE), mask=nulls)
    values = _as_images(array.values, type_.value_type)
    own_buffers = array.buffers()[: type_.num_buffers]
    return pa.Array.from_buffers(type_, len(array), own_buffers, children=[values])


def with_image_structs(batch: Any, schema: Any) -> Any:
    """A batch of the core's, in the schema that `described` made of its own."""
    columns = [
        column if column.type == field.type else _as_images(column, field.type)
        for column, field in zip(batch.columns, schema, strict=True)
    ]
    return pa.record_batch(columns, schema=schema)
