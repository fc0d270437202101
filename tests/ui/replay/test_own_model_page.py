"""The replay page of a user's own model, whose agents come and go."""

import runpy
from pathlib import Path

import mesa
import networkx as nx
import pytest
from mesa.discrete_space import CellAgent, Network, OrthogonalMooreGrid

from mesa_hunch.agents import BDIAgent, Plans
from mesa_hunch.scenarios import record
from mesa_hunch.scenarios.log.reader import RunLog
from mesa_hunch.ui import Replay
from mesa_hunch.ui.text.pairs import cost_comparison
from mesa_hunch.worlds import Environment, Predicate

EVACUATION = Path(__file__).parents[3] / "examples" / "evacuation.py"
Evacuation = runpy.run_path(str(EVACUATION))["Evacuation"]


def test_the_grid_is_drawn_and_an_agent_is_shown_only_while_it_is_there(replay, tmp_path):
    model = Evacuation(people=4, size=8, arrivals=1, rng=2)
    numbers = [str(agent.unique_id) for agent in model.agents if len(agent.cell.agents) == 1]
    record(model, 16, out=tmp_path, page=False)
    steps = list(RunLog(tmp_path).steps())
    born = {one.name: step.step for step in steps for one in step.born}
    name, died = next((n, step.step) for step in steps[:-1] for n in step.died if n in born)

    page = replay(tmp_path, step=1, agent=name)
    shapes = page.locator("[data-slot=world] g[data-name]")
    assert set(numbers) <= set(shapes.evaluate_all("all => all.map((one) => one.dataset.name)"))
    assert shapes.count() > 64
    for step, words in [(1, "is not followed yet"), (born[name], "walk("), (died + 1, "has left")]:
        page.evaluate(f"location.hash = 'step={step}&agent={name}'")
        page.wait_for_selector(f"body[data-step='{step}']")
        assert words in page.inner_text("[data-slot=headline]")
        if step == born[name]:
            assert "breath" in page.inner_text("[data-part=Values]")
            assert "BDI agents" in page.inner_text("[data-slot=team]")


@pytest.mark.parametrize("follow", [0, 2])
def test_a_large_grid_fits_the_window(replay, tmp_path, follow):
    record(Evacuation(people=30, size=40, rng=2), 3, out=tmp_path, follow=follow, page=False)
    page = replay(tmp_path, step=2)
    boxes = [picture.bounding_box() for picture in page.locator(".picture").all()]
    assert len(boxes) == 2
    assert all(box["y"] + box["height"] < page.viewport_size["height"] for box in boxes)


def test_two_runs_part_where_an_agent_that_is_not_followed_differs(replay, tmp_path):
    class Pushed(Evacuation):
        def step(self):
            super().step()
            if self.steps == 2:
                self.agents[-1].cell = self.grid[0, 0]

    for name, kind in (("a", Evacuation), ("b", Pushed), ("c", Evacuation)):
        record(kind(people=4, size=8, rng=2), 3, out=tmp_path / name, follow=0, page=False)
    told = replay(tmp_path / "a", tmp_path / "b").inner_text("#parting")
    assert told.startswith("The runs part at step 3: their worlds differ")
    assert "The logs never part" in Replay(tmp_path / "a", tmp_path / "c").html


def test_a_plan_that_chose_by_chances_shows_the_chance_of_its_choice_first(replay, tmp_path):
    Minesweeper = runpy.run_path(str(EVACUATION.with_name("minesweeper.py")))["Minesweeper"]
    record(Minesweeper(size=4, mines=5, rng=0), 1, out=tmp_path, page=False)
    (mind,) = RunLog(tmp_path).step(1).agents
    chances = {
        one.formula: one.confidence if one.answer else 1 - one.confidence for one in mind.questions
    }
    safest, *_ = sorted(chances, key=chances.get)
    assert 0 < chances[safest] < 0.5
    shown = replay(tmp_path).locator(".cause:visible").all_inner_texts()
    assert shown[0].startswith(f"{safest} guessed: a chance of {chances[safest]:.0%}")
    assert len(shown) == 3 < len(chances)


def test_a_models_own_figures_and_its_agents_reasons_for_leaving_are_shown(replay, tmp_path):
    class Leaky(Evacuation):
        def step(self):
            super().step()
            if reason := {2: "<b>burned</b>", 4: "rescued"}.get(self.steps):
                BDIAgent.remove(self.agents.select(agent_type=BDIAgent)[-1], reason)

    metrics = {"people": lambda model: len(model.agents), "odd": lambda model: float("inf")}
    model = Leaky(people=4, size=12, arrivals=0, rng=2)
    run = record(model, 5, out=tmp_path, metrics=metrics, page=False)
    left = {
        one.reason: (step.step, one.name) for step in RunLog(tmp_path).steps() for one in step.left
    }
    page = replay(tmp_path)
    ringed = page.locator("[data-slot=world] g[aria-current=true]")
    assert ringed.get_attribute("data-agent") == page.input_value("#agent")
    for reason in ("rescued", "<b>burned</b>"):
        step, name = left[reason]
        page.get_by_role("button", name=f"left: {reason}").click()
        page.wait_for_selector(f"body[data-step='{step}'][data-agent='{name}']")
        assert page.inner_text(".revealed") == f"{reason}: {name}"
        assert ringed.get_attribute("data-agent") == name
        assert page.locator(".series h4 b").all_inner_texts() == [
            f"{run.metrics.people[step]:g}",
            "inf",
        ]
    page.keyboard.press("ArrowRight")
    page.get_by_text(f"{name} has left the model: {reason}, in step {step}.").first.wait_for()
    assert len(page.locator(".series polyline").get_attribute("points").split()) == 5


TOPMOST = """(text) => {
  const { x, y, width, height } = text.getBoundingClientRect();
  return document.elementFromPoint(x + width / 2, y + height / 2).closest("g").dataset.status;
}"""


@pytest.mark.parametrize("space", ["grid", "network"])
def test_a_space_has_axes_or_edges_and_no_dot_hides_a_guess(replay, tmp_path, space):
    class Walker(CellAgent, BDIAgent):
        pass

    wet, plans, model, graph = Predicate("wet"), Plans(), mesa.Model(rng=0), nx.wheel_graph(5)

    @plans.achieve(object)
    def wonder(mind, goal):
        yield mind.chance(wet(here))

    kind, shape = (OrthogonalMooreGrid, (3, 4)) if space == "grid" else (Network, graph)
    model.grid = kind(shape, random=model.random)
    here, world = list(model.grid)[2], Environment(model, cells={wet: lambda cell: False})
    Walker(model, world, plans, [object()]).cell = here
    model.step = lambda: model.agents.do("step")
    record(model, 1, out=tmp_path, page=False)
    picture = replay(tmp_path).locator("[data-slot=believed]")
    labels = set(picture.locator("text").all_text_contents())
    assert {"0", "1", "2", "3"} <= labels
    if space == "network":
        assert picture.locator("line, path").count() == graph.number_of_edges()
    guess = picture.locator("[data-status=guessed] text").all()
    assert [text.evaluate(TOPMOST) for text in guess] == ["guessed", "guessed"]


def test_agents_that_remember_have_a_learning_curve_and_two_runs_compare_metrics(tmp_path):
    market = runpy.run_path(str(EVACUATION.with_name("market.py")))["WiseMarket"]
    runs = {name: record(market(rng=1), 4, out=tmp_path / name) for name in "AB"}
    assert (runs["A"].folder / "replay.html").read_text("utf-8").count("<title>Episode 3:") >= 2
    sold = runs["A"].summary["metrics"]["sold"]
    told = cost_comparison({name: run.summary for name, run in runs.items()})
    assert told.startswith(f"In B against A: sold {sold} against {sold}. Both cost")
