"""Scenes and curves drawn by matplotlib, as a GIF and in a notebook."""

from xml.etree import ElementTree

import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from PIL import Image

from mesa_hunch.reasoning import InputError
from mesa_hunch.scenarios import HunchModel, Run, run_scenario
from mesa_hunch.ui import draw_accuracy, draw_beliefs, draw_scene, draw_world, save_gif
from mesa_hunch.ui.drawing.style import STYLES
from mesa_hunch.worlds import Scene, Shape

SVG = "{http://www.w3.org/2000/svg}"


def axes():
    return Figure().subplots()


def test_odd_text_and_colours_are_drawn_as_text():
    label = '"><b>$x^$</b>'
    scene = Scene(2, 1, [Shape("rect", 0, 0, 2, 1, label, note=" ", colour='"/><script>')])
    picture = ElementTree.fromstring(scene._repr_svg_())
    assert picture.find(f".//{SVG}text").text == label
    assert picture.find(f".//{SVG}rect").get("fill") == STYLES["plain"].fill
    draw_scene(scene, axes()).figure.draw_without_rendering()


def test_matplotlib_draws_each_block_in_the_look_of_its_status(eventful):
    ax = axes()
    assert draw_beliefs(eventful.folder, ax, agent="ben", step=2) is ax
    boxes = [patch for patch in ax.patches if hasattr(patch, "get_boxstyle")]
    assert [(box.get_x(), box.get_y(), to_hex(box.get_facecolor())) for box in boxes[1:]] == [
        (shape["x"], shape["y"], STYLES[shape["status"]].fill)
        for shape in eventful.scene(2, 1)["shapes"][1:]
        if shape["kind"] == "rect"
    ]


def test_a_model_a_world_and_a_saved_run_draw_alike(save_run):
    def corners(ax):
        return [round(one, 3) for patch in ax.patches for one in patch.get_extents().bounds]

    model, folder = HunchModel("sussman"), save_run("sussman").folder
    start = pytest.approx(corners(draw_world(folder, axes(), step=1)), abs=0.1)
    assert corners(draw_world(model.world, axes())) == start
    model.run_model()
    for draw in (draw_world, draw_beliefs):
        assert corners(draw(model, axes())) == pytest.approx(corners(draw(folder, axes())), abs=0.1)
    assert corners(draw_world(model, axes())) != start
    with pytest.raises(InputError, match="only a saved run"):
        draw_world(model, axes(), step=1)
    with pytest.raises(InputError, match="kept no log"):
        draw_accuracy(Run(model.summary()), axes())


@pytest.mark.parametrize("probes", [False, True])
def test_the_curves_end_at_the_summarys_figures(eventful, probes):
    summary = eventful.events[-1]["summary"]
    tally = summary["probes"] if probes else summary
    expected = {
        name: one["accuracy"] for name, one in tally["by_source"].items() if one["answered"]
    }
    lines = draw_accuracy(eventful.folder, axes(), probes=probes).lines
    ends = {line.get_label().split()[0]: line.get_ydata()[-1] for line in lines}
    assert ends == pytest.approx(expected | {"coverage": tally["coverage"]}, abs=1e-6)


def test_a_gif_has_a_frame_for_each_step_and_the_end(hunch, save_run, tmp_path):
    run = save_run("sussman")
    assert hunch("view", run.folder, "--gif", "all.gif").code == 0
    assert Image.open("all.gif").n_frames == len(run.steps) + 1
    assert Image.open(save_gif(run.folder, tmp_path / "short.gif", max_frames=1)).n_frames == 2


def test_notebooks_get_pictures(tmp_path):
    def pictures(html):
        return ElementTree.fromstring(f"<div>{html}</div>").findall(f".//{SVG}svg")

    model = HunchModel("sussman", name="<b>x")
    (world,) = pictures(model.world._repr_svg_())
    assert sorted(text.text for text in world.iter(f"{SVG}text")) == ["A", "B", "C"]
    assert len(pictures(model._repr_html_())) == 3
    assert len(pictures(run_scenario("sussman", out=tmp_path)._repr_html_())) == 3
    assert "<th>cost</th>" in run_scenario("sussman")._repr_html_()
