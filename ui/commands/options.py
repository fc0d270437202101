"""Arguments that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

ScenarioName = Annotated[
    str,
    typer.Argument(
        metavar="[SCENARIO]", help="A built-in scenario's name, a TOML file or a PDDL problem."
    ),
]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change any scenario key. May be repeated."),
]
Out = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="A new folder for the results [default: in runs/]"),
]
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
