"""Opening a file as what it is."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, Literal, overload

from ._checkpoint import Checkpoint
from ._dataset import Dataset
from ._errors import UsageError
from ._events import Events
from ._file import Address, File
from ._files import Files, Source
from ._flags import Flag, flags_of_kinds, to_pairs
from ._load import core

OnDamage = Literal["raise", "skip"]
Options = Mapping[str, Any] | None


def _shapes_reading(flag: Flag) -> bool:
    return flag.applies_to("open") or flag.name in ("select", "exclude", "cycle-length", "explode")


@overload
def open(
    source: Source,
    kind: Literal["checkpoint", "safetensors", "npz", "npy", "keras"],
    *,
    storage_options: Options = None,
    **flags: Any,
) -> Checkpoint: ...
@overload
def open(
    source: Source,
    kind: Literal["snapshot", "tfrecord", "array_record", "riegeli", "cache", "jsonl", "parquet"],
    *,
    decode_images: bool = False,
    on_damage: OnDamage = "raise",
    storage_options: Options = None,
    **flags: Any,
) -> Dataset: ...
@overload
def open(
    source: Source, kind: Literal["events"], *, storage_options: Options = None, **flags: Any
) -> Events: ...
@overload
def open(
    source: Source,
    kind: str | None = None,
    *,
    decode_images: bool = False,
    on_damage: OnDamage = "raise",
    storage_options: Options = None,
    **flags: Any,
) -> Any: ...
def open(
    source: Source,
    kind: str | None = None,
    *,
    decode_images: bool = False,
    on_damage: OnDamage = "raise",
    storage_options: Options = None,
    **flags: Any,
) -> Any:
    """Opens a path, an fsspec URL or a binary file as a Checkpoint, a Dataset, Events or a File.

    The kind is found from the content, unless `kind` names it. With on_damage="skip", a dataset
    goes on past bad records, and with decode_images=True it gives pixels for its images. `flags`
    are those of the command that say how to read, such as select, exclude, features, explode,
    record_type, split, dtypes, cycle_length, run and restarts.
    """
    if on_damage not in ("raise", "skip"):
        raise UsageError(f"on_damage takes 'raise' or 'skip', not {on_damage!r}")
    known = [flag for flag in flags_of_kinds() if _shapes_reading(flag)] if flags else []
    pairs = to_pairs("open", known, flags)
    files = Files(storage_options)
    path = files.add(source)
    if not files.prefixes() and path != "-":
        path = os.path.join(
            os.getcwd(), path
        )  # it may be read after a chdir, or by another process
    address = Address(path, pairs + ([("as", kind)] if kind else []), files)
    opened = address.open()
    found = opened.kind()
    stray = {name for name, _ in pairs} - {flag.name for flag in known if flag.scope == found}
    if on_damage == "skip" and (found == "parquet" or opened.family() != "rows"):
        stray.add("on_damage")
    if decode_images and opened.family() != "rows":
        stray.add("decode_images")
    if on_damage == "skip" and flags.get("explode"):
        raise UsageError("explode stops at damage", way_out="repair the dataset first")
    if stray:
        names = ", ".join(sorted(stray)).replace("-", "_")
        raise UsageError(f"{names} does not apply to the kind {found}", address.path)
    if opened.family() == "rows":
        dataset = Dataset(address, opened, on_damage == "skip", decode_images)
        if decode_images and not dataset._rows.has_images():
            way_out = 'for Examples, name them as in features={"picture": "image[]"}'
            raise UsageError("no column is known to hold images", address.path, way_out=way_out)
        return dataset
    if found == "events":
        return Events(address, opened)
    return (Checkpoint if opened.family() == "tensors" else File)(address, opened)


def set_limits(
    *,
    threads: int | None = None,
    max_item_size: int | None = None,
    max_header_size: int | None = None,
    max_nesting: int | None = None,
) -> None:
    """Sets limits for the whole process. What is not given stays as it is.

    `threads` is how many cores to use, or 0 for all. `max_item_size` is how many bytes one record,
    block or constant may take, 512 MiB at first, and `max_header_size` the same for a header or
    index, 100 MB at first. `max_nesting` is how deep messages and calls may go, 100 at first.
    """
    if min(threads or 0, max_item_size or 0, max_header_size or 0) < 0:
        raise UsageError("a limit cannot be negative")
    if threads is not None:
        core.set_threads(threads)
    if max_item_size is not None:
        core.set_max_item_size(max_item_size)
    if max_header_size is not None:
        core.set_max_header_size(max_header_size)
    if max_nesting is not None:
        core.set_max_nesting(max_nesting)
