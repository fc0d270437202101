"""The choice among tries and looks, against sums done by hand."""

import pytest
from switches import Do, Job, Peek, Room, p, q, r

from mesa_hunch.agents import Option, Plans
from mesa_hunch.reasoning import Guess
from mesa_hunch.worlds import Costs


def first_action(options, chances, costs=None, knows=(), **settings):
    class Given:
        def __init__(self, laws, seed): ...
        def fit(self, beliefs, weights=None): ...
        def guess(self, question):
            return Guess.of(chances[question])

    plans = Plans()

    @plans.achieve(Job)
    def choose(mind, goal):
        if (yield mind.weigh(options)) is None:
            yield Do("nothing is possible")

    room = Room(costs=costs)
    room.add(plans, [Job()], knows=knows, **{"guesser": Given} | settings)
    return room.go(1)[0], [answer.formula for answer in room.asked]


A, B = Option(Do("a"), [p]), Option(Do("b"), [q])


@pytest.mark.parametrize(
    ("chances", "failure", "expected"),
    [
        ({p: 0.6, q: 0.8}, 2, "b"),
        ({p: 0.79, q: 0.82}, 2, "a"),  # Both round to 0.8.
        ({p: 0.2, q: 0.3}, 2, "b"),  # 0.7 × 2 is less than a look.
        ({p: 0.2, q: 0.3}, 8, "peek(q)"),
        ({p: 0.2, q: 0.6}, 8, "b"),
    ],
)
def test_the_least_waste_for_its_chance_wins(chances, failure, expected):
    assert first_action([A, B], chances, Costs(failed_move=failure))[0] == expected


def test_a_detour_is_waste_too():
    detour = Option(Do("a"), helps=[p])
    assert first_action([detour, B], {p: 0.6, q: 0.7})[0] == "a"  # 0.4 ÷ 0.6 against 0.6 ÷ 0.7
    assert first_action([detour, B], {p: 0.4, q: 0.7})[0] == "b"
    assert first_action([detour._replace(detour=20)], {p: 0.6})[0] == "peek(p)"


def test_reason_never_risks_a_failure_and_even_simply_tries():
    free = Costs(failed_move=0)
    assert first_action([A, B], {}, free, strategy="reason")[0] == "peek(p)"
    assert first_action([A, B], {}, knows=[r, r >> q], strategy="reason")[0] == "b"
    assert first_action([A, B], {}, guesser="even")[0] == "a"
    assert first_action([A], {p: 0.8}, min_confidence=0.9)[0] == "peek(p)"


def test_a_look_may_be_an_option_of_its_own():
    assert first_action([A, Option(Peek(r))], {p: 0.2})[0] == "peek(r)"
    assert first_action([A, Option(Peek(r))], {p: 0.5})[0] == "a"


def test_nothing_is_asked_once_a_choice_wastes_nothing():
    assert first_action([A, B], {p: 0.97}) == ("a", [p])


def test_what_is_known_to_fail_is_not_tried_however_sure_the_guesser_is():
    both = Option(Do("both"), [p, q])
    assert first_action([both], {p: 1, q: 1}, knows=[~p | ~q])[0] == "nothing is possible"
    assert first_action([A], {p: 1}, knows=[r, r >> ~p])[0] == "nothing is possible"
