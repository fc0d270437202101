"""What several commands share: their arguments, and the way in which they run."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from ..terminal import say

SavedRun = Annotated[Path, typer.Argument(help="A folder that `hunch run` wrote.")]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change any scenario key. May be repeated."),
]
Environment = Annotated[
    str | None,
    typer.Option(
        "--env",
        metavar="FILE.py:CLASS",
        help="The class that stands in for a Jason project's environment, or none.",
    ),
]
Out = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="A new folder for the results [default: in runs/]"),
]
Quiet = Annotated[bool, typer.Option("--quiet", help="Do not tell each step.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON alone on standard output.")]


def typed_text(text: str) -> str:
    """An option's text, with accents composed and invisible marks removed as in a file."""
    from ...reasoning.files.text_files import normalise

    return normalise(text)


def settings_from(assignments: list[str] | None, **flags: Any) -> dict[str, Any]:
    """The scenario keys that `--set` and the named flags change."""
    from ...scenarios.loading.overrides import read_value, split_assignment

    settings = {key: read_value(text) for key, text in map(split_assignment, assignments or ())}
    return settings | {key: value for key, value in flags.items() if value is not None}


def printing_aside(as_json: bool) -> AbstractContextManager[Any]:
    """Keep what a user's own code prints out of the JSON."""
    return redirect_stdout(sys.stderr if as_json else sys.stdout)


@contextmanager
def stoppable(folder: Path | None) -> Iterator[None]:
    """On Ctrl-C, say where the log of the run so far is."""
    try:
        yield
    except KeyboardInterrupt:
        say(f"Stopped. The steps so far are in {folder}." if folder else "Stopped.", stderr=True)
        raise typer.Exit(130) from None
