"""Looking beliefs up by an index gives what scanning them all would."""

import random

import pytest

from mesa_hunch.agents.agentspeak.language.parser import parse_term
from mesa_hunch.agents.agentspeak.language.syntax import with_source
from mesa_hunch.agents.agentspeak.language.unification import unifiable
from mesa_hunch.agents.agentspeak.runtime.belief_base import BeliefBase, head


def loop(seed, find):
    """What a loop over p(_,1) sees, while its body adds and removes beliefs at random."""
    chance, beliefs, pattern = random.Random(seed), BeliefBase(), parse_term("p(_,1)")

    def change():
        text = f"p({chance.randrange(12)},{chance.choice('001122X')})"
        clause = with_source(parse_term(f"{{ {text} :- q }}" if "X" in text else text))
        if "X" in text or chance.random() < 0.6:
            beliefs.add(clause, at_end=chance.random() < 0.5)
        else:
            beliefs.remove(clause, {})

    for _ in range(40):
        change()
    for _ in range(2):
        for clause in find(beliefs, pattern):
            if unifiable(pattern, head(clause), {}):
                yield str(clause)
                change()
                change()


@pytest.mark.parametrize("seed", range(20))
def test_a_loop_sees_the_same_beliefs_in_the_same_order(seed):
    scanned = list(loop(seed, lambda beliefs, _: beliefs.clauses("p", 2)))
    assert scanned
    assert list(loop(seed, BeliefBase.candidates)) == scanned


def test_a_lookup_reads_only_what_may_fit_though_the_predicate_has_a_rule():
    beliefs = BeliefBase()
    beliefs.add(parse_term("{ stock(X,Y) :- spare(X,Y) }"))
    for number in range(100):
        beliefs.add(parse_term(f"stock(item,{number})"))
    found = beliefs.candidates(parse_term("stock(_,7)"))
    assert [str(head(one)) for one in found] == ["stock(item,7)", "stock(X,Y)"]
