"""Jason projects in a Python class that stands in for their environment."""

import json
import shutil
from pathlib import Path

import pytest

from mesa_hunch.agents import JasonProject
from mesa_hunch.reasoning import InputError
from mesa_hunch.scenarios import Run, compare, fork_run, record

EXAMPLE = Path(__file__).parents[3] / "examples" / "lost_things"
PROJECT = EXAMPLE / "lost_things.mas2j"


@pytest.fixture
def play(tmp_path, capsys):
    def run(env, steps=30, hidden=None, **programs):
        for name, text in programs.items():
            (tmp_path / f"{name}.asl").write_text(text)
        first, *more = (tmp_path / f"{name}.asl" for name in programs)
        model = JasonProject(first, env, hidden=hidden, more=more, rng=0)
        model.run = record(model, steps)
        out, err = capsys.readouterr()
        model.printed, model.warned = out.splitlines(), err
        return model

    return run


class Door:
    def __init__(self):
        self.open, self.log = False, []

    def percepts(self, agent):
        yield "door(open)" if self.open else "door(shut)[creak(2)]"
        if agent == "ann":
            yield from ['note("Hi there", [a, -2.5, at(1,2)])', "~locked"]

    def push(self, agent, *arguments):
        self.open = True
        self.log.append((agent, *arguments))

    def return_(self, agent):
        return False


def test_percepts_come_and_go_with_their_events_and_keep_their_terms(play):
    ann = """
    +note(T, [_, N, at(X, _)]) : ~locked & .string(T)
        <- .print(T, " ", N + X); push(a, [1, 2.5], "B").
    -door(S)[creak(C)] <- .print("no longer ", S, C).
    """
    bob = '+note(_, _) <- .print(leak). +door(open)[source(S)] <- .print("open by ", S).'
    model = play(Door, ann=ann, bob=bob)
    assert model.printed == [
        "[ann] Hi there -1.5",
        "[bob] open by percept",
        "[ann] no longer shut2",
    ]
    assert model.log == [("ann", "a", (1, 2.5), "B")]
    assert model.run.summary["steps"] == 2


def test_a_note_of_the_programs_outlasts_a_percept_of_the_same_name(play):
    ann = "!go. +!go <- +door(shut); +door(mine); push; .setof(S, door(S), L); .print(L)."
    assert play(Door, ann=ann).printed == ["[ann] [mine,open,shut]"]


def test_the_effects_of_an_action_are_handled_before_its_plan_goes_on(play):
    ann = "!go. +!go <- push; .print(late). +door(open) <- .drop_desire(go); .print(dropped)."
    assert play(Door, ann=ann).printed == ["[ann] dropped"]


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ("return", "return() failed"),
        ("fly(1)", "Door has no method fly"),
        ("return(1)", "not take 1"),
    ],
)
def test_an_action_that_fails_runs_the_failure_plan(play, action, cause):
    model = play(Door, ann=f"!go. +!go <- {action}. -!go[error_msg(M)] <- .print(M).")
    assert cause in model.printed[0]
    assert ("no method fly" in model.warned) == ("fly" in action)


def test_agents_are_created_and_killed_and_the_run_is_stopped(play, tmp_path):
    (tmp_path / "kid.asl").write_text("+door(shut) <- .send(ann, tell, born).")
    ann = """!go. +!go <- .create_agent(kid, "kid.asl").
    +born[source(K)] <- .kill_agent(K); .wait(500); .all_names(N); .print(N); .stopMAS(0, 3)."""
    model = play(Door, ann=ann)
    assert (model.printed, model.status) == (["[ann] [ann]"], 3)
    assert model.run.summary["left"] == {"killed": 1}


def test_an_environment_that_changes_by_itself_runs_until_it_says(play):
    class Clock:
        time, running = 0, True

        def percepts(self, agent):
            return f"tick({self.time})"

        def advance(self):
            self.time += 1
            self.running = self.time < 3

    model = play(Clock, ann="+tick(T) <- .print(T).")
    assert model.printed == ["[ann] 1", "[ann] 2", "[ann] 3"]
    assert model.run.metrics["time"].tolist() == [1, 2, 3]


def test_a_hidden_percept_is_guessed_scored_and_can_be_revealed(play):
    class Box:
        hidden, rates, objects, steady = ["full"], {"full": 0.8}, ["a", "b"], True

        def percepts(self, agent):
            return ["full(a)"]

        def shake(self, agent, box):
            return f"~full({box})"

    ann = """!go. +!go <- !say(b); shake(b); !say(b).
    +!say(B) : full(B) <- .print(yes). +!say(B) <- .print(no)."""
    model = play(Box, ann=ann)
    assert model.printed == ["[ann] yes", "[ann] no"]
    asked = model.run.decisions
    assert asked[["source", "truth", "confidence"]].values.tolist() == [
        ["guess", False, 0.8],
        ["belief", False, 1],
    ]
    assert play(Box, hidden=[], ann=ann).printed == ["[ann] no"] * 2


class Faulty(Door):
    given = "at(X)"

    def percepts(self, agent):
        return [self.given]


@pytest.mark.parametrize(
    ("env", "keywords", "cause"),
    [
        (Faulty, {}, "Faulty.percepts: 'at.X.' has a variable"),
        (type("Odd", (Faulty,), {"given": "at(("}), {}, "is not a literal"),
        (
            type("Bad", (Door,), {"push": lambda self, agent: 1 / 0}),
            {},
            r"test_projects.py, line \d+.*ZeroDiv",
        ),
        (object, {}, "needs a method percepts"),
        (Door(), {}, "expected a class"),
        ("absent.py:Door", {}, "absent.py: env: no such file"),
        (Door, {"hidden": ["dor"]}, "no program mentions 'dor': did you mean 'door'"),
    ],
)
def test_a_slip_in_the_class_is_named(play, env, keywords, cause):
    with pytest.raises(InputError, match=cause):
        play(env, ann="!go. +!go : door(_) | true <- push.", **keywords)


@pytest.mark.parametrize(
    "line", ["Town", 'my.pkg.Town(3, "a (b)", gui)', 'Town() at "localhost"', "Town(f(1), 2);"]
)
def test_the_skeleton_in_the_message_runs_as_it_is(hunch, line):
    Path("p.mas2j").write_text(f"MAS p {{\n environment: {line}\n agents: a; }}")
    Path("a.asl").write_text(
        "!go. +!go : not hungry <- walk(1, 1); pass; if (true) { eat; eat(1) }; .print(ok)."
    )
    refused = hunch("run", "p.mas2j")
    assert (
        refused.code == 2 and "p.mas2j, line 2" in refused.err and "expect: hungry" in refused.err
    )
    Path("env.py").write_text(refused.err.partition("\n")[2])
    assert "[a] ok" in hunch("run", "p.mas2j", "--env", "env.py:Town", "--no-logs").out


def test_a_class_gets_the_projects_arguments_and_may_define_internal_actions(hunch):
    Path("p.mas2j").write_text('MAS p { environment: E(3, gui, "x y") agents: a; }')
    Path("a.asl").write_text("+given(N) <- standin.twice(N, M); .print(M).")
    Path("time.py").write_text(
        "from mesa_hunch.agents.agentspeak import internal_action\n"
        "internal_action('standin.twice')(lambda n: 2 * n)\n"
        "class E:\n"
        "    def __init__(self, arguments, extra=0):\n"
        "        assert arguments[1:] == ['gui', 'x y']\n"
        "        self.n = arguments[0] + extra\n"
        "    def percepts(self, agent): return f'given({self.n})'\n"
    )
    finished = hunch(
        "run", "p.mas2j", "--env", "time.py", "--set", "extra=1", "--no-logs", "--quiet"
    )
    assert "[a] 8" in finished.out and "warning" not in finished.err


def test_programs_with_no_environment_are_recorded_like_any_model(hunch):
    Path("a.asl").write_text("!go. +!go <- .send(b, askOne, price(_), price(P)); .print(P).")
    Path("b.asl").write_text("price(3).")
    assert "[a] 3" in hunch("run", "a.asl", "b.asl", "--env", "none", "--out", "run").out
    assert Run.open("run").steps["messages"].sum() == 2
    assert fork_run("run", out="again").departure is None


def test_the_example_guesses_only_once_a_percept_is_hidden(hunch):
    def run(*more):
        return json.loads(hunch("run", PROJECT, "--env", "flat.py:Flat", "--json", *more).out)

    plain, hidden = run("--no-logs"), run("--set", "hidden=in", "--out", "run")
    assert (plain["questions"], plain["metrics"]["walked"]) == (0, 3)
    assert hidden["by_source"]["guess"]["answered"] > 10
    assert Run.open("run").steps["action"].str.startswith("take").sum() == 3
    fork = fork_run("run", 2, agent="robot", do="go(study)", out="fork")
    assert fork.departure is None and fork.steps["action"].dropna().iloc[0] == "go(study)"


def test_a_project_is_compared_and_an_edit_of_any_of_its_files_is_noticed(tmp_path, capsys):
    folder = shutil.copytree(EXAMPLE, tmp_path / "flat")

    def compared(**keywords):
        settings = {"env": "flat.py:Flat", "hidden": "in"}
        strategies, metric = ["reason", "hybrid"], ["-walked", "steps"]
        return compare(
            folder / PROJECT.name,
            strategies=strategies,
            metric=metric,
            settings=settings,
            jobs=1,
            **keywords,
        )

    means = compared(seeds=6).groupby("strategy")["walked"].mean()
    assert means["hybrid"] < means["reason"]
    assert "Goodbye" not in capsys.readouterr().out
    compared(seeds=1, out=tmp_path / "study")
    for name in ("flat.py", "robot.asl"):
        before = (folder / name).read_text()
        (folder / name).write_text(before + "\n")
        with pytest.raises(InputError, match="differs in code"):
            compared(seeds=1, out=tmp_path / "study")
        (folder / name).write_text(before)


def test_ranges_keep_a_variable_to_its_own_kind():
    asked = record(JasonProject(PROJECT, "flat.py:Flat", hidden="in", rng=0)).decisions["formula"]
    assert asked.str.fullmatch(r"in\((keys|glasses|phone),(?!keys|glasses|phone)\w+\)").all()
