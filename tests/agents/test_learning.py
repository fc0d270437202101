"""Experience in a user's own model: tables, `remember`, sharing, and what a comparison shows."""

import re
import runpy
from pathlib import Path

import mesa
import pandas as pd
import pytest

from mesa_hunch.agents import BDIAgent, Plans, SharedExperience
from mesa_hunch.reasoning import InputError, parse
from mesa_hunch.scenarios import compare, record
from mesa_hunch.scenarios.log.reader import RunLog
from mesa_hunch.worlds import Do, Environment, Predicate

PAST = pd.DataFrame({"spots": [True, False] * 10, "ill": [True, False] * 10})
plans = Plans()


@plans.achieve(object)
def diagnose(mind, goal):
    while True:
        ill = yield mind.ask("ill")
        yield Do("treat", bool(ill))
        mind.remember()
        mind.forget()


class Doctor(BDIAgent):
    def sense(self):
        return (
            [parse("spots")] if self.model.ill else [] if self.model.closed else [parse("~spots")]
        )

    def treat(self, ill):
        self.model.right += ill == self.model.ill
        return [parse("ill" if self.model.ill else "~ill")]


class Clinic(mesa.Model):
    """A new patient comes in each step, and has spots just if they are ill."""

    def __init__(self, table=None, doctors=1, closed=(), rng=0):
        super().__init__(rng=rng)
        self.ill, self.right, self.closed = False, 0, closed
        world = Environment(self, truth={"ill": lambda: self.ill}, closed=closed, steady=True)
        self.table = SharedExperience() if isinstance(table, str) and table == "shared" else table
        self.doctors = [
            Doctor(self, world, plans, [object()], experience=self.table) for _ in range(doctors)
        ]

    def step(self):
        self.ill = self.random.random() < 0.5
        self.agents.do("step")


def table_of(agent):
    return agent.mental_state.history.experience


@pytest.mark.parametrize("as_file", [False, True])
def test_a_table_is_used_from_the_first_step_and_is_read_once(as_file, tmp_path):
    PAST.to_csv(tmp_path / "past.csv", index=False)
    model = Clinic(tmp_path / "past.csv" if as_file else PAST, doctors=2)
    assert table_of(model.doctors[0]) is table_of(model.doctors[1])
    run = record(model, 6, out=tmp_path / "run", page=False)
    assert (model.right, set(run.decisions["method"])) == (12, {"kernel"})
    mind = RunLog(tmp_path / "run").step(1).agents[0]
    reminders = mind.questions[0].account.remembered
    assert reminders and all(one.held == mind.questions[0].truth for one in reminders)
    assert set(mind.memories) == {str(one.row) for one in reminders}
    assert [len(table_of(doctor)) for doctor in model.doctors] == [25, 25]
    assert len(PAST) == 20


@pytest.mark.parametrize("closed", [(), ["spots"]])
def test_each_remembered_state_is_one_case(closed):
    model, cases = Clinic("shared", closed=closed, rng=3), []
    for _ in range(12):
        model.step()
        cases.append(model.ill)
    assert len(set(cases[:3])) == 2 and not cases[0] == cases[1] == cases[2]
    assert model.table.to_frame().to_dict("list") == {"ill": cases[:-1], "spots": cases[:-1]}


def test_a_shared_table_gets_the_states_of_all_and_can_be_saved(tmp_path):
    model = Clinic("shared", doctors=3)
    record(model, 5)
    assert len(table_of(model.doctors[0])) == 12
    assert table_of(model.doctors[0]) is table_of(model.doctors[2])
    model.table.to_frame().to_csv(tmp_path / "learned.csv")
    again = Clinic(tmp_path / "learned.csv", rng=5)
    record(again, 5)
    assert again.right == 5
    with pytest.raises(InputError, match="serves one model"):
        Clinic(model.table)


def test_an_agent_that_begins_with_nothing_learns_and_the_curve_shows_it():
    episodes = record(Clinic(doctors=2), 30).summary["episodes"]
    assert [(one["episode"], one["steps"], one["guesses"]) for one in episodes] == [
        (n, 1, 2) for n in range(1, 30)
    ]
    assert all(one["guess_accuracy"] == 1 for one in episodes[10:])


def test_a_comparison_finds_that_agents_learn_and_runs_them_without(tmp_path):
    runs = compare(
        Clinic, strategies=["hybrid"], metric="right", seeds=2, steps=20, jobs=1, baselines=True
    )
    means = runs.groupby("strategy")["right"].mean()
    assert means["hybrid"] >= 17 > 13 >= means["hybrid with no experience"]


def test_an_imposed_count_keeps_the_first_states_of_a_table():
    class Taught(Clinic):
        def __init__(self, rng=0):
            super().__init__(PAST, rng=rng)
            self.states = len(table_of(self.doctors[0]))

    vary = {"experience": [0, 4]}
    runs = compare(
        Taught, strategies=["hybrid"], metric="states", vary=vary, seeds=1, steps=1, jobs=1
    )
    assert runs["states"].tolist() == [0, 4]


def test_a_model_may_begin_an_agents_episode():
    model = Clinic()
    model.step()
    model.doctors[0].begin_episode()
    assert table_of(model.doctors[0]).state(0) == dict.fromkeys(
        map(parse, ["spots", "ill"]), model.ill
    )
    assert len(model.doctors[0].beliefs) == 0


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"il": [True]}, "experience: il is not an atom of this world: did you mean 'ill'"),
        ({"ill(3)": [True]}, "does not take 1 argument"),
        ("absent.csv", "absent.csv"),
        (5, "no earlier states to show: give a table"),
    ],
)
def test_a_table_that_does_not_fit_is_refused(table, cause):
    with pytest.raises((InputError, OSError), match=cause):
        Clinic(table)


class Picker(BDIAgent):
    """Each meets mushrooms of its own. Those with spots are red, and the others are brown."""

    def sense(self):
        self.place = self.unique_id, self.model.steps
        yield {"place": self.place}
        yield from [spotted(self.place)] * self.model.has_spots(*self.place)

    def cut(self):
        return flesh(self.place, self.model.flesh(*self.place))


spotted, flesh, picking = Predicate("spotted"), Predicate("flesh"), Plans()


@picking.achieve(object)
def pick(mind, goal):
    while True:
        place = mind.values["place"]
        yield mind.ask(flesh(place, "red"))
        yield Do("cut")
        mind.remember(place)


class Wood(mesa.Model):
    def __init__(self, table=None):
        super().__init__(rng=0)
        truth = {flesh: lambda x, y, colour: self.flesh(x, y) == colour}
        world = Environment(self, truth=truth, closed=[spotted], one_valued=[flesh])
        self.table = SharedExperience(table)
        for _ in range(3):
            Picker(self, world, picking, [object()], experience=self.table)

    def has_spots(self, x, y):
        return (x + y) % 2

    def flesh(self, x, y):
        return "red" if self.has_spots(x, y) else "brown"

    def step(self):
        self.agents.do("step")


def test_what_is_learned_of_some_things_is_applied_to_others(tmp_path):
    run = record(model := Wood(), 6, out=tmp_path, page=False)
    table = model.table.to_frame()
    assert (sorted(table), len(table)) == (["flesh(brown)", "flesh(red)", "spotted"], 15)
    assert (
        table["spotted"].tolist()
        == table["flesh(red)"].tolist()
        == (~table["flesh(brown)"]).tolist()
    )
    assert run.decisions.query("step > 3")["right"].all()
    asked = RunLog(tmp_path).step(6).agents[0].questions[0]
    assert {one.held for one in asked.account.remembered} == {asked.truth}
    assert record(Wood(table), 2).decisions["right"].all()
    with pytest.raises(InputError, match=r"of cases that 2 argument.s. name, and this is of whole"):
        next(iter(model.agents)).mental_state.remember()


def market_with(old, new):
    source = (Path(__file__).parents[2] / "examples" / "market.py").read_text("utf-8")
    assert old in source
    exec(source.replace(old, new), names := {"__name__": "market"})
    return names["WiseMarket"](rng=1)


@pytest.mark.parametrize("wait", ["", "yield; "])
def test_remembering_a_value_that_has_moved_on_is_refused(wait):
    market = market_with("mind.remember(cask)", wait + 'mind.remember(mind.values["cask"])')
    with pytest.raises(InputError, match=r"the value 'cask' has moved on to \d+, but the case"):
        record(market, 3)


def test_the_learned_chances_of_a_casks_grapes_sum_to_at_most_1():
    market = market_with(", rates={grape: 1 / 3}", "")
    for _ in range(8):
        market.step()
        for merchant in market.agents:
            assert sum(one.answer.chance for one in merchant.journal.asked.values()) < 1.0001


def test_a_case_that_was_only_asked_about_or_is_named_by_two_values_is_guarded_too():
    class Walker(BDIAgent):
        def sense(self):
            yield {"x": 0, "y": self.model.steps, "tool": object()}
            yield spotted(0, self.model.steps)

    @(slips := Plans()).achieve(object)
    def slip(mind, goal):
        yield mind.ask(flesh(0, mind.values["y"], "red"))
        yield
        mind.remember((mind.values["x"], mind.values["y"]))

    model = Wood()
    Walker(model, next(iter(model._bdi_roster.agents.values())), slips, [object()])
    with pytest.raises(
        InputError, match="'y' has moved on to 0,2, but the case that is over is 0,1"
    ):
        record(model, 2)


def test_a_case_that_was_only_watched_may_be_remembered():
    class Watcher(Picker):
        def sense(self):
            yield from super().sense()
            yield {"shown": (shown := (100, self.model.steps + 50))}
            yield flesh(shown, "red")

    @(watching := Plans()).achieve(object)
    def watch(mind, goal):
        while True:
            yield Do("cut")
            mind.remember(mind.values["shown"])

    model = Wood()
    watcher = Watcher(model, next(iter(model._bdi_roster.agents.values())), watching, [object()])
    record(model, 4)
    assert len(table_of(watcher)) == 3


@pytest.mark.parametrize("closed", [(), ["spots"]])
def test_a_thing_that_comes_round_again_has_each_outcome_beside_its_own_signs(closed):
    class Nurse(BDIAgent):
        def sense(self):
            if self.ill or not closed:
                yield parse("spots(ann)" if self.ill else "~spots(ann)")

        def treat(self):
            return parse("ill(ann)" if self.ill else "~ill(ann)")

    @(rounds := Plans()).achieve(object)
    def visit(mind, goal):
        while True:
            yield Do("treat")
            mind.remember("ann")

    model, table = mesa.Model(rng=0), SharedExperience()
    nurse = Nurse(model, Environment(model, closed=closed), rounds, [object()], experience=table)
    days = [False, True, False, True, True, False, False]
    for nurse.ill in days:
        nurse.step()
    assert table.to_frame().to_dict("list") == {"ill": days[:-1], "spots": days[:-1]}


def test_a_program_remembers_too(tmp_path):
    (program := tmp_path / "a.asl").write_text("+place(X,Y) <- cut; .remember(X,Y).")
    model = Wood()
    world, own = next(iter(model._bdi_roster.agents.values())), SharedExperience()
    Picker(model, world, program, experience=own)
    record(model, 5)
    assert own.to_frame()["spotted"].tolist() == [True, False, True, False]


def test_the_how_to_adds_few_lines_and_its_merchants_learn():
    root = Path(__file__).parents[2]
    page, example = root / "docs" / "learning.md", root / "examples" / "market.py"
    _, added, *_ = re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    lines = list(filter(None, added.splitlines()))
    assert len(lines) <= 25
    assert set(lines) <= set(example.read_text("utf-8").splitlines())
    market = runpy.run_path(str(example))["WiseMarket"](rng=10_000)
    assert record(market, 15).summary["metrics"]["sold"] > 30  # The commonest grape sells 18 of 45.
