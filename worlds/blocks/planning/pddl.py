"""Reads block problems in PDDL, in the spellings that are published. No domain file is needed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike

from ....reasoning.errors import InputError, placed
from ....reasoning.files.text_files import read_text
from ...declared.pddl.syntax import Brackets, Definition
from ..spelling import BlockSpelling
from ..vocabulary import TABLE, TABLE_SPELLINGS
from .planner import MAX_PLANNED_BLOCKS
from .problem import BlockGoal, BlockProblem

# Each predicate, without its hyphens and underscores, and the numbers of arguments it may have.
_ARITIES = {
    "on": (2,),
    "ontable": (1,),
    "clear": (1,),
    "holding": (1, 2),
    "handempty": (0, 1),
    "handfull": (0, 1),
    "block": (1,),
    "table": (1,),
}
_SYNONYMS = {"armempty": "handempty", "emptyhand": "handempty", "onblock": "on", "isblock": "block"}
# PDDLGym lists every possible action among the facts of the start.
_ACTION_LITERALS = ("pickup", "putdown", "stack", "unstack")
_ROBOT_TYPES = ("robot", "hand", "arm", "gripper", "agent")
_SECTIONS = (":domain", ":requirements", ":objects", ":init", ":goal", ":length", ":metric")


@dataclass(frozen=True)
class _Fact:
    predicate: str
    names: list[str]
    source: Brackets
    negated: bool = False


def read_problem(path: str | PathLike[str]) -> BlockProblem:
    """Read a block problem from a PDDL file. No domain file is needed.

    Args:
        path: The problem file.

    Returns:
        The problem. Its blocks are spelt as `:objects` spells them.

    Raises:
        InputError: If the file is not a block problem, or its start is impossible.
    """
    text = read_text(path)
    with placed(path):
        return parse_problem(text)


def parse_problem(text: str) -> BlockProblem:
    """The problem that this PDDL text states."""
    definition = Definition(text, "problem")
    for section in definition.sections:
        if section.head not in _SECTIONS:
            raise section.error(f"({section.head} ...) is not a section of a block problem")
    init, wanted = (list(_facts(definition.one(name, needed=True))) for name in (":init", ":goal"))
    spelling = _objects(definition.one(":objects"), init)
    start, held = _start(init, spelling)
    goal = _goal(wanted, spelling)
    with placed(None, definition.one(":init").line):
        problem = BlockProblem(spelling.blocks, start, goal, held)
    _check_claims(init, problem, spelling)
    return problem


def _facts(section: Brackets, negated: bool = False) -> Iterator[_Fact]:
    for fact in section.lists():
        name = re.sub("[-_]", "", fact.head)
        name = _SYNONYMS.get(name, name)
        if name == "and" and not negated:
            yield from _facts(fact)
        elif name == "not" and len(fact.items) == 2:
            yield from _facts(fact, not negated)
        elif name in ("and", "not", "or", "imply", "exists", "forall"):
            raise fact.error(f"({name} ...) cannot be used here: give a conjunction of facts")
        elif name in ("unknown", "oneof"):
            raise fact.error(f"({name} ...) is read only together with a domain: give that too")
        elif name in _ARITIES:
            if len(fact.words()) not in _ARITIES[name]:
                raise fact.error(f"({fact.head} ...) cannot have {len(fact.words())} arguments")
            yield _Fact(name, fact.words(), fact, negated)
        elif fact.items and not (section.head == ":init" and _is_bookkeeping(name, fact)):
            cause = f"({fact.head} ...) is not a fact of the block world: give its domain too"
            raise fact.error(cause)


def _is_bookkeeping(name: str, fact: Brackets) -> bool:
    counter = fact.items[1] if name == "=" and len(fact.items) > 1 else None
    return name in _ACTION_LITERALS or (
        isinstance(counter, Brackets) and counter.head == "total-cost"
    )


def _objects(section: Brackets, init: list[_Fact]) -> BlockSpelling:
    """The blocks: every object but robots and the table."""
    robots = {fact.names[0].lower() for fact in init if fact.predicate[:4] == "hand" and fact.names}
    resting = {fact.names[0].lower() for fact in init if fact.predicate in ("on", "ontable")}
    others = (robots - resting).union(TABLE_SPELLINGS)
    things = (name for name, kinds in section.typed() if kinds[0] not in _ROBOT_TYPES)
    blocks = [name for name in things if name.lower() not in others]
    if not 1 <= len(blocks) <= MAX_PLANNED_BLOCKS:
        cause = f"(:objects ...) must name 1 to {MAX_PLANNED_BLOCKS:,} blocks, not {len(blocks):,}"
        raise section.error(cause)
    with placed(None, section.line):
        return BlockSpelling(blocks)


def _blocks_of(fact: _Fact, spelling: BlockSpelling) -> list[str]:
    """The blocks that a fact names. `(ontable a)` is read as `(on a table)`."""
    names = fact.names
    if fact.predicate == "holding":
        names = [name for name in names if spelling.find(name)] or names
    with placed(None, fact.source.line):
        return [*map(spelling.block, names), *([TABLE] if fact.predicate == "ontable" else [])]


def _start(init: list[_Fact], spelling: BlockSpelling) -> tuple[dict[str, str], str | None]:
    start: dict[str, str] = {}
    held = None
    for fact in init:
        if fact.negated:
            continue
        if fact.predicate in ("on", "ontable"):
            block, support = _blocks_of(fact, spelling)
            if start.setdefault(block, support) != support:
                cause = f"{block} cannot rest on both {start[block]} and {support}"
                raise _impossible(fact, cause)
        elif fact.predicate == "holding":
            for block in _blocks_of(fact, spelling):
                if held not in (None, block):
                    raise _impossible(fact, f"one hand cannot hold both {held} and {block}")
                held = block
    for fact in init:
        if fact.predicate == "holding" and not fact.negated and held is not None:
            if held in start or held in start.values():
                raise _impossible(fact, f"{held} cannot be both in the hand and in a tower")
            return start | {held: TABLE}, held
    return start, None


def _check_claims(init: list[_Fact], problem: BlockProblem, spelling: BlockSpelling) -> None:
    """Refuse facts that the towers contradict. A `clear` that is left out is understood."""
    load = {support: block for block, support in problem.start.items() if support != TABLE}
    for fact in init:
        if fact.predicate == "handempty" and not fact.negated and problem.held:
            raise _impossible(fact, f"the hand cannot be empty while it holds {problem.held}")
        if fact.predicate == "clear" and not fact.negated:
            (block,) = _blocks_of(fact, spelling)
            if block in load:
                raise _impossible(fact, f"{block} cannot be clear with {load[block]} on it")
        if fact.predicate in ("on", "ontable") and fact.negated:
            block, support = _blocks_of(fact, spelling)
            if problem.start.get(block) == support and block != problem.held:
                raise _impossible(fact, f"{block} is both on {support} and not on it")


def _impossible(fact: _Fact, cause: str) -> InputError:
    return fact.source.error(f"the start is impossible: {cause}")


def _goal(wanted: list[_Fact], spelling: BlockSpelling) -> BlockGoal:
    resting: list[tuple[str, str]] = []
    clear: list[str] = []
    for fact in wanted:
        if fact.negated or fact.predicate in ("holding", "handfull"):
            asked = "not" if fact.negated else fact.source.head
            cause = f"a goal cannot use ({asked} ...): it may use on, ontable, clear and handempty"
            raise fact.source.error(cause)
        if fact.predicate in ("on", "ontable"):
            block, support = _blocks_of(fact, spelling)
            resting.append((block, support))
        elif fact.predicate == "clear":
            # Domains with a table object say that it is clear to mean that it always has room.
            clear += [block for block in _blocks_of(fact, spelling) if block != TABLE]
    return BlockGoal.of(resting, clear)
