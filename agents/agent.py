"""The BDI agent and its cycle: sense, update beliefs, choose, commit, take one step of a plan."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain
from math import ceil
from typing import Any
from weakref import WeakKeyDictionary

import mesa

from ..reasoning.logic.formula import Formula, labelled
from ..reasoning.provers.consistency import ConsistencyChecker
from ..reasoning.randomness import derive_seed, stream
from ..worlds.actions import Action, Percept, Result
from ..worlds.world import Body, World
from .agenda import Agenda
from .answering import Answerer
from .beliefs import Belief, Beliefs
from .desires import Desire
from .hunches import Hunches
from .journal import Journal
from .messages import Post
from .mind import Mind
from .plans import Plans
from .revision import Loss, Reviser
from .settings import AgentSettings
from .voice import Voice

_MOST_DOUBLINGS = 5
# By then a belief has under 1% of its weight, and keeping it would slow every later step.
_HALF_LIVES_KEPT = 7

# The agents of one world share a solver, which spares each a copy of the laws.
_checkers: WeakKeyDictionary[World, ConsistencyChecker] = WeakKeyDictionary()


class BDIAgent(mesa.Agent):
    """An agent for any `mesa.Model`. It meets its world through percepts and actions alone.

    `goals` are formulas, goal objects or `Desire`s; `knows` is its background knowledge; agents
    that share a `post` can talk. Other keywords are the keys of a scenario's `[agent]` table.
    """

    def __init__(
        self,
        model: mesa.Model,
        world: World,
        plans: Plans,
        goals: Iterable[Any] = (),
        *,
        name: str | None = None,
        knows: Iterable[Formula | str] = (),
        post: Post | None = None,
        **settings: Any,
    ) -> None:
        super().__init__(model)
        self.name = name or f"agent{self.unique_id}"
        self.settings = AgentSettings(**settings)
        self.rules = world.rules
        self.clock = 0
        self.alive = True
        self.chance = stream(world.seed, "agent", self.name)
        self.journal = Journal(0)
        """What happened in the latest step."""
        self.beliefs = Beliefs()
        self._seed = derive_seed(world.seed, "guesser")
        self.answerer = self.new_answerer()
        self.hunches = Hunches()
        self.voice = Voice(self, post or Post())
        self.agenda = Agenda(plans, self.settings, lambda: Mind(self))
        if world not in _checkers:
            _checkers[world] = ConsistencyChecker(self.rules.laws)
        self.reviser = Reviser(self.beliefs, _checkers[world])
        self._body = Body(world, self.name)
        self._plans = plans
        self._upkeep_logged = self._clashes = self._waits_until = 0
        self._unlogged_percepts: list[Percept] = []
        self._own_changes: tuple[list[Belief], list[Loss]] = [], []
        self._read = cache(self.rules.belief)
        self._under_way: tuple[Action, int] | None = None
        self.reviser.take_in(
            Belief(self.rules.formula(known) if isinstance(known, str) else known)
            for known in knows
        )
        for goal in goals:
            self.adopt(goal)

    @property
    def done(self) -> bool:
        """It has reached or given up every goal, and no request is on its way."""
        return not self.alive or not (self.agenda.desires or self.voice.expects_work())

    @property
    def idle(self) -> bool:
        """It is done, or all that it maintains seems to hold."""
        return self.done or not (self.agenda.intentions or self.voice.expects_work())

    @property
    def trust(self) -> dict[str, float]:
        """Its trust in each agent that it has heard from."""
        return self.voice.trust.levels()

    def adopt(self, goal: Any) -> None:
        """Add a desire: a formula or its text, a goal object, or a `Desire`."""
        desire = goal if isinstance(goal, Desire) else Desire(goal)
        if isinstance(desire.goal, str):
            desire = replace(desire, goal=self.rules.formula(desire.goal))
        if desire.drop_when is not None:
            desire = replace(desire, drop_when=self.rules.checked(desire.drop_when))
        self.agenda.add(desire)

    def new_answerer(self) -> Answerer:
        """An answerer over this agent's beliefs that shares nothing else with it."""
        rules = self.rules
        return Answerer(self.beliefs, rules.laws, self.settings, rules.costs, self._seed)

    def step(self) -> None:
        """One whole cycle."""
        action = self.decide()
        if action is not None:
            self.observe(self._body.perform(action))

    def decide(self) -> Action | None:
        """The cycle up to its action. A model whose agents act at once then calls `observe`."""
        self.clock += 1
        self.beliefs.now = self.clock
        self.journal = journal = Journal(self.clock)
        if self.alive:
            self._sense()
            self._react()
            journal.action = self._choose()
            self._note_changes()
        upkeep = self.reviser.upkeep_work + self.answerer.upkeep_work
        journal.upkeep_work, self._upkeep_logged = upkeep - self._upkeep_logged, upkeep
        return journal.action

    def observe(self, result: Result) -> None:
        """Take in what came of this step's action."""
        self.journal.result = result
        if self.agenda.acting:
            self.agenda.acting.resume_with(result)
        # What an action leaves behind is the state of the next step.
        self.beliefs.now = self.clock + 1
        self._unlogged_percepts += result.percepts
        found_out = self._update_beliefs(result.percepts, [])
        if self.agenda.acting and (found_out or result.clashed):
            self.agenda.acting.last_failure = None
        if result.changes:
            self.reviser.progress(result.changes)
            self.hunches.outdate(result.changes)
            found_out += [labelled(atom, value) for atom, value in result.changes.items()]
        self.voice.announce([fact for fact in dict.fromkeys(found_out) if fact in self.beliefs])
        self._back_off(result.clashed)
        if result.fatal:
            self.alive = False
            self.agenda.give_up_all(result.note)

    def _back_off(self, clashed: bool) -> None:
        """Wait a random while after a clash, and longer after each, so that crowds thin out."""
        self._clashes = min(self._clashes + 1, _MOST_DOUBLINGS) if clashed else 0
        if clashed:
            self._waits_until = self.clock + int(self.chance.integers(2**self._clashes))

    def _sense(self) -> None:
        journal, settings = self.journal, self.settings
        if not self.rules.steady or self.voice.teammates():
            self.beliefs.half_life = settings.half_life
        percepts = self._body.sense()
        journal.percepts, self._unlogged_percepts = self._unlogged_percepts + percepts, []
        self.voice.announce(self._update_beliefs(percepts, self.voice.listen()))
        half_life = self.beliefs.half_life
        faded = ceil(_HALF_LIVES_KEPT * half_life) if half_life else None
        self.reviser.forget(settings.memory, settings.max_age or faded)
        journal.gained, journal.lost = self.reviser.changes()

    def _note_changes(self) -> None:
        """Log what plans added or dropped themselves. Their triggers fire in the next step."""
        gained, lost = self.reviser.changes()
        if gained or lost:
            kept = [one for one in self.journal.gained if one.formula in self.beliefs]
            self.journal.gained, self.journal.lost = kept + gained, self.journal.lost + lost
        self._own_changes = gained, lost

    def _update_beliefs(self, percepts: Iterable[Percept], claims: list[Belief]) -> list[Formula]:
        """Revise the beliefs, and return the percepts that were news."""
        now, beliefs = self.beliefs.now, self.beliefs
        sensed = [Belief(formula, source, now, trust) for formula, source, trust in percepts]
        news = [belief.formula for belief in sensed if belief.formula not in beliefs]
        self.voice.credit(sensed + claims)
        self.voice.blame(self.reviser.take_in(claims + sensed))
        self._check_guesses([belief.formula for belief in sensed])
        return [formula for formula in news if formula in beliefs]

    def _check_guesses(self, percepts: list[Formula]) -> None:
        """Learn from each guess that is now settled, and rethink what rested on a wrong one."""
        for formula, guess, right in self.hunches.settle(percepts):
            self.answerer.strategy.learn(guess, right)
            for intention in self.agenda.intentions:
                relied = intention.mind.relied_on.pop(formula, None)
                if relied is not None and not right and relied.value == guess.answer:
                    intention.rethink(f"{formula} was guessed {str(guess.answer).lower()}")

    def _react(self) -> None:
        heard = self.voice.respond()
        events = chain(self._belief_events(), heard)
        for reaction in self._plans.reactions(events, self._read):
            self.adopt(Desire(reaction, reaction.priority))

    def _belief_events(self) -> Iterator[Belief | Loss]:
        """Losses, then gains. They are worked out only if the plans have a trigger."""
        own_gains, own_losses = self._own_changes
        # News that was turned away is no loss, and nor is a belief that has been heard again.
        gone = {
            loss.belief.formula: loss
            for loss in (*own_losses, *self.journal.lost)
            if not loss.was_news and loss.belief.formula not in self.beliefs
        }
        yield from (*gone.values(), *own_gains, *self.journal.gained)

    def _choose(self) -> Action | None:
        """The action that ends in this step. A slow one keeps the agent busy until then."""
        if self.clock <= self._waits_until:
            return None
        if self._under_way is None:
            action = self.agenda.deliberate(self.clock)
            if action is None:
                return None
            self._under_way = action, self.clock + self.rules.duration(action) - 1
        action, ends_at = self._under_way
        if self.clock < ends_at:
            return None
        self._under_way = None
        return action
