"""Keyword arguments as the core's flags."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ._errors import UsageError
from ._load import core

Pairs = list[tuple[str, str]]

# These hold for the whole process, so a call does not take them.
LIMITS = ("threads", "max-item-size", "max-header-size", "max-nesting")
_KEYWORDS = {"as": "kind", "o": "output"}


class Flag(NamedTuple):
    name: str
    value: str  # empty for a switch
    verbs: str
    help: str
    repeats: bool
    scope: str

    @property
    def keyword(self) -> str:
        return _KEYWORDS.get(self.name, self.name.replace("-", "_"))

    def applies_to(self, verb: str) -> bool:
        return not self.verbs or verb in self.verbs.split()


def flags_of_verb(verb: str) -> list[Flag]:
    return [Flag(*row) for row in core.flags_of_verb(verb)]


def flags_of_kinds() -> list[Flag]:
    """With its kind as the scope of each."""
    return [Flag(*row) for row in core.flags_of_kinds()]


def to_pairs(caller: str, known: Iterable[Flag], keywords: Mapping[str, Any]) -> Pairs:
    flags: dict[str, Flag] = {}
    for flag in known:
        if flag.repeats or flag.keyword not in flags:
            flags[flag.keyword] = flag
    pairs: Pairs = []
    for keyword, value in keywords.items():
        if keyword.replace("_", "-") in LIMITS:
            raise UsageError(f"{keyword} holds for the process", way_out="use tfdig.set_limits")
        if keyword not in flags:
            near = core.did_you_mean(keyword, list(flags))
            raise UsageError(f"{caller} has no option '{keyword}'", way_out=near)
        pairs += [(flags[keyword].name, word) for word in _words(flags[keyword], value)]
    return pairs


def _words(flag: Flag, value: Any) -> list[str]:
    if value is None:
        return []
    is_truth = isinstance(value, bool | np.bool_)
    if is_truth != (not flag.value):
        raise UsageError(f"{flag.keyword} takes {flag.value or 'True or False'}, not {value!r}")
    if is_truth:
        return [""] if value else []
    if isinstance(value, Mapping):
        words = [f"{_word(key)}={_word(item)}" for key, item in value.items()]
    elif isinstance(value, list | tuple):
        words = [_word(item) for item in value]
    else:
        words = [_word(value)]
    if flag.repeats or len(words) == 1:
        return words
    if flag.value != "LIST":
        raise UsageError(f"{flag.keyword} takes one value, not {len(words)}")
    return [",".join(words)]


def _word(value: Any) -> str:
    if isinstance(value, bytes | os.PathLike):
        return os.fsdecode(value)
    return np.dtype(value).name if isinstance(value, type | np.dtype) else str(value)
