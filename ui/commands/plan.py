"""`hunch plan`: the actions that solve a problem in PDDL."""

from __future__ import annotations

import signal
from pathlib import Path
from typing import Annotated, Any

import typer

from ..terminal import say, say_json
from ..text.wording import counted
from .options import Json


def plan(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="[DOMAIN.pddl] PROBLEM.pddl", help="A block problem needs no domain."
        ),
    ],
    optimal: Annotated[
        bool,
        typer.Option(
            "--optimal", help="With no domain: the fewest moves, however long that takes."
        ),
    ] = False,
    as_json: Json = False,
) -> None:
    """Plan the actions for a problem in PDDL."""
    from ...reasoning.errors import InputError

    if len(files) > 2:
        raise InputError(f"give a domain and one problem, not {len(files)} files")
    if len(files) == 2 and optimal:
        raise InputError("--optimal is only for a block problem, given without its domain")
    facts, lines = _general(*files) if len(files) == 2 else _of_blocks(files[0], optimal)
    say_json(facts) if as_json else say("\n".join(lines))


def _general(domain: Path, problem: Path) -> tuple[dict[str, Any], list[str]]:
    from ...agents.declared.assumptions import NoPlan
    from ...agents.declared.offline import first_plan
    from ...worlds.declared.pddl.files import read_pddl

    try:
        found = first_plan(read_pddl(domain, problem).grounded)
    except NoPlan as cause:
        facts = {"solvable": False if cause.is_proved else None, "actions": [], "cause": str(cause)}
        return facts, [f"{'Unsolvable' if cause.is_proved else 'No plan was found'}: {cause}."]
    actions = [[step.name, *step.words] for step in found.steps]
    assumes = {str(literal): round(share, 2) for literal, share in found.assumptions.items()}
    # This is the form of the planning competitions, which validators read.
    lines = [f"({' '.join(action)})" for action in actions]
    lines += [f"; {counted(len(actions), 'action')}, cost {found.cost:g}."]
    lines += [
        f"; Assumes {one}, as in about {share:.0%} of starts." for one, share in assumes.items()
    ]
    lines += ["; `hunch run` with the same files looks, and plans again."] * bool(assumes)
    solvable = None if assumes else True
    return {"solvable": solvable, "actions": actions, "cost": found.cost, "assumes": assumes}, lines


def _of_blocks(path: Path, optimal: bool) -> tuple[dict[str, Any], list[str]]:
    from ...worlds.blocks.planning.pddl import read_problem
    from ...worlds.blocks.planning.planner import plan_moves

    problem = read_problem(path)
    obstacle = problem.goal.obstacle()
    # The optimal search can stay in compiled code for minutes, where Python would not see Ctrl-C.
    usual_handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        moves = [] if obstacle else plan_moves(problem.start, problem.goal, optimal)
    finally:
        signal.signal(signal.SIGINT, usual_handler)
    # PDDL ignores case, and its tools print names in lower case.
    named = [[block.lower(), destination.lower()] for block, destination in moves]
    cause = {"cause": obstacle} if obstacle else {}
    held = {"put_down_first": problem.held.lower()} if problem.held else {}
    facts = {"solvable": obstacle is None, "moves": named, **cause, **held}
    if obstacle:
        return facts, [f"Unsolvable: {obstacle}."]
    lines = [f"First put {problem.held}, which is in the hand, down on the table."] * bool(held)
    lines += [f"{number}. move {move[0]} to {move[1]}" for number, move in enumerate(moves, 1)]
    ending = counted(len(moves), "move") + (", the fewest possible." if optimal else ".")
    return facts, [*lines, ending if moves else "No moves: the goal already holds."]
