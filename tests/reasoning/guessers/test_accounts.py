import numpy as np
import pytest
from guessing import LETTERS, TWENTY, chance, counted, fitted
from hypothesis import given
from hypothesis import strategies as st
from support import formulas, interpretations, truth

from mesa_hunch.reasoning import parse
from mesa_hunch.reasoning.guessers.factory import make_guesser
from mesa_hunch.reasoning.logic.formula import labelled
from mesa_hunch.scenarios import Observer, run_scenario
from mesa_hunch.worlds.blocks.laws import block_laws


@pytest.mark.parametrize("kind", ["world", "uniform", "paper", "closed-world"])
def test_evidence_names_the_belief_that_matters(kind):
    guesser = fitted(kind, ["on(G,H)", "on(A,B)", "~covered(K)", "~on(E,F)"], TWENTY)
    heaviest = guesser.evidence(parse("on(A,B) | on(C,D)"))[0]
    assert heaviest.belief is parse("on(A,B)")
    assert heaviest.weight > 0
    assert heaviest.similarity > 0.7


def test_evidence_follows_the_laws_and_passes_over_spent_clues():
    guesser = fitted("world", ["on(A,B)", "covered(D)", "covered(D) | on(C,B)"], block_laws("ABCD"))
    evidence = guesser.evidence(parse("on(C,B)"))
    assert (evidence[0].belief, evidence[0].weight < 0) == (parse("on(A,B)"), True)
    assert parse("covered(D) | on(C,B)") not in [item.belief for item in evidence]


@given(st.lists(formulas(), min_size=1, max_size=4), formulas(), st.sets(st.sampled_from(LETTERS)))
def test_a_counted_account_is_exact(told, question, state):
    beliefs = [labelled(each, truth(each, state)) for each in told]
    guesser, states = fitted("uniform", beliefs), list(interpretations(LETTERS))
    base, evidence, rest, _ = guesser.account(question)
    whole = counted(states, beliefs, question)
    assert base == pytest.approx(counted(states, [], question))
    assert base + sum(item.weight for item in evidence) + rest == pytest.approx(whole)
    for belief, similarity, weight in evidence:
        others = [other for other in beliefs if other is not belief]
        assert weight == pytest.approx(whole - counted(states, others, question))
        assert similarity == pytest.approx(counted(states, [], belief.iff(question)))


class Removals(Observer):
    """For some guesses of a run: the top belief's stated weight, and what removing it does."""

    def __init__(self):
        self.stated, self.found = [], []

    def decided(self, model):
        state = model.team[0].mental_state
        guessed = [one.answer for one in model.reports[0].questions if one.answer.guess]
        beliefs, fits = state.beliefs.formulas(), {}
        for answer in guessed[:2]:
            base, evidence, rest, _ = state.answerer.account(answer)
            total = base + sum(item.weight for item in evidence) + rest
            assert total == pytest.approx(answer.guess.chance)
            for top in evidence[:1]:
                for left_out in {None, top.belief} - fits.keys():
                    fits[left_out] = guesser = make_guesser("world", state.rules.laws, 9, 1024)
                    guesser.remember(state.history.experience)
                    for changes in state.history.changes:
                        guesser.follow(changes)
                    guesser.fit([belief for belief in beliefs if belief is not left_out])
                self.stated.append(top.weight)
                self.found.append(
                    chance(fits[None], answer.formula) - chance(fits[top.belief], answer.formula)
                )


@pytest.mark.parametrize(
    ("scenario", "settings", "seeds"),
    [("fog", {}, 8), ("fog", {"blocks": 14}, 3), ("depot", {"blocks": 12, "clues": 9}, 2)],
)
def test_accounts_add_up_and_the_top_belief_moves_the_chance_as_stated(scenario, settings, seeds):
    removals = Removals()
    for seed in range(seeds):
        run_scenario(scenario, seed=seed, probes=0, observers=[removals], **settings)
    stated, found = np.array([removals.stated, removals.found])
    assert len(stated) >= 10
    assert np.mean(stated * found > 0) >= 0.9
    assert np.mean(abs(stated - found)) < 0.08
