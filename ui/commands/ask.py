"""`hunch ask`: puts questions to the beliefs in a file, as an agent would."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from ...reasoning.errors import InputError, placed
from ...reasoning.files.knowledge_files import read_questions
from ...reasoning.files.text_files import normalise
from ...reasoning.logic.formula import Formula, atoms_of
from ...reasoning.logic.parser import parse_as_written
from ...reasoning.names import listed
from ...reasoning.provers.proofs import proof_lines
from ...reasoning.provers.sat import SatReasoner
from ...reasoning.provers.verdicts import Outcome, Verdict
from ..knowledge import KnowledgeBase
from ..terminal import say, say_json
from ..text.wording import clip, counted
from .check import DEFAULT_BUDGET, Blocks, Budget, KnowledgeFile, Objects, ReasonerName, ShowProof

CHECK_BUDGET = 100_000


def ask(
    knowledge_file: KnowledgeFile,
    formulas: Annotated[
        list[str] | None, typer.Argument(metavar="[FORMULA]...", help="The questions.")
    ] = None,
    questions_file: Annotated[
        Path | None, typer.Option("--questions", metavar="FILE", help="More, one on each line.")
    ] = None,
    blocks: Blocks = None,
    objects: Objects = None,
    experience_file: Annotated[
        Path | None,
        typer.Option(
            "--experience",
            metavar="FILE",
            help="Earlier states to guess from: a column for each atom, a row for each state.",
        ),
    ] = None,
    strategy: Annotated[str, typer.Option(help="reason, guess, hybrid or adaptive.")] = "hybrid",
    guesser: Annotated[
        str, typer.Option(help="world, uniform, paper, prior, closed-world, even or coin.")
    ] = "world",
    reasoner: ReasonerName = "resolution",
    budget: Budget = DEFAULT_BUDGET,
    effort: Annotated[
        int | None,
        typer.Option(min=0, help="The most work on the guesser's states. By default, no limit."),
    ] = None,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, help="A guess below this counts as no answer.")
    ] = 0.5,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the guesser's sample of states.")] = 0,
    show_proof: ShowProof = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON line a question.")] = False,
) -> None:
    """Answer questions from the beliefs in a file: by proof where possible, else by a guess."""
    from ...agents.beliefs.base import Belief, Beliefs
    from ...agents.history import History
    from ...agents.settings import AnswerSettings
    from ...agents.strategies.answerer import Answerer
    from ...agents.strategies.answers import Answer

    if not formulas and questions_file is None:
        raise InputError("there is no question: give a formula, or --questions FILE")
    if not 0 <= min_confidence <= 1:  # The option's own bounds let NaN through.
        raise InputError("--min-confidence must be from 0 to 1")
    knowledge = KnowledgeBase(knowledge_file, blocks, objects, _foreseen(formulas, questions_file))
    history = History()
    if experience_file is not None:
        history = History(knowledge.read_experience(experience_file))
    as_written = _questions(knowledge, formulas or [], questions_file, history.experience.atoms)
    questions = [*map(knowledge.grounded, as_written)]
    beliefs = Beliefs()
    for formula in knowledge.formulas:
        beliefs.put(Belief(formula, trust=knowledge.trust(formula)))
    settings = AnswerSettings(
        strategy=strategy,
        reasoner=reasoner,
        guesser=guesser,
        budget=budget,
        effort=effort,
        min_confidence=min_confidence,
    )
    answerer = Answerer(beliefs, knowledge.laws, settings, seed=seed, history=history)
    if experience_file is not None and not answerer.guesser.uses_experience:
        say(f"note: the guesser {guesser} makes no use of experience", stderr=True)

    checker = SatReasoner(knowledge.laws)
    checker.load(knowledge.formulas)
    found = checker.check(CHECK_BUDGET)
    consistent, conflict = found.consistent, found.conflict
    answers: Iterable[Answer] = map(answerer.answer, questions)
    if consistent is None:
        # A question may yet expose a conflict, and that would void the answers before it.
        answers = list(answers)
        for verdict in (answer.verdict for answer in answers):
            if verdict and verdict.outcome is Outcome.INCONSISTENT:
                consistent = False
                conflict = verdict.proof.beliefs if verdict.proof else knowledge.formulas
    checked: dict[str, Any] = {"consistent": consistent}
    if consistent is False:
        checked["conflict"] = knowledge.conflict(conflict)
        knowledge.say_conflict(checked["conflict"], stderr=as_json)
        answers = [Answer(each, verdict=Verdict(Outcome.INCONSISTENT, 0)) for each in questions]
    elif consistent is None:
        say("note: the beliefs were too hard to check, and may be inconsistent", stderr=True)

    for question, answer in zip(as_written, answers, strict=True):
        report = answer.to_json() | {"formula": str(question)} | checked
        if account := answerer.account(answer):
            report["account"] = account.to_json()
        if show_proof:
            proof = answer.verdict and answer.verdict.proof
            report["proof"] = proof and knowledge.verified(proof, question)
        if as_json:
            say_json(report)
        else:
            _say_answer(report)
    if answerer.guesser.is_rough:
        cause = "the sampled states fit the beliefs poorly"
        say(f"note: {cause}, so a guess's confidence may be far off", stderr=True)


def _foreseen(texts: list[str] | None, file: Path | None) -> Iterator[Formula]:
    """The questions, only for the objects that they name. `_questions` reports their mistakes."""
    with suppress(InputError):
        yield from (parse_as_written(normalise(text)) for text in texts or ())
        if file is not None:
            yield from (entry.formula for entry in read_questions(file, parse_as_written))


def _questions(
    knowledge: KnowledgeBase, texts: list[str], file: Path | None, remembered: Sequence[Formula]
) -> list[Formula]:
    questions = []
    for number, text in enumerate(texts, 1):
        with placed(f"question {number}"):
            questions.append(knowledge.read_question(text))
    if file is not None:
        questions += [entry.formula for entry in read_questions(file, knowledge.read_question)]
        if not questions:
            raise InputError("the file holds no question", file)
    mentioned = (*knowledge.laws.atoms, *atoms_of(knowledge.formulas))
    asked = atoms_of(map(knowledge.grounded, questions))
    _note_unused_columns(remembered, (*mentioned, *asked))
    known = {*mentioned, *remembered}
    if unknown := [atom for atom in asked if atom not in known]:
        say(f"note: no belief mentions {listed(unknown)}", stderr=True)
    return questions


def _note_unused_columns(columns: Sequence[Formula], atoms: Sequence[Formula]) -> None:
    """Say so if a heading of the experience is an atom but for its case, or if none is in use."""
    used = set(atoms)
    unused = [column for column in columns if column not in used]
    spellings = {str(atom).lower(): atom for atom in atoms} if unused else {}
    if twins := [one for one in unused if str(one).lower() in spellings]:
        twin, meant = twins[0], spellings[str(twins[0]).lower()]
        say(f"note: case matters, so the experience's {twin} is not {meant}", stderr=True)
    elif unused and len(unused) == len(columns):
        say("note: no belief or question mentions an atom of the experience", stderr=True)


def _say_answer(report: dict[str, Any]) -> None:
    work = counted(report["work"], "step")
    details = {
        "belief": ["a stored belief"],
        "guess": ["a guess"],
    }.get(report["source"], [])
    if report["source"] == "guess" or report["confidence"] not in (None, 1):
        details.append(f"confidence {report['confidence']:.2f}")
    details += {
        "proved": [f"proved in {work}"],
        "refuted": [f"refuted in {work}"],
        "undetermined": ["the beliefs do not settle it"],
        "timeout": [f"timeout after {work}"],
        "inconsistent": ["the beliefs conflict"],
    }.get(report["outcome"], [])
    word = {True: "true", False: "false", None: "unknown"}[report["answer"]]
    say(f"{clip(report['formula'])}: {word} ({'; '.join(details) or 'no confident guess'})")
    if report["source"] == "guess":
        say("\n".join(f"  {line}" for line in _account_lines(report["account"])))
    if report.get("proof"):
        say("\n".join(f"  {line}" for line in proof_lines(report["proof"])))
    elif "proof" in report and report["source"] == "proof":
        say("  This reasoner gives no proofs: use --reasoner resolution.")


def _account_lines(account: dict[str, Any]) -> list[str]:
    """The chance that the formula is true, as a sum."""
    parts = [(one["weight"], clip(one["belief"])) for one in account["beliefs"]]
    parts.append((account["rest"], "other beliefs, and what these shares miss"))
    lines = [f"{account['base']:6.2f}  the chance of true before any belief"]
    lines += [f"{weight:+6.2f}  {cause}" for weight, cause in parts if abs(weight) >= 0.005]
    if len(lines) > 1:
        lines.append(f"={account['base'] + sum(weight for weight, _ in parts):5.2f}  in all")
    if similar := account.get("remembered"):
        states = ", ".join(f"{one['row'] + 1} ({one['share']:.0%})" for one in similar)
        lines.append(f"most similar states of the experience: {states}")
    return lines
