"""A slip in a user's world is an error, not a wrong number."""

import mesa
import pytest
from switches import Switches, SwitchOn, p, q

from mesa_hunch.agents import BDIAgent, Plans
from mesa_hunch.reasoning import InputError, Laws
from mesa_hunch.worlds import Percept, Result, Rules
from mesa_hunch.worlds.checks import checked_happenings


def lawless(self):
    self.rules, self.state = Rules(Laws([p >> q]), self.costs), frozenset([p])


def goal_as_text(self):
    Switches.setup(self)
    self.goal = "p"


def unreported(self, agent, action):
    self.state |= {p}
    return Result()


@pytest.mark.parametrize(
    ("method", "body", "cause"),
    [
        ("setup", lambda self: None, "must set self.rules"),
        ("setup", lawless, "breaks the laws, which rule out p & ~q"),
        ("sense", lambda self, agent: None, "expected Percepts.*got None"),
        ("sense", lambda self, agent: [[p]], "expected Percepts"),
        ("sense", lambda self, agent: [Percept("p")], "use parse"),
        ("setup", goal_as_text, "self.goal to a formula"),
        ("advance", lambda self: "it rained", "list of sentences"),
        ("perform", lambda self, agent, action: Result(percepts=Percept(p)), "list of Percepts"),
        ("perform", lambda self, agent, action: None, "must return a Result"),
        ("perform", unreported, "wrong `changes` for switchon\\(p\\), which made p true"),
    ],
)
def test_a_slip_is_named(method, body, cause):
    with pytest.raises(InputError, match=f"Mine.{method}:? .*{cause}"):
        world = type("Mine", (Switches,), {method: body})()
        BDIAgent(mesa.Model(rng=0), world, Plans()).step()
        world.settle({"a": SwitchOn(p)})
        checked_happenings(world)
