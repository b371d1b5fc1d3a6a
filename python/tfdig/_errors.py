"""The exceptions and the warning."""

from __future__ import annotations

import importlib
import sys
import warnings
from types import FrameType, ModuleType
from typing import Any

from ._load import core


class Error(Exception):
    """Any failure of tfdig's. Each of its four parts but `cause` may be empty."""

    _code = 4  # the core's ErrorCode

    def __init__(self, cause: str, file: str = "", place: str = "", way_out: str = "") -> None:
        where = ": ".join(part for part in (file, place, cause) if part)
        self._message = core.printable(f"{where}; {way_out}" if way_out else where)
        super().__init__(self._message)
        self.file = file
        self.place = place
        self.cause = cause
        self.way_out = way_out

    def __str__(self) -> str:
        return self._message

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.cause, self.file, self.place, self.way_out)


class DamagedError(Error):
    """The input breaks its format."""

    _code = 0


class UsageError(Error, ValueError):
    """A wrong call."""

    _code = 1


class NotFoundError(Error, KeyError):
    """No such file, tensor or column, or a file of no known kind."""

    _code = 2


class UnsupportedError(Error):
    """Valid, but beyond tfdig, the target format or a limit."""

    _code = 3


class ReadWriteError(Error, OSError):
    """The system or a remote store refused a read or a write."""


class NoteWarning(UserWarning):
    """What the command would say beside its result, such as that floats were narrowed."""


def from_core(code: int, problem: tuple[str, str, str, str]) -> Error:
    file, place, cause, way_out = problem
    kinds = (DamagedError, UsageError, NotFoundError, UnsupportedError, ReadWriteError)
    return kinds[code](cause, file, place, way_out)


def warn(note: str) -> None:
    """Warns at the first line that is outside the package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(note, NoteWarning, stacklevel=level)


def require(module: str, purpose: str) -> ModuleType:
    """Imports what only an extra installs."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = module.partition(".")[0].replace("PIL", "pillow")
        raise UnsupportedError(
            f"{purpose} needs {package}", way_out=f"run `pip install {package}`"
        ) from error
