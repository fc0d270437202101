"""An agent's plans, indexed by the events that they are for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from ..language.internal_actions import Failure
from ..language.syntax import NO_LABEL, SELF, Plan, is_source, source
from ..language.terms import Structure, Term, annotation_set, show


def _name(label: Term) -> str:
    return label.functor if isinstance(label, Structure) else show(label).strip('"@')


def _key(plan: Plan) -> tuple[str, str, int] | None:
    literal = plan.trigger.literal
    if not isinstance(literal, Structure):
        return None
    return plan.trigger.functor, literal.functor, len(literal.args)


class PlanLibrary:
    """Plans in the order in which they are tried. Each has a label, which holds its sources.

    Attributes:
        watches_goals: Whether a plan is for a change in a goal's state, `^!g`.
        sleeps: Whether a plan is for `+jag_sleeping` or `+jag_awaking`.
        reads_messages: Whether the program has a plan of its own for `+!kqml_received`.
    """

    def __init__(self) -> None:
        self._plans: dict[str, Plan] = {}
        self._candidates: dict[tuple[str, str, int], list[Plan]] = {}
        self._numbered = 0
        self.watches_goals = self.sleeps = self.reads_messages = False

    def __iter__(self) -> Iterator[Plan]:
        return iter(list(self._plans.values()))

    def get(self, label: Term) -> Plan | None:
        return self._plans.get(_name(label))

    def candidates(self, operator: str, literal: Term) -> Sequence[Plan]:
        """The plans for this operator, functor and arity, and those with a variable trigger."""
        if not isinstance(literal, Structure):
            return [plan for plan in self if plan.trigger.functor == operator]
        key = operator, literal.functor, len(literal.args)
        found = self._candidates.get(key)
        if found is None:
            found = self._candidates[key] = [
                plan
                for plan in self
                if plan.trigger.functor == operator and _key(plan) in (key, None)
            ]
        return found

    def load(self, plans: Iterable[Plan], built_in: bool = False) -> None:
        """Add a program's plans at the end."""
        reads_messages = self.reads_messages
        for plan in plans:
            self._insert(plan, SELF, False)
        if built_in:
            self.reads_messages = reads_messages

    def add(self, plan: Plan, who: Term, first: bool = False) -> None:
        """Add a plan from this source. One that is already held only gains the source."""
        for held in self.candidates(plan.trigger.functor, plan.trigger.literal):
            if held == plan:
                self._store(held.labelled(held.label.annotated([source(who)])))
                return
        if self.get(plan.label):
            raise Failure("internal_action", f"there is already a plan @{_name(plan.label)}")
        self._insert(plan, who, first)

    def remove(self, label: Term, who: Term) -> None:
        """Take a source from a plan, which goes with its last."""
        if plan := self.get(label):
            left = [one for one in plan.label.annots.items if one != source(who)]
            self._store(plan.labelled(plan.label.rebuilt((), annotation_set(left))))
            if not any(map(is_source, left)):
                del self._plans[_name(label)]

    def _insert(self, plan: Plan, who: Term, first: bool) -> None:
        label = plan.label if isinstance(plan.label, Structure) else NO_LABEL
        name = label.functor
        while name == NO_LABEL.functor or (name in self._plans and name != label.functor):
            self._numbered += 1
            name = f"p__{self._numbered}"
        url = [Structure("url", (f"file:{plan.place.file}",))] if plan.place.file else []
        plan = plan.labelled(Structure(name, (), label.annots).annotated([source(who), *url]))
        if first:
            self._plans = {name: plan, **self._plans}
        self._store(plan)
        operator, functor, _ = _key(plan) or (plan.trigger.functor, "", 0)
        self.watches_goals |= operator[0] == "^"
        self.sleeps |= functor in ("jag_sleeping", "jag_awaking")
        self.reads_messages |= functor == "kqml_received"

    def _store(self, plan: Plan) -> None:
        self._plans[plan.label.functor] = plan
        self._candidates.clear()
