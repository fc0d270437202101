"""Reads a tower that is given as a list: "from bottom to top: A, B, C", "A and B, with A on top".

The reading says only which block is on which, since the list may be part of a taller tower.
"""

from __future__ import annotations

from itertools import pairwise

from .lines import SIDE, VERB, pattern

_LEVELS = {"BOTTOM": 0, "UNDER": 0, "MIDDLE": 1, "TOP": 2, "ON": 2}
_ALLOWED = (
    "(@|TRUE|ENSURE|PUT|SHOULD|TOWER|IS|HAS|THERE|WITH|AND|COMMA|COLON|STOP|THEN|REST|PLACED|THE"
    f"|NOUN|UP|UPWARD|DOWNWARD|{'|'.join(_LEVELS)}| )+"
)


def as_clauses(line: str) -> str:
    """The line as "B IS ON A AND C IS ON B", or unchanged if it lists no tower in one order."""
    listed = pattern(f"(@) {VERB}*BETWEEN").sub(r"\1 MIDDLE", line)
    if not pattern(_ALLOWED).fullmatch(listed) or pattern(f"{SIDE} #").search(listed):
        return line
    clauses = " AND ".join(f"{upper} IS ON {lower}" for lower, upper in pairwise(_upward(listed)))
    if clauses and pattern("ENSURE|PUT|SHOULD").search(line):
        return f"ENSURE {clauses}"
    return clauses or line


def _upward(line: str) -> list[str]:
    """The blocks from the lowest up, or none if the line leaves their order open."""
    names = pattern("@").findall(line)
    blocks = list(dict.fromkeys(names))
    placed = pattern(f"(@) (?:SHOULD )?{VERB}*({'|'.join(_LEVELS)})").findall(line)
    levels = {name: _LEVELS[tag] for name, tag in placed}
    if len(set(levels.values())) != sum(tag in _LEVELS for tag in line.split()):
        return []
    if directions := pattern("UPWARD|DOWNWARD").findall(line):
        in_order = len(set(directions)) == 1 and not levels and blocks == names
        return blocks[:: 1 if directions[0] == "UPWARD" else -1] if in_order else []
    if "THEN" in line:
        return _in_turn(names, levels) if blocks == names else []
    # Unless its blocks are all listed, a tower may have others between its top and its bottom.
    whole = "MIDDLE" in line or (
        pattern("TOWER|PLACED|PUT").search(line)
        and pattern(f"@ (COMMA )?AND @ (?!{VERB}*(TOP|BOTTOM|ON|UNDER))").search(line)
    )
    spare = {2: {0, 2}, 3: {0, 1, 2}}.get(len(blocks), set()) - set(levels.values())
    if not whole or not levels or len(spare) > 1 or len(levels) + len(spare) != len(blocks):
        return []
    return sorted(blocks, key=lambda name: levels[name] if name in levels else min(spare))


def _in_turn(names: list[str], levels: dict[str, int]) -> list[str]:
    """As in "A at the bottom, then B, then C on top"."""
    first = levels.get(names[0]) if names else None
    ends_only = levels.keys() <= {*names[:1], *names[-1:]} and 1 not in levels.values()
    return names[:: 1 - first] if first is not None and ends_only else []
