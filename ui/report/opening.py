"""The sentences under a report's answer, for the page and the terminal alike."""

from __future__ import annotations

from ...scenarios.experiments.results import Results
from .tables import cell_name

_MOST_SENTENCES = 4


def where(results: Results) -> list[str]:
    """Where in a sweep guessing lost, and where the lead changes sides."""
    return [*results.answer.losses, *_first(results.answer.turns, "changes of the lead")]


def speed(results: Results) -> list[str]:
    """Whether a guess was faster than a proof."""
    timed = [
        f"At {cell_name(values)}: {sentence}" if values else sentence
        for values, sentence in results.questions.speed_findings
    ]
    return _first(timed, "panels") or [*filter(None, [results.answer.speed])]


def _first(sentences: list[str], what: str) -> list[str]:
    more = f"Those are {_MOST_SENTENCES} of {len(sentences)} {what}."
    return sentences[:_MOST_SENTENCES] + [more] * (len(sentences) > _MOST_SENTENCES)
