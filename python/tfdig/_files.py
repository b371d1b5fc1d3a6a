"""File objects and fsspec URLs, as the core's file system calls on them."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Mapping
from typing import IO, Any, TypeAlias

from ._errors import NotFoundError, ReadWriteError, UsageError
from ._stores import Entry, FileObject, Store, reported, without_secrets

Path: TypeAlias = "str | bytes | os.PathLike[Any]"
Source: TypeAlias = "Path | IO[bytes]"
Write = Callable[[bytes], object]

_OBJECTS = "object:"


def is_url(path: str) -> bool:
    scheme, mark, _ = path.partition("://")
    return bool(mark) and "/" not in scheme


def path_text(path: Any) -> str:
    if not isinstance(path, str | bytes | os.PathLike):
        raise UsageError(f"{type(path).__name__} is neither a path nor a binary file")
    text = os.fsdecode(path)
    if "\0" in text:
        raise UsageError("a path cannot hold a zero byte")
    return text


def output_of(destination: Source) -> tuple[str, Write]:
    """The path to give the core, and where to put what it writes to "-"."""
    if hasattr(destination, "write") and not isinstance(destination, os.PathLike):
        return "-", lambda data: _write_all(destination, data)
    path = path_text(destination)
    if is_url(path):
        raise UsageError(
            "an output appears whole or not at all, which a URL cannot promise",
            without_secrets(path),
            way_out="write to a local path and upload that, or pass an open file",
        )
    return path, write_standard_output


def write_standard_output(data: bytes) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def _write_all(file: Any, data: bytes) -> None:
    # A raw file may take only some.
    while (taken := file.write(data)) is not None and taken < len(data):
        data = data[taken:]


class Files:
    """The sources of one call or one opened file. It asks a store each question once.

    The core never sees the password or the query of a URL, so no message can show them.
    """

    def __init__(self, storage_options: Mapping[str, Any] | None = None) -> None:
        self._storage_options = dict(storage_options or {})
        self._stores: dict[str, Store] = {}
        self._web_urls: dict[str, str] = {}  # as they were given, by the core's path
        self._objects: dict[str, FileObject] = {}
        self._entries: dict[str, Entry | None] = {}
        self._listings: dict[str, list[str]] = {}

    def add(self, source: Source) -> str:
        """The path by which the core reaches `source`."""
        if hasattr(source, "read") and not isinstance(source, os.PathLike):
            name = getattr(source, "name", None)
            name = os.path.basename(name) if isinstance(name, str) else ""
            path = f"{_OBJECTS}//{len(self._objects)}/{name or 'file'}"
            with reported(path):
                self._objects[path] = FileObject(source)
            return path
        path = path_text(source)
        return self._add_url(path) if is_url(path) else path

    def _add_url(self, url: str) -> str:
        with reported(without_secrets(url)):
            store = Store(url, self._storage_options)
        if "local" in store.system.protocol:
            return str(store.inner)
        path: str = store.system.unstrip_protocol(store.inner)
        prefix = path.partition(":")[0] + ":"
        if self._stores.setdefault(prefix, store).system != store.system:
            cause = f"one call can read from only one {prefix}// file system"
            raise UsageError(cause, without_secrets(url))
        if not path.startswith("http"):
            return path
        shown = without_secrets(path.partition("?")[0])
        if self._web_urls.setdefault(shown, path) != path:
            shown += f"#{len(self._web_urls) + 1}"
            self._web_urls[shown] = path
        return shown

    def prefixes(self) -> list[str]:
        return [*self._stores, *([_OBJECTS] if self._objects else [])]

    def _locate(self, path: str) -> tuple[Store, str]:
        """The core takes the parent of s3://bucket to be s3:, and joins names to that."""
        scheme, _, rest = path.partition(":")
        url = path if rest.startswith("//") else f"{scheme}://{rest.lstrip('/')}"
        return self._stores[scheme + ":"], self._web_urls.get(url) or self._with_secrets(url)

    def _with_secrets(self, url: str) -> str:
        """A file in the folder of one that was named, such as a shard, gets its query too."""
        for shown, given in self._web_urls.items():
            folder = shown.rpartition("/")[0] + "/"
            if folder.count("/") > 2 and url.startswith(folder):
                address, mark, query = given.partition("?")
                return f"{address.rpartition('/')[0]}/{url.removeprefix(folder)}{mark}{query}"
        return url

    def _entry(self, path: str) -> Entry | None:
        if path.startswith(_OBJECTS):
            found = self._objects.get(path)
            return None if found is None else {"type": "file", "size": found.size}
        if path not in self._entries:
            self._entries.setdefault(path, self._ask(path))
        return self._entries[path]

    def _ask(self, path: str) -> Entry | None:
        store, url = self._locate(path)
        if path.startswith("http") and url.count("/") < 3:
            return None  # a host or less, as the core looks for the folder above a file
        try:
            with reported(path):
                return store.entry(url)
        except NotFoundError:
            return None
        except ReadWriteError as error:
            # Servers refuse what a signed URL does not cover, and the core guesses at names.
            is_guess = path.startswith("http") and path not in self._web_urls
            if is_guess and re.search(r"ClientResponseError: 40\d", error.cause):
                return None
            raise

    def type_of(self, path: str) -> str:
        entry = self._entry(path)
        return "missing" if entry is None else str(entry["type"])

    def _file_entry(self, path: str) -> Entry:
        entry = self._entry(path)
        if entry is None:
            raise NotFoundError("no such file or folder", path)
        if entry["type"] == "directory":
            raise UsageError("it is a folder", path)
        if entry.get("size") is None:
            raise ReadWriteError("its store does not tell its size", path, way_out="download it")
        return entry

    def size(self, path: str) -> int:
        return int(self._file_entry(path)["size"])

    def read(self, path: str, offset: int, count: int) -> bytes:
        with reported(path):
            if path in self._objects:
                return self._objects[path].read(offset, count)
            store, url = self._locate(path)
            return store.read(url, offset, count, self._file_entry(path))

    def names_in(self, folder: str) -> list[str]:
        if folder not in self._listings:
            self._listings[folder] = self._list(folder)
        return self._listings[folder]

    def _list(self, folder: str) -> list[str]:
        if self.type_of(folder) != "directory":
            return []
        store, url = self._locate(folder)
        with reported(folder):
            entries = store.entries(url)
        names = set()
        for entry in entries:
            name = entry["name"].rstrip("/").rpartition("/")[2]
            names.add(name)
            if entry.get("size") is not None:
                self._entries.setdefault(f"{folder.rstrip('/')}/{name}", entry)
        return list(names)
