"""Runs one intention: a stack of goals and plans, advanced one action at a time."""

from __future__ import annotations

from collections.abc import Generator
from pathlib import Path
from types import GeneratorType
from typing import Any
from warnings import warn_explicit

from ...reasoning.errors import InputError, blamed
from ...reasoning.logic.formula import Formula
from ...worlds.actions import Action, Result
from ..declared.assumptions import NoPlan
from ..declared.planner import Planner
from ..desires import Achieve, Desire, Frame, Intention, describe
from ..inquiry import Inquiry
from ..state import MentalState
from .library import Plan, PlanFailure, Plans, Reaction
from .mind import ChanceQuery, Mind, Query, Steps, with_looks

MAX_SUBGOAL_DEPTH = 120
# A plan that loops without acting waits a step after this many yields, so that the run goes on.
MAX_YIELDS_PER_STEP = 10_000
# If those only repeated a few questions, it waits after this many in each step that follows.
_YIELDS_OF_A_LOOP = 100

# An error in a plan is reported at its first line outside these folders.
_AGENTS = Path(__file__).parents[1]
_OWN_FOLDERS = [
    _AGENTS / name for name in (".", "beliefs", "communication", "declared", "plans", "strategies")
]
_WARNED: dict[Any, Any] = {}


class Hopeless(PlanFailure):
    """The general planner has found no way, and would find none if it tried again."""


class PlanIntention(Intention):
    """An intention that runs Python plans: one attempt after another at its desire."""

    def __init__(self, desire: Desire, plans: Plans, state: MentalState) -> None:
        super().__init__(desire)
        self.inquiry = Inquiry(state, self.label, self.grounds)
        self.mind = Mind(self.inquiry)
        self.fruitless_failures = 0
        self.last_failure: str | None = None
        """Why the last attempt failed. Cleared when an action brings news, which is progress."""
        self._plans = plans
        self._attempt: Steps | None = None
        self._result: Result | None = None
        self._handled: PlanFailure | None = None
        self._yields, self._most_yields = 0, MAX_YIELDS_PER_STEP
        self._version_at_start = -1

    def advance(self) -> Action | None:
        """Run up to the next action, or None to wait.

        Raises `StopIteration` when the goal is reached and `PlanFailure` when the attempt fails.
        """
        if self._attempt is None:
            self._version_at_start = self.mind.beliefs.version
            self._attempt = self._attempt_goal()
        self._yields = 0
        result, self._result = self._result, None
        try:
            action = self._attempt.send(result)
        except PlanFailure as failure:
            self.start_over(str(failure))
            raise
        if self._yields <= self._most_yields:
            self._most_yields = MAX_YIELDS_PER_STEP
        if action is not None and not self.grounds.looking_for:
            self.grounds.moved()
        return action

    def resume_with(self, result: Result, informative: bool) -> None:
        """Keep an action's result, to send to the plan when it next runs."""
        if informative:
            self.last_failure = None
        if self._attempt is not None:
            self._result = result

    def rethink(self) -> None:
        """Start over after a wrong guess. If the last action failed, the plan handles that."""
        if self._result is None or self._result.succeeded:
            self.start_over()

    def overrule(self) -> None:
        """Start over, without counting it as a failure."""
        failures, wary = self.fruitless_failures, self.inquiry.wary
        self.start_over()
        self.fruitless_failures, self.inquiry.wary = failures, wary

    def start_over(self, cause: str | None = None) -> None:
        """Drop the running plans, and count the attempts in a row that have learned nothing."""
        if self._attempt is not None:
            self._attempt.close()
        self._attempt = self._result = self._handled = None
        unchanged = self.mind.beliefs.version == self._version_at_start
        repeated = cause is not None and cause == self.last_failure
        self.fruitless_failures = self.fruitless_failures + 1 if unchanged or repeated else 0
        self.last_failure = cause
        # The same guesses would fail again.
        self.inquiry.wary = self.fruitless_failures > 0
        self.inquiry.start_over()
        self._update_asker()

    def _attempt_goal(self) -> Steps:
        condition = self.desire.condition
        if condition is None or not self.inquiry.is_reached(condition):
            yield from self._pursue(self.desire.goal)
            # A handler may have ended the pursuit without reaching the goal.
            yield from self._confirm(self.desire.goal, self._handled)

    def _confirm(self, goal: Any, cause: PlanFailure | None = None) -> Steps:
        condition = getattr(goal, "condition", None)
        if condition is None:
            return
        check = with_looks(self.inquiry, lambda: self.inquiry.is_reached(condition, look=True))
        if not (yield from self._run(check)):
            raise cause or PlanFailure("the plan ended, but the goal is not known to hold")
        for answer in self.inquiry.heard:
            self.inquiry.rely_on(answer)

    def _pursue(self, goal: Any) -> Steps:
        """Try each applicable plan in turn, then the failure handler."""
        label = describe(goal)
        if any(frame.since == self.mind.step and frame.goal == goal for frame in self.stack):
            raise PlanFailure(f"{label} turned out to need itself")
        if len(self.stack) >= MAX_SUBGOAL_DEPTH:
            raise PlanFailure(f"subgoals are nested more than {MAX_SUBGOAL_DEPTH} deep")
        frame = Frame(goal, label, self.mind.step)
        subject = goal.event if isinstance(goal, Reaction) else goal
        self.stack.append(frame)
        self.grounds.enter()
        self._update_asker()
        try:
            failure = unplanned = PlanFailure(f"no plan applies to {label}")
            for plan in self._plans.for_goal(goal):
                frame.plan = plan.name
                try:
                    if (yield from self._run(self._applies(plan, subject))):
                        value = yield from self._run(self._call(plan, subject))
                        yield from self._confirm(goal)
                        return value
                except PlanFailure as failed:
                    self.mind.note("plan failed", f"{plan.name}: {failed}")
                    failure = failed
            if failure is unplanned and isinstance(goal, Achieve) and self.mind.rules.operators:
                frame.plan = "of the general planner"
                try:
                    return (yield from self._plan_for(goal.condition))
                except NoPlan as cause:
                    failure = Hopeless(cause)
            return (yield from self._handle(frame, failure))
        finally:
            self.stack.pop()
            self.grounds.leave()
            self._update_asker()

    def _plan_for(self, goal: Formula) -> Steps:
        planner = Planner(self.inquiry, goal)
        while (action := planner.next_action()) is not None:
            result: Result = yield action
            planner.resume(result.succeeded)

    def _handle(self, frame: Frame, failure: PlanFailure) -> Steps:
        handler = self._plans.handler_for(frame.goal)
        if handler is None:
            raise failure
        frame.plan = handler.name
        if frame is self.stack[0]:
            self._handled = failure
        self.mind.note("handling failure", f"{handler.name}: {failure}")
        try:
            return (yield from self._run(self._call(handler, frame.goal, failure)))
        except PlanFailure as failed:
            cause = f"the handler {handler.name} failed ({failed}) while handling: {failure}"
            self.mind.note("handler failed", cause)
            raise PlanFailure(cause) from None

    def _applies(self, plan: Plan, subject: Any) -> Steps:
        context = plan.when(self.mind, subject) if callable(plan.when) else plan.when
        if isinstance(context, Formula | str):
            return (yield self.mind.ask(context))
        return plan.when is None or bool(context)

    def _call(self, plan: Plan, *arguments: Any) -> Steps:
        """Run a plan's body, which may be a generator or an ordinary function."""
        returned = plan.body(self.mind, *arguments)
        value = (yield from returned) if isinstance(returned, Generator) else returned
        if isinstance(value, Action | Query):
            raise InputError(f"{self._plan_name()} returned a step that it should yield")
        return value

    def _run(self, steps: Steps | Query) -> Steps:
        """Drive a plan's body: answer its questions, pursue its subgoals, pass on its actions."""
        body = iter(steps)
        reply: Any = None
        failure: PlanFailure | None = None
        while True:
            try:
                step = body.throw(failure) if failure else body.send(reply)
                while type(step) is ChanceQuery and self._yields < self._most_yields:
                    self._yields += 1
                    step = body.send(step.value())
            except StopIteration as stopped:
                return stopped.value
            except PlanFailure:
                raise
            except (Exception, SystemExit) as error:
                if isinstance(error, InputError) and error.file is not None:
                    raise
                # A bug in a plan is not a failure to recover from, so stop and say where it is.
                raise blamed(f"{self._plan_name()} raised", error, *_OWN_FOLDERS) from error
            self._yields += 1
            if self._yields > self._most_yields and step is not None:
                yield from self._interrupt(body)
            try:
                if isinstance(step, Action):
                    reply = _unless_failed(step, (yield step))
                else:
                    reply = yield from self._execute(step)
                failure = None
            except PlanFailure as failed:
                failure = failed

    def _interrupt(self, body: Any) -> Steps:
        """Wait a step in a plan that seems to loop for ever, and say where it has got to."""
        frame = None
        while isinstance(body, GeneratorType) and body.gi_frame:
            is_ours = Path(body.gi_code.co_filename).parent in _OWN_FOLDERS
            frame, body = frame if is_ours else body.gi_frame, body.gi_yieldfrom
        if frame is not None:
            file, line = frame.f_code.co_filename, frame.f_lineno
            cause = f"{self._plan_name()} keeps yielding without acting"
            self.inquiry.note("thinking", f"{cause}, at {Path(file).name}:{line}")
            hint = "An answer changes only between steps: `yield` to wait for one"
            warn_explicit(f"{cause}. {hint}", RuntimeWarning, file, line, registry=_WARNED)
            if 0 < len(self.inquiry.state.journal.asked) < 10:
                self._most_yields = _YIELDS_OF_A_LOOP
            yield None

    def _execute(self, step: Any) -> Steps:
        if step is None:
            return (yield None)
        if isinstance(step, Query | Generator):
            return (yield from self._run(step))
        if isinstance(step, type):
            raise InputError(f"{self._plan_name()} yielded the class {step.__name__}: call it")
        if isinstance(step, Formula | str):
            step = Achieve(self.mind.rules.checked(step))
        return (yield from self._pursue(step))

    def _update_asker(self) -> None:
        self.inquiry.asker = self.stack[-1].label if self.stack else self.label

    def _plan_name(self) -> str:
        return f"{self.stack[-1].plan if self.stack else 'the check'}, for {self.inquiry.asker},"


def _unless_failed(action: Action, result: Result) -> Result:
    if not result.succeeded:
        raise PlanFailure(f"{action} failed: {result.note}" if result.note else f"{action} failed")
    return result
