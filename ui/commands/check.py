"""`hunch check`: whether the beliefs in a file can all be true."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

from ...reasoning.errors import InputError
from ...reasoning.files.dimacs import variable
from ...reasoning.names import resolve
from ...reasoning.provers.proofs import proof_lines
from ...reasoning.reasoners import REASONERS
from ..knowledge import KnowledgeBase
from ..terminal import say, say_json
from .options import Json

DEFAULT_BUDGET = 10_000_000


def _budget(text: str | int) -> int | None:
    if str(text).strip().lower() == "none":
        return None
    try:
        steps = int(text)
    except ValueError:
        steps = -1
    if steps < 0:
        raise typer.BadParameter(f"expected a whole number, 0 or more, or none; got {text!r}")
    return steps


KnowledgeFile = Annotated[
    Path,
    typer.Argument(
        metavar="KB",
        help="A formula a line, a table of formula and truth value, DIMACS, or a PDDL start.",
    ),
]
Blocks = Annotated[
    str | None,
    typer.Option(metavar="A,B,C", help="Add the laws of these blocks, and read English too."),
]
Objects = Annotated[
    str | None,
    typer.Option(
        metavar="a,b,c",
        help="What forall and exists range over. By default, every argument that is named.",
    ),
]
ReasonerName = Annotated[str, typer.Option(help="resolution, sat, or module:Class.")]
Budget = Annotated[
    int | None,
    typer.Option(parser=_budget, metavar="N", help="Steps for each proof, or none for no limit."),
]
ShowProof = Annotated[bool, typer.Option("--proof", help="Verify each proof, and show it.")]


def check(
    knowledge_file: KnowledgeFile,
    blocks: Blocks = None,
    objects: Objects = None,
    reasoner: ReasonerName = "resolution",
    budget: Budget = DEFAULT_BUDGET,
    show_proof: ShowProof = False,
    as_json: Json = False,
) -> None:
    """Find a model of the beliefs, or the lines that conflict."""
    make_reasoner = resolve("reasoner", reasoner, REASONERS)
    if not hasattr(make_reasoner, "check"):
        raise InputError(f"the reasoner {reasoner!r} has no method check(budget)")
    knowledge = KnowledgeBase(knowledge_file, blocks, objects)
    checker = make_reasoner(knowledge.laws)
    checker.load(knowledge.formulas)
    found = checker.check(budget)

    report: dict[str, Any] = {"consistent": found.consistent}
    if found.consistent:
        # A declared variable that is in no clause may have either value.
        model = dict.fromkeys(map(variable, range(1, knowledge.variables + 1)), False)
        report["model"] = {str(atom): value for atom, value in {**model, **found.model}.items()}
    elif found.consistent is False:
        report["conflict"] = knowledge.conflict(found.conflict)
    report |= {"beliefs": len(knowledge.formulas), "work": found.work}
    if show_proof:
        report["proof"] = found.proof and knowledge.verified(found.proof)

    if as_json:
        say_json(report)
    elif found.consistent:
        true = ", ".join(atom for atom, value in report["model"].items() if value)
        say(f"Consistent. True in one model: {true or 'no atom'}")
    elif found.consistent is None:
        say(f"Unknown: {found.work:,} steps were not enough. Give a larger --budget.")
    else:
        knowledge.say_conflict(report["conflict"])
        if report.get("proof"):
            say("\n".join(proof_lines(report["proof"])))
