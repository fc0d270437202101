"""The scenes of a goal and of an agent's beliefs."""

from switches import Switches, p, q

from mesa_hunch.agents import Answer, Source
from mesa_hunch.scenarios import HunchModel
from mesa_hunch.scenarios.log.recorder import Recorder
from mesa_hunch.scenarios.log.scenes import BeliefView, goal_scene
from mesa_hunch.scenarios.log.schema import to_line
from mesa_hunch.worlds import Shape
from mesa_hunch.worlds.blocks.vocabulary import block_names


def resting(shapes, blocks):
    """What each block is drawn on, read from the geometry alone. None is a question mark."""
    found = {}
    for shape in shapes:
        if shape.label in blocks:
            under = [one for one in shapes if one.x == shape.x and one.y < shape.y]
            label = max(under, key=lambda one: one.y).label if under else "Table"
            found[shape.label] = None if label == "?" else label
    return found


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


def test_an_answer_about_a_negated_atom_is_drawn():
    model = HunchModel("fog", sight=0.0, clues=0)
    view = BeliefView(model.world, model.team[0].mental_state, infers=False)
    atom = next(one for one in model.world.rules.laws.atoms if one.name == "on")
    answers = (Answer(atom, True, Source.GUESS), Answer(~atom, False, Source.GUESS))
    blank = view.scene()
    by_negation = view.scene(answers[1:])
    assert blank != by_negation == view.scene(answers[:1])
