"""Reads block problems in PDDL, in the spellings that are published. No domain file is needed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from os import PathLike

from ....reasoning.errors import InputError
from ....reasoning.files.text_files import read_text
from ....reasoning.logic.formula import MAX_NESTING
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


@dataclass
class _List:
    """What stands between two brackets, and the line on which it opens."""

    line: int
    items: list[_List | str] = field(default_factory=list)

    @property
    def head(self) -> str:
        first = self.items[0] if self.items else ""
        return first.lower() if isinstance(first, str) else ""

    def words(self) -> list[str]:
        """What follows the head, all of it names."""
        words = [item for item in self.items[1:] if isinstance(item, str)]
        if len(words) < len(self.items) - 1:
            raise self.error(f"({self.head} ...) should hold only names: is a ')' missing?")
        return words

    def lists(self) -> list[_List]:
        """What follows the head, all of it in brackets."""
        for item in self.items[1:]:
            if isinstance(item, str):
                raise self.error(f"{item!r} stands outside brackets in ({self.head} ...)")
        return [item for item in self.items[1:] if isinstance(item, _List)]

    def error(self, cause: str) -> InputError:
        return InputError(cause, line=self.line)


@dataclass(frozen=True)
class _Fact:
    predicate: str
    names: list[str]
    source: _List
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
    try:
        return parse_problem(text)
    except InputError as error:
        raise error.at(path) from None


def parse_problem(text: str) -> BlockProblem:
    """The problem that this PDDL text states."""
    sections = _sections(_lists(text))
    init, wanted = list(_facts(sections[":init"])), list(_facts(sections[":goal"]))
    spelling = _objects(sections.get(":objects", _List(1)), init)
    start, held = _start(init, spelling)
    goal = _goal(wanted, spelling)
    try:
        problem = BlockProblem(spelling.blocks, start, goal, held)
    except InputError as error:
        raise sections[":init"].error(error.cause) from None
    _check_claims(init, problem, spelling)
    return problem


def _lists(text: str) -> list[_List]:
    """The outermost brackets of the text, with all that they hold."""
    open_lists = [_List(1)]
    for number, line in enumerate(text.split("\n"), 1):
        for token in re.findall(r"[()]|[^\s()]+", line.partition(";")[0]):
            if token == "(":
                if len(open_lists) > MAX_NESTING:
                    raise InputError(f"brackets are nested over {MAX_NESTING} deep", line=number)
                open_lists.append(_List(number))
                open_lists[-2].items.append(open_lists[-1])
            elif len(open_lists) == 1:
                cause = f"{token[:40]!r} stands outside (define (problem ...) ...)"
                raise InputError(cause, line=number)
            elif token == ")":
                open_lists.pop()
            else:
                open_lists[-1].items.append(token)
    if len(open_lists) > 1:
        raise open_lists[-1].error("a '(' on this line is never closed")
    return open_lists[0].items  # pyright: ignore[reportReturnType]


def _sections(outermost: list[_List]) -> dict[str, _List]:
    definitions = [each.lists() for each in outermost if each.head == "define"]
    problems = [parts for parts in definitions if parts and parts[0].head == "problem"]
    if len(problems) > 1:
        raise problems[1][0].error("this is a second problem: give one in each file")
    if not problems:
        is_domain = any(parts and parts[0].head == "domain" for parts in definitions)
        found = "this is a domain, which is not needed" if is_domain else "there is no problem"
        raise InputError(f"{found}: give a file with (define (problem ...) ...)")
    for stray in outermost:
        if stray.head not in ("define", "in-package"):
            raise stray.error(f"({stray.head} ...) stands outside the problem: is a ')' too many?")
    title, *parts = problems[0]
    sections: dict[str, _List] = {}
    for part in parts:
        if part.head not in _SECTIONS:
            raise part.error(f"({part.head} ...) is not a section of a block problem")
        if sections.setdefault(part.head, part) is not part:
            raise part.error(f"there is a second ({part.head} ...)")
    for name in (":init", ":goal"):
        if name not in sections:
            raise title.error(f"the problem has no ({name} ...)")
    return sections


def _facts(section: _List, negated: bool = False) -> Iterator[_Fact]:
    for fact in section.lists():
        name = re.sub("[-_]", "", fact.head)
        name = _SYNONYMS.get(name, name)
        if name == "and" and not negated:
            yield from _facts(fact)
        elif name == "not" and len(fact.items) == 2:
            yield from _facts(fact, not negated)
        elif name in ("and", "not", "or", "imply", "exists", "forall"):
            raise fact.error(f"({name} ...) cannot be used here: give a conjunction of facts")
        elif name in _ARITIES:
            if len(fact.words()) not in _ARITIES[name]:
                raise fact.error(f"({fact.head} ...) cannot have {len(fact.words())} arguments")
            yield _Fact(name, fact.words(), fact, negated)
        elif fact.items and not (section.head == ":init" and _is_bookkeeping(name, fact)):
            cause = f"({fact.head} ...) is not a fact of the block world, the only domain known"
            raise fact.error(cause)


def _is_bookkeeping(name: str, fact: _List) -> bool:
    counter = fact.items[1] if name == "=" and len(fact.items) > 1 else None
    return name in _ACTION_LITERALS or (isinstance(counter, _List) and counter.head == "total-cost")


def _objects(section: _List, init: list[_Fact]) -> BlockSpelling:
    """The blocks: every object but robots and the table."""
    robots = {fact.names[0].lower() for fact in init if fact.predicate[:4] == "hand" and fact.names}
    placed = {fact.names[0].lower() for fact in init if fact.predicate in ("on", "ontable")}
    blocks: list[str] = []
    group: list[str] = []
    words = iter(section.words())
    for word in words:
        if not word.startswith("-"):
            group.append(word)
            continue
        is_robot = (word[1:] or next(words, "")).lower() in _ROBOT_TYPES
        blocks += [] if is_robot else group
        group = []
    others = (robots - placed).union(TABLE_SPELLINGS)
    blocks = [name for name in blocks + group if name.lower() not in others]
    if not 1 <= len(blocks) <= MAX_PLANNED_BLOCKS:
        cause = f"(:objects ...) must name 1 to {MAX_PLANNED_BLOCKS:,} blocks, not {len(blocks):,}"
        raise section.error(cause)
    try:
        return BlockSpelling(blocks)
    except InputError as error:
        raise section.error(error.cause) from None


def _blocks_of(fact: _Fact, spelling: BlockSpelling) -> list[str]:
    """The blocks that a fact names. `(ontable a)` is read as `(on a table)`."""
    names = fact.names
    if fact.predicate == "holding":
        names = [name for name in names if spelling.find(name)] or names
    try:
        return [*map(spelling.block, names), *([TABLE] if fact.predicate == "ontable" else [])]
    except InputError as error:
        raise fact.source.error(error.cause) from None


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
