from functools import cache
from itertools import combinations
from math import comb

import numpy as np
import pytest
from guessing import LETTERS, TWENTY, chance, counted, fitted, legal, vague_case
from hypothesis import given
from hypothesis import strategies as st
from support import formulas, interpretations, truth

from mesa_hunch.reasoning import Atom, parse
from mesa_hunch.reasoning.logic.formula import labelled
from mesa_hunch.scenarios import run_scenario


@pytest.mark.parametrize("kind", ["world", "uniform", "paper", "closed-world"])
def test_evidence_names_the_belief_that_matters(kind):
    guesser = fitted(kind, ["on(G,H)", "on(A,B)", "~covered(K)", "~on(E,F)"], TWENTY)
    heaviest = guesser.evidence(parse("on(A,B) | on(C,D)"))[0]
    assert heaviest.belief is parse("on(A,B)")
    assert heaviest.weight > 0
    assert heaviest.similarity > 0.7


def shapley_values(states, beliefs, question):
    """From the definition, over every order."""
    kept = np.array([[truth(belief, state) for state in states] for belief in beliefs])
    true = np.array([truth(question, state) for state in states])
    value = cache(lambda known: true[kept[list(known)].all(axis=0)].mean())
    count, values = len(beliefs), dict.fromkeys(beliefs, 0.0)
    for place, belief in enumerate(beliefs):
        others = [other for other in range(count) if other != place]
        for size in range(count):
            for before in combinations(others, size):
                gain = value(tuple(sorted([*before, place]))) - value(before)
                values[belief] += gain / count / comb(count - 1, size)
    return values


@given(st.lists(formulas(), min_size=1, max_size=4), formulas(), st.sets(st.sampled_from(LETTERS)))
def test_a_counted_account_of_a_few_beliefs_is_exact(told, question, state):
    beliefs = list(dict.fromkeys(labelled(each, truth(each, state)) for each in told))
    guesser, states = fitted("uniform", beliefs), list(interpretations(LETTERS))
    base, evidence, rest, _ = guesser.account(question)
    assert (base, rest) == pytest.approx((counted(states, [], question), 0), abs=1e-5)
    exact = shapley_values(states, beliefs, question)
    for belief, similarity, weight in evidence:
        assert weight == pytest.approx(exact[belief])
        assert similarity == pytest.approx(counted(states, [], belief.iff(question)), abs=1e-5)


def test_two_beliefs_that_each_settle_a_question_share_it():
    evidence = fitted("uniform", ["p & q", "p & r"]).account(parse("p")).beliefs
    assert [one.weight for one in evidence] == pytest.approx([0.25, 0.25])


@pytest.mark.parametrize("effort", [0, None])
def test_named_beliefs_have_the_sign_of_their_shapley_values_and_leave_little(effort):
    signs, found, rests = [], [], []
    for seed in range(12):
        laws, clues, _ = vague_case(5, 7, seed)
        guesser = fitted("world", clues, laws, effort=effort)
        for question in laws.atoms[seed % 5 :: 5]:
            exact, account = (
                shapley_values(legal("ABCDE"), clues, question),
                guesser.account(question),
            )
            named = {one.belief: one.weight for one in account.beliefs}
            assert account.base + sum(named.values()) + account.rest == pytest.approx(
                chance(guesser, question)
            )
            signs += [weight * exact[belief] > 0 for belief, weight in named.items()]
            weightiest = max(exact, key=lambda belief: abs(exact[belief]))
            found += [weightiest in named] * int(abs(exact[weightiest]) > 0.1)
            rests.append(abs(account.rest) < 0.15)
    assert len(signs) > 100
    assert min(np.mean(signs), np.mean(found)) >= 0.95
    assert np.mean(rests) >= 0.85


@pytest.mark.parametrize("effort", [0, None])
def test_a_belief_about_other_things_is_seldom_named(effort):
    idle = [Atom("x", number) | Atom("y", number) for number in range(20)]
    named = []
    for seed in range(5):
        laws, clues, _ = vague_case(20, 6, seed)
        guesser = fitted("world", [*clues, *idle], laws, effort=effort, seed=seed, samples=30)
        named += [one.belief for clue in clues for one in guesser.account(clue.atoms[0]).beliefs]
    assert len(named) >= 30
    assert np.mean([belief in idle for belief in named]) < 0.05


@pytest.mark.parametrize("scenario", ["rush", "depot", "team"])
def test_a_logged_run_is_the_same_run(scenario, tmp_path):
    settings = {"seed": 1, "steps": 8, "probes": 1}
    assert run_scenario(scenario, out=tmp_path, **settings).summary == (
        run_scenario(scenario, **settings).summary
    )
