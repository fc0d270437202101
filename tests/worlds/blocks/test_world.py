from collections import Counter
from itertools import compress

import numpy as np
import pytest
from pysat.solvers import Minisat22
from support import legal_supports, truth

from mesa_hunch.reasoning import parse
from mesa_hunch.reasoning.logic.formula import as_literal, conjuncts
from mesa_hunch.reasoning.provers.sat import SatReasoner
from mesa_hunch.scenarios import HunchModel
from mesa_hunch.worlds import Costs
from mesa_hunch.worlds.blocks import BlockSettings, BlockWorld, Look, Move, block_laws
from mesa_hunch.worlds.blocks.vocabulary import state_of


def world(seed=0, costs=None, **settings):
    return BlockWorld(BlockSettings(**settings), costs, seed)


def facts(percepts):
    return [str(percept.formula) for percept in percepts]


@pytest.mark.parametrize(("blocks", "count"), [("A", 1), ("ABC", 13), ("ABCD", 73), ("ABCDE", 501)])
def test_the_models_of_the_laws_are_exactly_the_legal_states(blocks, count):
    laws = block_laws(blocks)
    numbers = {atom: number for number, atom in enumerate(laws.atoms, 1)}
    found = []
    with Minisat22() as solver:
        for clause in (
            part for law in laws if law.formula.atoms for part in conjuncts(law.formula)
        ):
            literals = [as_literal(clause)] if as_literal(clause) else map(as_literal, clause.parts)
            solver.add_clause(
                [numbers.setdefault(a, len(numbers) + 1) * (1 if s else -1) for a, s in literals]
            )
        while solver.solve():
            model = solver.get_model()[: len(laws.atoms)]
            found.append(frozenset(compress(laws.atoms, (value > 0 for value in model))))
            solver.add_clause([-value for value in model])
    assert len(found) == count
    assert set(found) == set(map(state_of, legal_supports(blocks)))


def test_the_reference_worlds_are_the_papers():
    # Ballout et al., Section 4.2.
    printed = ["on(A,Table)", "on(C,Table)", "on(B,A)", "covered(A)"]
    for name, more in [(12, ""), (20, "on(D,C) covered(C)"), (30, "on(E,Table)")]:
        printed += more.split()
        made = HunchModel(f"paper-{name}").world
        assert made.state == set(map(parse, printed))
        assert len(made.rules.laws.atoms) == name


def test_a_move_names_the_old_support_and_a_failure_only_that_something_was_wrong():
    blocks = world(start=[["A", "B"], ["C"]], costs=Costs(move=1.5, failed_move=3))
    before = blocks.state
    failed = blocks.settle({"a": Move("C", "A")})["a"]
    assert (failed.succeeded, failed.cost, blocks.state) == (False, 3, before)
    assert facts(failed.percepts) == ["covered(C) | covered(A)"]
    assert not blocks.perform("a", Move("B", "C", off="Table")).succeeded
    moved = blocks.settle({"a": Move("B", "C")})["a"]
    assert (moved.succeeded, moved.cost, facts(moved.percepts)[0]) == (True, 1.5, "on(B,A)")
    assert blocks.state == state_of({"A": "Table", "B": "C", "C": "Table"})


@pytest.mark.parametrize("action", [Move("A", "A"), Move("Z", "A"), Move("Table", "A"), Look("Z")])
def test_a_senseless_action_fails_and_changes_nothing(action):
    blocks = world(start=[["A"], ["B"]])
    assert not blocks.perform("a", action).succeeded
    assert blocks.supports == blocks.start


def test_sight_is_partial_and_a_look_shows_both_sides_of_a_block():
    blocks = world(start=[["A", "B", "C"]], sight=["c"])
    assert facts(blocks.sense("a")) == ["on(C,B)", "~covered(C)"]
    assert facts(blocks.perform("a", Look("B")).percepts) == ["on(B,A)", "covered(B)", "on(C,B)"]


@pytest.mark.parametrize("kind", ["vague", "formula", "count"])
def test_clues_are_true_and_come_at_the_set_rate(kind):
    blocks = world(sight=0.0, clues=50, clue_rate=1.5, clue_kind=kind)
    clues = [percept.formula for _ in range(200) for percept in blocks.sense("a")]
    assert len(clues) == pytest.approx(350, abs=25)
    assert all(truth(clue, blocks.state) for clue in clues)


def test_noise_and_drift_come_at_the_set_rates_and_states_stay_legal():
    blocks = world(blocks=4, noise=0.2, drift=0.3)
    legal = set(map(state_of, legal_supports("ABCD")))
    wrong, moves = [], 0
    for _ in range(1000):
        wrong += [not blocks.is_true(percept.formula) for percept in blocks.sense("a")]
        moves += len(blocks.advance())
        assert blocks.state in legal
    assert np.mean(wrong) == pytest.approx(0.2, abs=0.02)
    assert moves == pytest.approx(300, abs=50)


@pytest.mark.parametrize("seed", range(5))
def test_a_riddle_entails_the_whole_state(seed):
    blocks = world(seed, blocks=8, sight=0.0, riddle=5)
    oracle = SatReasoner(blocks.rules.laws)
    oracle.load([percept.formula for percept in blocks.sense("a")])
    assert all(oracle.ask(atom).answer for atom in blocks.state)


def test_a_clash_is_settled_fairly_from_the_seed():
    def winner(seed):
        blocks = world(seed, start=[["A"], ["B"], ["C"]])
        results = blocks.settle({"x": Move("A", "B"), "y": Move("A", "C")})
        (name,) = (name for name, result in results.items() if result.succeeded)
        assert sum(result.clashed for result in results.values()) == 1
        return name

    winners = list(map(winner, range(300)))
    assert Counter(winners)["x"] == pytest.approx(150, abs=30)
    assert winners[:20] == list(map(winner, range(20)))


@pytest.mark.parametrize("team_size", [1, 2, 3, 7])
def test_the_shares_of_a_goal_cover_it(team_size):
    blocks = world(blocks=6, goal=[["A", "B"], ["C", "D", "E"], ["F"]])
    shares = [
        conjuncts(blocks.rules.share(blocks.goal, rank, team_size)) for rank in range(team_size)
    ]
    assert {part for share in shares for part in share} == set(conjuncts(blocks.goal))
    assert (sum(map(len, shares)) == 6) == (team_size <= 3)
