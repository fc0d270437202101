"""The scenes with which the worlds describe themselves."""

from itertools import combinations, pairwise

from hypothesis import given
from hypothesis import strategies as st
from support import legal_supports
from switches import p, q, r, s

from mesa_hunch.reasoning import Atom, Laws
from mesa_hunch.scenarios import HunchModel
from mesa_hunch.worlds import Costs, Opinion, Opinions, Rules
from mesa_hunch.worlds.blocks.picture import block_scene
from mesa_hunch.worlds.blocks.vocabulary import block_atoms, block_names, on, state_of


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
