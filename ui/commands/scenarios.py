"""`hunch scenarios` and `hunch new`: what there is to run, and a file to start from."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from ..terminal import say, say_json, say_table
from .options import Json


def scenarios(as_json: Json = False) -> None:
    """List the built-in scenarios."""
    from ...scenarios.loading.files import built_in_scenarios

    if as_json:
        say_json(built_in_scenarios())
    else:
        say_table(("name", "the point it makes"), built_in_scenarios().items())


def new(file: Annotated[Path, typer.Argument(help="The TOML file to create.")]) -> None:
    """Write a commented scenario file to start from."""
    from ...reasoning.files.writing import unused, write_whole
    from ...scenarios.loading.files import load_scenario
    from ...scenarios.loading.template import template

    write_whole(unused(file), template(load_scenario()))
    say(f"Wrote {file}. Edit it, then: hunch run {file}")
