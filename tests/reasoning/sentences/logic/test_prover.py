"""The worked examples are those of Blanco and Moldovan (2013), Tables 2 and 3."""

import re
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mesa_hunch.reasoning import Outcome
from mesa_hunch.reasoning.sentences.features.description import proof_features
from mesa_hunch.reasoning.sentences.logic.forms import Kind, Predicate
from mesa_hunch.reasoning.sentences.logic.prover import prove


def form(text):
    return tuple(
        Predicate(name, Kind(kind), tuple(map(int, re.findall(r"\d+", arguments))))
        for name, kind, arguments in re.findall(r"(\w+)_([A-Z]+)\((.*?)\)", text)
    )


GUITAR = form(
    "woman_N(x1) & play_V(x2) & AGENT_SR(x2,x1) & electric_M(x3) & guitar_N(x4)"
    " & instrument_NE(x4) & VALUE_SR(x4,x3) & THEME_SR(x2,x4)"
)
POTATO = form("man_N(x1) & cut_V(x2) & AGENT_SR(x2,x1) & potato_N(x3) & THEME_SR(x2,x3)")
RAIN = form("woman_N(x1) & dance_V(x2) & AGENT_SR(x2,x1) & rain_N(x3) & LOCATION_SR(x2,x3)")
RAIN_OUTSIDE = RAIN + form("outside_M(x4)")


def test_table_2():
    proof = prove(GUITAR, POTATO)
    assert [(str(p), score, list(map(str, u)), after) for p, score, u, after in proof.trace] == [
        ("woman_N(x1)", 0.875, [], 0.875),
        ("play_V(x2)", 0.75, ["AGENT_SR(x2,x1)"], 0.625),
        ("electric_M(x3)", 0.5, [], 0.5),
        ("guitar_N(x4)", 0.375, ["instrument_NE(x4)", "VALUE_SR(x4,x3)", "THEME_SR(x2,x4)"], 0),
    ]
    assert proof.score == 0
    assert prove(GUITAR, POTATO, drop_unbound=False).score == 2 / 8


def test_table_3():
    proof = prove(RAIN_OUTSIDE, RAIN)
    assert list(map(str, proof.dropped)) == ["outside_M(x4)"]
    assert (proof.score, proof.outcome) == (5 / 6, Outcome.UNDETERMINED)
    features = proof_features(proof)
    printed = [f"{kind}_{count}" for kind in ("n", "v", "m", "ne", "sr") for count in "tdr"]
    assert [features[name] for name in printed] == [2, 0, 0, 1, 0, 0, 1, 1, 1, 0, 0, 0, 2, 0, 0]
    assert prove(RAIN, RAIN_OUTSIDE).outcome is Outcome.PROVED


def test_a_relation_fails_when_a_shared_word_plays_another_role():
    leaf = form("man_N(x1) & hold_V(x2) & AGENT_SR(x2,x1) & leaf_N(x3) & THEME_SR(x2,x3)")
    monkey = form("monkey_N(x1) & fight_V(x2) & AGENT_SR(x2,x1) & man_N(x3) & THEME_SR(x2,x3)")
    assert prove(leaf, monkey).kept == form("man_N(x1)")


def test_an_earlier_choice_of_fact_is_taken_back():
    goal = form("dog_N(x1) & bark_V(x2) & AGENT_SR(x2,x1)")
    proof = prove(goal, form("dog_N(x1) & dog_N(x2) & bark_V(x3) & AGENT_SR(x3,x2)"))
    assert (proof.outcome, proof.unifier) == (Outcome.PROVED, {1: 2, 2: 3})


def test_an_empty_goal_scores_nothing():
    assert prove((), RAIN).score == 0


def test_a_goal_that_needs_exponential_search_times_out():
    def clique(size):
        pairs = [(a, b) for a, b in product(range(size), repeat=2) if a != b]
        return tuple(Predicate("R", Kind.RELATION, pair) for pair in sorted(pairs, key=max))

    proof = prove(clique(12), clique(11), budget=5_000)
    assert (proof.outcome, proof.work) == (Outcome.TIMEOUT, 5_000)


@st.composite
def forms(draw):
    predicates = []
    for variable in range(draw(st.integers(1, 4))):
        predicates.append(Predicate(draw(st.sampled_from("abc")), Kind.NOUN, (variable,)))
        links = st.tuples(st.sampled_from("RS"), st.integers(0, variable), st.booleans())
        for name, other, forwards in draw(st.lists(links, max_size=2)):
            arguments = (variable, other) if forwards else (other, variable)
            predicates.append(Predicate(name, Kind.RELATION, arguments))
    return tuple(dict.fromkeys(predicates))


def holds(goal, facts, values):
    return all(p._replace(arguments=tuple(values[v] for v in p.arguments)) in facts for p in goal)


@given(forms(), forms())
def test_the_kept_predicates_are_those_that_trying_every_substitution_keeps(goal, facts):
    kept, gone = [], set()
    for predicate in goal:
        follows = any(holds([*kept, predicate], facts, v) for v in product(range(4), repeat=4))
        if follows and not gone.issuperset(predicate.arguments):
            kept.append(predicate)
        elif predicate.kind is Kind.NOUN:
            gone.update(predicate.arguments)
    proof = prove(goal, facts, budget=None)
    assert list(proof.kept) == kept
    assert holds(proof.kept, facts, proof.unifier)
    assert sorted([*proof.kept, *proof.dropped]) == sorted(goal)
    assert proof.score == pytest.approx(proof.trace[-1].score_after_unbound if proof.trace else 1)


@given(forms(), forms())
def test_the_budget_is_exact(goal, facts):
    free = prove(goal, facts, budget=None)
    assert prove(goal, facts, budget=free.work) == free
    if free.work:
        short = prove(goal, facts, budget=free.work - 1)
        assert (short.outcome, short.work) == (Outcome.TIMEOUT, free.work - 1)
        assert short.score <= free.score
