"""Scenes of the worlds, and their drawing by matplotlib, as a GIF and in a notebook."""

from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from PIL import Image
from support import legal_supports
from switches import Switches, p, q, r, s

from mesa_hunch.reasoning import Atom, InputError, Laws
from mesa_hunch.scenarios import HunchModel, Run, run_scenario
from mesa_hunch.scenarios.log.recorder import Recorder
from mesa_hunch.scenarios.log.scenes import goal_scene
from mesa_hunch.scenarios.log.schema import to_line
from mesa_hunch.ui import draw_accuracy, draw_beliefs, draw_scene, draw_world, save_gif
from mesa_hunch.ui.drawing.style import STYLES
from mesa_hunch.worlds import Costs, Opinion, Opinions, Rules, Scene, Shape
from mesa_hunch.worlds.blocks.picture import block_scene
from mesa_hunch.worlds.blocks.vocabulary import block_atoms, block_names, on, state_of

SVG = "{http://www.w3.org/2000/svg}"


def axes():
    return Figure().subplots()


def resting(shapes, blocks):
    """What each block is drawn on, read from the geometry alone. None is a question mark."""
    found = {}
    for shape in shapes:
        if shape.label in blocks:
            under = [one for one in shapes if one.x == shape.x and one.y < shape.y]
            label = max(under, key=lambda one: one.y).label if under else "Table"
            found[shape.label] = None if label == "?" else label
    return found


def test_every_state_of_four_blocks_is_drawn_as_it_is_and_keeps_its_columns():
    columns = set()
    for supports in legal_supports("ABCD"):
        shapes = block_scene("ABCD", Opinions.of_state(state_of(supports))).shapes
        assert resting(shapes, supports) == supports
        columns |= {(one.label, one.x) for one in shapes if supports.get(one.label) == "Table"}
    assert len(columns) == 4


@given(st.data(), st.integers(1, 14))
def test_any_opinions_give_a_tidy_picture_that_claims_nothing_else(data, count):
    blocks = block_names(count)
    opinion = st.builds(Opinion, st.booleans(), st.just("guessed"), st.floats(0.5, 1))
    held = data.draw(st.dictionaries(st.sampled_from(block_atoms(blocks)), opinion, max_size=60))
    scene = block_scene(blocks, Opinions(held.get))
    assert sorted(one.label for one in scene.shapes if one.label in blocks) == sorted(blocks)
    for block, support in resting(scene.shapes, blocks).items():
        assert support is None or held[on(block, support)].value
    for one in scene.shapes:
        assert 0 <= one.x <= one.x + one.width <= scene.width
        assert 0 <= one.y <= one.y + one.height <= scene.height
    for a, b in combinations(scene.shapes, 2):
        assert min(a.x + a.width, b.x + b.width) <= max(a.x, b.x) or (
            min(a.y + a.height, b.y + b.height) <= max(a.y, b.y)
        )


def test_of_clashing_guesses_the_surest_are_drawn():
    guesses = {on("A", "B"): 0.9, on("B", "A"): 0.6, on("C", "B"): 0.7, on("C", "A"): 0.55}
    held = {atom: Opinion(True, "guessed", chance) for atom, chance in guesses.items()}
    shapes = block_scene("ABC", Opinions(held.get)).shapes
    assert resting(shapes, list("ABC")) == {"A": "B", "B": None, "C": "A"}


def test_a_believed_block_is_marked_wrong_exactly_when_it_is(eventful):
    statuses, blocks = set(), block_names(8)
    for step in eventful.steps:
        truth = resting([Shape(**one) for one in eventful.scene(step["step"])["shapes"]], blocks)
        for rank in range(4):
            shapes = [Shape(**one) for one in eventful.scene(step["step"], rank)["shapes"]]
            believed = resting(shapes, blocks)
            for shape in (one for one in shapes if one.label in blocks):
                support = believed[shape.label]
                right = "guessed" if shape.note else "known"
                mark = right if support == truth[shape.label] else "wrong"
                assert shape.status == ("unknown" if support is None else mark)
                statuses.add(shape.status)
    assert statuses >= {"known", "unknown", "wrong"}


def test_drawing_changes_nothing_in_the_run():
    plain, drawn = (
        HunchModel("fog", seed=2),
        HunchModel("fog", seed=2, observers=[Recorder(to_line)]),
    )
    plain.run_model()
    while drawn.running:
        drawn.believed_scene()
        drawn.step()
    assert drawn.summary() == plain.summary()


def test_a_large_team_is_drawn_without_inference(save_run):
    start, step, _ = save_run("fog", steps=1, sight=0.0, **{"team.size": 13}).events
    assert start["scenes_inferred"] is False
    for mind in step["agents"]:
        notes = {shape["note"] for shape in mind["scene"]["shapes"] if "note" in shape}
        assert notes <= {f"{one['confidence'] or 0:.0%}" for one in mind["questions"]}


def test_the_cave_shows_what_is_in_each_cell():
    world = HunchModel("wumpus", seed=1).world
    shapes = world.scene().shapes
    cells = {
        tuple(name.label.split(",")): cell for cell, name in pairwise(shapes) if "," in name.label
    }
    drawn = {
        Atom({"me": "at", "W": "wumpus"}.get(token.label, token.label), *place)
        for token in shapes
        for place, cell in cells.items()
        if token.kind == "circle"
        and cell.x < token.x < cell.x + cell.width
        and cell.y < token.y < cell.y + cell.height
    }
    assert drawn == {atom for atom in world.state if atom.name not in ("breeze", "stench")}


def test_a_world_with_no_drawing_lists_its_facts():
    held = {p: Opinion(True, "guessed", 0.7), q: Opinion(False), r: Opinion(False, "wrong")}
    scene = Rules(Laws(atoms=[p, q, r, s]), Costs()).picture(Opinions(held.get))
    assert [shape[5:8] for shape in scene.shapes] == [("p", "guessed", "70%"), ("~r", "wrong", "")]


def test_a_goal_lists_what_it_wants_false():
    assert [shape.label for shape in goal_scene(Switches(), p & ~q).shapes] == ["p", "~q"]


def test_the_same_beliefs_are_drawn_as_known_whether_or_not_the_agent_guesses():
    def known(strategy, seed):
        model = HunchModel("fog", seed=seed, strategy=strategy)
        model.team[0].decide()
        shapes = model.believed_scene().shapes
        return {one.label for one in shapes if one.status == "known"} & set(model.world.blocks)

    for seed in range(10):
        assert known("reason", seed) == known("hybrid", seed)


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
