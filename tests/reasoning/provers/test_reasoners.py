import copy
import csv
import random
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pysat.solvers import Cadical153
from support import formulas, interpretations, legal_supports, truth

from mesa_hunch.reasoning import (
    FALSE,
    TRUE,
    Atom,
    InputError,
    Laws,
    Outcome,
    ResolutionReasoner,
    all_of,
    any_of,
    check_proof,
    parse,
)
from mesa_hunch.reasoning.files.knowledge_files import read_knowledge_file
from mesa_hunch.reasoning.logic.formula import MAX_NESTING, Xor, labelled, negate
from mesa_hunch.reasoning.logic.laws import NO_LAWS
from mesa_hunch.reasoning.provers.resolution import branching, search
from mesa_hunch.reasoning.provers.resolution.propagation import LawIndex
from mesa_hunch.reasoning.reasoners import REASONERS
from mesa_hunch.worlds.blocks.laws import block_laws
from mesa_hunch.worlds.blocks.vocabulary import block_names, covered, on

each_reasoner = pytest.mark.parametrize("kind", REASONERS.values(), ids=REASONERS)
STATES = list(interpretations([*map(Atom, "pqrstu")]))
OUTCOMES = {
    frozenset([True]): Outcome.PROVED,
    frozenset([False]): Outcome.REFUTED,
    frozenset([True, False]): Outcome.UNDETERMINED,
}


def loaded(beliefs, laws=NO_LAWS, kind=ResolutionReasoner):
    reasoner = kind(laws)
    reasoner.load([parse(each) if isinstance(each, str) else each for each in beliefs])
    return reasoner


def pigeons(holes):
    rows = [[Atom("in", pigeon, hole) for hole in range(holes)] for pigeon in range(holes + 1)]
    columns = zip(*rows, strict=True)
    return [*map(any_of, rows), *(~a | ~b for each in columns for a, b in combinations(each, 2))]


def random_clauses(rng, variables, count, widths=(3,)):
    return [
        [v * rng.choice([1, -1]) for v in rng.sample(range(1, variables + 1), rng.choice(widths))]
        for _ in range(count)
    ]


def as_formula(clause):
    return any_of(labelled(Atom("x", abs(literal)), literal > 0) for literal in clause)


def block_clues(rng, laws, state, count):
    clues = (
        any_of(labelled(atom, rng.random() < 0.7) for atom in rng.sample(laws.atoms, width))
        for width in iter(lambda: rng.randint(1, 3), None)
    )
    true_clues = (clue for clue in clues if state is None or truth(clue, state))
    return [next(true_clues) for _ in range(count)]


def assert_right(verdict, question, models, laws, beliefs):
    if models:
        assert verdict.outcome is OUTCOMES[frozenset(truth(question, each) for each in models)]
    else:
        assert verdict.outcome in (Outcome.INCONSISTENT, Outcome.PROVED, Outcome.REFUTED)
    if verdict.proof:
        claim = FALSE if verdict.answer is None else labelled(question, verdict.answer)
        assert verdict.proof.claim is claim
        assert check_proof(verdict.proof, laws, beliefs, question)


@each_reasoner
@settings(max_examples=150)
@given(
    st.lists(formulas("pqrs", 6), max_size=2),
    st.lists(st.lists(formulas(), max_size=4), min_size=1, max_size=2),
    st.lists(st.tuples(formulas("pqrstu"), st.none() | st.integers(0, 12)), max_size=6),
)
def test_outcomes_agree_with_truth_tables(kind, rules, loads, questions):
    laws = Laws(rules)
    reasoner = kind(laws)
    for beliefs in loads:
        reasoner.load(beliefs)
        models = [state for state in STATES if truth(all_of(rules + beliefs), state)]
        for question, budget in questions:
            verdict = reasoner.ask(question, budget)
            if budget is None or verdict.outcome is not Outcome.TIMEOUT:
                assert_right(verdict, question, models, laws, beliefs)
        found = reasoner.check()
        assert found.consistent == bool(models)
        if models:
            assert set(found.model) == set(all_of(rules + beliefs).atoms)
            assert {atom for atom, true in found.model.items() if true} in models
        else:
            assert set(found.conflict) <= set(beliefs)
            assert not any(truth(all_of([*rules, *found.conflict]), state) for state in STATES)
            assert reasoner.ask(Atom("p")).outcome is Outcome.INCONSISTENT


@pytest.mark.parametrize("seed", range(30))
def test_outcomes_agree_with_python_sat_through_restarts_and_forgetting(seed, monkeypatch):
    monkeypatch.setattr(search, "FIRST_REDUCTION", 8)
    monkeypatch.setattr(search, "REDUCTION_GROWTH", 1)
    monkeypatch.setattr(branching, "FIRST_INTERVAL", 4)
    rng = random.Random(seed)
    clauses = random_clauses(rng, 40, 165, widths=(2, *[3] * 12, 4, 5))
    laws, beliefs = Laws(map(as_formula, clauses[:80])), [*map(as_formula, clauses[80:])]
    reasoner, verdicts = loaded(beliefs, laws), []
    with Cadical153(bootstrap_with=clauses) as oracle:
        for clause in random_clauses(rng, 40, 25, widths=(1, 1, 2, 3)):
            question = as_formula(clause)
            reasoner.ask(question, rng.randrange(60))
            verdicts.append((question, verdict := reasoner.ask(question)))
            can_hold = any(oracle.solve([literal]) for literal in clause)
            can_fail = oracle.solve([-literal for literal in clause])
            assert (verdict.outcome is Outcome.UNDETERMINED) == (can_hold and can_fail)
            if can_hold != can_fail:
                assert verdict.answer is can_hold
    reasoner.load([])
    for question, verdict in verdicts:
        assert (verdict.proof is None) == (verdict.outcome is Outcome.UNDETERMINED)
        if proof := verdict.proof:
            assert check_proof(proof, laws, beliefs, question)
            steps = proof.refutation.steps
            assert set(proof.beliefs) == {step.source for step in steps if step.rule == "belief"}


@each_reasoner
def test_outcomes_agree_with_the_legal_states_of_five_blocks(kind):
    rng, laws = random.Random(0), block_laws("ABCDE")
    states = [
        {on(*pair) for pair in supports.items()} | set(map(covered, supports.values()))
        for supports in legal_supports("ABCDE")
    ]
    reasoner = kind(laws)
    for count in range(25):
        beliefs = block_clues(rng, laws, rng.choice(states), count)
        models = [state for state in states if truth(all_of(beliefs), state)]
        reasoner.load(beliefs)
        for question in block_clues(rng, laws, None, 20):
            assert_right(reasoner.ask(question), question, models, laws, beliefs)
        assert tuple(reasoner.check().model) == laws.atoms


@pytest.mark.parametrize("seed", range(6))
def test_the_budget_is_exact_and_the_same_for_a_question_and_its_negation(seed):
    rng = random.Random(seed)
    beliefs = [*map(as_formula, random_clauses(rng, 20, 75))]
    question = as_formula(random_clauses(rng, 20, 1, widths=(1, 2))[0])
    full = loaded(beliefs).ask(question)
    assert loaded(beliefs).ask(negate(question)).work == full.work > 0
    for budget in range(full.work + 2):
        verdict = loaded(beliefs).ask(question, budget)
        assert verdict.work <= budget
        if budget >= full.work:
            assert (verdict.outcome, verdict.work) == (full.outcome, full.work)
        elif verdict.outcome is Outcome.TIMEOUT:
            assert (verdict.work, verdict.answer, verdict.proof) == (budget, None, None)
        else:
            assert verdict.answer is not None
            assert full.outcome in (verdict.outcome, Outcome.INCONSISTENT)


@each_reasoner
@pytest.mark.parametrize("hard_side", [True, False])
def test_a_hard_side_does_not_starve_an_easy_one(kind, hard_side):
    hard, easy = labelled(Atom("p"), hard_side), labelled(Atom("p"), not hard_side)
    beliefs = [easy | clause for clause in pigeons(10)] + [hard | Atom("q"), hard | ~Atom("q")]
    assert loaded(beliefs, kind=kind).ask(Atom("p"), 5_000).outcome not in (
        Outcome.TIMEOUT,
        Outcome.UNDETERMINED,
    )


@each_reasoner
def test_running_out_is_a_timeout_and_never_a_no(kind):
    reasoner = loaded(pigeons(14), kind=kind)
    for limit in ({"budget": 0}, {"budget": 500}, {"deadline": 0}, {"deadline": 0.02}):
        assert reasoner.ask(Atom("p"), **limit).outcome is Outcome.TIMEOUT
        assert reasoner.check(**limit).consistent is None


@each_reasoner
@pytest.mark.parametrize("limit", [{"budget": -1}, {"deadline": -1}, {"deadline": float("nan")}])
def test_a_senseless_limit_is_refused(kind, limit):
    with pytest.raises(InputError, match="or more"):
        kind().ask(Atom("p"), **limit)


@each_reasoner
def test_four_clauses_over_two_atoms_conflict(kind):
    beliefs = [*map(parse, ["p | q", "~p | q", "p | ~q", "~p | ~q"])]
    assert loaded(beliefs, kind=kind).ask(Atom("r"), 0).outcome is Outcome.TIMEOUT
    assert loaded(beliefs, kind=kind).ask(Atom("r")).outcome is Outcome.INCONSISTENT
    found = loaded([Atom("s"), *beliefs], kind=kind).check()
    assert (found.consistent, set(found.conflict)) == (False, set(beliefs))


@each_reasoner
def test_thirty_pairs_do_not_blow_up(kind):
    pairs = any_of(Atom("x", i) & Atom("y", i) for i in range(30))
    assert loaded([pairs], kind=kind).check(budget=500).consistent


@each_reasoner
def test_questions_need_no_beliefs_and_may_use_new_atoms(kind):
    reasoner = kind()
    assert reasoner.ask(parse("(a -> b) | a")).outcome is Outcome.PROVED
    assert reasoner.ask(parse("a")).outcome is Outcome.UNDETERMINED
    assert (reasoner.ask(TRUE).answer, reasoner.ask(FALSE).answer) == (True, False)


@each_reasoner
def test_long_and_deep_formulas_are_ordinary(kind):
    atoms = [Atom("x", i) for i in range(10_000)]
    deep = atoms[0]
    for atom in atoms[1 : MAX_NESTING - 1]:
        deep = deep.iff(atom)
    for beliefs, question in [
        ([all_of(atoms)], all_of(reversed(atoms))),
        ([atoms[0], all_of(map(Atom.__rshift__, atoms, atoms[1:]))], atoms[-1]),
        ([Xor(*atoms[:2001]), *atoms[1:2001]], atoms[0]),
        (atoms[:MAX_NESTING], deep),
    ]:
        verdict = loaded(beliefs, kind=kind).ask(question)
        assert verdict.outcome is Outcome.PROVED
        if kind is ResolutionReasoner:
            assert check_proof(verdict.proof, NO_LAWS, beliefs, question)
            assert len(verdict.proof.to_json()["steps"]) <= 30


@each_reasoner
def test_building_a_reasoner_does_not_touch_the_laws(kind):
    calls = []
    reasoner = kind(Laws(lambda: calls.append("read") or [], atoms=[]))
    assert calls == []
    reasoner.load([])
    assert calls == ["read"]


def test_verdicts_depend_on_nothing_before_the_load_and_change_nothing_shared():
    rng, laws = random.Random(1), block_laws(block_names(7))
    index = laws.shared(LawIndex)

    def shared():
        tables = index.short, index.long, index.others, index.non_horn, dict(index.risk)
        return copy.deepcopy(tables), dict(index.laws.form.literals), index.laws.form.variables

    def told(reasoner, questions):
        verdicts = [reasoner.ask(question, 150) for question in questions]
        return [(v.outcome, v.work, v.proof and v.proof.to_json()) for v in verdicts]

    before, veteran = shared(), ResolutionReasoner(laws)
    for count in range(20):
        beliefs, questions = block_clues(rng, laws, None, count), block_clues(rng, laws, None, 15)
        veteran.load(beliefs)
        told(veteran, questions[::-1])
        assert veteran.load(beliefs) == 0
        assert told(veteran, questions) == told(loaded(beliefs, laws), questions)
    assert shared() == before


def test_work_is_not_redone_between_loads():
    reasoner = loaded([Atom("escape") | clause for clause in pigeons(4)])
    assert reasoner.ask(Atom("escape")).work > 100
    assert reasoner.ask(Atom("escape")).work == 1
    assert reasoner.ask(Atom("in", 0, 0)).work > 0
    assert reasoner.ask(Atom("in", 0, 0)).work == 0


def test_old_questions_do_not_weigh_on_new_ones():
    reasoner = loaded(["p | q"])
    works = [reasoner.ask(Atom("p") ^ Atom("new", i) & Atom("q")).work for i in range(300)]
    assert max(works) < 30


def test_the_satlib_problems_get_their_known_answers(outside_data):
    with (outside_data / "cnf" / "answers.tsv").open() as answers:
        rows = [
            row for row in csv.DictReader(answers, delimiter="\t") if "hole9" not in row["file"]
        ]
    for row in rows:
        entries = read_knowledge_file(outside_data / "cnf" / row["file"]).entries
        beliefs = [entry.formula for entry in entries]
        for kind in REASONERS.values():
            found = loaded(beliefs, kind=kind).check()
            assert found.consistent == (row["answer"] == "SAT"), row["file"]
            if found.consistent:
                assert truth(all_of(beliefs), {atom for atom, true in found.model.items() if true})
            elif kind is ResolutionReasoner:
                assert check_proof(found.proof, NO_LAWS, beliefs)


def test_once_the_state_is_settled_true_news_costs_nothing_and_false_news_still_counts():
    reasoner = ResolutionReasoner(Laws(["p -> q", "q -> ~r"]))
    beliefs = [parse("p")]
    assert reasoner.load(beliefs) > 0
    assert reasoner.load([*beliefs, parse("q ^ r")]) == 0
    assert reasoner.ask(parse("(q ^ r) & p")).proof.beliefs == (parse("p"),)
    reasoner.load([*beliefs, parse("q ^ r"), parse("r | s")])
    assert reasoner.ask(parse("s")).answer is True
    reasoner.load([*beliefs, parse("q ^ r"), parse("r | s"), parse("q -> r")])
    assert reasoner.ask(parse("s")).outcome is Outcome.INCONSISTENT
