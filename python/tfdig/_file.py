"""What every opened file can do."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from ._errors import Error, UsageError
from ._files import Files
from ._flags import Pairs, flags_of_kinds
from ._load import core
from ._results import Summary, Table
from ._verbs import run

if TYPE_CHECKING:
    from ._checkpoint import Checkpoint

Self = TypeVar("Self", bound="File")


class Address(NamedTuple):
    """All that it takes to open a file again, in this process or another."""

    path: str
    flags: Pairs
    files: Files

    def open(self) -> core.Opened:
        return core.open(self.path, self.flags, self.files)


class File:
    """An opened file of any kind, such as a profile, an event file, a memory report or a graph.

    Its methods are the verbs of the same names, and take the same flags. It can be pickled, and is
    then opened again by its path.
    """

    def __init__(self, address: Address, opened: core.Opened) -> None:
        self.path = address.path
        self.kind = opened.kind()
        self._address = address
        self._opened: core.Opened | None = opened
        self._cache: dict[str, Any] = {}  # of the core's objects
        self._is_closed = False

    def _handle(self) -> core.Opened:
        if self._is_closed:
            raise UsageError("it has been closed", self.path)
        if self._opened is None:
            self._opened = self._address.open()
        return self._opened

    def _run(self, verb: str, flags: dict[str, Any], *more: str) -> Any:
        opened = self._handle()
        usable = {f.name for f in flags_of_kinds() if f.scope == self.kind and f.applies_to(verb)}
        inherited = [pair for pair in self._address.flags if pair[0] in {"as", *usable}]
        return run(verb, [self._address.path, *more], opened, flags, inherited)

    def show(self, **flags: Any) -> Summary:
        """What it is, and its summary."""
        return cast(Summary, self._run("show", flags))

    def ls(self, **flags: Any) -> Table:
        """Its tensors, columns, operations, tags, chunks or nodes."""
        return cast(Table, self._run("ls", flags))

    def stats(self, **flags: Any) -> Table:
        """The minimum, maximum, mean and more of each tensor or column."""
        return cast(Table, self._run("stats", flags))

    def verify(self, **flags: Any) -> Summary:
        """Checks all of it. The key "ok" says whether it is intact."""
        return cast(Summary, self._run("verify", flags))

    def cat(self, name: str | None = None, **flags: Any) -> Any:
        """Its values, as `tfdig.cat` gives them."""
        return self._run("cat", flags, *([] if name is None else [name]))

    def tensors(self) -> Checkpoint:
        """A SavedModel's variables or a graph's constants."""
        from ._checkpoint import Checkpoint

        tensors = Checkpoint(self._address, self._handle())
        len(tensors)  # a kind without tensors is refused here
        return tensors

    def close(self) -> None:
        """Lets go of the files. Arrays and running iterators stay valid."""
        self._opened, self._cache, self._is_closed = None, {}, True

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_opened": None, "_cache": {}}

    def _repr_html_(self) -> str | None:
        try:
            return self._handle().html()
        except Error:
            return None  # a notebook then shows the plain repr

    def __repr__(self) -> str:
        return f"<tfdig.{type(self).__name__} {self.kind} {self.path!r}>"
