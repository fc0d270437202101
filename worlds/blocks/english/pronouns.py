"""Finds what each "it" of a line may stand for."""

from __future__ import annotations

from itertools import islice, product

from .lines import FETCH, SIDE, pattern

_MOST_WAYS = 32
_VERB = "(?:IS|REST|HAS|SHOULD|SUPPORT|COVER)"


def with_pronouns_named(line: str, table_too: bool) -> list[str]:
    """The line with blocks for its pronouns, in every way, unless the ways are too many."""
    tags = line.split()
    choices = (
        _meanings(" ".join(tags[:place]), " ".join(tags[place + 1 :]), table_too)
        if tag == "IT"
        else [tag]
        for place, tag in enumerate(tags)
    )
    ways = [" ".join(way) for way in islice(product(*choices), _MOST_WAYS + 1)]
    return ways if len(ways) <= _MOST_WAYS else []


def _meanings(before: str, after: str, table_too: bool) -> list[str]:
    """The blocks that "it" may mean between these two stretches, or "IT" to leave it be."""
    if pattern(f"(HAS|WITH) (#|SOMETHING|NOTHING) ((REST|PLACED) )*{SIDE}$").search(before):
        return ["IT"]
    # What is put is what was last taken, and a subject carries on from the clause before.
    moved = pattern(f"(?:PUT|{FETCH}) (?:UP |DOWN )?(@)").findall(before)
    if moved and pattern("(PUT|TAKE|GET)$").search(before):
        return moved[-1:]
    opening = "(?:^|(?:TRUE|ENSURE|EITHER|AND|BUT|COMMA|STOP) )"
    subjects = set(pattern(f"{opening}(@) (?:{_VERB}|NOT|ON)").findall(before))
    reasons = pattern("IF|BECAUSE|HENCE").search(before)
    if pattern(_VERB).match(after) and len(subjects) == 1 and not reasons:
        return list(subjects)
    return list(dict.fromkeys(pattern("#" if table_too else "@").findall(before))) or ["IT"]
