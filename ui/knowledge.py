"""What `hunch ask` and `hunch check` share: a file of beliefs, its laws, and its conflicts."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..reasoning.errors import InputError, placed
from ..reasoning.files.knowledge_files import Entry, read_knowledge_file
from ..reasoning.files.text_files import normalise
from ..reasoning.logic.formula import FALSE, Formula, negate
from ..reasoning.logic.laws import NO_LAWS
from ..reasoning.logic.parser import parse_as_written
from ..reasoning.logic.quantifiers import ground, grounded_size, objects_named
from ..reasoning.names import listed
from ..reasoning.provers.conflicts import narrow_conflict
from ..reasoning.provers.proofs import Proof
from ..reasoning.provers.resolution.checker import check_proof
from .terminal import say
from .text.wording import clip

if TYPE_CHECKING:
    from ..reasoning.files.experience_tables import ExperienceTable
    from ..reasoning.guessers.experience import Experience

MAX_GROUNDED = 2_000_000
"""The most atoms and connectives that a file's quantifiers may stand for."""

_MOST_SHOWN = 20
_SENTENCE = re.compile(r"[\w'’-]+(,? +[\w'’-]+)+[.?!]?")


class KnowledgeBase:
    """The beliefs in a file. With blocks, the block laws hold and English is read too.

    Quantifiers range over the blocks, or the `objects`, or else the arguments in the beliefs and
    in the questions that will be `asked`.
    """

    def __init__(
        self,
        path: Path,
        blocks: str | None,
        objects: str | None = None,
        asked: Iterable[Formula] = (),
    ) -> None:
        self.path, self._asked = path, asked
        self.laws = NO_LAWS
        self.variables = 0
        """How many variables a DIMACS header declares."""
        self._english = None
        self._table: ExperienceTable | None = None
        self._grounded: dict[Formula, Formula] = {}
        self._loosely_read: dict[Formula, float] = {}
        self._plainly_read: set[Formula] = set()
        if path.suffix.lower() == ".pddl":
            entries = self._read_start(blocks)
        else:
            if blocks is not None:
                self._use_blocks(_block_names(normalise(blocks)))
            entries, self.variables = read_knowledge_file(path, self._read_belief)
        self._entries, self._given_objects = entries, objects
        if objects is not None and self._english:
            raise InputError("the blocks are the objects here: leave out --objects")
        self.lines: dict[Formula, int] = {}
        self._texts: dict[Formula, str] = {}
        self._ground_beliefs()
        self.formulas = list(self.lines)
        if not self.formulas:
            say(f"note: {path} holds no beliefs", stderr=True)

    def trust(self, belief: Formula) -> float:
        """1, or the score of a sentence that only similarity could read."""
        return 1.0 if belief in self._plainly_read else self._loosely_read.get(belief, 1.0)

    def read_experience(self, path: Path) -> Experience:
        """The states in a table. Its columns of categories add to the laws."""
        from ..reasoning.files.experience_tables import read_experience

        self._table = table = read_experience(path, self.laws.formula)
        for note in table.notes:
            say(f"note: {note}", stderr=True)
        for belief, line in self.lines.items():
            with placed(self.path, line):
                table.check([belief])
        laws, self.laws = self.laws, table.laws_with(self.laws, self.formulas)
        known = {*laws.atoms, *table.experience.atoms}
        if unseen := [atom for atom in self.laws.atoms if atom not in known]:
            say(f"note: no state of the experience has {listed(unseen, _MOST_SHOWN)}", stderr=True)
        return table.experience

    def read_question(self, text: str) -> Formula:
        """The question as it was written. `grounded` gives the formula to answer."""
        written, _ = self._read(normalise(text), "statement", "question")
        # Any error is raised here, where the caller knows the place.
        question = self.grounded(written)
        if self._table:
            self._table.check([question])
        return written

    def grounded(self, written: Formula) -> Formula:
        """The formula with its quantifiers replaced by their instances."""
        if not written.is_ground and written not in self._grounded:
            self._grounded[written] = (
                self._english.formula(str(written))
                if self._english
                else ground(written, self._objects)
            )
        return self._grounded.get(written, written)

    def conflict(self, beliefs: Sequence[Formula]) -> list[dict[str, Any]]:
        """Few of these conflicting beliefs that still conflict, with their lines."""
        ordered = sorted(narrow_conflict(beliefs, self.laws), key=self.lines.__getitem__)
        return [
            {"line": self.lines[belief], "formula": self._texts.get(belief) or str(belief)}
            for belief in ordered
        ]

    def say_conflict(self, conflict: list[dict[str, Any]], stderr: bool = False) -> None:
        """Print the lines that `conflict` returned."""
        given = "the block laws" if self._english else "that one category of a column holds"
        laws = "" if self.laws is NO_LAWS else f", given {given}"
        lines = [f"Inconsistent: these beliefs in {self.path} cannot all be true{laws}."]
        for belief in conflict[:_MOST_SHOWN]:
            lines.append(f"  line {belief['line']}: {clip(belief['formula'])}")
        if (more := len(conflict) - _MOST_SHOWN) > 0:
            lines.append(f"  and {more:,} more, which --json lists")
        say("\n".join(lines), stderr=stderr)

    def verified(self, proof: Proof, question: Formula = FALSE) -> dict[str, Any]:
        """The proof in its readable form, once the separate checker has accepted it."""
        if not check_proof(proof, self.laws, self.formulas, self.grounded(question)):
            raise RuntimeError(f"the checker rejects the reasoner's proof of {proof.claim}")
        lines = sorted(self.lines[belief] for belief in proof.beliefs)
        texts = dict(self._texts)
        if not question.is_ground and proof.claim is not FALSE:
            proved = proof.claim is self.grounded(question)
            texts[proof.claim] = str(question if proved else negate(question))
        return proof.to_json(texts=texts) | {"lines": lines, "verified": True}

    @cached_property
    def _objects(self) -> Sequence[Any]:
        if self._english:
            return self.laws.objects
        if self._given_objects is not None:
            objects = _names(normalise(self._given_objects))
        elif objects := objects_named([*(one.formula for one in self._entries), *self._asked]):
            say(f"note: forall and exists range over {listed(objects, _MOST_SHOWN)}", stderr=True)
        if not objects:
            raise InputError("forall and exists need objects: list them with --objects")
        return objects

    def _ground_beliefs(self) -> None:
        """Ground them all, once it is known that the result is not too large."""
        size = 0
        for line, written in self._entries:
            if not written.is_ground:
                with placed(self.path, line):
                    size += grounded_size(written, len(self._objects))
                    if size > MAX_GROUNDED:
                        raise InputError(
                            f"over {len(self._objects):,} objects, the quantifiers up to here "
                            f"stand for more than {MAX_GROUNDED:,} atoms and connectives"
                        )
        for line, written in self._entries:
            formula = written
            if not written.is_ground:
                with placed(self.path, line):
                    formula = self.grounded(written)
                if formula not in self.lines:
                    self._texts[formula] = str(written)
            self.lines.setdefault(formula, line)

    def _use_blocks(self, blocks: Sequence[str]) -> None:
        from ..worlds.blocks.english import BlockEnglish
        from ..worlds.blocks.laws import block_laws

        self.laws = block_laws(blocks)
        self._english = BlockEnglish(blocks, other_atoms=True)

    def _read_start(self, blocks: str | None) -> list[Entry]:
        from ..worlds.blocks.planning.pddl import read_problem
        from ..worlds.blocks.vocabulary import on

        if blocks is not None:
            raise InputError("a PDDL problem names its own blocks: leave out --blocks", self.path)
        problem = read_problem(self.path)
        self._use_blocks(problem.blocks)
        # A legal start has no conflict, so no line is ever cited.
        return [Entry(0, on(*resting)) for resting in problem.start.items()]

    def _read_belief(self, text: str) -> Formula:
        formula, score = self._read(text, "statement")
        if score == 1:
            self._plainly_read.add(formula)
        else:
            self._loosely_read[formula] = score
        return formula

    def _read(self, text: str, *kinds: str) -> tuple[Formula, float]:
        if self._english is None:
            return _parse_without_english(text), 1.0
        with suppress(InputError):
            if not (written := parse_as_written(text)).is_ground:
                return written, 1.0
        formula, score = self._english.scored_formula(text, kinds)
        if score < 1:
            say(f"note: read {text!r} as {formula}, with a score of {score:.2f}", stderr=True)
        return formula, score


def _parse_without_english(text: str) -> Formula:
    try:
        return parse_as_written(text)
    except InputError as error:
        if not _SENTENCE.fullmatch(text.strip()):
            raise
        hint = " (to read English about blocks, name them with --blocks)"
        raise InputError(error.cause + hint, column=error.column) from None


def _names(text: str) -> list[str]:
    return re.findall(r"[^\s,;]+", text)


def _block_names(blocks: str) -> Sequence[str]:
    """The names in `A,B,C`, or the first so many letters for a number such as `3`."""
    from ..worlds.blocks.vocabulary import block_names

    return block_names(int(blocks)) if re.fullmatch(r"[0-9]{1,9}", blocks) else _names(blocks)
