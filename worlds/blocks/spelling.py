"""Maps the ways that people spell block atoms to the one vocabulary that the laws use."""

from __future__ import annotations

import re
from collections.abc import Iterable
from difflib import get_close_matches

from ...reasoning.errors import InputError
from ...reasoning.logic.evaluation import substitute
from ...reasoning.logic.formula import FALSE, Atom, Formula, Not, negate
from ...reasoning.logic.parser import as_formula, parse_as_written
from ...reasoning.logic.quantifiers import ground
from ...reasoning.names import listed
from .vocabulary import TABLE, TABLE_SPELLINGS, check_names, covered, on

_PREDICATES = {
    "on": "on(A,B)",
    "covered": "covered(A)",
    "clear": "clear(A)",
    "ontable": "ontable(A)",
}
_MOST_BLOCKS_LISTED = 12


class BlockSpelling:
    """Reads `on(a,tbl)`, `ON(A,B)`, `AonB`, `Acovered`, `clear(a)` and `ontable(a)`, in any case.

    `on(A,A)` is read as `false`. An atom about something else, such as `raining` or `red(A)`, is
    refused unless `other_atoms` is set; one that looks like a misspelt block atom always is.
    """

    def __init__(self, blocks: Iterable[str], other_atoms: bool = False) -> None:
        self.blocks = tuple(blocks)
        check_names(self.blocks)
        self._other_atoms = other_atoms
        self._names = {block.lower(): block for block in self.blocks}
        self._names |= dict.fromkeys(TABLE_SPELLINGS, TABLE)

    def find(self, name: str) -> str | None:
        """The block of this name, or `TABLE`, or None if there is no such thing."""
        return self._names.get(name.lower())

    def block(self, name: str) -> str:
        """The block of this name, or `TABLE`."""
        if found := self.find(name):
            return found
        if close := self._closest(name):
            raise InputError(f"there is no block {name!r}: did you mean {close}?")
        blocks = listed(self.blocks, _MOST_BLOCKS_LISTED)
        raise InputError(f"there is no block {name!r}: the blocks are {blocks}")

    def formula(self, formula: Formula | str) -> Formula:
        """The same formula, with each atom spelt as the laws spell it.

        `forall` and `exists` range over the blocks, of which the table is not one.
        """
        formula = parse_as_written(formula) if isinstance(formula, str) else as_formula(formula)
        if not formula.is_ground:
            # Instances such as on(A,A) are false, and are folded away.
            return substitute(self.formula(ground(formula, self.blocks)), {})
        if isinstance(formula, Atom):
            return self._predicate(formula) if formula.args else self._word(formula)
        parts = [self.formula(part) for part in formula.parts]
        if isinstance(formula, Not) and isinstance(formula.parts[0], Atom):
            return negate(parts[0])
        return formula.with_parts(parts)

    def _predicate(self, atom: Atom) -> Formula:
        name = atom.name.lower().replace("_", "")
        match name, atom.args:
            case "on", (block, support):
                return self._on(block, support)
            case "ontable", (block,):
                return self._on(block, TABLE)
            case "covered", (block,):
                return covered(self._movable(block))
            case "clear", (block,):
                return ~covered(self._movable(block))
        if close := get_close_matches(name, _PREDICATES, n=1, cutoff=0.8):
            raise InputError(f"{atom} is not an atom: write it like {_PREDICATES[close[0]]}")
        return self._other(Atom(atom.name, *(self.find(arg) or arg for arg in atom.args)))

    def _word(self, atom: Atom) -> Formula:
        """Read the spelling of Ballout et al.: `AonB`, `AonTbl` and `Acovered`."""
        word = atom.name
        splits = [[word[: m.start()], word[m.end() :]] for m in re.finditer("(?i)on", word)]
        if ending := re.fullmatch("(?i)(.+)covered", word):
            splits.append([ending[1]])
        known = [names for names in splits if all(map(self.find, names))]
        likely = known or [names for names in splits if all(map(self._resembles_block, names))]
        readings = [
            self._on(*names) if len(names) == 2 else covered(self._movable(*names))
            for names in likely
        ]
        if len(readings) > 1:
            raise InputError(f"{word} is ambiguous: write {' or '.join(map(str, readings))}")
        return readings[0] if readings else self._other(atom)

    def _on(self, block: str, support: str) -> Formula:
        block, support = self._movable(block), self.block(support)
        return FALSE if block == support else on(block, support)

    def _movable(self, name: str) -> str:
        block = self.block(name)
        if block == TABLE:
            raise InputError(
                "the table is not a block: it can only stand second, as in on(A,Table)"
            )
        return block

    def _other(self, atom: Atom) -> Atom:
        # The laws keep names that begin with an underscore for their helper atoms.
        if not self._other_atoms or atom.name.startswith("_"):
            forms = ", ".join(_PREDICATES.values())
            raise InputError(f"{atom} is not about blocks: the atoms are like {forms}")
        return atom

    def _closest(self, name: str) -> str | None:
        close = get_close_matches(name.lower(), self._names, n=1, cutoff=0.7)
        return self._names[close[0]] if close else None

    def _resembles_block(self, name: str) -> bool:
        return bool(re.fullmatch(r"[a-z]\d*|[A-Z]+\d*", name) or self._closest(name))
