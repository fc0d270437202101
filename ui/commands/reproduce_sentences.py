"""`hunch reproduce sentences`: Table 5 of Blanco and Moldovan, and what lies beyond it."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from ..terminal import progress_bar, say, say_json, say_table
from .options import Json, Out

_TITLES = {
    "table5": "Pearson correlation on the test sets, with 95% intervals",
    "ablation": "What the logic features add",
    "cross_validation": "Pearson correlation by cross-validation on the training sets",
}


def reproduce_sentences(
    data: Annotated[
        Path, typer.Option(metavar="DIR", help="STS 2012: a folder with train/ and test-gold/.")
    ],
    out: Out = None,
    seed: Annotated[
        int, typer.Option(min=0, max=2**32 - 1, help="The seed of all that is random.")
    ] = 0,
    cross_validate: Annotated[
        bool, typer.Option("--cross-validate", help="Also compare the candidate models. Slow.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Rebuild the sentence paper's Table 5, and set the extended model beside it."""
    from ...reasoning.files.folders import new_folder
    from ...reasoning.files.tables import write_csv
    from ...reasoning.sentences import read_scored_sets, study
    from ...reasoning.sentences.learning.model import check_training, describe_sets
    from ...reasoning.sentences.resources import require_text

    parts = [read_scored_sets(data / name) for name in ("train", "test-gold")]
    check_training(parts[0])
    require_text()
    folder = new_folder(out, "sentences")
    with progress_bar() as bar:
        task = bar.add_task("Pairs", total=sum(len(s) for part in parts for s in part.values()))
        train, test = (describe_sets(part, lambda: bar.advance(task)) for part in parts)
        jobs = study.systems(train, test, seed).items()
        predictions = {name: job() for name, job in bar.track(jobs, description="Systems")}
        tables = {
            "table5": study.table5(test, predictions, seed),
            "ablation": study.ablation(test, predictions, seed),
        }
        if cross_validate:
            candidates = bar.track(study.CANDIDATES.items(), description="Candidates")
            held_out = {name: study.cross_validated(r, train, seed) for name, r in candidates}
            tables["cross_validation"] = study.correlations(train, held_out, seed)

    for name, rows in tables.items():
        write_csv(folder / f"{name}.csv", list(rows[0]), [list(row.values()) for row in rows])
    write_csv(
        folder / "predictions.csv",
        ["set", "a", "b", "gold", *predictions],
        (
            (example.source, *example.pair, example.score, *map(float, scores))
            for example, *scores in zip(test, *predictions.values(), strict=True)
        ),
    )
    if as_json:
        say_json({"seed": seed, "out": str(folder)} | tables)
    else:
        for name, rows in tables.items():
            say_table(list(rows[0]), [list(row.values()) for row in rows], _TITLES[name])
    say(f"The tables and every prediction are in {folder}", stderr=as_json)
