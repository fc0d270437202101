import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import formulas, interpretations, truth

from mesa_hunch.reasoning import Atom, InputError, Laws, all_of, parse
from mesa_hunch.reasoning.provers.conflicts import narrow_conflict
from mesa_hunch.reasoning.provers.consistency import ConsistencyChecker
from mesa_hunch.reasoning.provers.sat import SPARE_VARIABLES, SatReasoner, WarmSolver
from mesa_hunch.worlds.blocks.laws import block_laws

LAW = parse("(p & q -> r) & (s -> ~p) & (t | q)")
STATES = [state for state in interpretations([*map(Atom, "pqrst")]) if truth(LAW, state)]
literals = st.sampled_from([parse(sign + name) for name in "pqrst" for sign in ("", "~")])
belief_lists = st.lists(st.lists(literals | formulas(max_leaves=4), max_size=9), max_size=3)


def consistent(beliefs):
    return any(truth(all_of(beliefs), state) for state in STATES)


def assert_minimal_conflict(beliefs):
    assert not consistent(beliefs)
    for place in range(len(beliefs)):
        assert consistent(beliefs[:place] + beliefs[place + 1 :])


@given(belief_lists)
def test_a_conflict_is_found_when_there_is_one_and_is_minimal(lists):
    solver = SatReasoner(laws := Laws([LAW]))
    for beliefs in lists:
        solver.load(beliefs)
        found = solver.check()
        assert found.consistent == consistent(beliefs)
        if not found.consistent:
            conflict = narrow_conflict(found.conflict, laws)
            assert set(conflict) <= set(beliefs)
            assert_minimal_conflict(conflict)


@given(belief_lists)
def test_giving_up_equals_keeping_each_belief_in_turn_if_it_fits(lists):
    checker = ConsistencyChecker(Laws([LAW]))
    for beliefs in lists:
        kept, dropped = [], []
        for belief in beliefs:
            (kept if consistent([*kept, belief]) else dropped).append(belief)
        given_up = checker.give_up(beliefs)
        assert [belief for belief, _ in given_up] == dropped
        for belief, conflicts in given_up:
            assert set(conflicts) <= set(kept)
            assert not consistent([belief, *conflicts])


def test_a_loop_of_blocks_costs_its_least_valued_link():
    checker = ConsistencyChecker(block_laws("ABCD"))
    beliefs = [*map(parse, ["on(A,B)", "~covered(D)", "on(B,C)", "on(C,A)", "on(D,Table)"])]
    assert checker.give_up(beliefs) == [(beliefs[3], (beliefs[0], beliefs[2]))]
    assert checker.work > 0


def test_laws_that_contradict_each_other_are_an_error():
    checker = ConsistencyChecker(Laws(["p", "~p"]))
    with pytest.raises(InputError, match="laws contradict"):
        checker.give_up([Atom("q")])


def test_the_solver_drops_the_definitions_of_old_beliefs():
    solver = WarmSolver(Laws([LAW]))
    numbers = [solver.literals([Atom("p") | Atom("x", step)])[0] for step in range(5_000)]
    assert max(numbers) < 2 * SPARE_VARIABLES


def test_answers_stay_right_when_the_solver_is_replaced():
    checker = ConsistencyChecker(Laws([LAW]))
    for step in range(SPARE_VARIABLES):
        beliefs = (Atom("q"), ~Atom("r"), Atom("p") & Atom("x", step))
        assert checker.give_up(beliefs) == [(beliefs[2], beliefs[:2])]
        assert checker.give_up(beliefs[1:]) == []
