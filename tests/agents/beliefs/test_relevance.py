"""Reasoning over a connected part gives what reasoning over everything would."""

from itertools import product

import mesa
import numpy as np
import pytest

from mesa_hunch.agents import Answer, BDIAgent, Belief, Beliefs, Plans
from mesa_hunch.agents.beliefs.relevance import LawGraph
from mesa_hunch.reasoning import Laws, any_of, holds
from mesa_hunch.worlds import Environment, Predicate

fire, smoke = Predicate("fire"), Predicate("smoke")
FIRES, SMOKES = [fire(n) for n in range(7)], [smoke(n) for n in range(2)]
LAWS = [SMOKES[0].iff(FIRES[0] | FIRES[1]), SMOKES[1].iff(FIRES[1] | FIRES[2]), fire(5) >> fire(6)]
ATOMS = FIRES + SMOKES
STATES = [
    {atom for atom, value in zip(ATOMS, values, strict=True) if value}
    for values in product((False, True), repeat=len(ATOMS))
]


def agent_in(laws, **keywords):
    model = mesa.Model(rng=0)
    truth = dict.fromkeys((fire, smoke), lambda n: False)
    return BDIAgent(model, Environment(model, truth=truth, laws=laws, **keywords), Plans())


def fitting(formulas):
    return [state for state in STATES if all(holds(one, state) for one in (*LAWS, *formulas))]


@pytest.mark.parametrize("seed", range(8))
def test_revision_proofs_and_chances_match_enumeration_of_the_whole_world(seed):
    rng, agent = np.random.default_rng(seed), agent_in(LAWS, rates={fire: 0.3})
    for step in range(1, 13):
        chosen = rng.choice(len(ATOMS), rng.integers(1, 3), replace=False)
        news = any_of(ATOMS[n] if rng.random() < 0.5 else ~ATOMS[n] for n in chosen)
        before = agent.beliefs.formulas()
        lost = agent.mental_state.reviser.take_in([Belief(news, "sight", step)])
        states = fitting(agent.beliefs.formulas())
        assert states
        assert news in agent.beliefs
        assert bool(lost) == (not fitting([*before, news]))
        weights = [np.prod([0.3 if one in state else 0.7 for one in FIRES]) for state in states]
        for atom in rng.permutation(ATOMS):
            exact = np.average([atom in state for state in states], weights=weights)
            verdict = agent.mental_state.answerer.verdict(atom, None)
            assert verdict.answer == (None if 1e-9 < exact < 1 - 1e-9 else exact > 0.5)
            guess = agent.mental_state.answerer.guess(Answer(atom)).guess
            assert guess.chance == pytest.approx(exact, abs=1e-4)


@pytest.mark.parametrize("length", [20, 2000])
def test_a_part_does_not_grow_with_the_world(length):
    defined = Laws(smoke(n).iff(fire(n) | fire(n + 1)) for n in range(length)).shared(LawGraph)
    beliefs = Beliefs([smoke(5), ~fire(5), smoke(15), fire(15) | fire(17)])
    part = defined.part([fire(6)], beliefs)
    assert (len(list(part.laws)), part.beliefs) == (1, (smoke(5), ~fire(5)))
    chained = Laws(fire(n) >> fire(n + 1) for n in range(length)).shared(LawGraph)
    assert len(list(chained.part([fire(10)], Beliefs(), horizon=3).laws)) == 6
    assert len(list(chained.part([fire(10)], Beliefs()).laws)) == length


@pytest.mark.parametrize(("horizon", "answer"), [(None, True), (4, True), (3, None)])
def test_a_horizon_limits_what_is_proved(horizon, answer):
    agent = agent_in([fire(n) >> fire(n + 1) for n in range(9)], horizon=horizon)
    agent.mental_state.reviser.take_in([Belief(fire(0))])
    assert agent.mental_state.answerer.verdict(fire(4), None).answer is answer
