import json
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st
from support import formulas, interpretations, truth

from mesa_hunch.reasoning import (
    FALSE,
    Atom,
    Law,
    Laws,
    ResolutionReasoner,
    SatReasoner,
    all_of,
    check_proof,
    parse,
)
from mesa_hunch.reasoning.logic.formula import atoms_of
from mesa_hunch.reasoning.logic.laws import NO_LAWS
from mesa_hunch.reasoning.provers.proofs import Proof, Refutation, Rule, Step, proof_lines
from mesa_hunch.worlds.blocks.laws import block_laws

LAWS = Laws([Law("<rain> wets", parse("rain -> wet"))])
BELIEFS = [*map(parse, ["rain | (hose & tap)", "hose -> wet", "sunday"])]
WET = Atom("wet")


def prove(question, beliefs=BELIEFS, laws=LAWS):
    reasoner = ResolutionReasoner(laws)
    reasoner.load(beliefs)
    return reasoner.ask(question).proof


def forged(claim, steps, meanings):
    return Proof(claim, SimpleNamespace(refute=lambda _: Refutation(tuple(steps), meanings)), None)


def cited(told, step, laws):
    """The formulas that a step of the readable form says that it rests on."""
    named = {f"law: {law.name}": law.formula for law in laws}
    return [
        parse(told["steps"][each - 1]["text"])
        if isinstance(each, int)
        else named[each]
        if each in named
        else parse(each.removeprefix("belief: "))
        for each in step["from"]
    ]


def test_a_proof_names_only_what_it_used():
    proof = prove(WET)
    assert set(proof.beliefs) == set(BELIEFS[:2])
    assert [law.name for law in proof.laws] == ["<rain> wets"]
    assert check_proof(proof, LAWS, proof.beliefs, WET)


def test_text_html_and_json_tell_the_same():
    proof = prove(WET)
    told = json.loads(json.dumps(proof.to_json()))
    assert str(proof).splitlines() == proof_lines(told)
    assert told["claim"] == told["steps"][-1]["text"] == "wet"
    assert "&lt;rain&gt; wets" in proof._repr_html_()
    assert "<rain>" not in proof._repr_html_()


@given(st.lists(formulas(), max_size=4), formulas(), st.integers(1, 6))
def test_every_step_shown_follows_from_what_it_cites(beliefs, question, limit):
    if (proof := prove(question, beliefs, NO_LAWS)) is None:
        return
    told = proof.to_json(limit)
    assert len(told["steps"]) + told["left_out"] == len(proof.to_json(1000)["steps"])
    for number, step in enumerate(told["steps"], 1):
        assert all(each < number for each in step["from"] if isinstance(each, int))
        claim = all_of(cited(told, step, NO_LAWS)) >> parse(step["text"])
        assert all(truth(claim, state) for state in interpretations(claim.atoms))


def test_helper_atoms_are_folded_into_the_laws_that_use_them():
    laws = block_laws("ABCD")
    beliefs = [*map(parse, ["on(A,B)", "on(B,C) | on(B,D)", "on(C,D)"])]
    proof = prove(parse("on(D,A)"), beliefs, laws)
    assert any(atom.name == "_above" for atom in atoms_of(proof.refutation.meanings.values()))
    assert "_above" not in str(proof)
    told = proof.to_json()
    assert told["claim"] == "~on(D,A)"
    for step in told["steps"]:
        oracle = SatReasoner()
        oracle.load(cited(told, step, laws))
        assert oracle.ask(parse(step["text"])).answer is True


def test_a_long_proof_is_cut_with_a_count():
    atoms = [Atom("x", i) for i in range(101)]
    proof = prove(atoms[-1], [atoms[0], *map(Atom.__rshift__, atoms, atoms[1:])], NO_LAWS)
    told = proof.to_json()
    assert (len(told["steps"]), told["left_out"], len(told["beliefs"])) == (30, 70, 101)
    assert "70 earlier steps left out" in str(proof)


def test_the_checker_wants_the_right_premises_and_question():
    proof = prove(WET)
    assert check_proof(proof, LAWS, BELIEFS, WET)
    assert not check_proof(proof, NO_LAWS, BELIEFS, WET)
    assert not check_proof(proof, LAWS, BELIEFS[1:], WET)
    assert not check_proof(proof, LAWS, BELIEFS, Atom("rain"))
    for claim in (~WET, FALSE):
        assert not check_proof(forged(claim, *proof.refutation), LAWS, BELIEFS, WET)


def test_the_checker_rejects_any_tampered_step():
    steps, meanings = prove(WET).refutation
    assert {step.rule for step in steps} == set(Rule)
    meanings = {**meanings, 50: Atom("stranger")}
    for number, step in enumerate(steps):
        changes = [{"clause": (*step.clause, 100)}, {"rule": Rule.BELIEF, "source": BELIEFS[2]}]
        if step.clause:
            changes += [{"clause": step.clause[1:]}, {"clause": [n ^ 1 for n in step.clause]}]
        if step.premises:
            changes += [{"premises": step.premises[1:]}, {"premises": (number,)}]
        if step.rule is not Rule.DEFINITION:
            changes += [{"rule": Rule.DEFINITION}]
        for change in changes:
            tampered = [*steps[:number], step._replace(**change), *steps[number + 1 :]]
            if set(tampered[number].clause) != set(step.clause) or "clause" not in change:
                assert not check_proof(forged(WET, tampered, meanings), LAWS, BELIEFS, WET)
    assert not check_proof(forged(WET, steps[:-1], meanings), LAWS, BELIEFS, WET)


def test_the_checker_rejects_resolving_on_two_atoms_at_once():
    beliefs = [parse("p | q"), parse("~p | ~q")]
    steps = [
        Step((2, 4), Rule.BELIEF, source=beliefs[0]),
        Step((3, 5), Rule.BELIEF, source=beliefs[1]),
        Step((), Rule.RESOLUTION, (0, 1)),
    ]
    assert not check_proof(forged(FALSE, steps, {1: Atom("p"), 2: Atom("q")}), NO_LAWS, beliefs)


@given(formulas(max_leaves=5), st.randoms(use_true_random=False))
def test_the_checker_never_admits_a_clause_that_does_not_follow(belief, rng):
    """The opposite of each literal is a belief, so only the first step can be at fault."""
    pool = [belief, *belief.parts, *belief.atoms]
    meanings = dict(enumerate(rng.choices(pool, k=rng.randint(1, 3))))
    clause = tuple(2 * variable + rng.randint(0, 1) for variable in meanings)
    opposites = [meanings[each >> 1] if each & 1 else ~meanings[each >> 1] for each in clause]
    for rule, given_ in [(Rule.BELIEF, [belief]), (Rule.DEFINITION, [])]:
        steps = [Step(clause, rule, source=belief)]
        steps += [
            Step((n ^ 1,), Rule.BELIEF, (), f) for n, f in zip(clause, opposites, strict=True)
        ]
        steps += [Step((), Rule.RESOLUTION, tuple(range(len(steps))))]
        if check_proof(forged(FALSE, steps, meanings), NO_LAWS, [belief, *opposites]):
            together = all_of(given_ + opposites)
            assert not any(truth(together, state) for state in interpretations(belief.atoms))
