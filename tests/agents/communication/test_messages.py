"""Tell, ask and request; delay and loss; trust."""

import pytest
from switches import Do, Job, Room, SwitchOn, p, q, r, s

from mesa_hunch.agents import Achieve, Message, Plans, Post
from mesa_hunch.reasoning import InputError, parse
from mesa_hunch.scenarios import run_scenario


def plan_of(body):
    plans = Plans()
    plans.achieve(Job)(body)
    return plans


@pytest.mark.parametrize("delay", [0, 3])
def test_news_arrives_after_the_delay_and_keeps_its_source(delay):
    room, post = Room([p]), Post(delay=delay)
    room.add(Plans(), name="seer", sees=[p], post=post)
    hearer = room.add(Plans(), name="hearer", post=post)
    room.go(1 + delay)
    assert p not in hearer.beliefs
    room.go(1)
    assert hearer.beliefs.get(p)[1:] == ("seer", 1, 0.95)


def test_a_silent_agent_tells_nothing():
    room, post = Room([p]), Post()
    room.add(Plans(), name="seer", sees=[p], post=post, talks=False)
    hearer = room.add(Plans(), name="hearer", post=post)
    room.go(3)
    assert len(hearer.beliefs) == 0


def test_messages_are_lost_at_the_set_rate():
    post = Post(loss=0.3, seed=1)
    post.join("b")
    for _ in range(2000):
        post.send(Message("a", "b", "tell", p, 1), 1)
    assert len(post.collect("b", 2)) == pytest.approx(1400, abs=80)


def test_news_reaches_only_the_neighbours_and_a_plans_tell_reaches_all():
    room, post = Room([p]), Post(neighbours=2)
    shout = plan_of(lambda mind, goal: mind.tell(q))
    team = [room.add(Plans(), name=name, post=post) for name in "bcd"]
    room.add(shout, [Job()], name="a", sees=[p], post=post)
    room.go(2)
    assert [agent.beliefs.formulas() for agent in team] == [[p, q], [p, q], [q]]
    with pytest.raises(InputError, match="no agent is named 'e'"):
        post.send(Message("a", "e", "tell", p, 1), 1)


def test_a_teammate_answers_from_proof_and_never_from_a_guess():
    replies = []

    def consult(mind, goal):
        for question in (q, r, s, p & q):
            replies.append((yield mind.consult("expert", question)))

    room, post = Room([p, q]), Post()
    asker = room.add(plan_of(consult), [Job()], post=post)
    room.add(Plans(), name="expert", post=post, knows=["p", "p -> q & ~r"])
    room.go(12)
    assert replies == [True, False, None, True]
    assert asker.beliefs.get(q).source == "expert"


def test_requests_become_desires_in_the_order_asked():
    def delegate(mind, goal):
        mind.request(p, "helper")
        mind.request("q", "helper")

    helping = Plans()

    @helping.achieve(Achieve)
    def help_out(mind, goal):
        yield Do("walk")
        yield SwitchOn(goal.condition)

    room, post = Room(), Post(delay=1)
    room.add(plan_of(delegate), [Job()], post=post)
    helper = room.add(helping, name="helper", post=post)
    room.go(1)
    assert not helper.done
    assert room.go(8) == ["walk", "switchon(p)", "walk", "switchon(q)"]
    assert helper.done


def test_a_message_triggers_a_plan():
    listening = Plans()
    listening.on_message("tell")(lambda mind, message: (yield Do(f"thank {message.sender}")))
    listening.on_message("ask")(lambda mind, message: (yield Do("wrong kind")))
    room, post = Room(), Post()
    room.add(plan_of(lambda mind, goal: mind.tell(parse("p | q"))), [Job()], post=post)
    room.add(listening, name="b", post=post)
    assert room.go(4) == ["thank a"]


def test_trust_follows_the_record():
    room, post = Room([p, q]), Post()
    judge = room.add(Plans(), name="judge", sees=[p, q, r], post=post, talks=False)
    room.add(Plans(), name="honest", sees=[p, q, r], post=post)
    room.add(Plans(), name="liar", sees=[p, q, r], post=post, lies=1.0)
    room.go(3)
    assert judge.trust["liar"] < 0.8 < 0.95 < judge.trust["honest"]
    assert {belief.formula for belief in judge.beliefs} == {p, q, ~r}


def test_text_that_is_not_understood_still_triggers_a_plan():
    listening = Plans()
    listening.on_message()(lambda mind, message: (yield Do(message.content)))
    room, post = Room(), Post(delay=2)
    room.add(plan_of(lambda mind, goal: mind.tell("bid 5")), [Job()], post=post)
    hearer = room.add(listening, name="b", post=post)
    room.go(2)
    assert not hearer.done
    assert room.go(4) == ["bid 5"]
    assert (len(room.noted("reacted")), len(room.noted("achieved"))) == (1, 1)


def switching_on(atom):
    return plan_of(lambda mind, goal: (yield SwitchOn(atom)))


def test_a_teammates_action_updates_what_was_believed_before_it():
    room, post = Room([q, r]), Post()
    hearer = room.add(Plans(), name="hearer", knows=["~p", "p | q", "~p | ~s"], post=post)
    room.add(switching_on(p), [Job()], name="doer", post=post)
    room.go(2)
    # While p was false, the first clue said q, and the second said nothing of s.
    assert set(hearer.beliefs.formulas()) == {p, q}
    assert hearer.trust["doer"] >= 0.95


def test_a_sender_is_not_blamed_for_what_the_hearer_then_changed():
    room, post = Room(), Post()
    hearer = room.add(switching_on(p), [Job()], name="hearer", post=post, talks=False)
    room.add(Plans(), name="seer", sees=[p], post=post).step()
    hearer.step()
    hearer.step()
    assert ("seer", ~p) in [
        (loss.belief.source, loss.belief.formula) for loss in hearer.journal.lost
    ]
    assert hearer.trust["seer"] >= 0.95


@pytest.mark.parametrize("seed", [10004, 10006, 10011, 10031])
def test_a_crowded_team_does_not_undo_its_own_towers(seed):
    keys = {"team.size": 3, "maintain": True, "stop": "idle", "steps": 40, "probes": 0}
    summary = run_scenario("fog", seed=seed, **keys).summary
    assert summary["solved"] and not summary["hit_step_limit"]
