import re
from collections import Counter

import pytest
from declared_support import pursue, world_of
from hypothesis import given, settings
from hypothesis import strategies as st

from mesa_hunch.reasoning import InputError, parse
from mesa_hunch.scenarios import HunchModel
from mesa_hunch.worlds import Operator, Problem, read_pddl

DOMAIN = """(define (domain post) (:requirements :adl :action-costs)
  (:types van bike - vehicle town parcel) (:constants depot - town)
  (:predicates (at ?v - vehicle ?t - town) (road ?a ?b - town) (lies-in ?p - parcel ?t - town)
               (on-board ?p - parcel) (broken ?v - vehicle))
  (:functions (total-cost) (miles ?a ?b - town))
  (:action drive :parameters (?v - vehicle ?a ?b - town)
    :precondition (and (at ?v ?a) (not (= ?a ?b)) (not (broken ?v)) (or (road ?a ?b) (road ?b ?a)))
    :effect (and (not (at ?v ?a)) (at ?v ?b) (increase (total-cost) (miles ?a ?b))))
  (:action load-all :parameters (?t - town)
    :precondition (exists (?v - (either van bike)) (at ?v ?t))
    :effect (forall (?p - parcel) (when (lies-in ?p ?t) (and (on-board ?p) (not (lies-in ?p ?t))))))
  (:action phone :parameters (?p - parcel ?t - town) :observe (lies-in ?p ?t)))"""
PROBLEM = """(define (problem round) (:domain post)
  (:objects v - van b - bike ash elm - town box - parcel)
  (:init (at v depot) (at b elm) (broken b) (road depot ash) (road depot elm) (road ash elm)
    (= (miles depot ash) 9) (= (miles ash depot) 9) (= (miles depot elm) 2) (= (miles elm depot) 2)
    (= (miles ash elm) 3) (= (miles elm ash) 3) (= (total-cost) 0)
    (lies-in box ash))
  (:goal (forall (?p - parcel) (imply (not (on-board ?p)) (lies-in ?p depot))))
  (:metric minimize (total-cost)))"""
UNKNOWN = PROBLEM.replace("(lies-in box ash))", "(oneof (lies-in box ash) (lies-in box elm)))")


def described(domain=DOMAIN, problem=PROBLEM):
    ground = read_pddl(domain, problem).grounded
    operators = {
        str(one): (one.needs, one.effects, one.observes, one.cost) for one in ground.operators
    }
    return operators, ground.known, ground.goal


def test_types_quantifiers_equality_and_costs_mean_what_they_should():
    operators = described()[0]
    assert Counter(one.partition("(")[0] for one in operators) == {
        "drive": 6,
        "load-all": 3,
        "phone": 3,
    }
    assert operators["load-all(ash)"][::3] == (parse("at(v,ash) | at(b,ash)"), 0)
    assert operators["phone(box,elm)"][2:] == ((parse("lies_in(box,elm)"),), None)
    outcome = pursue(world_of(read_pddl(DOMAIN, PROBLEM)))
    assert outcome.actions == ["drive(v,depot,elm)", "drive(v,elm,ash)", "load-all(ash)"]
    assert [one.result.cost for one in outcome.journals if one.result] == [2, 3, 0]


@pytest.mark.parametrize(
    "change",
    [
        str.upper,
        lambda text: text.replace("- ", "-").replace(" ?", "?").replace("\n", " ; (a comment\n"),
        lambda text: text.replace("(:init ", "(:init (and ").replace("box ash))", "box ash)))"),
        lambda text: text.replace("(:domain post)", "(:domain another)"),
        lambda text: text.replace("?t ", "?ash ").replace("?t)", "?ash)"),
    ],
)
def test_every_spelling_gives_the_same_problem(change):
    assert described(change(DOMAIN), change(PROBLEM)) == described()


@pytest.mark.parametrize(
    ("file", "old", "new", "line", "cause"),
    [
        (
            "d",
            ":observe (lies-in ?p ?t)",
            ":observe (probabilistic 0.8 (on-board ?p))",
            12,
            "probabilistic",
        ),
        ("d", "(at ?v ?b)", "(oneof (at ?v ?b) (broken ?v))", 8, "several outcomes"),
        ("d", "(total-cost) (miles ?a ?b))", "(fuel) 1)", 8, "numbers are not"),
        ("d", "(not (= ?a ?b))", "(> (fuel) 1)", 7, "numbers are not"),
        ("d", "(:action phone", "(:durative-action phone", 12, "durations are not"),
        ("d", "(:action phone", "(:sensor phone", 12, ":sensor cannot be used"),
        ("d", "(:action phone", "(:derived phone", 12, "derived predicates"),
        ("d", "(broken ?v))", "(brokn ?v))", 7, "did you mean 'broken'"),
        ("d", "(at ?v ?b)", "(at ?v)", 8, "at takes 2 argument(s), not 1"),
        ("d", "(at ?v ?b)", "(at ?v ?c)", 8, "unknown variable '?c'"),
        ("d", "(?t - town)", "(?t - twon)", 9, "did you mean 'town'"),
        ("d", ":observe", ":observes", 12, "found ':observes'"),
        ("d", "(:action phone", "(:action drive", 12, "a second action drive"),
        ("p", "(at b elm)", "(at b oak)", 3, "unknown object 'oak'"),
        ("p", "(broken b)", "(at 10 (broken b))", 3, "durations are not"),
        ("p", "(broken b)", "(oneof (at v depot) (at b elm))", 3, "no state fits it"),
        ("p", "(= (miles ash elm) 3)", "", 3, "(miles ash elm)"),
        ("p", "minimize", "maximize", 8, "only (:metric minimize"),
    ],
)
def test_what_cannot_be_used_is_refused_by_name_and_line(file, old, new, line, cause, tmp_path):
    for name, text in (("d", DOMAIN), ("p", PROBLEM)):
        (tmp_path / name).write_text(text.replace(old, new) if name == file else text)
    with pytest.raises(InputError) as caught:
        read_pddl(tmp_path / "d", tmp_path / "p")
    assert (caught.value.file, caught.value.line) == (str(tmp_path / file), line)
    assert cause in caught.value.cause


@pytest.mark.parametrize(
    "action",
    [
        ":parameters (?a ?b ?c ?d ?e) :effect (p ?a)",
        ":effect (forall (?a ?b ?c ?d ?e) (p ?a))",
        ":parameters (?a ?b) :effect (forall (?c ?d) (when (p ?a) (p ?c)))",
    ],
)
def test_too_large_a_grounding_is_refused_before_it_is_made(action):
    objects = " ".join(f"o{number}" for number in range(60))
    with pytest.raises(InputError, match=r"\d00,000"):
        read_pddl(
            f"(define (domain d) (:predicates (p ?x)) (:action a {action}))",
            f"(define (problem p) (:objects {objects}) (:init) (:goal (p o1)))",
        )


TOKENS = re.findall(r"[()]|[^\s()]+", DOMAIN + " SPLIT " + UNKNOWN)
PIECES = [
    *dict.fromkeys(one for one in TOKENS if one not in ("(", ")", "SPLIT")),
    "",
    "()",
    "(())",
    "true",
    "é.",
    "?",
]
NAMES = [place for place, token in enumerate(TOKENS) if token not in ("(", ")", "SPLIT")]


@settings(max_examples=100)
@given(st.dictionaries(st.sampled_from(NAMES), st.sampled_from(PIECES), min_size=1, max_size=2))
def test_a_damaged_file_is_refused_or_read(changes):
    domain, problem = " ".join(changes.get(*pair) for pair in enumerate(TOKENS)).split("SPLIT")
    try:
        world = world_of(read_pddl(domain + "\n", problem + "\n"))
    except InputError as error:
        assert error.file in ("world.domain", "world.problem")
    else:
        assert world.state <= set(world.rules.laws.atoms)


def starts(seeds, **keys):
    worlds = [{"world": {"kind": "pddl", "domain": DOMAIN, "problem": UNKNOWN, **keys}}] * seeds
    models = (HunchModel(world, seed=seed, collect=False) for seed, world in enumerate(worlds))
    return Counter(model.world.is_true(parse("lies_in(box,ash)")) for model in models)


def test_a_hidden_file_limits_the_starts_and_must_fit_the_problem():
    hidden = "(define (problem round)\n(:hidden (lies-in box elm)))"
    assert (len(starts(8)), starts(8, hidden=hidden)) == (2, {False: 8})
    with pytest.raises(InputError, match=r"line 2: .* rules this start out"):
        starts(1, hidden=hidden.replace("elm", "depot"))


def test_starts_are_equally_likely_unless_there_are_habits():
    problem = Problem(operators=[], start=["a | b | c"], unknown=["d"])
    even, habitual = (world_of(problem, habits=habits).experience(1400) for habits in (0, 1))
    counts = [Counter(map(bytes, one.values)) for one in (even, habitual)]
    assert len(counts[0]) == 14
    assert 65 < min(counts[0].values()) < max(counts[0].values()) < 135
    # Each of two independent parts keeps its habit with chance 0.8, or by luck.
    assert max(counts[1].values()) / 1400 == pytest.approx((0.8 + 0.2 / 7) * 0.9, abs=0.04)


@pytest.mark.parametrize(
    ("operator", "cause"),
    [
        (Operator("go(x"), "expected a head"),
        (Operator("go(x)", effect="at(x) | lost"), "the operator go: effect: expected literals"),
        (Operator("go(x)", needs="at(x) &"), "the operator go: needs: the formula ends"),
        (Operator("go(x)", observes="~at(x)"), "observes: expected atoms"),
        (Operator("go(x)", cost=-1), "cost: expected a number"),
        (Operator("go(x)", among={"y": [1]}), "'y' is not one of its variables"),
        ("go(x)", "expected an Operator"),
    ],
)
def test_a_faulty_operator_is_named(operator, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        world_of(Problem(operators=[operator], objects=["a"]))
