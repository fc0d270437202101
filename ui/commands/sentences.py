"""`hunch sentences`: how alike two sentences are. `hunch fetch-text` gets what that needs."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...reasoning.errors import InputError
from ...reasoning.files.text_files import normalise
from ...reasoning.sentences import read_pairs, read_scored_sets, resources
from ...reasoning.sentences.logic.comparison import Comparison, compare
from ...reasoning.sentences.logic.forms import Mode, show_form
from ...reasoning.sentences.logic.prover import DEFAULT_BUDGET, PartialProof
from ...reasoning.sentences.pair_files import TOP_SCORE
from ...reasoning.sentences.words.parsing import parse_in_batches, tidy
from ..terminal import progress_bar, say, say_json, say_table
from .options import Json

if TYPE_CHECKING:
    from ...reasoning.sentences import SentenceModel

_DIRECTIONS = ("A from B", "B from A")


def sentences(
    a: Annotated[str | None, typer.Argument(metavar="[A]", help="A sentence.")] = None,
    b: Annotated[str | None, typer.Argument(metavar="[B]", help="Another sentence.")] = None,
    pairs: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Two sentences a line, with a tab between.")
    ] = None,
    columns: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="The sentences' columns in --pairs: headings or numbers."),
    ] = None,
    train: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Fit a model to STS.input.NAME.txt and STS.gs.NAME.txt."),
    ] = None,
    recipe: Annotated[
        str | None, typer.Option(help="What --train fits: extended (the default) or paper.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The seed of --train.")] = 0,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the fitted model as JSON.")
    ] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Score with a model that --save wrote.")
    ] = None,
    budget: Annotated[
        int | None, typer.Option(min=0, help="Resolution steps for each untrained proof.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Score how alike two sentences are, from 0 to 5, by proving each from the other."""
    mistakes = {
        "give two sentences, each in quotes, or --pairs FILE": b is None
        and (a is not None or not (pairs or save)),
        "give either two sentences or --pairs, not both": a is not None and pairs,
        "--columns needs --pairs": columns is not None and not pairs,
        "give either --train or --model, not both": train and model,
        "--save and --recipe need --train": (save or recipe) and not train,
        "--budget is for the untrained score alone": budget is not None and (train or model),
    }
    for mistake, made in mistakes.items():
        if made:
            raise InputError(mistake)
    if save and (save.exists() or not save.parent.is_dir()):
        raise InputError("choose a new name, in a folder that exists", save)
    named = None if columns is None else normalise(columns).split(",")
    asked = read_pairs(pairs, named) if pairs else []
    if a is not None and b is not None:
        asked = [(tidy(a), tidy(b))]
    resources.require_text()

    scorer = _scorer(train, recipe, seed, model)
    if scorer and save:
        scorer.save(save)
        say(f"Saved the model as {save}", stderr=True)
    budget = DEFAULT_BUDGET if budget is None else budget
    if pairs:
        _score_file(asked, scorer, budget, as_json)
    elif asked:
        comparison = compare(*next(parse_in_batches(asked)), budget)
        score = scorer.score(asked)[0] if scorer else TOP_SCORE * comparison.similarity
        if as_json:
            say_json(_record(asked[0], score) | {"modes": _modes(comparison)})
        else:
            _show(comparison)
            say(f"Score: {score:.2f} of {TOP_SCORE} ({'trained' if scorer else 'untrained'})")


def fetch_text() -> None:
    """Download the English parser and WordNet, unless they are installed already."""
    resources.fetch_text()
    say(f"The English parser is installed, and WordNet is in {resources.wordnet_folder()}")


def _scorer(
    train: Path | None, recipe: str | None, seed: int, saved: Path | None
) -> SentenceModel | None:

    from ...reasoning.sentences import SentenceModel  # It needs scikit-learn.

    if train is None:
        return SentenceModel.load(saved) if saved else None
    sets = read_scored_sets(train)
    with progress_bar() as bar:
        task = bar.add_task("Training", total=sum(map(len, sets.values())))
        return SentenceModel.train(sets, recipe or "extended", seed, lambda: bar.advance(task))


def _score_file(
    pairs: list[tuple[str, str]], scorer: SentenceModel | None, budget: int, as_json: bool
) -> None:

    scores, timeouts = [], 0
    with progress_bar() as bar:
        task = bar.add_task("Scoring", total=len(pairs))
        if scorer:
            scores = scorer.score(pairs, lambda: bar.advance(task))
        else:
            for parsed in parse_in_batches(pairs):
                comparison = compare(*parsed, budget)
                scores.append(TOP_SCORE * comparison.similarity)
                timeouts += comparison.timed_out
                bar.advance(task)
    for pair, score in zip(pairs, scores, strict=True):
        if as_json:
            say_json(_record(pair, score))
        else:
            say(f"{score:.2f}  {pair[0]}  |  {pair[1]}")
    if timeouts:
        say(f"The budget ran out on {timeouts} of the pairs, which may score too low.", stderr=True)


def _record(pair: tuple[str, str], score: float) -> dict[str, Any]:
    return {"a": pair[0], "b": pair[1], "score": round(score, 4)}


def _modes(comparison: Comparison) -> dict[str, Any]:
    """For each mode, the proof of each sentence's form from the other's."""
    return {
        mode: {
            side: {
                "form": show_form(proof.goal),
                "dropped": list(map(str, proof.dropped)),
                "kept": proof.score,
                "outcome": proof.outcome,
                "work": proof.work,
            }
            for side, proof in zip("ab", proofs, strict=True)
        }
        for mode, proofs in comparison.proofs.items()
    }


def _show(comparison: Comparison) -> None:

    for mode, proofs in comparison.proofs.items():
        say(f"{mode}: {comparison.score(mode):.3f}")
        for side, proof in zip("AB", proofs, strict=True):
            say(f"  {side}: {show_form(proof.goal) or '(no predicates)'}")
        for direction, proof in zip(_DIRECTIONS, proofs, strict=True):
            dropped = f"; dropped {', '.join(map(str, proof.dropped))}" if proof.trace else ""
            kept = f"{len(proof.kept)} of {len(proof.goal)} kept"
            say(f"  {direction}: {proof.outcome}, {kept}{dropped}")
        say()
    for direction, proof in zip(_DIRECTIONS, comparison.proofs[Mode.FULL], strict=True):
        if proof.trace:
            _show_trace(f"Proving {direction}, Full", proof)


def _show_trace(title: str, proof: PartialProof) -> None:
    """The steps of a proof, laid out as the paper's Table 2."""
    rows = [
        (step, predicate, score, ", ".join(map(str, unbound)) or None, after)
        for step, (predicate, score, unbound, after) in enumerate(proof.trace, 1)
    ]
    say_table(("Step", "Dropped", "Score", "Unbound, so dropped", "Score"), rows, title)
