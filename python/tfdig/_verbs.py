"""A function for each verb that the core has."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from ._errors import UsageError
from ._files import Files, Source, Write, output_of, write_standard_output
from ._flags import LIMITS, Pairs, flags_of_verb, to_pairs
from ._load import core
from ._results import Table, result_of

_CAT_HELP = """
It returns text, or bytes with raw=True, or a Table of values with json=True. Given a binary file as
`out`, it streams there instead.
"""


def run(
    verb: str,
    arguments: list[str],
    files: Files | core.Opened,
    keywords: Mapping[str, Any],
    inherited: Pairs | None = None,
    write: Write = write_standard_output,
) -> Any:
    """`inherited` holds flags that count unless `keywords` names them too."""
    keywords = dict(keywords)
    out = keywords.pop("out", None) if verb == "cat" else None
    if keywords.get("output") is not None:
        keywords["output"], write = output_of(keywords["output"])
    flags = to_pairs(verb, flags_of_verb(verb), keywords)
    given = {name for name, _ in flags}
    flags += [pair for pair in inherited or [] if pair[0] not in given]
    if verb != "cat":
        return result_of(core.run(verb, arguments, [*flags, ("json", "")], files, write))
    if out is not None and not hasattr(out, "write"):
        raise UsageError("out takes a file that is open for writing bytes")
    parts: list[bytes] = []
    core.run(verb, arguments, flags, files, parts.append if out is None else output_of(out)[1])
    if out is not None:
        return None
    printed = b"".join(parts)
    if "json" in given:
        return Table(_json_values(printed.decode()))
    return printed if "raw" in given else printed.decode(errors="surrogateescape")


def _json_values(text: str) -> list[Any]:
    """They are one to a line, except for a lone message, which is indented."""
    import json

    if text.startswith("{\n"):
        return [json.loads(text)]
    return [json.loads(line) for line in text.split("\n") if line]


def _help(verb: str, usage: str, summary: str) -> str:
    lines = [f"{verb}({', '.join(usage.split(' -')[0].split())}, **flags)", ""]
    lines += [f"{summary[0].upper()}{summary[1:]}.", _CAT_HELP if verb == "cat" else "", "Flags:"]
    for flag in flags_of_verb(verb):
        if flag.name not in LIMITS and (flag.name != "json" or verb == "cat"):
            scope = f" ({flag.scope})" if flag.scope else ""
            lines.append(f"    {flag.keyword}={flag.value or True}: {flag.help}{scope}")
    return "\n".join([*lines, "    storage_options: for fsspec, if a source is a URL"])


def _function(verb: str, usage: str, summary: str) -> Callable[..., Any]:
    def call(
        *arguments: Source, storage_options: Mapping[str, Any] | None = None, **flags: Any
    ) -> Any:
        files = Files(storage_options)
        texts: list[str] = []
        write: Write = write_standard_output
        for position, argument in enumerate(arguments):
            if core.is_destination(verb, position, len(arguments)):
                text, write = output_of(argument)
            elif core.is_name(verb, position, len(arguments)):
                text = str(argument)
            else:
                text = files.add(argument)
            texts.append(text)
        return run(verb, texts, files, flags, write=write)

    call.__name__ = call.__qualname__ = verb
    call.__module__ = "tfdig"
    call.__doc__ = _help(verb, usage, summary)
    return call


FUNCTIONS = {name: _function(name, usage, summary) for name, usage, summary in core.verbs()}


def destination_for(target: str, destination: Source, keywords: Mapping[str, Any]) -> Any:
    """Where a writer puts its result, given the flags of `convert`."""
    known = [flag for flag in flags_of_verb("convert") if flag.name not in ("to", "as", "json")]
    path, write = output_of(destination)
    return core.Destination(target, path, to_pairs(f"writing {target}", known, keywords), write)
