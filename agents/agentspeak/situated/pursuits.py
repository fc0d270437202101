"""An AgentSpeak intention as the rest of the agent, and the log, see it."""

from __future__ import annotations

from collections import deque
from pathlib import Path

from ....reasoning.logic.formula import Formula
from ...declared.planner import Planner
from ...desires import Desire, Frame, Intention
from ...inquiry import Inquiry
from ...state import MentalState
from ..language.program import source_line
from ..language.syntax import Place, Plan, bare
from ..runtime import intentions

_FRAMES_SHOWN = 40
_MOVES_RECALLED = 20


class Named:
    """An event as a goal of the log: `state([a,b])`, or `+on(a,b)`. Spelt only when needed."""

    def __init__(self, cause: intentions.Event | intentions.Frame) -> None:
        self._operator, self._literal = cause.operator, cause.literal

    def __str__(self) -> str:
        return f"{self._operator.removeprefix('+!')}{bare(self._literal)}"


class Pursuit(Intention):
    """One attempt after another at an event that no other intention raised.

    Attributes:
        root: The event, which is raised again for a fresh start.
        plan: For a goal that was given from outside the program, the plan that calls it.
        running: The present attempt, once it has a plan.
        inquiry: Its questions, and the guesses that this attempt has been given.
        fruitless: How many attempts in a row have learned nothing.
        considering: While it looks to choose a plan, that plan as it would begin.
        handled: Why its own goal failed, if a failure plan has taken over.
        overruled: Another action was forced in place of its own.
        planner: For its innermost goal, if no plan of the program applies to that.
    """

    def __init__(
        self, state: MentalState, root: intentions.Event, desire: Desire | None = None
    ) -> None:
        super().__init__(desire or Desire(Named(root)))
        self.root = root
        self.plan: Plan | None = None
        self.running: intentions.Intention | None = None
        self.inquiry = Inquiry(state, self.label, self.grounds)
        self.fruitless = self.attempts = 0
        self.version_at_start = -1
        self.considering: intentions.Frame | None = None
        self.handled: str | None = None
        self.overruled = False
        self.planner: Planner | None = None
        self._recent: deque[frozenset[Formula]] = deque(maxlen=_MOVES_RECALLED)

    @property
    def is_goal(self) -> bool:
        """Whether it is for a goal, and not a reaction to a belief or a message."""
        wanted = self.root.operator == "+!" and self.root.literal.functor != "kqml_received"
        return wanted or self.plan is not None

    def moved(self, beliefs: frozenset[Formula]) -> None:
        """A move is progress, unless guesses have led back to the beliefs of a recent one."""
        self.fruitless = int(bool(self.inquiry.relied_on) and beliefs in self._recent)
        self._recent.append(beliefs)
        self.grounds.moved()

    def overrule(self) -> None:
        self.overruled = True
        self.grounds.clear()

    def show(self, step: int) -> None:
        """Bring `stack` and `suspended` up to date. Of a deep stack, both ends are shown."""
        frames = self.running.stack if self.running else []
        if len(frames) > _FRAMES_SHOWN:
            frames = frames[:1] + frames[1 - _FRAMES_SHOWN :]
        self.stack = [_shown(frame, step) for frame in frames if frame.plan is not self.plan]
        if self.considering:
            self.stack.append(_shown(self.considering, step))
            self.stack[-1].plan += ", if its context holds"
        self.suspended = self.running is not None and self.running.suspended


def _shown(frame: intentions.Frame, step: int) -> Frame:
    goal, begins, at = Named(frame), frame.plan.place, frame.place
    label = frame.plan.label.functor
    name = "" if label.startswith("p__") else f"@{label} "
    if begins.file is None or at.file is None:
        return Frame(goal, str(goal), step, name + "without a file")
    plan = f"{name}at {Path(begins.file).name}:{begins.line}"
    return Frame(goal, str(goal), step, plan, quoted(at))


def quoted(place: Place) -> str | None:
    """A line of a program, after its file's name and its number."""
    return place.file and f"{Path(place.file).name}:{place.line}  {source_line(place)}"
