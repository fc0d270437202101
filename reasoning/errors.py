"""The one error that bad input raises, anywhere in the product."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from numbers import Integral
from os import PathLike
from pathlib import Path
from traceback import extract_tb


class InputError(ValueError):
    """Input that cannot be used. The message names the place and the cause.

    Attributes:
        cause: What is wrong.
        file: The file that the input came from, if it is known.
        line: The line, counted from 1, if it is known.
        column: The column, likewise.

    Example:
        >>> print(InputError("the formula is empty", "beliefs.txt", 3))
        beliefs.txt, line 3: the formula is empty
    """

    def __init__(
        self,
        cause: str,
        file: str | PathLike[str] | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(cause, file, line, column)
        self.cause, self.file, self.line, self.column = cause, file, line, column

    def at(self, file: str | PathLike[str] | None, line: int | None = None) -> InputError:
        """The same error, placed in a file by a caller that knows which."""
        return InputError(self.cause, file, line or self.line, self.column)

    def __str__(self) -> str:
        place = [str(self.file)] if self.file is not None else []
        place += [f"line {self.line}"] if self.line is not None else []
        place += [f"column {self.column}"] if self.column is not None else []
        return f"{', '.join(place)}: {self.cause}" if place else self.cause


@contextmanager
def placed(file: str | PathLike[str] | None, line: int | None = None) -> Iterator[None]:
    """Place any error in the block in this file, and on this line if one is given."""
    try:
        yield
    except InputError as error:
        raise error.at(file, line) from None


@contextmanager
def about(key: str) -> Iterator[None]:
    """Begin any error in the block with the key that it is about."""
    try:
        yield
    except InputError as error:
        if error.file is not None:
            raise
        column = f" (column {error.column})" if error.column else ""
        raise InputError(f"{key}: {error.cause}{column}") from error.__cause__


def whole_number(name: str, value: object, least: int, most: float = inf) -> int:
    """The value, if it is a whole number in this range. `name` begins the error."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name}: expected a whole number, {least} or more; got {value!r:.60}")
    if int(value) > most:
        raise InputError(f"{name}: expected at most {most:,}; got {value!r:.60}")
    return int(value)


def blamed(what: str, error: BaseException, *ours: Path) -> InputError:
    """An exception in a user's code, as an error at its first line outside `ours` folders."""
    frames = [
        frame
        for frame in extract_tb(error.__traceback__)
        if Path(frame.filename).parent not in ours and not frame.filename.startswith("<")
    ]
    file, line = (frames[0].filename, frames[0].lineno) if frames else (None, None)
    detail = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return InputError(f"{what} {detail}", file, line)
