"""Puts reasons into words: how a question was answered."""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import NamedTuple

from ...scenarios.log.schema import QuestionRecord, ReminderRecord
from .wording import brief, counted, word

_OUTCOMES = {
    "proved": "proved it",
    "refuted": "refuted it",
    "undetermined": "showed that the beliefs do not settle it",
    "timeout": "ran out of budget",
    "inconsistent": "found that the beliefs contradict each other",
}
# Any other field of a question is told as "Name: value."
_WORDED_FIELDS = {
    *("formula", "answer", "source", "outcome", "confidence", "work", "truth", "intention"),
    *("proof", "guess", "evidence", "account", "method", "guess_work", "line"),
}
_METHODS = {"kernel": "The similarity classifier", "count": "A count of the states that fit"}
# By what an account's weights are, and whether it names any belief.
_REST = {
    ("shapley", True): "Other beliefs, and what these shares miss",
    ("shapley", False): "All the beliefs",
    (None, True): "Other beliefs, and beliefs together",
    (None, False): "The beliefs together",
}
_MOST_ROUTINE = 6


def how_answered(question: QuestionRecord, false_beliefs: Container[str] = ()) -> list[str]:
    """How the question was answered, in sentences."""
    told = []
    if question.source == "belief":
        trust = (
            "" if question.confidence is None else f", with confidence {question.confidence:.0%}"
        )
        told.append(f"The answer was stored as a belief{trust}.")
    if question.outcome:
        found = _OUTCOMES.get(question.outcome, question.outcome)
        told.append(f"The reasoner {found} ({counted(question.work, 'unit')} of work).")
    if question.source == "proof" and round(question.confidence or 1, 2) < 1:
        told.append(
            f"Its beliefs are old or doubted, so its confidence is {question.confidence:.0%}."
        )
    if guess := question.guess:
        method = question.method or ""
        guesser = _METHODS.get(method, f"The guesser ({method})" if method else "The guesser")
        said = f"{guesser} said {word(guess.answer)}, with confidence {guess.confidence:.0%}"
        said += f" ({counted(question.guess_work, 'unit')} of work)" if question.guess_work else ""
        told.append(said + ("." if question.source == "guess" else ", which was not taken."))
    for name, value in vars(question).items():
        if name not in _WORDED_FIELDS and value is not None:
            told.append(f"{name.replace('_', ' ').capitalize()}: {value}.")
    truth = f"In truth it was {word(question.truth)}"
    if question.source == "proof" and not question.right:
        used = question.proof["beliefs"] if question.proof else []
        false = [brief(belief) for belief in used if belief in false_beliefs]
        named = f"the false belief{'s' * (len(false) > 1)} {'; '.join(false)}"
        return [*told, f"{truth}: the proof rests on {named if false else 'a false belief'}."]
    mark = {True: ", so the answer was right", False: ", so the answer was wrong", None: ""}
    return [*told, f"{truth}{mark[question.right]}."]


def routine(questions: Sequence[QuestionRecord]) -> list[int]:
    """The places of the answers rightly known to be false, if they would crowd out the others."""
    places = [
        place
        for place, one in enumerate(questions)
        if one.source in ("belief", "proof") and one.answer is False and one.right
    ]
    return places if len(places) > _MOST_ROUTINE else []


class AccountRow(NamedTuple):
    """A row of an account, which takes the chance from `start` to `end`."""

    what: str
    start: float
    end: float
    similarity: float | None = None
    is_level: bool = False
    """It gives a chance, and not a change of one."""

    @property
    def amount(self) -> str:
        change = 100 * (self.end - self.start)
        # Adding 0 turns -0.0 into 0.0.
        return f"{self.end:.1%}" if self.is_level else f"{round(change, 1) + 0:+.1f}"


class _Part(NamedTuple):
    what: str
    weight: float
    similarity: float | None = None


def _overshoot(chance: float) -> float:
    return round(max(-chance, chance - 1, 0), 3)


def account_rows(question: QuestionRecord) -> list[AccountRow]:
    """A guess's account, in tenths of a point. The rest takes up the rounding, so all add up."""
    account, guess = question.account, question.guess
    if account is None or guess is None:
        return []
    level = round(account.base, 3)
    chance = round(guess.confidence if guess.answer else 1 - guess.confidence, 3)
    weighty = [one for one in question.evidence if round(one.weight, 3)]
    parts = [_Part(one.belief, round(one.weight, 3), one.similarity) for one in weighty]
    if rest := round(chance - level - sum(one.weight for one in parts), 3):
        parts.append(_Part(_REST[account.weights, bool(parts)], rest))
    rows = [AccountRow("Before any belief", 0, level, is_level=True)]
    while parts:
        # Shares hold in any order, so take the first that keeps the total between 0 and 100%.
        part = min(parts, key=lambda one: _overshoot(level + one.weight) if account.weights else 0)
        parts.remove(part)
        rows.append(AccountRow(part.what, level, level := level + part.weight, part.similarity))
    return [*rows, AccountRow(f"In all, so {word(guess.answer)}", 0, chance, is_level=True)]


def reminder(state: ReminderRecord) -> str:
    """A remembered state's part in a guess."""
    there = "" if state.held is None else f"; {word(state.held)} there"
    return f"State {state.row + 1}: {state.share:.0%} of the say{there}"
