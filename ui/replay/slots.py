"""The HTML for each slot of the page, as of the latest step that has been read."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from markupsafe import Markup, escape

from ...scenarios.log.reader import RunState
from ...scenarios.log.schema import StepEvent
from ...worlds.scene import Scene
from ..text import causes, wording
from .memories import remembered_pictures
from .panels import panels, picture
from .sizes import Sizes
from .timeline import Timeline

Slots = dict[str, Markup]

_NO_STEP_YET = "No step has been taken yet."


class RunView:
    """Draws a run as it is read, for the replay page and the dashboard alike."""

    def __init__(self, state: RunState) -> None:
        self.state, self.timeline, self.sizes = state, Timeline(), Sizes()
        self._cache: dict[tuple[str, str], tuple[tuple[Any, ...], Markup]] = {}
        self._decided: dict[str, tuple[str, int]] = {}
        self._thinking: set[str] = set()
        self._reasons: dict[str, str] = {}

    def add(self, step: StepEvent) -> None:
        """Take in the step that `state` has just read."""
        self.timeline.add(step)
        reasons = {one.name: f": {one.reason}, in step {step.step}" for one in step.left}
        self._reasons |= {name: reasons.get(name, "") for name in step.died}
        for mind in step.agents:
            # After steps of thought, an action rests on what was asked and weighed in the first.
            if mind.questions or mind.name not in self._thinking:
                self._decided[mind.name] = causes.weighing(mind), step.step
            (self._thinking.add if mind.thinking else self._thinking.discard)(mind.name)

    def shared(self) -> Slots:
        """What is the same whichever agent is followed."""
        state, draw, charts = self.state, panels(), panels("charts")
        accuracy = state.accuracy
        return {
            "world": self._picture("world", state.world_scene),
            "goal": self._picture("goal", state.episode.goal_scene) or draw.no_goal(),
            "goal formula": draw.goal_formula(state.episode.goal),
            "about the world": draw.about_the_world(state.episode.obstacle),
            **{
                f"metric {name}": escape(wording.figure(value))
                for name, value in ((state.step and state.step.metrics) or {}).items()
            },
            "spent": charts.spent(self.timeline),
            **{one.title: charts.score(one) for one in (accuracy.questions, accuracy.probes)},
        }

    def during(self, name: str) -> Slots:
        """One agent in the latest step."""
        state, draw, questions = self.state, panels(), panels("questions")
        mind, step = state.agents.get(name), state.step
        if step is None:
            return self._without_a_step(name, draw.opening(state.start), _NO_STEP_YET)
        if mind is None or not any(one is mind for one in step.agents):
            has_left = f"has left the model{self._reasons.get(name, '')}"
            why = has_left if name in state.removed else "took no turn in this step"
            remark = f"{name} {why}." if name in state.members else "No agent is followed."
            return self._without_a_step(
                name, draw.absent(step.step, remark, wording.leavers(step)), remark
            )
        pictures = remembered_pictures(mind)
        return self._about(name) | {
            "headline": draw.headline(step, mind, state.start.changes, state.episode.number),
            "plan": panels("plan").plan(mind.plan),
            "why": questions.why(mind, step.step, *self._decided[name]),
            "questions": self._cached(
                ("questions", name), questions.asked, mind.questions, mind.false_beliefs, pictures
            ),
            "probes": questions.probes(mind, pictures),
            "memories": Markup().join(dict.fromkeys(one.definition for one in pictures.values())),
            "mind": draw.mind(mind),
        }

    def before_followed(self, name: str, number: int) -> Slots:
        """One agent in an earlier step, before it was born or was taken into the log."""
        remark = f"{name} is not followed yet."
        slots = self._without_a_step(name, panels().absent(number, remark, {}), remark)
        return slots | {"believed": Markup()}

    def afterwards(self, name: str) -> Slots:
        """One agent once the log has ended."""
        draw, end = panels(), self.state.end
        slots = self._without_a_step(name, draw.closing(end), "There are no more steps.")
        return slots | {"mind": draw.mind_at_end(name, end)}

    def trust(self, name: str, span: int) -> Markup:
        """The chart of one agent's trust, on an axis of `span` steps."""
        return panels("charts").trust(self.timeline.senders(name), span)

    def _without_a_step(self, name: str, headline: Markup, remark: str) -> Slots:
        empty = dict.fromkeys(("why", "questions", "mind"), Markup(panels().nothing(remark)))
        return {
            **self._about(name),
            **empty,
            "headline": headline,
            "plan": Markup(),
            "probes": Markup(),
            "memories": Markup(),
        }

    def _about(self, name: str) -> Slots:
        member = self.state.members.get(name)
        return {
            "name": escape(name),
            "setup": escape(wording.setup(member) if member else ""),
            "believed": self._picture("believed", self.state.believed_scene(name), name),
        }

    def _picture(self, slot: str, scene: Scene | None, name: str = "") -> Markup:
        def draw(scene: Scene | None) -> Markup:
            self.sizes.add(slot, scene)
            return picture(scene)

        return self._cached((slot, name), draw, scene)

    def _cached(self, key: tuple[str, str], draw: Callable[..., Markup], *content: Any) -> Markup:
        """Draw only what changed. A waiting agent keeps its picture and questions for long."""
        if key not in self._cache or self._cache[key][0] != content:
            self._cache[key] = content, draw(*content)
        return self._cache[key][1]
