"""What agents know of the block world in advance."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Sequence
from functools import cached_property

from ...reasoning.logic.evaluation import holds
from ...reasoning.logic.formula import TRUE, Atom, Formula
from ..actions import Action
from ..rules import Meaning, Rules
from ..scene import Opinions, Scene
from ..settings import Costs
from .actions import Look
from .english import BlockEnglish
from .laws import block_laws
from .picture import block_scene
from .planning.goals import as_block_goal, goal_towers
from .planning.problem import BlockGoal
from .settings import BlockSettings
from .vocabulary import TABLE, covered, on, state_of, towers_of


class BlockRules(Rules):
    """The block laws, with a rule for where to look, a reader of English and a picture."""

    def __init__(self, blocks: Sequence[str], costs: Costs, settings: BlockSettings) -> None:
        super().__init__(block_laws(blocks), costs, blocks, steady=not settings.drift)
        # Enough to move a dozen states from cold, which takes about the square of the blocks.
        self.effort = round(2_500 * max(len(blocks) / 20, 1) ** 2)
        self._look_steps = settings.look_steps
        self._free_english = settings.free_english

    @cached_property
    def english(self) -> BlockEnglish:
        """The grammar alone: what a scenario's author states must be read exactly."""
        return BlockEnglish(self.objects, free=False)

    @cached_property
    def _belief_reader(self) -> BlockEnglish:
        return BlockEnglish(self.objects, free=False, other_atoms=True)

    @cached_property
    def _message_reader(self) -> BlockEnglish:
        return BlockEnglish(self.objects, self._free_english)

    def where_to_look(
        self, question: Formula, beliefs: Container[Formula], tried: Container[Action]
    ) -> Action | None:
        """At the block that the question's unknown atoms name most often."""
        mentions = Counter(
            block
            for atom in question.atoms
            if atom not in beliefs and ~atom not in beliefs
            for block in atom.args
            if block != TABLE
        )
        looks = (Look(block) for block, _ in mentions.most_common())
        return next((look for look in looks if look not in tried), None)

    def describe_a_state(self, formulas: Sequence[Formula]) -> bool:
        """So it is in full sight, where the laws of a large world then need not be built."""
        stated = (one for one in formulas if type(one) is Atom and self.speaks_of(one))
        supports = {atom.args[0]: atom.args[1] for atom in stated if atom.name == "on"}
        # Blocks in a loop, or on a block that bears another, are in no tower.
        if sum(map(len, towers_of(supports))) != len(self.objects):
            return False
        state = state_of(supports)
        return all(holds(formula, state) for formula in formulas)

    def aliases(self) -> dict[Atom, Formula]:
        clear = {Atom("clear", block): ~covered(block) for block in self.objects}
        grounded = {Atom("ontable", block): on(block, TABLE) for block in self.objects}
        return {Atom("clear", TABLE): TRUE, **clear, **grounded}

    def duration(self, action: Action) -> int:
        return self._look_steps if isinstance(action, Look) else 1

    def share(self, goal: Formula, rank: int, team_size: int) -> Formula:
        """Towers are dealt out in turn. With more agents than towers, several work on each."""
        wanted = as_block_goal(goal)
        if wanted is None or team_size == 1 or not (towers := goal_towers(wanted)):
            return goal
        mine = [pair for tower in towers[rank % len(towers) :: team_size] for pair in tower]
        return BlockGoal.of(mine, wanted.clear).formula

    def formula(self, text: str) -> Formula:
        return self.english.formula(text)

    def belief(self, text: str) -> Formula:
        return self._belief_reader.formula(text)

    def understand(self, sentence: str) -> Meaning:
        reading = self._message_reader.read(sentence)
        note = reading.reason or reading.method or ""
        return Meaning(reading.formula, reading.kind, reading.score, note)

    def picture(self, opinions: Opinions) -> Scene:
        return block_scene(self.objects, opinions)
