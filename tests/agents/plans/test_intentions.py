"""Desires, plans, failure and commitment."""

import pytest
from chores import Chore, basics, job_plans, job_with
from switches import Do, Job, Room, p, q, r

from mesa_hunch.agents import Achieve, Desire, PlanFailure, Plans, Source
from mesa_hunch.reasoning import Atom, InputError


def test_an_achievement_goal_ends_once_reached():
    room = Room()
    agent = room.add(basics, [p])
    assert room.go(6) == ["walk", "switchon(p)"]
    assert agent.done
    assert len(room.noted("achieved")) == 1


def test_a_goal_that_already_holds_needs_no_action():
    room = Room([p])
    agent = room.add(basics, [p], sees=[p])
    assert room.go(1) == []
    assert agent.done


def test_a_plan_that_ends_without_its_goal_has_not_achieved_it():
    plans = Plans()
    plans.achieve(Achieve)(lambda mind, goal: None)
    room = Room()
    room.add(plans, [p])
    assert room.go(3) == ["peek(p)"]
    assert "not known to hold" in room.noted("given up")[0].detail


def test_a_maintenance_goal_acts_each_time_it_is_broken():
    room = Room([p])
    agent = room.add(basics, [Desire(p, maintain=True)], sees=[p])
    assert room.go(3) == []
    for repairs in (1, 2):
        room.world.state = frozenset()
        assert room.go(5) == ["walk", "switchon(p)"] * repairs
    assert agent.idle
    assert not agent.done


def test_equal_intentions_take_turns():
    room = Room()
    room.add(basics, [Chore("a", 3), Chore("b", 2)])
    assert room.go(6) == list("ababa")


def test_an_urgent_intention_suspends_another_which_then_resumes():
    room = Room()
    agent = room.add(basics, [Chore("a", 4)])
    room.go(2)
    agent.adopt(Desire(Chore("u", 2), priority=5))
    assert room.go(6) == list("aauuaa")
    assert [note.goal for note in room.noted("suspended")] == ["Chore(a, 4)"]
    assert [note.goal for note in room.noted("resumed")] == ["Chore(a, 4)"]


def test_a_slow_rate_of_reconsideration_delays_an_urgent_desire():
    room = Room()
    agent = room.add(basics, [Chore("a", 6)], reconsider_every=4)
    room.go(1)
    agent.adopt(Desire(Chore("u"), priority=5))
    assert room.go(7) == list("aaaauaa")


@pytest.mark.parametrize(
    ("commitment", "by_deadline", "after_drop", "keeps_failing"),
    [("blind", 9, 9, True), ("single-minded", 3, 9, False), ("open-minded", 3, 2, False)],
)
def test_commitment_decides_what_ends_an_intention(
    commitment, by_deadline, after_drop, keeps_failing
):
    room = Room()
    room.add(basics, [Desire(Chore("a", 9), deadline=3)], commitment=commitment)
    assert len(room.go(12)) == by_deadline

    room = Room()
    room.add(basics, [Desire(Chore("a", 9), drop_when=q)], sees=[q], commitment=commitment)
    room.go(2)
    room.world.state = frozenset([q])
    assert len(room.go(12)) == after_drop

    room = Room()
    agent = room.add(basics, [Chore("bad")], commitment=commitment, attempts=3)
    tries = len(room.go(20))
    assert (tries > 3, agent.done) == (keeps_failing, not keeps_failing)


def test_a_context_is_answered_through_the_strategy():
    plans = Plans(basics)
    plans.achieve(Job, when=~q)(lambda mind, goal: (yield Do("wrong")))
    plans.achieve(Job, when=lambda mind, goal: q)(lambda mind, goal: (yield Do("right")))
    room = Room([p, q])
    room.add(plans, [Job()], knows=["p", "p -> q"])
    assert room.go(2) == ["right"]
    assert [answer.source for answer in room.asked] == [Source.PROOF] * 2


def test_reason_looks_to_settle_a_context():
    plans = Plans()
    plans.achieve(Job, when=q)(lambda mind, goal: (yield Do("go")))
    room = Room([q])
    room.add(plans, [Job()], strategy="reason")
    assert room.go(3) == ["peek(q)", "go"]


def test_the_next_plan_is_tried_and_then_the_handler():
    plans = job_plans("bad1", "bad2")
    heard = []

    @plans.on_failure(Job)
    def tidy(mind, goal, failure):
        heard.append(str(failure))
        yield Do("tidy")

    room = Room()
    agent = room.add(plans, [Job()])
    assert room.go(5) == ["bad1", "bad2", "tidy"]
    assert heard == ["do(bad2) failed"]
    assert agent.done


def test_a_plan_that_works_ends_the_search():
    room = Room()
    room.add(job_plans("bad", "good", "never"), [Job()])
    assert room.go(5) == ["bad", "good"]


def test_a_failing_handler_is_reported_with_both_causes():
    plans = job_plans("bad")

    @plans.on_failure(Job)
    def shrug(mind, goal, failure):
        raise PlanFailure("no mop")

    room = Room()
    room.add(plans, [Job()], attempts=1)
    room.go(3)
    (ending,) = room.noted("given up")
    assert ending.detail == "the handler shrug failed (no mop) while handling: do(bad) failed"


def test_a_plan_can_catch_a_failure_and_receive_a_subgoals_value():
    plans = Plans(basics)
    plans.achieve(int)(lambda mind, goal: "MEND")

    @plans.achieve(Job)
    def careful(mind, goal):
        try:
            yield Chore("bad")
        except PlanFailure:
            yield Do((yield 1))

    room = Room()
    room.add(plans, [Job()])
    assert room.go(4) == ["bad", "MEND"]


def test_a_bug_in_a_plan_names_its_place():
    plans = Plans()

    @plans.achieve(Job)
    def forgetful(mind, goal):
        if mind.ask(p):
            yield Do("x")

    room = Room()
    room.add(plans, [Job()])
    with pytest.raises(InputError, match=r"forgetful, for Job\(0\), raised TypeError") as caught:
        room.go(1)
    assert str(caught.value.file) == __file__


def test_endless_thinking_and_circular_subgoals_do_not_hang():
    plans = Plans()
    plans.achieve(Job)(lambda mind, goal: (yield Job()))

    @plans.achieve(Chore)
    def brood(mind, goal):
        while True:
            yield mind.ask(p)
            steps.append(mind.step)

    room, steps = Room([p]), []
    room.add(plans, [Job(), Chore("x")], sees=[p])
    with pytest.warns(RuntimeWarning, match="brood, for Chore.* without acting") as warned:
        room.go(3)
    assert "need itself" in room.noted("given up")[0].detail
    line = brood.__code__.co_firstlineno + 3
    assert {(one.filename, one.lineno) for one in warned} == {(__file__, line)}
    assert room.noted("thinking")[0].detail.endswith(f"test_intentions.py:{line}")
    assert steps.count(1) > 50 * steps.count(3) > 0


@pytest.mark.parametrize(("deadline", "ending"), [(1, "given up"), (2, "achieved")])
@pytest.mark.parametrize("goal", [p, Chore("a", 2)])
def test_a_goal_reached_in_the_step_of_its_deadline_is_achieved(goal, deadline, ending):
    room = Room()
    room.add(basics, [Desire(goal, deadline=deadline)])
    room.go(4)
    assert room.notes[-1].event == ending


def test_a_question_repeated_within_a_step_is_counted_once():
    def fret(mind, goal):
        yield mind.ask(p, look=False)
        raise PlanFailure("no use")

    room = Room()
    room.add(job_with(fret), [Job()])
    room.go(1)
    assert (len(room.noted("plan failed")), len(room.asked)) == (5, 1)


def test_unrelated_news_does_not_keep_a_hopeless_goal_alive():
    room = Room()
    agent = room.add(basics, [Chore("bad")], sees=[q], attempts=3)
    for step in range(10):
        room.world.state = frozenset([q] * (step % 2))
        room.go(1)
    assert (agent.done, len(room.world.done)) == (True, 4)


def test_text_stands_for_a_formula_everywhere():
    plans = job_with(lambda mind, goal: (yield Do("wrong")), when="~q")
    plans.achieve(Job, when=lambda mind, goal: mind.believes("q"))(lambda mind, goal: (yield "p"))
    plans.on_belief("~r")(lambda mind, belief: (yield Do("no r")))
    room = Room([q])
    room.add(plans, [Job(), Desire("q", maintain=True)], sees=[q, r])
    assert room.go(4) == ["no r", "walk", "switchon(p)"]


def test_a_subgoal_is_reached_only_when_its_condition_is_known():
    plans = job_with(lambda mind, goal: (yield p))
    plans.achieve(Achieve)(lambda mind, goal: None)
    room = Room()
    room.add(plans, [Job()])
    assert room.go(4) == ["peek(p)", "walk", "switchon(p)"]


def test_a_goal_may_raise_itself_again_after_acting():
    def again(mind, goal):
        yield Do("tick")
        if mind.step < 4:
            yield Job()

    room = Room()
    room.add(job_with(again), [Job()])
    assert room.go(9) == ["tick"] * 3
    assert not room.noted("plan failed")


@pytest.mark.parametrize(("increment", "rounds"), [(0, 3), (1, 3000)])
def test_a_goal_that_adopts_another_for_ever_does_not_stop_the_clock(increment, rounds):
    room = Room()
    room.add(job_with(lambda mind, goal: mind.adopt(Job(goal.round + increment))), [Job()])
    room.go(3)
    assert len(room.noted("achieved")) == rounds


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (lambda mind, goal: (yield mind.ask("pp")), "pp is not an atom of this world"),
        (lambda mind, goal: (yield mind.which(lambda one: Atom("x"))), "x is not an atom"),
        (lambda mind, goal: (yield Do), "yielded the class Do"),
        (lambda mind, goal: Do("x"), "returned a step that it should yield"),
    ],
)
def test_a_slip_in_a_plan_is_an_error_and_not_a_wrong_answer(body, cause):
    room = Room()
    room.add(job_with(body), [Job()])
    with pytest.raises(InputError, match=cause):
        room.go(1)
    with pytest.raises(TypeError, match="class of goal"):
        Plans().achieve(body)
