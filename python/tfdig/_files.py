"""File objects and fsspec URLs, as the core's file system calls on them."""

from __future__ import annotations

import _thread
import contextlib
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import IO, Any, TypeAlias

from ._errors import Error, NotFoundError, ReadWriteError, UsageError, require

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
            path,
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


@contextlib.contextmanager
def _reported(path: str) -> Iterator[None]:
    try:
        yield
    except Error:
        raise
    except FileNotFoundError as error:
        raise NotFoundError("no such file or folder", path) from error
    except Exception as error:  # each store's client has exceptions of its own
        raise ReadWriteError(f"cannot read: {type(error).__name__}: {error}", path) from error


class _FileObject:
    """A binary file, read from its start. One that cannot seek is copied first."""

    def __init__(self, file: Any) -> None:
        if not isinstance(file.read(0), bytes):
            raise UsageError("the file is open as text", way_out="open it with mode 'rb'")
        if not (hasattr(file, "seekable") and file.seekable()):
            import shutil
            import tempfile
            import weakref

            copy = tempfile.TemporaryFile()  # noqa: SIM115  (it lasts as long as this object)
            weakref.finalize(self, copy.close)
            shutil.copyfileobj(file, copy, 1 << 22)
            file = copy
        self._file = file
        self._lock = _thread.allocate_lock()
        file.seek(0, os.SEEK_END)
        self.size: int = file.tell()

    def read(self, offset: int, count: int) -> bytes:
        parts = []
        with self._lock:
            self._file.seek(offset)
            while count > 0 and (part := self._file.read(count)):
                parts.append(part)
                count -= len(part)
        return b"".join(parts)

    def __reduce__(self) -> tuple[Any, ...]:
        return _FileObject, (self._file,)


class Files:
    """The sources of one call or one opened file. It asks a store each question once."""

    def __init__(self, storage_options: Mapping[str, Any] | None = None) -> None:
        self._storage_options = dict(storage_options or {})
        self._systems: dict[str, Any] = {}
        self._objects: dict[str, _FileObject] = {}
        self._entries: dict[str, Mapping[str, Any] | None] = {}
        self._listings: dict[str, list[str]] = {}

    def add(self, source: Source) -> str:
        """The path by which the core reaches `source`."""
        if hasattr(source, "read") and not isinstance(source, os.PathLike):
            name = getattr(source, "name", None)
            name = os.path.basename(name) if isinstance(name, str) else ""
            path = f"{_OBJECTS}//{len(self._objects)}/{name or 'file'}"
            with _reported(path):
                self._objects[path] = _FileObject(source)
            return path
        path = path_text(source)
        return self._add_url(path) if is_url(path) else path

    def _add_url(self, url: str) -> str:
        fsspec = require("fsspec", "reading a URL")
        with _reported(url):
            system, inner = fsspec.core.url_to_fs(url, **self._storage_options)
        if "local" in system.protocol:
            return str(inner)
        path: str = system.unstrip_protocol(inner)
        prefix = path.partition(":")[0] + ":"
        if self._systems.setdefault(prefix, system) != system:
            raise UsageError(f"one call can read from only one {prefix}// file system", url)
        return path

    def prefixes(self) -> list[str]:
        return [*self._systems, *([_OBJECTS] if self._objects else [])]

    def _locate(self, path: str) -> tuple[Any, str]:
        """The core takes the parent of s3://bucket to be s3:, and joins names to that."""
        scheme, _, rest = path.partition(":")
        url = path if rest.startswith("//") else f"{scheme}://{rest.lstrip('/')}"
        return self._systems[scheme + ":"], url

    def _entry(self, path: str) -> Mapping[str, Any] | None:
        if path.startswith(_OBJECTS):
            found = self._objects.get(path)
            return None if found is None else {"type": "file", "size": found.size}
        if path not in self._entries:
            system, url = self._locate(path)
            self._entries[path] = None
            with contextlib.suppress(NotFoundError):
                try:
                    with _reported(path):
                        self._entries[path] = system.info(url)
                except ReadWriteError:
                    del self._entries[path]
                    raise
        return self._entries[path]

    def type_of(self, path: str) -> str:
        entry = self._entry(path)
        return "missing" if entry is None else str(entry["type"])

    def size(self, path: str) -> int:
        entry = self._entry(path)
        if entry is None:
            raise NotFoundError("no such file or folder", path)
        if entry["type"] == "directory":
            raise UsageError("it is a folder", path)
        if entry.get("size") is None:
            raise ReadWriteError("its store does not tell its size", path, way_out="download it")
        return int(entry["size"])

    def read(self, path: str, offset: int, count: int) -> bytes:
        with _reported(path):
            if path in self._objects:
                return self._objects[path].read(offset, count)
            system, url = self._locate(path)
            return bytes(system.cat_file(url, start=offset, end=offset + count))

    def names_in(self, folder: str) -> list[str]:
        if folder not in self._listings:
            self._listings[folder] = self._list(folder)
        return self._listings[folder]

    def _list(self, folder: str) -> list[str]:
        if self.type_of(folder) != "directory":
            return []
        system, url = self._locate(folder)
        with _reported(folder):
            entries = system.ls(url, detail=True)
        itself = system._strip_protocol(url).strip("/")
        names = set()
        for entry in entries:
            # Object stores list a folder's own marker too.
            if entry["name"].strip("/") != itself:
                name = entry["name"].rstrip("/").rpartition("/")[2]
                names.add(name)
                if entry.get("size") is not None:
                    self._entries[f"{folder.rstrip('/')}/{name}"] = entry
        return list(names)
