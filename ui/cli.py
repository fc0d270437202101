"""The `hunch` command."""

from __future__ import annotations

import io
import sys
from typing import Annotated

import typer

from .commands.ask import ask
from .commands.check import check
from .commands.compare import compare
from .commands.explain import explain
from .commands.fork import fork
from .commands.live import live
from .commands.plan import plan
from .commands.reproduce_formulas import reproduce_formulas
from .commands.reproduce_sentences import reproduce_sentences
from .commands.run import run
from .commands.scenarios import new, scenarios
from .commands.sentences import fetch_text, sentences
from .commands.view import view
from .terminal import say

app = typer.Typer(
    help="BDI agents that prove what they can and guess the rest.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
reproduce = typer.Typer(help="Rebuild the tables of the two papers.", no_args_is_help=True)


def _say_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"mesa-hunch {version('mesa-hunch')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_say_version)
    ] = False,
) -> None:
    pass


app.command()(run)
app.command()(compare)
app.command()(view)
app.command()(explain)
app.command()(fork)
app.command()(live)
app.command()(scenarios)
app.command()(new)
app.command()(ask)
app.command()(check)
app.command()(plan)
app.command()(sentences)
app.command()(fetch_text)
reproduce.command("formulas")(reproduce_formulas)
reproduce.command("sentences")(reproduce_sentences)
app.add_typer(reproduce, name="reproduce")


def main() -> None:
    """Run a command. Bad input exits with 2 and one line, never a traceback."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A terminal that cannot show a character gets its code, not a crash.
            stream.reconfigure(errors="backslashreplace")
    try:
        app()
    except (ValueError, OSError) as error:
        from ..reasoning.errors import InputError

        if not isinstance(error, InputError | OSError):
            raise
        say(f"error: {error}", stderr=True)
        sys.exit(2)
