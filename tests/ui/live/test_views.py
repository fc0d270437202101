"""The views for a SolaraViz app of the user's own."""

import runpy
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import pytest
from support import lacking

from mesa_hunch.scenarios import record, run_scenario


@pytest.fixture(autouse=True)
def live_extra():
    if not find_spec("solara"):
        lacking("the live extra is not installed")


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_live_model_counts_only_real_steps_from_any_thread_and_shows_its_end():
    from mesa.visualization.utils import update_counter

    from mesa_hunch.ui.live import LiveModel

    model, updates = LiveModel("fog", probes=0), update_counter.value
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda _: model.step(), range(60)))
    model.step()
    assert model.summary() == run_scenario("fog", probes=0).summary
    assert model.steps == model.clock < 60
    assert update_counter.value > updates


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::DeprecationWarning")
def test_the_parts_work_in_a_users_own_app():
    import ipyvuetify
    import solara
    from mesa.visualization import SolaraViz

    from mesa_hunch.ui.live import AccuracyView, LiveModel, MindView, WorldView

    model = LiveModel("sussman", seed=1)
    model.step()
    page = SolaraViz(
        model, components=[WorldView, MindView, AccuracyView], model_params={"source": "team"}
    )
    _, rendered = solara.render(solara.AppLayout(children=[page]), handle_error=False)

    def html():
        cells = rendered.find(solara.widgets.GridLayout).widget.items
        return "".join(cell.children[-1].html for cell in cells)

    assert all(text in html() for text in ("agent1", "Intentions", "Accuracy so far"))
    rendered.find(ipyvuetify.Btn, children=["Reset"]).widget.click()
    assert "No step has been taken yet." in html()
    assert "agent1" not in html()
    rendered.close()


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::DeprecationWarning")
def test_the_parts_work_on_a_users_own_model():
    import ipyvuetify
    import solara
    from mesa.visualization import SolaraViz

    from mesa_hunch.ui.live import AccuracyView, MindView, WorldView

    kind = runpy.run_path(str(Path(__file__).parents[3] / "examples/evacuation.py"))["Evacuation"]
    page = SolaraViz(kind(people=3, size=6, rng=2), components=[WorldView, MindView, AccuracyView])
    _, rendered = solara.render(solara.AppLayout(children=[page]), handle_error=False)
    for _ in range(2):
        rendered.find(ipyvuetify.Btn, children=["Step"]).widget.click()
    cells = rendered.find(solara.widgets.GridLayout).widget.items
    html = "".join(cell.children[-1].html for cell in cells)
    rendered.close()
    run = record(kind(people=3, size=6, rng=2), 2)
    actions = run.steps.query("step == 2").set_index("agent").action
    assert "Step 2" in html and f"<code>{actions[min(actions.index)]}</code>" in html
    assert f"/{run.summary['questions']}</small>" in html
