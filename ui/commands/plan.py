"""`hunch plan`: the moves that solve a block problem."""

from __future__ import annotations

import signal
from pathlib import Path
from typing import Annotated

import typer

from ..terminal import say, say_json


def plan(
    problem_file: Annotated[
        Path, typer.Argument(metavar="PROBLEM.pddl", help="A block problem. No domain is needed.")
    ],
    optimal: Annotated[
        bool, typer.Option("--optimal", help="Find the fewest moves, however long that takes.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Plan the moves for a block problem in PDDL."""
    from ...worlds.blocks.planning.pddl import read_problem
    from ...worlds.blocks.planning.planner import plan_moves

    problem = read_problem(problem_file)
    obstacle = problem.goal.obstacle()
    # The optimal search can stay in compiled code for minutes, where Python would not see Ctrl-C.
    usual_handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        moves = [] if obstacle else plan_moves(problem.start, problem.goal, optimal)
    finally:
        signal.signal(signal.SIGINT, usual_handler)
    if as_json:
        # PDDL ignores case, and its tools print names in lower case.
        named = [[block.lower(), destination.lower()] for block, destination in moves]
        cause = {"cause": obstacle} if obstacle else {}
        held = {"put_down_first": problem.held.lower()} if problem.held else {}
        say_json({"solvable": obstacle is None, "moves": named, **cause, **held})
    elif obstacle:
        say(f"Unsolvable: {obstacle}.")
    else:
        if problem.held:
            say(f"First put {problem.held}, which is in the hand, down on the table.")
        lines = [f"{number}. move {move[0]} to {move[1]}" for number, move in enumerate(moves, 1)]
        count = f"{len(moves)} move{'' if len(moves) == 1 else 's'}"
        ending = f"{count}, the fewest possible." if optimal else f"{count}."
        say("\n".join([*lines, ending if moves else "No moves: the goal already holds."]))
