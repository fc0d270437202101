"""The block world: towers on a table, moved one block at a time."""

from __future__ import annotations

from functools import partial

from ...reasoning.errors import InputError, about
from ...reasoning.logic.formula import Atom, Formula, any_of, negate
from ..actions import Action, Percept, Result
from ..settings import Costs
from ..world import World
from .actions import Look, Move
from .clues import pick, vague_clue
from .habits import USUAL_HABITS, Habits
from .planning.goals import as_block_goal
from .planning.planner import fewest_moves
from .planning.problem import BlockGoal, check_start
from .prior import random_supports
from .rules import BlockRules
from .sensors import Sensors
from .settings import BlockSettings, Towers
from .spelling import BlockSpelling
from .vocabulary import TABLE, block_names, covered, on, state_of, supports_of

_DEFAULT_BLOCKS = 8


class BlockWorld(World):
    """Towers of blocks on a table, which agents see in part and move one block at a time.

    Attributes:
        settings: Its `BlockSettings`.
        blocks: The names of the blocks.
        start: What each block rested on at the start.
        supports: What each block rests on now.

    Example:
        >>> world = BlockWorld(BlockSettings(start=[["A", "B"], ["C"]]))
        >>> world.perform("me", Move("B", "C")).succeeded
        True
        >>> world.supports["B"]
        'C'
    """

    settings_type = BlockSettings
    checks_start = False
    adjustable = ("sight", "noise", "clue_rate", "clue_kind", "clue_width", "drift")
    settings: BlockSettings

    def setup(self) -> None:
        with about("world.blocks"):
            self.blocks = self._block_names()
            self.rules = self._rules = BlockRules(self.blocks, self.costs, self.settings)
        self._spelling = BlockSpelling(self.blocks)
        with about("world.start"):
            self.start = self._start()
        if not self._fits_riddle(self.start):
            raise InputError("world.riddle: it needs that many blocks off the table at the start")
        with about("world.goal"):
            self.goal = self._goal()
        with about("world.sight"):
            self._in_sight("")
        self.supports = dict(self.start)
        self._loads = {below: block for block, below in self.start.items() if below != TABLE}
        self.state = state_of(self.supports)
        self._sensors: dict[str, Sensors] = {}
        self._hand = self.stream("drift")

    def sense(self, agent: str) -> list[Percept]:
        return self._sensors_of(agent).sense(self.supports, self._loads)

    def perform(self, agent: str, action: Action) -> Result:
        if isinstance(action, Look) and action.block in self.supports:
            seen = self._sensors_of(agent).look(action.block, self.supports, self._loads)
            return Result(percepts=tuple(seen))
        if not isinstance(action, Move) or not all(one in self.supports for one in action.claims()):
            return Result(succeeded=False, note="there is no such action or block")
        if action.block == action.destination:
            return Result(succeeded=False, note="a block cannot rest on itself")
        conditions = action.conditions()
        if not all(map(self.is_true, conditions)):
            # The agent is not told which of the conditions failed.
            obstacle = Percept(any_of(map(negate, conditions)), "action")
            return Result(False, (obstacle,), note="its conditions did not all hold")
        held = dict.fromkeys([on(action.block, self.supports[action.block]), *conditions])
        percepts = tuple(Percept(fact, "action") for fact in held)
        return Result(True, percepts, self._move(action.block, action.destination))

    def advance(self) -> list[str]:
        if not self.settings.drift or self._hand.random() >= self.settings.drift:
            return []
        clear = [block for block in self.blocks if block not in self._loads]
        block = pick(clear, self._hand)
        places = [place for place in (*clear, TABLE) if place not in (block, self.supports[block])]
        if not places:
            return []
        destination = pick(places, self._hand)
        self._move(block, destination)
        return [f"an outside hand put {block} on {destination}"]

    def adjust(self, settings: BlockSettings, costs: Costs) -> None:
        super().adjust(settings, costs)
        self.rules.steady &= not settings.drift
        for agent, sensors in self._sensors.items():
            sensors.adjust(self._in_sight(agent), settings)

    def narrate(self) -> list[tuple[str, Formula]]:
        chance = self.stream("narration")
        facts = [on(*pair) for pair in self.start.items()]
        told = [
            pick(facts, chance) if chance.random() < 0.5 else vague_clue(self.start, chance)
            for _ in range(self.settings.narrated)
        ]
        return [(self._rules.english.sentence(fact, chance), fact) for fact in told]

    def fewest_moves(self) -> int | None:
        goal = None if self.goal is None else as_block_goal(self.goal)
        return goal and fewest_moves(self.start, goal)

    def _move(self, block: str, destination: str) -> dict[Atom, bool]:
        origin = self.supports[block]
        if origin == destination:
            return {}
        changes = {on(block, origin): False, on(block, destination): True}
        self.supports[block] = destination
        if origin != TABLE:
            del self._loads[origin]
            changes[covered(origin)] = False
        if destination != TABLE:
            self._loads[destination] = block
            changes[covered(destination)] = True
        self.state = self.state.symmetric_difference(changes)
        return changes

    def _sensors_of(self, agent: str) -> Sensors:
        if agent not in self._sensors:
            streams = partial(self.stream, agent)
            self._sensors[agent] = Sensors(
                self.blocks, self._in_sight(agent), self.settings, streams
            )
        return self._sensors[agent]

    def _in_sight(self, agent: str) -> list[str]:
        sight = self.settings.sight
        if isinstance(sight, list):
            chosen = set(map(self._spelling.block, sight))
        else:
            order = self.stream(agent, "sight").permutation(len(self.blocks))
            chosen = {self.blocks[index] for index in order[: round(sight * len(self.blocks))]}
        return [block for block in self.blocks if block in chosen]

    def _block_names(self) -> tuple[str, ...]:
        blocks, start = self.settings.blocks, self.settings.start
        if blocks is None and isinstance(start, list):
            blocks = sorted({block for tower in start for block in tower})
        if isinstance(blocks, str):
            blocks = [name.strip() for name in blocks.split(",")]
        if isinstance(blocks, list):
            return tuple(blocks)
        return block_names(_DEFAULT_BLOCKS if blocks is None else blocks)

    def _start(self) -> dict[str, str]:
        start = self.settings.start
        # Earlier states are always drawn, or else experience would give a fixed start away.
        if isinstance(start, list) and self.episode >= 1:
            supports = self._read_towers(start)
            check_start(self.blocks, supports)
        else:
            supports = self._random_start()
        return {block: supports[block] for block in self.blocks}

    def _random_start(self) -> dict[str, str]:
        """By habit or else uniform, with enough blocks off the table for the riddle."""
        chance = self.stream("start")
        draw = (
            self._habits().draw if self.settings.habits else partial(random_supports, self.blocks)
        )
        drawn = (draw(chance) for _ in range(10_000))
        return next(filter(self._fits_riddle, drawn), dict.fromkeys(self.blocks, TABLE))

    def _habits(self) -> Habits:
        ways = USUAL_HABITS if self.settings.habits is True else self.settings.habits
        outdated = self.settings.new_habits and self.episode < 1
        return Habits(
            self.blocks, ways, self.lasting_stream("old habits" if outdated else "habits")
        )

    def _fits_riddle(self, supports: dict[str, str]) -> bool:
        return sum(support != TABLE for support in supports.values()) >= self.settings.riddle

    def _goal(self) -> Formula | None:
        goal = self.settings.goal
        if goal is None:
            return None
        if goal == "random":
            return BlockGoal(random_supports(self.blocks, self.stream("goal"))).formula
        if goal == "tower":
            return BlockGoal(supports_of([self.blocks[::-1]])).formula
        if isinstance(goal, list):
            return BlockGoal(self._read_towers(goal)).formula
        formula = self.rules.formula(goal)
        if (wanted := as_block_goal(formula)) and (obstacle := wanted.obstacle()):
            raise InputError(f"the goal is impossible: {obstacle}")
        return formula

    def _read_towers(self, towers: Towers) -> dict[str, str]:
        towers = [list(map(self._spelling.block, tower)) for tower in towers]
        named = [block for tower in towers for block in tower]
        for block in named:
            if block == TABLE:
                raise InputError("a tower lists its blocks from the bottom up, without the table")
            if named.count(block) > 1:
                raise InputError(f"{block} is in two places")
        return supports_of(towers)
