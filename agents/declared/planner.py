"""The general planner: it pursues any formula, one action at a time, with a world's operators."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ...reasoning import work
from ...reasoning.clock import now
from ...reasoning.logic.formula import TRUE, Formula, all_of, conjuncts, negate
from ...reasoning.provers.limits import Limits
from ...worlds.actions import Action
from ...worlds.environment.vocabulary import EnvironmentRules
from ..inquiry import Inquiry
from ..journal import Assumption, Planned
from ..plans.options import Option
from .assumptions import NoPlan, Plan, Prices, known_literals, make_plan
from .doubts import Doubts
from .possible import Possible
from .sensing import find_safe_way
from .task import Step, places, task_of

MOST_WORK = 5_000_000
"""The limit on the search for one action."""
_FINISH = Action()
"""Stands for the last step of any plan, whose needs are the goal."""


class Planner:
    """Plans on assumptions, checks each step's needs before it, and plans again on a surprise.

    Call `next_action`, take that action, tell `resume` how it went, and repeat.
    """

    def __init__(self, inquiry: Inquiry, goal: Formula) -> None:
        self._inquiry, self._goal = inquiry, goal
        self._state = state = inquiry.state
        self._task = task_of(state.rules.operators, goal)
        rules, limits = state.rules, Limits(0, None)
        one_valued = rules.one_valued if isinstance(rules, EnvironmentRules) else {}
        self._possible = Possible(state.beliefs, rules.laws, state.random, limits, one_valued)
        self._prices = Prices.of(self._task, state.rules.costs)
        self._plan, self._at = Plan([], [0], [0], [0]), 0
        self._flaw: str | None = ""
        """Why the plan must be made again. It is empty before the first."""
        self._assumptions: dict[int, Assumption] = {}
        self._is_roundabout: dict[int, bool] = {}
        self._doubt: Formula | None = None
        self._detour: list[Step] = []
        """The way to a look at `_doubt`."""
        self._untestable: list[Formula] = []
        self._gambles = False
        self._visits: Counter[object] = Counter()

    def next_action(self) -> Action | None:
        """The action to take, or None once the goal is known to hold. Raises `NoPlan`."""
        state, spent = self._state, self._state.spent
        limits = self._possible.limits = Limits(MOST_WORK, None)
        limits.take(work.PLANNED_ACTION)
        started, asking = now(), spent.seconds
        self._why: str | None = None
        self._has_news = any(belief.source != "action" for belief in state.journal.gained)
        if self._has_news:
            self._untestable, self._gambles = [], False
        try:
            self._take_stock()
            while (action := self._investigate() if self._detour else self._follow()) is None:
                if not limits.take(work.PLANNED_ACTION):
                    raise NoPlan("the search for a plan reached its limit")
        finally:
            spent.work += limits.spent
            spent.reasoning_seconds += now() - started - (spent.seconds - asking)
        if action is _FINISH:
            return None
        state.journal.plan = self._outline(limits.spent)
        return action

    def resume(self, succeeded: bool) -> None:
        """Hear how the action went."""
        self._inquiry.grounds.looking_for = ()
        step = self._detour.pop(0) if self._detour else self._plan.steps[self._at]
        if not succeeded:
            self._abandon(f"{step.operator} failed")
        elif self._doubt is None:
            self._at += 1

    def _take_stock(self) -> None:
        self._possible.update()
        self._known = known_literals(self._task, self._possible)
        self._doubts = Doubts(self._inquiry, self._task, self._possible, self._prices)
        self._doubts.precious = self._precious(self._at)

    def _precious(self, moment: int) -> int:
        """The literals that the plan needs from this moment on, and that nothing could restore."""
        return self._plan.rests_on[moment] & ~self._task.restorable

    def _assumed(self) -> list[int]:
        decided = self._known | self._task.opposite(self._known)
        return list(places(self._plan.rests_on[self._at] & ~decided))

    def _abandon(self, flaw: str) -> None:
        self._flaw, self._doubt, self._detour = flaw, None, []

    # Each of the next methods gives an action, or None if something has changed and none is chosen.

    def _follow(self) -> Action | None:
        doubt, self._doubt = self._doubt, None
        if (flaw := self._find_flaw() if self._flaw is None else self._flaw) is not None:
            # The way to a look may leave the plan behind. Finish with its question first.
            if doubt is not None and self._is_open(doubt) and self._begin_detour(doubt):
                return None
            if self._untestable and self._possible.share(self._goal) == 1:
                self._untestable = []
            return self._plan_again(flaw)
        steps = self._plan.steps[self._at :]
        if not steps and self._inquiry.is_reached(self._goal):
            return _FINISH
        if any(map(self._looks_early_at, self._assumed())):
            return None
        if not steps:
            return self._confirm()
        operator, precious = steps[0].operator, self._precious(self._at + 1)
        harms = [
            one for one in operator.effects if self._task.bit(one.atom, not one.value) & precious
        ]
        needs = [*conjuncts(operator.needs), *(negate(harm.condition) for harm in harms)]
        return self._meet(operator, needs, wary=bool(harms))

    def _confirm(self) -> Action | None:
        """Make sure of the goal, beginning with the part that is quickest to find out."""
        parts = conjuncts(self._goal)
        doubts = [part for part in parts if 0 < self._possible.share(part) < 1]
        if len(doubts) > 1 and self._begin_detour(all_of(doubts)):
            return None
        return self._meet(_FINISH, parts, wary=True)

    def _investigate(self) -> Action | None:
        operator, doubt = self._detour[0].operator, self._doubt
        action = self._meet(operator, conjuncts(operator.needs))
        if action is not None and doubt is not None and operator.observes:
            self._inquiry.grounds.looking_for = [self._doubts.ask(doubt)]
        return action

    def _meet(self, action: Action, needs: Sequence[Formula], wary: bool = False) -> Action | None:
        """The action, if its needs are known or worth a try. Otherwise deal with the doubt."""
        doubts, beliefs = self._doubts, self._state.beliefs
        needs = [one for one in needs if one is not TRUE and one not in beliefs.without_stale()]
        # A look can fail too, so it is weighed as a move.
        choice = doubts.weigh(Option(_FINISH if action.kind == "look" else action, needs), wary)
        if choice and choice.doubts:
            self._begin_detour(choice.doubts[0].formula)
            return None
        answers = list(map(doubts.ask, needs))
        unsure = [one for one in answers if one.is_open and one.formula not in beliefs]
        unsure.sort(key=lambda one: self._possible.share(one.formula))
        if false := [one.formula for one in answers if not (one.is_open or one.value)]:
            self._abandon(f"{false[0]} is false")
            if self._possible.share(false[0]):
                doubts.conclude(negate(false[0]))
                self._take_stock()
        elif action is _FINISH and not unsure:
            doubts.conclude(all_of(needs))
            return action
        elif choice or not unsure or (self._gambles and action is not _FINISH):
            if choice and choice.waste and action.kind == "move":
                self._inquiry.note("weighed", str(choice))
            for answer in answers:
                self._inquiry.grounds.add(self._state.clock, answer, answer.value is False)
            return action
        elif doubts.settle(unsure):
            self._take_stock()
        else:
            self._untestable = list(dict.fromkeys([*self._untestable, unsure[0].formula]))
            self._abandon(_untold(unsure[0].formula))
        return None

    def _find_flaw(self) -> str | None:
        task, plan, known = self._task, self._plan, self._known
        broken = list(places(plan.rests_on[self._at] & task.opposite(known)))
        for place in filter(self._assumptions.__contains__, broken):
            return f"{task.literal(place)} turned out false"
        for place in self._assumed():
            literal, earlier = task.literal(place), self._assumptions.get(place)
            if self._has_news or earlier is None:
                latest = self._doubts.assumption(literal)
                self._assumptions[place] = latest._replace(first=(earlier or latest).first)
                if not self._possible.share(literal) and not self._possible.allows(literal):
                    return f"{literal} was ruled out"
                if earlier and latest.chance < earlier.first / 2:
                    return f"{literal} fell from {earlier.first:.0%} to {latest.chance:.0%}"
        if broken:
            return f"{task.literal(broken[0])} no longer holds"
        if surprises := known & ~plan.states[self._at] & task.wanted if self._has_news else 0:
            return f"{task.literal(next(places(surprises)))} was not expected"
        return None

    def _plan_again(self, flaw: str) -> None:
        given = self._task, self._possible, self._prices, self._doubts.chance
        try:
            if self._has_come_round():
                raise NoPlan(f"its plans keep leading back to where {flaw}")
            self._plan = make_plan(*given, self._untestable)
        except NoPlan:
            if not self._untestable:
                raise
            return self._fall_back()
        self._has_news = False
        self._at, self._flaw, self._why, self._is_roundabout = 0, None, self._why or flaw, {}
        self._doubts.precious = self._precious(0)
        literals = {place: self._task.literal(place) for place in self._assumed()}
        self._assumptions = {at: self._doubts.assumption(one) for at, one in literals.items()}
        size = f"{len(self._plan.steps)} step{'s' * (len(self._plan.steps) != 1)}"
        self._inquiry.note("planned" + " again" * bool(flaw), size + f", as {flaw}" * bool(flaw))

    def _has_come_round(self) -> bool:
        """Count one more plan in this situation, and say whether that makes too many."""
        state, untestable = self._state, len(self._untestable)
        if untestable:
            # Where effects are hidden, other beliefs may leave just the same states possible.
            situation, most = self._possible.sample().distinct(self._task.atoms), 1
        else:
            situation, most = frozenset(state.beliefs.formulas()), state.settings.attempts
        self._visits[key := (situation, untestable, self._gambles)] += 1
        return self._visits[key] > most

    def _fall_back(self) -> None:
        """Every plan rests on what cannot be tested. Seek any safe progress, or take the risk."""
        doubt = self._untestable[-1]
        way = find_safe_way(self._task, self._possible, self._prices.steps, self._goal)
        if way and way.steps:
            self._doubt, self._detour = self._goal, list(way.steps)
        elif self._state.answerer.strategy.guesses and not self._gambles:
            self._untestable, self._gambles = [], True
        else:
            raise NoPlan(_untold(doubt))

    def _looks_early_at(self, place: int) -> bool:
        """Turn to what a later step needs, if now is the time to find that out."""
        plan, literal = self._plan, self._task.literal(place)
        users = (at for at in range(self._at, len(plan.uses)) if plan.uses[at] >> place & 1)
        before = plan.steps[self._at : (user := next(users, self._at))]
        if not before or self._possible.share(literal) == 1:
            return False
        action = plan.steps[user].operator if user < len(plan.steps) else _FINISH
        walk = sum(self._prices.steps[step.number] for step in before)
        if not self._is_time_to_look(place, before):
            return False
        choice = self._doubts.weigh(Option(action, [literal], [literal], walk), action is _FINISH)
        return bool(choice and choice.doubts) and self._begin_detour(literal)

    def _is_time_to_look(self, place: int, before: list[Step]) -> bool:
        """A look is at hand, or it needs preparing and the plan would now lead away from that."""
        task, doubts, literal = self._task, self._doubts, self._task.literal(place)
        if looks := self._state.rules.operators.looks_at(task.atoms[place >> 1]):
            return any(self._possible.simplified(look.needs) is TRUE for look in looks)
        if place not in self._is_roundabout:
            way = doubts.way_to_look(literal, before) if task.has_hidden_effects else None
            self._is_roundabout[place] = way is not None and len(way.steps) > 1
        if not self._is_roundabout[place]:
            return False
        here, next_ = doubts.way_to_look(literal), doubts.way_to_look(literal, before[:1])
        return here is not None and (next_ is None or here.cost < next_.cost)

    def _begin_detour(self, doubt: Formula) -> bool:
        if way := self._doubts.way_to_look(doubt):
            self._doubt, self._detour = doubt, list(way.steps)
        return way is not None

    def _is_open(self, doubt: Formula) -> bool:
        is_split = 0 < self._possible.share(doubt) < 1
        return is_split and len(conjuncts(doubt)) == 1 and self._doubts.ask(doubt).is_open

    def _outline(self, searched: int) -> Planned:
        return Planned(
            goal=self._goal,
            steps=[step.operator for step in self._plan.steps[self._at :]],
            assumptions=list(filter(None, map(self._assumptions.get, self._assumed()))),
            doubt=self._doubt,
            detour=[step.operator for step in self._detour],
            why=self._why,
            work=searched,
        )


def _untold(doubt: Formula) -> str:
    return f"nothing that it can safely do would tell whether {doubt}"
