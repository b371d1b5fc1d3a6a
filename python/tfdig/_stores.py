"""File objects and fsspec's stores, as things to read from any thread and after a fork."""

from __future__ import annotations

import _thread
import contextlib
import io
import os
import re
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from ._errors import Error, NotFoundError, ReadWriteError, UsageError, require

Entry: TypeAlias = Mapping[str, Any]

# What stores change when an object is written.
_STAMPS = (
    *("size", "ETag", "etag", "generation", "VersionId", "blob_id"),
    *("Last-Modified", "LastModified", "last_modified", "mtime", "created"),
)
_URL_SECRETS = re.compile(r"(?<=://)[^/@\s]*@|(?<=\S)\?[^\s'\"]*=[^\s'\"]*")

# A store that is not asynchronous may have one position for all its files and instances.
_turns: dict[type, Any] = {}
os.register_at_fork(after_in_child=_turns.clear)


def without_secrets(text: str) -> str:
    """Without the passwords and queries of any URLs in it."""
    return _URL_SECRETS.sub("", text)


@contextlib.contextmanager
def reported(path: str) -> Iterator[None]:
    """The store's own exception is not chained, since it may quote a signed URL."""
    try:
        yield
    except Error as error:
        raise type(error)(error.cause, error.file or path, error.place, error.way_out) from None
    except Exception as error:  # each store's client has exceptions of its own
        # fsspec calls any failure of HTTP "not found".
        is_absent = isinstance(error, FileNotFoundError)
        cause = error.__cause__ if is_absent and path.startswith("http") else None
        if is_absent and (cause is None or getattr(cause, "status", 0) in (404, 410)):
            raise NotFoundError("no such file or folder", path) from None
        failure = cause or error
        text = without_secrets(f"cannot read: {type(failure).__name__}: {failure}")
        raise ReadWriteError(text, path) from None


def _differ(a: Any, b: Any) -> bool:
    """A listing may lack a stamp that a single answer has, or give a time as a number."""
    a, b = (value.timestamp() if hasattr(value, "timestamp") else value for value in (a, b))
    return type(a) is type(b) and a != b


def _temporary_file(owner: object) -> Any:
    import tempfile
    import weakref

    file = tempfile.TemporaryFile()  # noqa: SIM115  (it lasts as long as its owner)
    weakref.finalize(owner, file.close)
    return file


class FileObject:
    """A binary file, read from its start. One that cannot seek is copied first."""

    def __init__(self, file: Any) -> None:
        if not isinstance(file.read(0), bytes):
            raise UsageError("the file is open as text", way_out="open it with mode 'rb'")
        if not (hasattr(file, "seekable") and file.seekable()):
            import shutil

            copy = _temporary_file(self)
            shutil.copyfileobj(file, copy, 1 << 22)
            file = copy
        self._file = file
        self._lock = _thread.allocate_lock()
        self._process = os.getpid()
        file.seek(0, os.SEEK_END)
        self.size: int = file.tell()
        is_buffer = type(file) in (io.BufferedReader, io.BufferedRandom)
        self._is_native = type(file.raw if is_buffer else file) is io.FileIO
        if self._is_native:
            file.flush()

    def read(self, offset: int, count: int) -> bytes:
        parts = []
        while count > 0 and (part := self._read_some(offset, count)):
            parts.append(part)
            offset += len(part)
            count -= len(part)
        return b"".join(parts)

    def _read_some(self, offset: int, count: int) -> bytes:
        if self._is_native:
            return os.pread(self._file.fileno(), count, offset)
        if self._process != os.getpid() and not isinstance(self._file, io.BytesIO):
            raise UsageError(
                "after a fork, this file object shares its position with other processes",
                way_out="give tfdig a path or a URL, or open the file in each worker",
            )
        with self._lock:
            self._file.seek(offset)
            return bytes(self._file.read(count))

    def __reduce__(self) -> tuple[Any, ...]:
        return FileObject, (self._file,)


class Store:
    """The file system of one URL. Each process makes its own connection to it."""

    def __init__(self, url: str, options: Mapping[str, Any]) -> None:
        self._url = url
        self._options = options
        self._process = 0
        self._downloads: dict[str, FileObject | None] = {}
        self._connect()
        self.system.invalidate_cache()

    def _connect(self) -> None:
        fsspec = require("fsspec", "reading a URL")
        self._system, self.inner = fsspec.core.url_to_fs(self._url, **self._options)
        self._process = os.getpid()

    @property
    def system(self) -> Any:
        if self._process != os.getpid():
            self._connect()
        return self._system

    @contextlib.contextmanager
    def _turn(self) -> Iterator[Any]:
        system = self.system
        if system.async_impl:
            yield system
        else:
            with _turns.setdefault(type(system), _thread.RLock()):
                yield system

    def entry(self, url: str) -> Entry:
        with self._turn() as system:
            entry: Entry = system.info(url)
        copy = self._download(url, entry)
        return entry if copy is None else {**entry, "size": copy.size}

    def _download(self, url: str, entry: Entry) -> FileObject | None:
        """A copy of the file, if its server tells no size or ignores ranges."""
        if url.startswith("http") and url not in self._downloads:
            size, copy = entry.get("size"), None
            if size is None or (size > 1 and not self._serves_ranges(url, size)):
                with self.system.open(url, block_size=0) as stream:
                    copy = FileObject(_Unseekable(stream))
            self._downloads[url] = copy
        return self._downloads.get(url)

    def _serves_ranges(self, url: str, size: int) -> bool:
        with self.system.open(url, cache_type="none", size=size) as file:
            file.seek(1)
            try:
                file.read(1)
            except ValueError:
                return False
        return True

    def entries(self, url: str) -> list[Entry]:
        """Less the folder's own marker, which object stores list too."""
        with self._turn() as system:
            itself = system._strip_protocol(url).strip("/")
            return [e for e in system.ls(url, detail=True) if e["name"].strip("/") != itself]

    def read(self, url: str, offset: int, count: int, known: Entry) -> bytes:
        """Fails unless the object is still the one that `known` describes."""
        if (copy := self._download(url, known)) is not None:
            return copy.read(offset, count)
        with self._turn() as system:
            data = bytes(system.cat_file(url, start=offset, end=offset + count))
            system.invalidate_cache(url)
            now = system.info(url)
        if any(_differ(now.get(key), known.get(key)) for key in _STAMPS):
            raise ReadWriteError("it has changed since it was opened", way_out="open it again")
        return data

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_system": None, "_process": 0, "_downloads": {}}


class _Unseekable:
    def __init__(self, stream: Any) -> None:
        self.read = stream.read
