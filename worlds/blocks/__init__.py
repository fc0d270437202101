"""The block world of Ballout et al., with its laws, sensors, planner and English."""

from .actions import Look, Move
from .english import BlockEnglish
from .laws import block_laws
from .planning.pddl import read_problem
from .planning.planner import plan_moves
from .planning.problem import BlockGoal, BlockProblem
from .settings import BlockSettings
from .vocabulary import TABLE, covered, on
from .world import BlockWorld

__all__ = [
    "TABLE",
    "BlockEnglish",
    "BlockGoal",
    "BlockProblem",
    "BlockSettings",
    "BlockWorld",
    "Look",
    "Move",
    "block_laws",
    "covered",
    "on",
    "plan_moves",
    "read_problem",
]
