"""All that one agent knows, wants and is doing, as one value: Jason's Circumstance."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from numpy.random import Generator

from ..reasoning.errors import InputError
from ..reasoning.logic.formula import conjuncts
from ..reasoning.work import Spent
from ..worlds.actions import Action, Percept
from ..worlds.arguments import spelt
from ..worlds.environment.vocabulary import EnvironmentRules
from ..worlds.rules import Rules
from .beliefs.base import Belief, Beliefs
from .beliefs.revision import Loss, Reviser
from .beliefs.values import Values
from .cases import Turn
from .communication.messages import Message, Post
from .communication.trust import Trust
from .declared.starts import StartAnswerer, StartHistory
from .desires import Desire, Intention
from .history import History
from .journal import Asked, Journal, Note
from .pacing import Pacing
from .settings import AgentSettings
from .strategies.answerer import Answerer
from .strategies.answers import Answer, Question
from .strategies.local import LocalAnswerer
from .strategies.open_guesses import OpenGuesses


@dataclass(eq=False, repr=False)
class MentalState:
    """An agent's state. Its parts change it, and logs and observers read it.

    It refers to neither the agent nor the world, so nothing that is given it can read the truth.
    """

    name: str
    """The agent's name, unique among those that share its post."""
    settings: AgentSettings
    """The keys of its `[agent]` table."""
    rules: Rules
    """What it knows of its world in advance."""
    beliefs: Beliefs
    """What it holds true."""
    reviser: Reviser
    """Makes every change to the beliefs, and keeps them consistent."""
    post: Post
    """Carries its messages."""
    random: Generator
    """Its own random stream."""
    guesser_seed: int
    """Seeds each guesser that is built for it."""
    clock: int = 0
    """The latest step that it has begun. The agents of a model count steps alike."""
    alive: bool = True
    """False after a fatal action, or once it is removed from its model."""
    left_because: str = ""
    """The reason that it was removed with, if any."""
    values: Values = field(default_factory=Values)
    """The numbers and objects that it has sensed, noted or been told."""
    desires: list[Desire] = field(default_factory=list)
    """What it wants, in order of adoption."""
    intentions: list[Intention] = field(default_factory=list)
    """What it is committed to, in the order of their next turns."""
    acting: Intention | None = None
    """The intention that chose the latest action."""
    has_had_goals: bool = False
    """Whether it has ever adopted a goal. A triggered plan does not count."""
    journal: Journal = field(default_factory=lambda: Journal(0))
    """What it sensed, asked and did in the latest step."""
    last_turn: Turn | None = None
    """The latest step in which it asked something, or an action showed something."""
    history: History = field(default_factory=History)
    """Its experience of earlier episodes, and its own actions in this one."""
    trust: Trust = field(default_factory=Trust)
    """Its trust in each sender."""
    inbox: list[Message] = field(default_factory=list)
    """This step's messages, with each sentence that was understood replaced by its formula."""
    mailbox: deque[tuple[int, Message]] = field(default_factory=deque)
    """The recent messages that no plan has collected, each with the step of its arrival."""
    open_guesses: OpenGuesses = field(default_factory=OpenGuesses)
    """Its guesses that no percept has yet settled."""
    action_percepts: list[Percept] = field(default_factory=list)
    """What the latest action revealed, for the next step's journal."""
    own_changes: tuple[list[Belief], list[Loss]] = field(default_factory=lambda: ([], []))
    """The beliefs that plans added and dropped in the last step, whose triggers fire in this."""
    under_way: tuple[Action, int] | None = None
    """An action that takes several steps, and the step in which it ends."""
    forced: Action | None = None
    """An action that takes the place of the next one that it chooses."""
    clashes: int = 0
    """How many of its actions in a row have clashed with a teammate's."""
    waits_until: int = 0
    """The last step of its wait after a clash."""
    spent: Spent = field(default_factory=Spent)
    """The work and time that its thinking has taken so far."""
    pacing: Pacing = field(default_factory=Pacing)
    """How far its thinking has run ahead of its steps."""

    def __post_init__(self) -> None:
        self.reviser.spent = self.spent

    @property
    def ready_at(self) -> int:
        """The step in which it will have finished the thinking that it has done so far."""
        pace = self.settings.pace
        return self.clock + self.pacing.steps_behind(self.spent, pace) if pace else self.clock

    @property
    def is_done(self) -> bool:
        """Whether it has reached or given up every goal, and no request is on its way."""
        return not self.alive or not (self.desires or self._is_occupied())

    @property
    def is_idle(self) -> bool:
        """Whether it is done, or all that it maintains seems to hold."""
        return self.is_done or not (self.intentions or self._is_occupied())

    def _is_occupied(self) -> bool:
        return self.journal.thinking is not None or self.post.expects(self.name)

    @cached_property
    def answerer(self) -> Answerer:
        """Its strategy, reasoner and guesser."""
        return self._own(self.new_answerer())

    def new_answerer(self) -> Answerer:
        """A separate answerer over these beliefs. Asking it changes nothing in the run."""
        settings = self.settings
        if settings.effort == "auto":
            settings = settings.model_copy(update={"effort": self.rules.effort})
        if isinstance(self.rules, EnvironmentRules):
            return LocalAnswerer(
                self.beliefs, self.rules, settings, self.guesser_seed, self.history
            )
        laws, costs = self.rules.laws, self.rules.costs
        if isinstance(self.history, StartHistory):
            return StartAnswerer(self.beliefs, costs, settings, self.guesser_seed, self.history)
        return Answerer(self.beliefs, laws, settings, costs, self.guesser_seed, self.history)

    def _own(self, answerer: Answerer) -> Answerer:
        """Make the answerer's work the agent's, to be priced and paced."""
        answerer.spent, answerer.pace = self.spent, self.settings.pace
        # Neither refers to this state, so a removed agent's mind is freed with no collector.
        answerer.spare_work = partial(self.pacing.spare, self.spent, self.settings.pace)
        answerer.facts_to_achieve = partial(_facts_to_achieve, self.desires, self.beliefs)
        return answerer

    def adjust(self, settings: AgentSettings, repriced: bool = False) -> None:
        """Go on with other settings or costs. The parts that they leave alone keep their state."""
        changed = {key for key, value in settings if value != getattr(self.settings, key)}
        if not changed and not repriced:
            return
        self.settings = settings
        old, new = self.answerer, self._own(self.new_answerer())
        if "strategy" not in changed and not repriced:
            new.strategy = old.strategy
        if changed & {"reasoner", "guesser", "samples", "effort"}:
            self.answerer = new
        else:
            taken = ("strategy", "budget", "pace", "spare_work", "deadline", "min_confidence")
            vars(old).update({name: getattr(new, name) for name in taken})

    def adopt(self, goal: Any) -> None:
        """Add a desire, given as a formula, its text, a goal object or a `Desire`."""
        desire = goal if isinstance(goal, Desire) else Desire(goal)
        if isinstance(desire.goal, str):
            desire = replace(desire, goal=self.rules.formula(desire.goal))
        if desire.drop_when is not None:
            desire = replace(desire, drop_when=self.rules.checked(desire.drop_when))
        self.desires.append(desire)
        self.has_had_goals = True

    def answer(
        self, question: Question, asker: object, locate: Callable[[], str | None] | None = None
    ) -> Answer:
        """Answer a question for the goal named `asker`, and log it. A repeat in a step is free."""
        asked, key = self.journal.asked, (question, self.beliefs.version)
        if key in asked:
            return asked[key].answer
        answer = self.answerer.answer(question)
        asked[key] = Asked(answer, str(asker), locate and locate())
        self.open_guesses.keep(answer)
        return answer

    def amend(self, question: Question, answer: Answer) -> None:
        """Replace the logged answer to a question that was just asked."""
        asked, key = self.journal.asked, (question, self.beliefs.version)
        asked[key] = asked[key]._replace(answer=answer)

    def remember(self, about: Any = None) -> None:
        """Make what has been perceived, of everything or of one thing, a row of the experience."""
        self.journal.began_afresh = not self.journal.asked
        if about is None:
            if self.history.has_begun:
                self.history.remember(self.rules)
        elif isinstance(self.rules, EnvironmentRules):
            case = spelt(about)
            if self.last_turn:
                self.last_turn.check(case, self.values, self.history)
            self.history.remember_case(case, self.rules)
        else:
            raise InputError("remember: only an agent in an Environment remembers single cases")

    def note(self, event: str, goal: str, detail: str = "") -> None:
        """Log something that happened to a goal."""
        self.journal.notes.append(Note(event, goal, detail))


def _facts_to_achieve(desires: list[Desire], beliefs: Beliefs) -> int:
    conditions = (one.condition for one in desires if one.condition is not None)
    return sum(fact not in beliefs for one in conditions for fact in conjuncts(one))
