"""Plans that a belief sets off, and an agent's own notes."""

import mesa
import pytest
from chores import Chore, basics, job_with
from switches import Do, Job, Room, p, q, r, s

from mesa_hunch.agents import BDIAgent, Plans
from mesa_hunch.reasoning import Atom, InputError, all_of, parse
from mesa_hunch.worlds.blocks import BlockSettings, BlockWorld


@pytest.mark.parametrize("pattern", [q, "q", lambda formula: formula is q])
def test_a_new_belief_triggers_a_plan_once(pattern):
    plans = Plans(basics)
    plans.on_belief(pattern)(lambda mind, belief: (yield Do(f"saw {belief.formula}")))
    room = Room()
    room.add(plans, [Chore("a", 3)], sees=[q, r])
    room.go(1)
    room.world.state = frozenset([q, r])
    assert room.go(6) == ["a", "saw q", "a", "a"]


def test_a_lost_belief_triggers_a_plan_whether_news_or_a_plan_drops_it():
    plans = job_with(lambda mind, goal: mind.forget(r))
    plans.on_loss(lambda formula: True)(lambda mind, belief: (yield Do(f"lost {belief.formula}")))
    room = Room([q])
    room.add(plans, [Job()], sees=[q, s], knows=[r])
    assert room.go(3) == ["lost r"]
    room.world.state = frozenset()
    assert room.go(3) == ["lost r", "lost q"]


def block_agent(plans, goals=()):
    world = BlockWorld(BlockSettings(start=[["A", "B"], ["C"]], goal="none"))
    return BDIAgent(mesa.Model(rng=0), world, plans, goals)


@pytest.mark.parametrize("pattern", ["clear(B)", "ontable(C)", "on(b,a)", "B is on A"])
def test_a_trigger_is_read_in_the_worlds_spellings(pattern):
    plans, heard = Plans(), []
    plans.on_belief(pattern)(lambda mind, belief: heard.append(belief.formula))
    agent = block_agent(plans)
    agent.step()
    assert heard == [agent.mental_state.rules.formula(pattern)]


@pytest.mark.parametrize("pattern", ["on(X,C)", "coverd(A)", "clear(Z)", "on(B,A) & clear(B)"])
def test_a_trigger_that_could_never_fire_is_an_error(pattern):
    plans = Plans()
    plans.on_belief(pattern)(print)
    with pytest.raises(InputError, match="the trigger"):
        block_agent(plans).step()


@pytest.mark.parametrize(
    ("name", "fits"),
    [
        ("clear", "~covered(B) & ~covered(C)"),
        ("ontable", "on(A,Table) & on(C,Table)"),
        ("ON", "on(A,Table) & on(B,A) & on(C,Table)"),
        ("BonA", "on(B,A)"),
    ],
)
def test_a_trigger_may_be_a_name_in_any_spelling(name, fits):
    plans, heard = Plans(), []
    plans.on_belief(name)(lambda mind, belief: heard.append(belief.formula))
    block_agent(plans).step()
    assert all_of(heard) is parse(fits)


def test_news_that_is_turned_away_is_no_loss():
    plans, lost = job_with(lambda mind, goal: mind.believe("on(A,C)", trust=0.3)), []
    plans.on_loss("on")(lambda mind, belief: lost.append(belief))
    agent = block_agent(plans, [Job()])
    agent.step()
    assert len(agent.journal.lost) == 1
    agent.step()
    assert lost == []


def test_a_note_may_mix_its_own_atoms_with_the_worlds():
    agent = block_agent(job_with(lambda mind, goal: mind.believe("recovered | clear(a)")), [Job()])
    agent.step()
    assert parse("recovered | ~covered(A)") in agent.beliefs


def test_a_plan_can_add_and_drop_beliefs_of_its_own():
    def take_notes(mind, goal):
        mind.believe(Atom("noted") & p)
        mind.forget("p")

    plans = job_with(take_notes)
    plans.on_belief("noted")(lambda mind, belief: (yield Do(belief.source)))
    room = Room()
    agent = room.add(plans, [Job()])
    room.go(1)
    assert [belief.formula for belief in agent.journal.gained] == [Atom("noted")]
    assert room.go(3) == ["self"]
