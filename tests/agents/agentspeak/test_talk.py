"""Programs among other agents: in a team with Python plans, and in a user's own Mesa model."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import mesa
import pytest
from mesa.discrete_space import CellAgent, OrthogonalVonNeumannGrid

from mesa_hunch.agents import BDIAgent, Plans, Post
from mesa_hunch.agents.agentspeak import Structure
from mesa_hunch.agents.blocks import plans as block_plans
from mesa_hunch.reasoning import InputError, parse
from mesa_hunch.scenarios import compare
from mesa_hunch.scenarios.experiments.user_code import module_digests
from mesa_hunch.worlds import Environment, Predicate
from mesa_hunch.worlds.blocks import BlockSettings, BlockWorld


@dataclass(frozen=True)
class Chat:
    pass


@dataclass(frozen=True)
class Bid:
    block: str
    price: float


def team(tmp_path, capsys, steps=12, knows=(), **plans):
    """B is on A, and nobody sees anything. `py` knows `knows`. Gives the agents and the output."""
    model, post = mesa.Model(rng=1), Post()
    world = BlockWorld(BlockSettings(start=[["A", "B"], ["C"]], sight=[], goal=None))
    agents = {}
    for name, given in plans.items():
        if isinstance(given, str):
            (tmp_path / f"{name}.asl").write_text(given)
            given = tmp_path / f"{name}.asl"
        goals = [Chat()] if isinstance(given, Plans) and given.for_goal(Chat()) else []
        known = knows if name == "py" else ()
        agents[name] = BDIAgent(model, world, given, goals, name=name, post=post, knows=known)
    for _ in range(steps):
        model.agents.do("step")
    return agents, world, capsys.readouterr().out.splitlines()


def test_a_program_asks_tells_and_commands_python_plans(tmp_path, capsys):
    text = """!g. +!g <- .send(py,askOne,on(b,_),A); .print(A);
      .send(py,askOne,on(c,a),B); .print(B);
      .send(py,askAll,on(_,table),C); .print(C); .send(py,askOne,mood(_),D); .print(D);
      .send(py,tell,~covered(c)); .send(py,tell,price(3)); .send(py,achieve,on(b,c))."""
    knows = ["on(B,A)", "on(A,Table)"]
    agents, world, said = team(tmp_path, capsys, 20, knows, asl=text, py=block_plans)
    answers = ["on(b,a)[source(py)]", "false", "[on(a,table)[source(py)]]", "false"]
    assert said == [f"[asl] {answer}" for answer in answers]
    assert agents["py"].mental_state.values.told("price") == {"asl": 3}
    assert world.is_true(parse("on(B,C)"))


def test_python_plans_tell_ask_and_command_a_program(tmp_path, capsys):
    plans, heard = Plans(), []

    @plans.achieve(Chat)
    def chat(mind, goal):
        for content in (parse("on(B,A)"), {"price": 4}, Bid("A", 2.5), parse("ready")):
            mind.tell(content, "asl")
        heard.append((yield mind.consult("asl", "covered(A)")))
        mind.request(parse("on(B,Table)"), "asl")
        mind.request(Bid("C", 1), "asl")

    @plans.achieve(Structure)
    def serve(mind, goal):
        heard.append((goal.functor, *goal.args))

    text = """+on(b,a)[source(S)] <- .print(on,S). +price(P)[source(S)] <- .print(P,S).
    +bid(B,P) <- .print(B,P). +ready <- .print(ready).
    +!on(X,Y)[source(S)] <- move(X,Y); .print(moved,S). +!bid(B,_) <- .send(py,achieve,thank(2))."""
    _, world, said = team(tmp_path, capsys, asl=text, py=plans)
    assert sorted(line[6:] for line in said) == ["4py", "a2.5", "movedpy", "onpy", "ready"]
    assert heard == [True, ("thank", 2)]
    assert world.is_true(parse("on(B,Table)"))


def test_programs_talk_by_the_post_and_never_tell_a_guess(tmp_path, capsys):
    asker = """!g. +provider(P,_) <- .send(P,askOne,price(_),A); .print(A);
      .send(P,askAll,on(_,_),L); .print(L); .send(P,untell,hi); .send(P,achieve,bye).
    +!g <- .df_subscribe(shop); .broadcast(tell,hi)."""
    shop = """price(3). on(b,a). !g. +!g <- .df_register(shop).
    -hi[source(S)] <- .print(S). +!bye <- .print(bye)."""
    *_, said = team(tmp_path, capsys, a=asker, b=shop)
    assert said == ["[a] price(3)[source(b)]", "[a] [on(b,a)[source(b)]]", "[b] a", "[b] bye"]


def test_a_program_senses_guesses_and_acts_in_a_mesa_model(tmp_path, capsys):
    fire = Predicate("fire")

    class Walker(BDIAgent, CellAgent):
        def sense(self):
            yield {"here": self.cell.coordinate}
            yield fire(self.cell) if self.cell.coordinate[0] == 2 else ~fire(self.cell)

        def walk(self, x, y):
            self.cell = self.model.grid[x, y]

    (tmp_path / "w.asl").write_text(
        """!go. +fire(X,Y) <- .print(fire,X,Y);
          .findall(A,~fire(A,_)[source(percept)],L); .print(L).
        +!go : here(X,Y) & fire(X,Y)[source(percept)] <- .print(.count(here(_,_))).
        +!go : here(X,Y) & not fire(X+1,Y) <- walk(X+1,Y); .wait(100); !go."""
    )
    model = mesa.Model(rng=1)
    model.grid = OrthogonalVonNeumannGrid((4, 1), random=model.random)
    world = Environment(
        model, cells={fire: lambda cell: cell.coordinate[0] == 2}, rates={fire: 0.1}
    )
    walker = Walker(model, world, str(tmp_path / "w.asl"), name="w")
    walker.cell = model.grid[0, 0]
    for _ in range(8):
        walker.step()
    assert walker.cell.coordinate == (2, 0)
    assert sorted(capsys.readouterr().out.splitlines()) == ["[w] 1", "[w] [1,0]", "[w] fire20"]
    walker.remove()
    assert walker.mental_state.desires == []


def housework(tmp_path, capsys, text, *sensed, steps=3, **environment):
    """Run a program in a model whose names have capitals. It senses one thing in each step."""
    swept, coming = [], list(sensed)

    class Maid(BDIAgent):
        def sense(self):
            return [coming.pop(0)] if coming else []

        def sweep(self, room):
            swept.append(room)

    (tmp_path / "m.asl").write_text(text)
    model = mesa.Model(rng=1)
    truth = {"isDirty": lambda room: True}
    world = Environment(model, truth=truth, rates={"isDirty": 0.1}, **environment)
    maid = Maid(model, world, tmp_path / "m.asl", name="m")
    for _ in range(steps):
        maid.step()
    output = capsys.readouterr()
    return [line[4:] for line in (output.out + output.err).splitlines()], swept


@pytest.mark.parametrize(
    "text",
    [
        "!g. +!g : isDirty(livingroom) <- sweep(livingroom).",
        "!g. +!g : isdirty(R) <- sweep(R).",
        "+isDirty(livingRoom) <- sweep(livingRoom).",
        '+isDirty("LivingRoom") <- sweep("LivingRoom").',
        "room(livingRoom). !g. +!g : isDirty(R) & room(R) <- sweep(R).",
    ],
)
def test_a_name_with_capitals_is_found_however_the_program_spells_it(text, tmp_path, capsys):
    assert housework(tmp_path, capsys, text, parse("isDirty(LivingRoom)")) == ([], ["LivingRoom"])


@pytest.mark.parametrize("room", ["hall", '"Hall"'])
def test_a_sensed_value_with_capitals_is_found_too(room, tmp_path, capsys):
    text = f"+nextRoom({room}) <- sweep({room})."
    assert housework(tmp_path, capsys, text, {"nextRoom": "Hall"}) == ([], ["Hall"])


def test_a_spelling_that_was_assumed_wrongly_is_reported_and_mended(tmp_path, capsys):
    text = "!g. +!g : isDirty(hall) <- sweep(hall). +!g <- .wait(100); !g."
    (warning,), swept = housework(tmp_path, capsys, text, {}, parse("isDirty(Hall)"))
    assert 'write "Hall"' in warning
    assert swept == ["Hall"]


def test_two_names_that_differ_only_in_case_are_refused(tmp_path, capsys):
    with pytest.raises(InputError, match="both hall and Hall"):
        housework(tmp_path, capsys, "", objects=["hall", "Hall"])


@pytest.mark.parametrize(
    ("talks", "hearers"), [({}, ["py"]), ({"talks": True}, ["asl", "py"]), ({"talks": False}, [])]
)
def test_a_program_gets_and_sends_routine_news_only_if_told_to(talks, hearers, tmp_path):
    (tmp_path / "a.asl").write_text("")
    model, post = mesa.Model(rng=1), Post()
    world = BlockWorld(BlockSettings(start=[["A", "B"]], sight=1.0, goal=None))
    seer = BDIAgent(model, world, Plans(), name="seer", post=post, **talks)
    program = BDIAgent(model, world, tmp_path / "a.asl", name="asl", post=post, **talks)
    BDIAgent(model, world, Plans(), name="py", post=post)
    model.agents.do("step")
    assert [message.receiver for message, _ in seer.journal.sent] == hearers
    assert bool(program.journal.sent) == ("asl" in hearers)


MODEL = """
import mesa
from pathlib import Path
from mesa_hunch.agents import BDIAgent
from mesa_hunch.worlds import Environment

class Clerk(BDIAgent):
    def stamp(self, count):
        self.model.stamps += count

class Office(mesa.Model):
    def __init__(self, rng=None):
        super().__init__(rng=rng)
        self.stamps = 0
        world = Environment(self, truth={"closed": lambda: False}, rates={"closed": 0.1})
        Clerk(self, world, Path(__file__).with_name("clerk.asl"))

    def step(self):
        self.agents.do("step")
"""


def test_a_mesa_model_is_compared_but_never_across_two_versions_of_its_program(hunch, monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    Path("office.py").write_text(MODEL)
    Path("clerk.asl").write_text('{ include("work.asl") } !work.')
    Path("work.asl").write_text("+!work : ~closed <- stamp(2); !work. +!work.")
    office = import_module("office").Office
    before = module_digests(["office"], None)
    table = compare(
        office, strategies=["reason", "hybrid"], metric="stamps", seeds=1, steps=3, jobs=1
    )
    assert dict(zip(table["strategy"], table["stamps"], strict=True)) == {"reason": 0, "hybrid": 6}
    Path("work.asl").write_text("+!work <- stamp(1).")
    assert module_digests(["office"], None) != before
