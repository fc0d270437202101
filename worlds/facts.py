"""The picture of a world that has no drawing of its own: its facts, a row for each predicate."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import sqrt

from ..reasoning.logic.formula import Atom
from .scene import Opinion, Opinions, Scene, Shape

_LETTER, _GAP, _HEIGHT = 0.34, 0.15, 0.9
_NARROWEST = 9.0
_MADE_TRUE, _MADE_FALSE = "#bfe8d2", "#fbe0d5"
# A fact that is guessed false is still shown if it has this chance.
_WORTH_SHOWING = 0.05


def facts_scene(atoms: Sequence[Atom], opinions: Opinions, shows_open: bool = False) -> Scene:
    """What is held true, wrongly held false, wanted false, or has just changed.

    With `shows_open`, a picture of beliefs also lists the facts that may be true.
    """
    seen = {atom: opinions(atom) for atom in atoms}
    is_mind = any(one and one.status != "plain" for one in seen.values())
    rows: dict[str, list[Shape]] = {}
    for atom, opinion in seen.items():
        if chip := _chip(atom, opinion, opinions, shows_open and is_mind):
            rows.setdefault(atom.name if atom.args else "", []).append(chip)
    if not rows:
        return Scene(5, 6, [Shape("text", 0, 3, 5, 0.6, "no fact is held true")])
    used = {chip.colour for chips in rows.values() for chip in chips}
    key = (("just made true", _MADE_TRUE), ("just made false", _MADE_FALSE))
    names = dict.fromkeys(atom.name if atom.args else "" for atom in atoms)
    lines = [(name, rows[name]) for name in names if name in rows]
    lines += [("", [_box(text)._replace(colour=colour) for text, colour in key if colour in used])]
    return _laid_out([line for line in lines if line[1]])


def _chip(atom: Atom, opinion: Opinion | None, view: Opinions, shows_open: bool) -> Shape | None:
    label = ", ".join(atom.args) or atom.name
    if opinion is None:
        return _box(label)._replace(status="unknown") if shows_open else None
    value, status, confidence = opinion
    if status == "guessed" and not value:
        chance = 1 - (confidence or 1)
        is_shown = shows_open and chance >= _WORTH_SHOWING
        return _box(label)._replace(status="unknown", note=f"{chance:.0%}") if is_shown else None
    has_changed = atom in view.changed
    is_denied = status == "wrong" or (status == "plain" and view.stated(~atom))
    if not (value or has_changed or is_denied):
        return None
    colour = (_MADE_TRUE if value else _MADE_FALSE) if has_changed else ""
    return _box("~" * (not value) + label)._replace(status=status, note=opinion.note, colour=colour)


def _box(label: str) -> Shape:
    return Shape("rect", 0, 0, max(len(label), 3) * _LETTER + 0.3, _HEIGHT, label)


def _laid_out(lines: list[tuple[str, list[Shape]]]) -> Scene:
    """Each row's name is on its left. Rows wrap at a width that keeps the picture about square."""
    margin = max(len(name) for name, _ in lines) * _LETTER
    margin += 2 * _GAP if margin else 0
    widths = [chip.width + _GAP for _, chips in lines for chip in chips]
    width = margin + max(_NARROWEST, *widths, sqrt(2 * sum(widths)))
    shapes, depth = [], 0.0
    for name, chips in lines:
        if name:
            shapes.append(Shape("text", 0, -depth - _HEIGHT + 0.15, margin - _GAP, 0.6, name))
        for row in _wrapped(chips, margin, width):
            shapes += [chip._replace(y=-depth - _HEIGHT) for chip in row]
            depth += _HEIGHT + _GAP
        depth += 2 * _GAP
    right = max(shape.x + shape.width for shape in shapes)
    return Scene(right, depth, [shape._replace(y=shape.y + depth) for shape in shapes])


def _wrapped(chips: list[Shape], left: float, right: float) -> Iterator[list[Shape]]:
    row, x = [], left
    for chip in chips:
        if row and x + chip.width > right:
            yield row
            row, x = [], left
        row.append(chip._replace(x=x))
        x += chip.width + _GAP
    yield row
