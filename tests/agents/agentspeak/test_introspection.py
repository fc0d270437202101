"""The internal actions by which an agent reads and changes its own goals, rules and plans."""

import pytest
from agentspeak_support import printed

SLEEPER = '+!nap <- .wait(50); .print("woke"). '
CASES = {
    "drop_all_desires": (
        SLEEPER + '!go. +!go <- !!nap; .wait(1); .drop_all_desires; .print("on").',
        ["on"],
    ),
    "drop_all_events keeps intentions": (
        SLEEPER + '!go. +!go <- !!nap; .wait(1); .drop_all_events; .print("on").',
        ["on", "woke"],
    ),
    "signal adds no belief": (
        '!go. +!go <- .signal({+ring(2)}). +ring(N) : not ring(_) <- .print("rang ", N).',
        ["rang 2"],
    ),
    "suspended holds of a suspended goal": (
        SLEEPER + "!go. +!go <- !!nap; .wait(1); .suspend(nap); "
        '.suspended(nap, _); .print("asleep"); .resume(nap).',
        ["asleep", "woke"],
    ),
    "current_intention": (
        "!go. +!go <- !deep(3). "
        "+!deep(N) <- .current_intention(intention(_, [im(_, {+!Goal[_|_]}, _, _)|Below])); "
        '.length(Below, Count); Goal = deep(M); .print(M, " ", Count).',
        ["3 1"],
    ),
    "relevant_rules": (
        "a(X) :- b(X). a(X) :- c(X). d :- a(1). "
        "!go. +!go <- .relevant_rules(a(_), Rules); .length(Rules, N); .print(N).",
        ["2"],
    ),
    "relevant_plan": (
        "@one +!t(1). @two +!t(2). @three +!t(_). !go. "
        "+!go <- for (.relevant_plan({+!t(2)}, P) & .plan_label(P, L)) "
        "{ L =.. [_, Name, _, _]; .print(Name) }.",
        ["two", "three"],
    ),
}


@pytest.mark.parametrize(("program", "lines"), CASES.values(), ids=CASES)
def test_an_action_does_as_jason_documents(tmp_path, program, lines):
    assert printed(tmp_path, a=program) == lines


def test_rules_and_plans_are_listed(tmp_path):
    program = "tall(X) :- big(X). +!t(1). +!u. !go. +!go <- .list_rules; .list_plans({+!t(_)})."
    rule, plan = printed(tmp_path, a=program)
    assert ("tall(" in rule, "big(" in rule, "+!t(1)" in plan) == (True, True, True)
