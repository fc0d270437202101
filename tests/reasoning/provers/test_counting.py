import random
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import counting_formulas, interpretations, truth

from mesa_hunch.reasoning import (
    FALSE,
    Atom,
    Laws,
    ResolutionReasoner,
    SatReasoner,
    all_of,
    at_least,
    check_proof,
    exactly,
    parse,
)
from mesa_hunch.reasoning.logic.counts import Count
from mesa_hunch.reasoning.logic.formula import negate
from mesa_hunch.reasoning.logic.totalizer import Subtotal
from mesa_hunch.reasoning.provers.consistency import ConsistencyChecker
from mesa_hunch.reasoning.provers.proofs import Proof, Refutation, Rule, Step

STATES = list(interpretations([*map(Atom, "pqrst")]))
CELLS = [Atom("mine", number) for number in range(256)]
BOARD = Laws([exactly(40, CELLS)])
OUTCOMES = {(True,): "proved", (False,): "refuted", (False, True): "undetermined"}


def loaded(kind, laws, beliefs):
    reasoner = kind(laws)
    reasoner.load(beliefs)
    return reasoner


def assert_proof_checks(kind, verdict, laws, beliefs, question):
    """Resolution owes a proof for every answer. The SAT solver gives none."""
    if kind is ResolutionReasoner and verdict.answer is not None:
        assert verdict.proof.claim == (question if verdict.answer else negate(question))
        assert check_proof(verdict.proof, laws, beliefs, question)
    else:
        assert verdict.proof is None


def counts_in(formula):
    inner = [count for part in formula.parts for count in counts_in(part)]
    return [formula, *inner] if isinstance(formula, Count) else inner


@settings(max_examples=150)
@given(*[st.lists(counting_formulas(), max_size=size) for size in (1, 2, 3)])
def test_verdicts_agree_with_the_truth_table_and_proofs_check(laws, beliefs, questions):
    models = [state for state in STATES if truth(all_of(laws + beliefs), state)]
    laws = Laws(laws)
    for kind in (ResolutionReasoner, SatReasoner):
        found = loaded(kind, laws, beliefs).check()
        assert found.consistent == bool(models)
        if models:
            state = {atom for atom, value in found.model.items() if value}
            assert all(truth(belief, state) for belief in beliefs)
        elif kind is ResolutionReasoner:
            assert check_proof(found.proof, laws, beliefs)
        reasoner = loaded(kind, laws, beliefs)
        for question in questions if models else ():
            verdict = reasoner.ask(question)
            assert verdict.outcome == OUTCOMES[*sorted({truth(question, m) for m in models})]
            assert_proof_checks(kind, verdict, laws, beliefs, question)


@given(st.lists(counting_formulas(), max_size=3), counting_formulas())
def test_a_proof_shows_only_counts_that_were_given_and_each_step_follows(beliefs, question):
    verdict = loaded(ResolutionReasoner, Laws(), beliefs).ask(question)
    if verdict.outcome == "undetermined":
        return
    steps = verdict.proof.to_json()["steps"]
    for step in steps:
        shown = parse(step["text"])
        assert set(counts_in(shown)) <= set(counts_in(all_of([*beliefs, question])))
        grounds = [
            parse(steps[each - 1]["text"] if isinstance(each, int) else each.split(": ")[1])
            for each in step["from"]
        ]
        assert all(truth(all_of(grounds) >> shown, state) for state in STATES)


def test_a_minesweeper_deduction_reads_as_a_person_would_put_it():
    beliefs = [parse("exactly 1 of (a, b)"), parse("exactly 1 of (a, b, c)"), parse("c | d")]
    proof = loaded(ResolutionReasoner, Laws(), beliefs).ask(Atom("d")).proof
    assert [step["text"] for step in proof.to_json()["steps"]][-2:] == ["~c", "d"]
    assert "at least" not in str(proof)


@pytest.mark.parametrize("kind", [ResolutionReasoner, SatReasoner])
def test_forty_of_256_is_reasoned_with(kind):
    cells = random.Random(0).sample(CELLS, 256)
    clues = [*cells[:38], exactly(1, cells[40:43]), exactly(1, cells[43:46])]
    for beliefs, question, outcome in [
        ([], cells[0], "undetermined"),
        ([], at_least(35, cells), "proved"),
        (clues, cells[-1], "refuted"),
        (clues, cells[40], "undetermined"),
        ([~cell for cell in cells[40:]], cells[0], "proved"),
    ]:
        verdict = loaded(kind, BOARD, beliefs).ask(question, budget=100_000)
        assert verdict.outcome == outcome
        assert_proof_checks(kind, verdict, BOARD, beliefs, question)


def test_a_belief_that_breaks_a_count_is_given_up():
    a, b, c = map(Atom, "abc")
    checker = ConsistencyChecker(Laws(["at most 2 of (a, b, c, d)"]))
    assert checker.give_up([a, b, c]) == [(c, (a, b))]


def test_the_checker_accepts_no_false_clause_as_a_definition():
    """Each clause over a count and its subtotals is offered, with beliefs that contradict it."""
    atoms = tuple(map(Atom, "pqrs"))
    stretches = [atoms[:2], atoms[2:], atoms]
    subtotals = [Subtotal("at least", bound, parts) for parts in stretches for bound in (1, 2, 3)]
    meanings = dict(enumerate([exactly(2, atoms), *subtotals, *atoms], 1))
    rng, accepted = random.Random(0), 0
    for _ in range(2000):
        clause = tuple(2 * each + rng.randrange(2) for each in rng.sample([*meanings], 3))
        denials = [meanings[each // 2] if each % 2 else ~meanings[each // 2] for each in clause]
        steps = [Step(clause, Rule.DEFINITION)]
        steps += [
            Step((each ^ 1,), Rule.BELIEF, source=denial)
            for each, denial in zip(clause, denials, strict=True)
        ]
        steps.append(Step((), Rule.RESOLUTION, (0, 1, 2, 3)))
        notes = SimpleNamespace(refute=lambda _, steps=steps: Refutation(tuple(steps), meanings))
        if check_proof(Proof(FALSE, notes, None), Laws(), denials):
            accepted += 1
            assert not any(truth(all_of(denials), state) for state in STATES)
    assert accepted > 50
