"""The reasoning cycle: perceive, revise the beliefs, deliberate, and learn from the action."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..reasoning.logic.formula import Formula, labelled
from ..worlds.actions import Action, Percept, Result
from ..worlds.arguments import Place
from ..worlds.declared.operators import GroundOperator
from ..worlds.environment.vocabulary import EnvironmentRules
from .ageing import Ageing
from .beliefs.base import Belief
from .body import Body
from .cases import Turn
from .communication.communicator import Communicator
from .declared.progression import parted, progress
from .interpreter import Event, Interpreter
from .journal import Journal
from .state import MentalState
from .strategies.open_guesses import OpenGuesses

_MAX_BACKOFF_DOUBLINGS = 5


class Cycle:
    """Runs one agent's mind. It is apart from `BDIAgent`, whose names are left to its user."""

    def __init__(self, state: MentalState, body: Body, interpreter: Interpreter) -> None:
        self.state, self.body, self._interpreter = state, body, interpreter
        self._communicator, self._ageing = Communicator(state), Ageing(state)
        self._in_a_model = isinstance(state.rules, EnvironmentRules)
        self._stood_at: Place = ()

    def decide(self, step: int) -> Action | None:
        """Run this step up to its action."""
        state = self.state
        state.beliefs.now = state.clock = step
        state.journal = Journal(step)
        if state.alive:
            percepts = self._perceive()
            self._update_beliefs(percepts, self._communicator.listen())
            state.journal.values = state.values.changes()
            if state.inbox:
                self._communicator.respond()
            self._interpreter.handle(self._events())
            state.journal.action = self._next_action()
            self._log_own_changes()
            if state.journal.asked:
                state.last_turn = Turn(state.journal, state.values.copy())
            self._stood_at = self.body.place() if state.open_guesses else ()
        state.journal.spent = state.pacing.end_step(state.spent, state.settings.pace)
        return state.journal.action

    def observe(self, result: Result) -> None:
        """Update the beliefs and the acting intention after this step's action."""
        state = self.state
        # An action's effects belong to the next step.
        state.beliefs.now = state.clock + 1
        if result.percepts:
            state.last_turn = Turn(state.journal, state.values.copy())
        if result.values:
            state.values.sense(result.values)
        operator = state.rules.operators.find(state.journal.action)
        if operator or result.percepts or result.changes:
            self._learn_from(result, operator)
        else:
            self._interpreter.resume(result, result.clashed)
            self._allow_for_unreported_effects(result)
        if result.clashed or state.clashes:
            self._back_off(result.clashed)
        if result.fatal:
            state.alive = False
            self._interpreter.give_up_all(result.note)

    def _learn_from(self, result: Result, operator: GroundOperator | None) -> None:
        """Take in what an action showed and what it changed, and tell the team."""
        state = self.state
        before, after = parted(result, state) if operator else (result.percepts, ())
        if operator:
            state.journal.result = replace(result, percepts=(*before, *after))
        state.action_percepts += [*before, *after]
        state.history.revealed([one.formula for one in before])
        renews = any(state.beliefs.is_stale(one.formula) for one in before)
        news = self._revise(before, [])
        self._interpreter.resume(result, bool(news or after) or renews or result.clashed)
        if not (result.changes or operator):
            self._allow_for_unreported_effects(result)
        self._check_guesses(before)
        if operator and operator.effects and result.succeeded:
            news += progress(state, operator) + self._revise(after, [])
            self._check_guesses(after)
        if result.changes:
            state.reviser.progress(result.changes)
            state.history.acted(result.changes)
            state.open_guesses.outdate(result.changes.__contains__)
            news += [labelled(atom, value) for atom, value in result.changes.items()]
        held = [fact for fact in dict.fromkeys(news) if fact in state.beliefs]
        self._communicator.announce(held, result.changes or ())

    def begin_episode(self, knows: Iterable[Formula]) -> None:
        """Remember what was perceived, and start afresh."""
        state = self.state
        self._interpreter.give_up_all("the episode is over")
        state.history.begin_episode(state.rules)
        state.reviser.forget_all()
        state.reviser.take_in(Belief(known, step=state.clock * self._in_a_model) for known in knows)
        state.open_guesses, state.action_percepts = OpenGuesses(), []
        state.alive, state.under_way, state.pacing.thought = True, None, None
        self._interpreter.begin_episode()

    def stop(self) -> None:
        """End the mind of an agent that is removed."""
        state = self.state
        state.alive, notes = False, list(state.journal.notes)
        self._interpreter.give_up_all("it was removed")
        # It may have left because it succeeded, so its goals do not count as given up.
        state.journal.notes = notes
        state.post.leave(state.name)
        state.acting = None  # It refers back to the state, which could not then be freed at once.

    def _perceive(self) -> list[Percept]:
        state, (percepts, values) = self.state, self.body.perceive()
        state.values.sense(values)
        state.history.sensed([one.formula for one in percepts], state.rules.closed)
        state.journal.percepts, state.action_percepts = state.action_percepts + percepts, []
        return percepts

    def _update_beliefs(self, percepts: list[Percept], claims: list[Belief]) -> None:
        """Take in what was sensed and heard, pass on the news, and forget what has faded."""
        state = self.state
        has_teammates = state.post.size > 1
        self._ageing.begin_step(has_teammates)
        if state.rules.closed:
            claims = [one for one in claims if not state.beliefs.is_closed(one.formula)]
            state.reviser.drop_unsensed(state.history.present)
        for changes, step in self._communicator.reported_changes():
            state.reviser.progress_to(step, changes)
        news = self._revise(percepts, claims)
        self._check_guesses(percepts)
        if has_teammates:
            self._communicator.announce(news)
        self._ageing.forget()
        state.journal.gained, state.journal.lost = state.reviser.changes()

    def _revise(self, percepts: Iterable[Percept], claims: list[Belief]) -> list[Formula]:
        """Revise the beliefs and the trust in senders. Return the percepts that were news."""
        state, held, now = self.state, self.state.beliefs.held, self.state.beliefs.now
        sensed = [Belief(formula, source, now, trust) for formula, source, trust in percepts]
        news = [belief.formula for belief in sensed if belief.formula not in held]
        state.history.perceived(news)
        if state.trust:
            self._communicator.credit(sensed + claims)
        self._ageing.confirm(sensed)
        if losses := state.reviser.take_in(claims + sensed):
            self._communicator.blame(losses)
            self._ageing.overturn(losses, sensed, claims)
        return [formula for formula in news if formula in held]

    def _check_guesses(self, percepts: Iterable[Percept]) -> None:
        """Tell the strategy and the interpreter of each guess that these percepts settle."""
        state = self.state
        if not state.open_guesses:
            return
        for formula, guess, right in state.open_guesses.settle([one.formula for one in percepts]):
            state.answerer.strategy.learn(guess, right)
            self._interpreter.guess_settled(formula, guess.answer, right)

    def _allow_for_unreported_effects(self, result: Result) -> None:
        """A model's method may have changed any fact, but a walk leaves other places alone."""
        state, action = self.state, self.state.journal.action
        if not (self._in_a_model and state.open_guesses and result.succeeded):
            return
        if action and action.kind != "look":
            was, here = self._stood_at, self.body.place()
            state.open_guesses.outdate(
                lambda atom: was == here or atom.args in (was, here) or len(atom.args) != len(here)
            )

    def _events(self) -> Iterator[Event]:
        """Losses, gains and messages. Lazy, since most plan libraries have no triggers."""
        state = self.state
        own_gains, own_losses = state.own_changes
        # Rejected news was never held, and a belief that was heard again is still held.
        lost = {
            loss.belief.formula: loss
            for loss in (*own_losses, *state.journal.lost)
            if not loss.was_news and loss.belief.formula not in state.beliefs
        }
        yield from (*lost.values(), *own_gains, *state.journal.gained)
        yield from (one for one in state.journal.seconded if one.formula in state.beliefs)
        yield from state.inbox

    def _next_action(self) -> Action | None:
        """The action that ends in this step. Long thought or a slow action keeps it busy."""
        state = self.state
        is_free = state.under_way is None and not state.pacing.holds(state.clock)
        if is_free and state.clock > state.waits_until:
            action = self._interpreter.deliberate(state.clock)
            if (ready_at := state.ready_at) > state.clock:
                asked = (one.answer for one in state.journal.asked.values())
                state.pacing.begin_thought(state.clock, ready_at, asked, state.spent)
            self._begin(action, ready_at)
        if state.forced is not None:
            self._overrule(state.forced)
        state.journal.thinking = state.pacing.holds(state.clock)
        if state.under_way is None:
            return None
        action, ends_at = state.under_way
        if state.clock < ends_at:
            return None
        state.under_way = None
        return action

    def _begin(self, action: Action | None, step: int) -> None:
        state = self.state
        if action is not None:
            state.under_way = action, step + state.rules.duration(action) - 1

    def _overrule(self, action: Action) -> None:
        """Begin this action in place of the chosen one, whose intention must then start over."""
        state = self.state
        chosen, state.forced = state.under_way and state.under_way[0], None
        if chosen != action:
            state.note("forced", str(action), f"in place of {chosen or 'waiting'}")
            if state.acting is not None:
                state.acting.overrule()
            state.pacing.thought = None
            self._begin(action, state.clock)

    def _back_off(self, clashed: bool) -> None:
        """Exponential backoff: after a clash, wait a random while that doubles with each."""
        state = self.state
        state.clashes = min(state.clashes + 1, _MAX_BACKOFF_DOUBLINGS) if clashed else 0
        if clashed:
            state.waits_until = state.clock + int(state.random.integers(2**state.clashes))

    def _log_own_changes(self) -> None:
        """Log the beliefs that plans added or dropped. Their triggers fire in the next step."""
        state, journal = self.state, self.state.journal
        state.own_changes = gained, lost = state.reviser.changes()
        if gained or lost:
            kept = [one for one in journal.gained if one.formula in state.beliefs]
            journal.gained, journal.lost = kept + gained, journal.lost + lost
