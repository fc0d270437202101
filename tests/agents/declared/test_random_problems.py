"""Small random problems, against the set of possible states worked out by brute force."""

import random

import pytest
from declared_support import pursue, world_of
from support import interpretations, truth

from mesa_hunch.agents import Achieve, PlanFailure, Plans
from mesa_hunch.agents.declared.task import Task
from mesa_hunch.reasoning import Atom, SatReasoner, all_of, any_of, at_least, at_most, exactly
from mesa_hunch.reasoning.logic.formula import TRUE
from mesa_hunch.worlds import Do, Operator, Problem
from mesa_hunch.worlds.declared.operators import Operators

ATOMS = list(map(Atom, "pqrst"))
STATES = list(interpretations(ATOMS))


def literal(rng):
    return rng.choice([*ATOMS, *(~atom for atom in ATOMS)])


def formula(rng, depth):
    if not depth or rng.random() < 0.3:
        return literal(rng)
    a, b, c = (formula(rng, depth - 1) for _ in range(3))
    count = rng.choice([exactly, at_most, at_least])(rng.randrange(5), [a, b, c])
    return rng.choice([a & b, a | b, a >> b, a ^ b ^ c, a.iff(b), ~(a & c), count])


class Case:
    """A problem, with a simulator of its own."""

    def __init__(self, seed):
        rng = random.Random(seed)
        self.start = [formula(rng, 1) for _ in range(2)]
        if not any(all(truth(one, state) for one in self.start) for state in STATES):
            self.start.pop()
        self.start = [one for one in self.start if any(truth(one, state) for state in STATES)]
        self.parts = {}
        for name in "abcdefg":
            needs = formula(rng, 1) if rng.random() < 0.6 else TRUE
            conditions = [rng.choice([TRUE, formula(rng, 1)]) for _ in range(rng.randrange(4))]
            effects = [(condition, literal(rng)) for condition in conditions]
            observes = [rng.choice(ATOMS)] if rng.random() < (0.2 if effects else 1) else []
            self.parts[f"{name}()"] = needs, effects, observes
        operators = [
            Operator(
                head, needs=needs, effect=all_of(a >> b for a, b in effects), observes=all_of(seen)
            )
            for head, (needs, effects, seen) in self.parts.items()
        ]
        goal = formula(rng, 1) & literal(rng)
        self.problem = Problem(operators=operators, start=self.start, unknown=ATOMS, goal=goal)
        self.world = world_of(self.problem, seed)
        self.possible = {one for one in STATES if all(truth(part, one) for part in self.start)}
        self.true = self.world.state
        assert self.true in self.possible

    def outcome(self, action, state):
        """The next state, and all that the agent is told."""
        needs, effects, observes = self.parts[action]
        if not truth(needs, state):
            return state, None
        made = [one for condition, one in effects if truth(condition, state)]
        after = state - {one.parts[0] for one in made if one.parts} | {
            one for one in made if not one.parts
        }
        return after, [atom in after for atom in observes]

    def has_no_dead_end(self):
        """Whether, after any safe actions and whatever is seen, safe actions can still succeed."""
        after, pending = {}, [frozenset(self.possible)]
        for states in pending:
            if states not in after:
                after[states] = []
                for action in self.parts:
                    outcomes = [self.outcome(action, state) for state in states]
                    if all(told is not None for _, told in outcomes):
                        parts = {
                            frozenset(s for s, t in outcomes if t == told) for _, told in outcomes
                        }
                        after[states].append(parts)
                        pending += parts
        won = {one for one in after if all(truth(self.problem.goal, state) for state in one)}
        while new := {one for one in after.keys() - won if any(map(won.issuperset, after[one]))}:
            won |= new
        return len(won) == len(after)

    def follow(self, agent):
        if action := agent.journal.action:
            self.true, told = self.outcome(str(action), self.true)
            outcomes = [self.outcome(str(action), state) for state in self.possible]
            self.possible = {state for state, would_be_told in outcomes if would_be_told == told}
            assert self.world.state == self.true


def spelt_out(state):
    return all_of(atom if atom in state else ~atom for atom in ATOMS)


@pytest.mark.parametrize("first", [0, 20])
def test_beliefs_allow_exactly_the_states_that_are_possible(first):
    plans = Plans()

    @plans.achieve(Achieve)
    def wander(mind, goal):
        while True:
            try:
                yield Do("abcdefg"[mind.random.integers(7)])
            except PlanFailure:
                continue

    for seed in range(first, first + 20):
        case = Case(seed)

        def check(agent, case=case):
            case.follow(agent)
            solver = SatReasoner(case.world.rules.laws)
            solver.load(agent.beliefs.formulas())
            allowed = {one for one in STATES if solver.ask(spelt_out(one)).answer is not False}
            assert allowed == case.possible
            # The guesser follows the same actions by way of the start.
            answerer = agent.mental_state.answerer
            guess = answerer.guess(answerer.answer(any_of(map(spelt_out, case.possible)))).guess
            assert guess.chance == pytest.approx(1)

        pursue(case.world, plans, [Atom("p") & ~Atom("p")], steps=7, after_each=check)


@pytest.mark.parametrize("strategy", ["reason", "hybrid"])
def test_the_planner_ends_and_is_right_about_how(strategy):
    solved = 0
    for seed in range(40):
        case = Case(seed)
        must_succeed = case.has_no_dead_end()
        outcome = pursue(case.world, strategy=strategy, after_each=case.follow)
        assert strategy != "reason" or not outcome.failures, seed
        assert len(outcome.notes("achieved")) + len(outcome.notes("given up")) == 1, seed
        is_known = all(truth(case.problem.goal, state) for state in case.possible)
        assert is_known == bool(outcome.notes("achieved")), seed
        assert is_known or not must_succeed or strategy != "reason", seed
        solved += must_succeed
    assert solved > 5


def test_a_compiled_condition_holds_where_its_formula_does():
    rng = random.Random(0)
    for goal in (formula(rng, 3) for _ in range(100)):
        task = Task(Operators(), goal)
        for state in STATES:
            bits = sum(task.bit(atom, atom in state) for atom in task.atoms)
            assert task.goal.holds(bits) == truth(goal, state)
            assert not truth(goal, state) or task.goal.holds(task.goal.support(bits))
