"""`hunch run model.py:Class`: one run of a user's own Mesa model."""

from __future__ import annotations

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import typer

from ..terminal import say, say_json


def run_model(
    source: str,
    settings: dict[str, Any],
    follow: Any,
    out: Path | None,
    logs: bool,
    as_json: bool,
) -> None:
    from ...reasoning.files.folders import new_folder
    from ...scenarios.loading.own_models import load_model
    from ...scenarios.running.recording import DEFAULT_FOLLOWED, Recording, record
    from ..text.progress import say_summary

    chosen = DEFAULT_FOLLOWED if follow is None else follow
    # A user's own model may print, and that must not end up among the JSON.
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        spec = load_model(source).changed(settings)
        with spec.in_force():
            model = spec.build()
            Recording(model, spec.steps)  # It refuses a model before a folder is made for it.
            folder = new_folder(out, f"{spec.name[:40]}-{spec.seed}") if logs else None
            try:
                summary = record(model, spec.steps, out=folder, follow=chosen).summary
            except KeyboardInterrupt:
                say(
                    f"Stopped. The steps so far are in {folder}." if logs else "Stopped.",
                    stderr=True,
                )
                raise typer.Exit(130) from None
    if as_json:
        say_json(summary | {"folder": folder and str(folder)})
    else:
        say_summary(summary, folder)
