"""Prints python/tfdig/_functions.pyi: each verb's function, with the keywords that the core has."""

from __future__ import annotations

from tfdig._flags import LIMITS, Flag, flags_of_verb
from tfdig._load import core

HEAD = """\
# Written by scripts/make_stubs.py. The functions themselves come from the core.
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, BinaryIO, TypeAlias

import numpy as np

from ._files import Source
from ._results import Summary, Table

_Word: TypeAlias = str | bytes | float | PathLike[str] | type | np.dtype[Any]
_One: TypeAlias = _Word | Mapping[Any, _Word] | None
_Many: TypeAlias = _One | Sequence[_Word]
"""
RESULTS = {"cat": "Any", "convert": "Any", "ls": "Table", "stats": "Table"}


def type_of(uses: list[Flag]) -> str:
    if not any(flag.value for flag in uses):
        return "bool"
    if uses[0].keyword == "output":
        return "Source | None"
    return "_Many" if any(flag.repeats or flag.value == "LIST" for flag in uses) else "_One"


def signature(verb: str) -> str:
    uses: dict[str, list[Flag]] = {}
    for flag in flags_of_verb(verb):
        if flag.name not in LIMITS and (flag.name != "json" or verb == "cat"):
            uses.setdefault(flag.keyword, []).append(flag)
    types = {keyword: type_of(uses[keyword]) for keyword in sorted(uses)}
    types |= {"out": "BinaryIO | None"} if verb == "cat" else {}
    types["storage_options"] = "Mapping[str, Any] | None"
    lines = [f"def {verb}(", "    *arguments: Source | int,"]
    lines += [f"    {keyword}: {kind} = ...," for keyword, kind in types.items()]
    return "\n".join([*lines, f") -> {RESULTS.get(verb, 'Summary')}: ..."])


if __name__ == "__main__":
    print(HEAD, *(signature(verb) for verb, *_ in sorted(core.verbs())), sep="\n")
