"""Closed and one-valued predicates, and percepts that have no truth function."""

import gc
import weakref
from itertools import product

import mesa
import pytest

from mesa_hunch.agents import BDIAgent, Plans
from mesa_hunch.reasoning import InputError, Laws, ResolutionReasoner, check_proof, parse
from mesa_hunch.worlds import Do, Environment, Percept

TRUTH = {"at": lambda *place: False, "wet": lambda room: False}


class Scripted(BDIAgent):
    """Senses one line of its script in each step."""

    def sense(self):
        line = self.script.pop(0) if self.script else ""
        return line if isinstance(line, Percept) else [parse(one) for one in line.split(";") if one]

    def visit(self, place):
        self.visited = place


def run(script, plans=None, knows=(), **environment):
    model = mesa.Model(rng=0)
    world = Environment(model, **{"truth": TRUTH, "steady": True} | environment)
    agent = Scripted(model, world, plans or Plans(), knows=knows)
    agent.script = list(script)
    for _ in script:
        agent.step()
    return agent


def said(agent, question):
    answer = agent.new_answerer().answer(parse(question))
    return answer.value, answer.source.value


def believed(agent):
    return sorted(map(str, agent.beliefs.formulas()))


def test_what_is_no_longer_sensed_of_a_closed_predicate_is_gone():
    agent = run(["at(a); at(b); wet(a)", "at(b)"], closed=["at"])
    assert believed(agent) == ["at(b)", "wet(a)"]
    assert [(str(one.belief.formula), one.reason) for one in agent.journal.lost] == [
        ("at(a)", "unsensed")
    ]
    assert said(agent, "at(a)") == said(agent, "at(never)") == (False, "belief")
    assert said(agent, "~at(a)") == (True, "belief")
    assert said(agent, "wet(b)")[1] == "guess"


def test_a_closed_predicate_takes_part_in_proofs_guesses_and_conflicts():
    agent = run(["at(a) | wet(a); at(b) | wet(b) | wet(c)"], closed="at")
    assert said(agent, "wet(a)") == (True, "proof")
    assert agent.new_answerer().answer(parse("wet(b)")).chance == pytest.approx(2 / 3, abs=0.01)
    agent = run(["at(a)", ""], knows=["at(a) | at(b)"], closed="at")
    assert believed(agent) == []


def test_a_one_valued_predicate_keeps_the_latest_value_of_each_subject():
    agent = run(["at(ann,hall); at(bob,hall)", "at(ann,den)"], one_valued=["at"])
    assert believed(agent) == ["at(ann,den)", "at(bob,hall)"]
    assert said(agent, "at(ann,hall)") == said(agent, "at(bob,attic)") == (False, "proof")
    assert said(agent, "at(cat,hall)")[1] == "guess"
    assert said(agent, "at(cat,hall) & at(cat,den)") == (False, "proof")
    agent = run(["at(ann,1,1)", "at(ann,2,3)"], one_valued={"at": 2})
    assert believed(agent) == ["at(ann,2,3)"]


def test_a_doubtful_value_does_not_displace_a_sure_one():
    agent = run(["at(hall)", Percept(parse("at(den)"), "hearing", 0.6)], one_valued="at")
    assert believed(agent) == ["at(hall)"]


def test_chances_over_one_valued_atoms_are_those_of_a_truth_table():
    clues = ["at(a) | at(b) | wet(a)", "at(c) | ~wet(a) | wet(b)"]
    agent = run([";".join(clues)], one_valued="at")
    states = [
        (a, b, c, x, y)
        for a, b, c, x, y in product([0, 1], repeat=5)
        if a + b + c <= 1 and (a or b or x) and (c or not x or y)
    ]
    for place, atom in enumerate(["at(a)", "at(b)", "at(c)", "wet(a)", "wet(b)"]):
        expected = sum(state[place] for state in states) / len(states)
        assert agent.new_answerer().answer(parse(atom)).chance == pytest.approx(expected, abs=0.01)


def test_the_chances_of_the_values_that_were_met_sum_to_at_most_1():
    heard = []

    @(plans := Plans()).achieve(object)
    def wonder(mind, goal):
        for who in ("ann", "bob"):
            heard.append([])
            for room in "abcd":
                heard[-1].append((yield mind.chance(f"at({who},{room})")))
            yield
        heard.append((yield mind.chance("~at(bob,a)")))
        yield mind.which(lambda room: parse(f"at(cat,{room})"), "abcde")

    agent = run([], plans, one_valued="at")
    agent.adopt(object())
    agent.script = ["", "~at(bob,d)"]
    for _ in range(3):
        agent.step()
    assert heard == [[0.5] * 4, pytest.approx([1 / 3] * 3 + [0]), pytest.approx(2 / 3)]
    _, *candidates = (one.answer.chance for one in agent.journal.asked.values())
    assert candidates == pytest.approx([0.2] * 5)


def test_a_clue_gives_way_to_a_value_that_is_sensed_later():
    assert believed(run(["at(a) | at(b)", "at(c)"], one_valued="at")) == ["at(c)"]


@pytest.mark.parametrize(
    ("environment", "cause"),
    [
        ({"one_valued": "at"}, r"at\(a\) and at\(b\) are sensed at once"),
        ({"one_valued": {"at": 0}}, "one_valued: at: expected a number"),
        ({"closed": [3]}, "closed: expected a list of predicates"),
    ],
)
def test_a_slip_is_named(environment, cause):
    with pytest.raises(InputError, match=cause):
        run(["at(a); at(b)"], **environment)


WATCHER = """
+bell(X)[source(S)] <- .print("+", X, " ", S); visit(X).
-bell(X) <- .print("-", X).
+at(X) <- .print("at ", X).
-at(X) <- .print("left ", X).
+temperature(T) : T < 0 <- .print("frost ", T * 2).
"""


def test_a_program_gets_percepts_with_no_truth_function_and_their_loss(tmp_path, capsys):
    (program := tmp_path / "watcher.asl").write_text(WATCHER)
    script = ['bell("Front Door"); at(hall)', 'bell("Front Door"); at(den)', "temperature(-1.5)"]
    agent = run(script, program, closed=["bell", "at"])
    lines = [line.partition(" ")[2] for line in capsys.readouterr().out.splitlines()]
    assert sorted(lines[:2]) == ["+'front door' percept", "at hall"]
    assert lines[2:4] == ["left hall", "at den"]
    assert sorted(lines[4:]) == ["-'front door'", "frost -3", "left den"]
    assert agent.visited == "Front Door"


def test_a_plan_can_choose_among_what_is_false_for_not_being_sensed():
    plans = Plans()

    @plans.on_belief("at(a)")
    def avoid(mind, belief):
        yield Do("visit", (yield mind.which(lambda room: ~parse(f"at({room})"), "ab")))

    assert run(["at(a)"], plans, closed="at").visited == "b"


def test_agents_with_like_problems_share_a_search_but_each_proof_has_its_own_atoms(monkeypatch):
    def proved(a, b, c):
        agent = run([f"wet({a}) | wet({b}) | wet({c}); ~wet({a}); ~wet({c})"])
        return agent, agent.new_answerer().answer(parse(f"wet({b})")).verdict.proof

    proved("a", "b", "c")
    with monkeypatch.context() as patch:
        patch.setattr(ResolutionReasoner, "ask", None)
        agent, proof = proved("x", "y", "z")
        assert set(proof.beliefs) == set(agent.beliefs.formulas())
    assert check_proof(proof, Laws(), agent.beliefs.formulas(), parse("wet(y)"))


def test_the_mind_of_a_removed_agent_is_freed_with_no_collector():
    @(plans := Plans()).achieve(object)
    def wander(mind, goal):
        yield Do("visit", (yield mind.chance("wet(a)")))

    agent = run([], plans)
    agent.adopt(object())
    agent.step()
    beliefs = weakref.ref(agent.beliefs)
    gc.disable()
    try:
        agent.remove()
        del agent
        assert beliefs() is None
    finally:
        gc.enable()
