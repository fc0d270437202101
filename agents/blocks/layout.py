"""What an agent knows of where the blocks are, and the moves and looks that serve its goal."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import filterfalse, pairwise
from typing import cast

from ...reasoning.logic.formula import Atom, Formula
from ...worlds.blocks import TABLE, BlockGoal, Look, Move, covered, on
from ..plans.mind import Mind
from ..plans.options import Option

# In a team, a belief that is older than this is no reason to take a tower apart.
_RECENT_STEPS = 2


class Layout:
    """The stored beliefs about supports, with those in `assumed`, set against a goal.

    A block is *placed* once it is known to rest where it should, on a block that is placed too.
    """

    def __init__(self, mind: Mind, goal: BlockGoal, assumed: Mapping[str, str]) -> None:
        self._beliefs, self._blocks, self._goal = mind.beliefs, mind.rules.objects, goal
        self._move_price, self._in_team = mind.rules.costs.move, bool(mind.teammates)
        self._misses_news = not mind.hears_all_news
        stored = (one for one in mind.beliefs.formulas() if type(one) is Atom and one.name == "on")
        self.supports = {**assumed, **{fact.args[0]: fact.args[-1] for fact in stored}}
        self._loads = {below: block for block, below in self.supports.items() if below != TABLE}
        self._wanted = dict.fromkeys(self._unsafe_bases(), TABLE) | dict(goal.supports)
        self._unplaced = [block for block in self._wanted if not self._is_placed(block)]
        self._next = [one for one in self._unplaced if self._is_placed(self._wanted[one])]

    @property
    def is_done(self) -> bool:
        """Whether every block is placed, and those that must be clear are believed to be."""
        return not self._unplaced and all(map(self._is_clear, self._goal.clear))

    def placed(self) -> dict[str, str]:
        """Each placed block of the goal, with its support."""
        return {one: below for one, below in self._wanted.items() if one not in self._unplaced}

    def sure_move(self) -> Option | None:
        """A move of a block to its place that the stored beliefs alone vouch for."""
        bases = (one for one in self._next if self._wanted[one] == TABLE)
        for option in [*self._stackings(), *filter(None, map(self._lowering, bases))]:
            if all(one in self._beliefs for one in (*option.needs, *option.helps)):
                return option
        return None

    def maybe_placed(self) -> list[Atom]:
        """The unknown facts that would each place one more block."""
        facts = (
            on(block, self._wanted[block]) for block in self._next if block not in self.supports
        )
        return [
            fact
            for fact in facts
            if ~fact not in self._beliefs and not self._is_known_free(fact.args[1])
        ]

    def foot_of_a_pile(self) -> list[str]:
        """The first block, if any, on which a pile of unknown blocks may be in the way."""
        tops = self._unexplored()
        return [top for top in tops if covered(top) in self._beliefs][:1] or tops[:1]

    def may_rest_on(self, pile: Sequence[str]) -> list[str]:
        """The blocks whose support is unknown, and that are neither in this pile nor under it."""
        loose = (one for one in self._blocks if one not in self.supports)
        return [one for one in loose if self._top_over(one) not in pile]

    def run_over(self, block: str) -> list[str]:
        """The block and those known to be above it, from the bottom up."""
        return self._run_from(block, self._loads)

    def options(self, pile: Sequence[str] = ()) -> list[Option]:
        """Placing a block, then taking one down, then finding what is in the way.

        `pile` is the foot of a pile and the blocks that seem to lie on it, from the bottom up.
        """

        def promise(option: Option) -> tuple[object, ...]:
            block = cast(Move | Look, option.action).block
            if all(need in self._beliefs for need in option.needs):
                # A block that is far from its turn is least likely to have gone straight there.
                return False, block not in self._next, -self._turn(block)
            # Of a block whose support is unknown there is more to learn.
            return True, block in self.supports

        lowerings = filter(None, map(self._lowering, self._unplaced))
        to_table = sorted([*lowerings, *self._clearings()], key=promise)
        return [*self._stackings(), *to_table, *self._searches(pile)]

    def _stackings(self) -> Iterator[Option]:
        """Putting a block on the placed block that it belongs on."""
        for block in self._next:
            if self._wanted[block] != TABLE:
                move = self._move(block, self._wanted[block])
                yield Option(move, move.conditions())

    def _lowering(self, block: str) -> Option | None:
        """Putting an unplaced block on the table, which is a detour if it was well where it was."""
        if self.supports.get(block) == TABLE:
            return None
        move = self._move(block, TABLE)
        if self._wanted[block] == TABLE:
            # Even if it is there already, the tower must wait until that is known.
            return Option(move, move.conditions())
        # A block that has been uncovered may be a tower's base. One that is found clear seldom is.
        may_be_a_base = block not in self.supports and self._is_clear(block)
        helps: list[Formula] = [~on(block, TABLE)] * may_be_a_base
        lowest, undone = block, 0
        while lowest in self._wanted and self.supports.get(lowest) == self._wanted[lowest]:
            lowest, undone = self._wanted[lowest], undone + 1
        may_be_placed = undone or (block not in self.supports and self._misses_news)
        if self._in_team and may_be_placed and not self._is_recent(lowest):
            # A teammate may have put the whole run in its place since.
            return Option(Look(lowest))
        if lowest in self._next and lowest not in self.supports:
            helps.append(~on(lowest, self._wanted[lowest]))
        return Option(move, move.conditions(), helps, self._move_price * max(2 * undone, 1))

    def _clearings(self) -> Iterator[Option]:
        """Taking off a block that is known to be in the way, and has no other reason to move."""
        buried = filter(self._loads.__contains__, self._needed())
        for top, block in {self._top_over(block): block for block in buried}.items():
            if top != block and top not in self._unplaced:
                move = self._move(top, TABLE)
                lowest_link = on(self._loads[block], block)
                yield Option(
                    move, move.conditions(), [lowest_link] * (lowest_link in self._beliefs)
                )

    def _searches(self, pile: Sequence[str]) -> Iterator[Option]:
        """Finding what covers a needed block, where that may be a block with no goal of its own."""
        links, tops = [on(above, below) for below, above in pairwise(pile)], self._unexplored()
        if links:
            move = Move(pile[-1], TABLE)
            yield Option(move, move.conditions(), links)
        tops = list(dict.fromkeys([*filterfalse(self._is_clear, pile[-1:]), *tops]))
        yield from (Option(Look(top)) for top in tops)
        if tops and (links or covered(tops[0]) in self._beliefs):
            for other in (one for one in self._strays() if one not in pile):
                move = Move(other, TABLE, tops[0] if self._in_team else None)
                yield Option(move, move.conditions(), [on(other, tops[0])] * (not self._in_team))

    def _needed(self) -> list[str]:
        """The blocks that must be clear sooner or later, the most pressing first."""
        destinations = [self._wanted[block] for block in self._next]
        blocks = *self._next, *destinations, *self._goal.clear, *self._unplaced
        return [one for one in blocks if one != TABLE]

    def _strays(self) -> list[str]:
        """The blocks that have no goal, and whose place is unknown."""
        return [one for one in self._blocks if one not in self._wanted and one not in self.supports]

    def _unexplored(self) -> list[str]:
        """The highest block known over each needed one, where a stray may lie on it."""
        tops = filterfalse(self._is_clear, dict.fromkeys(map(self._top_over, self._needed())))
        has_strays = bool(self._strays())
        return [top for top in tops if has_strays or top in self._goal.clear]

    def _move(self, block: str, destination: str) -> Move:
        """In a team a move names the block's support, so that it cannot undo a teammate's work."""
        return Move(block, destination, self.supports.get(block) if self._in_team else None)

    def _unsafe_bases(self) -> Iterator[str]:
        """A tower's base may stand anywhere, except over a block that will have to be dug out."""
        goal = self._goal
        for base in goal.supports.values() if len(goal.blocks) > 2 else ():
            if base != TABLE and base not in goal.supports:
                under = self._run_from(base, self.supports)[1:]
                if under[-1:] != [TABLE] or any(block in goal.blocks for block in under):
                    yield base

    def _is_placed(self, block: str) -> bool:
        while block in self._wanted and self.supports.get(block) == self._wanted[block]:
            block = self._wanted[block]
        return block not in self._wanted

    def _turn(self, block: str) -> int:
        """How many blocks must be placed under this one first."""
        return sum(one in self._unplaced for one in self._run_from(block, self._wanted))

    def _top_over(self, block: str) -> str:
        return self.run_over(block)[-1]

    def _is_recent(self, block: str) -> bool:
        """Whether what the block rests on was sensed or heard in the last few steps."""
        support = self.supports.get(block)
        belief = None if support is None else self._beliefs.get(on(block, support))
        return belief is not None and self._beliefs.now - belief.step <= _RECENT_STEPS

    def _is_clear(self, block: str) -> bool:
        return self._beliefs.value(covered(block)) is False

    def _is_known_free(self, support: str) -> bool:
        return support != TABLE and (support in self._loads or self._is_clear(support))

    @staticmethod
    def _run_from(block: str, following: Mapping[str, str]) -> list[str]:
        """The block and those that follow it. Stale beliefs may form a loop, which ends the run."""
        run = [block]
        while (block := following.get(block, "")) and block not in run:
            run.append(block)
        return run
