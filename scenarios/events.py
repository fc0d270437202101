"""The lines of events.jsonl: all that is needed to explain or replay a run without rerunning it."""

from __future__ import annotations

from functools import lru_cache, partial
from typing import Any

from ..agents.agent import BDIAgent
from ..agents.beliefs.base import Belief
from ..agents.communication.messages import Message
from ..agents.desires import describe
from ..reasoning.logic.evaluation import State
from ..reasoning.logic.formula import Formula, Xor
from ..reasoning.provers.verdicts import Outcome
from ..reasoning.reasoners import REASONERS
from ..worlds.rules import Meaning
from ..worlds.scene import Scene
from ..worlds.world import World
from .model import HunchModel, Observer, name_of
from .reports import Report, Scored
from .views import BeliefView, goal_scene

Event = dict[str, Any]

# Inferring every agent's picture at every step would cost a larger team more than its own run.
_LARGEST_TEAM_INFERRED, _MOST_ATOMS_INFERRED = 12, 12_000
_BELIEFS_JUDGED = 1 << 15


class EventRecorder(Observer):
    """Turns a run into events, and hands each to `record`. By default it keeps them in `events`."""

    def __init__(self) -> None:
        self.events: list[Event] = []

    def record(self, event: Event) -> None:
        self.events.append(event)

    def started(self, model: HunchModel) -> None:
        world, spec = model.world, model.spec
        atoms = len(model.team) * len(world.rules.laws.atoms)
        infers = len(model.team) <= _LARGEST_TEAM_INFERRED and atoms <= _MOST_ATOMS_INFERRED
        self._views = {one.name: BeliefView(world, one, infers=infers) for one in model.team}
        self._shown: dict[str | None, Scene] = {}
        self._judged: State | None = None
        goal = goal_scene(world, model.goal)
        self.record(
            {
                "type": "start",
                "format": spec.format,
                "scenario": spec.name,
                "description": spec.description,
                "seed": spec.seed,
                "agents": [_agent(agent) for agent in model.team],
                "goal": None if model.goal is None else str(model.goal),
                "state": [str(atom) for atom in world.rules.laws.atoms if atom in world.state],
                "scene": world.scene().to_json(),
                "goal_scene": goal and goal.to_json(),
                "scenes_inferred": infers,
            }
        )

    def decided(self, model: HunchModel) -> None:
        if self._judged is not model.world.state:
            # A team shares many beliefs, and the world often stands still.
            self._judged = model.world.state
            self._is_false = lru_cache(_BELIEFS_JUDGED)(partial(_is_false, model.world))
        self._step: Event = {
            "type": "step",
            "step": model.clock,
            "happenings": list(map(str, model.happenings)),
            **self._if_changed(None, model.world.scene()),
            "agents": [self._mind(model, report) for report in model.reports],
        }

    def acted(self, model: HunchModel) -> None:
        for entry, report in zip(self._step["agents"], model.reports, strict=True):
            journal = report.journal
            entry["sent"] = [_message(one) | {"lost": not arrives} for one, arrives in journal.sent]
            entry["notes"] = [note._asdict() for note in journal.notes]
            entry["result"] = journal.result and {
                "succeeded": journal.result.succeeded,
                "cost": journal.result.cost,
                "note": journal.result.note,
                "percepts": [str(percept.formula) for percept in journal.result.percepts],
            }
        self.record(self._step)
        if not model.running:
            believed = {name: view.scene().to_json() for name, view in self._views.items()}
            scenes = {"scene": model.world.scene().to_json(), "believed": believed}
            self.record({"type": "end", **scenes, "summary": model.summary()})

    def _if_changed(self, owner: str | None, scene: Scene) -> Event:
        if self._shown.get(owner) == scene:
            return {}
        self._shown[owner] = scene
        return {"scene": scene.to_json()}

    def _mind(self, model: HunchModel, report: Report) -> Event:
        agent, journal = report.agent, report.journal
        scene = self._views[agent.name].scene(scored.answer for scored in report.questions)
        return {
            "name": agent.name,
            **self._if_changed(agent.name, scene),
            "percepts": [
                {"formula": str(percept.formula), "source": percept.source}
                for percept in journal.percepts
            ],
            "lost": [
                _belief(belief) | {"reason": reason, "against": [str(one.formula) for one in kept]}
                for belief, reason, kept, _ in journal.lost
            ],
            "gained": list(map(_belief, journal.gained)),
            "false_beliefs": list(map(str, filter(self._is_false, agent.beliefs.formulas()))),
            "received": list(map(_message, journal.received)),
            "readings": [_reading(model, *reading) for reading in journal.readings],
            "trust": {name: round(level, 3) for name, level in agent.trust.items()},
            **_agenda(agent),
            "questions": [_question(agent, scored) for scored in report.questions],
            "probes": _marks(report.probes),
            "action": None if journal.action is None else str(journal.action),
        }


def _is_false(world: World, belief: Formula) -> bool:
    """An agent's own notes, which are not about the world, are neither true nor false."""
    return not world.is_true(belief) and world.rules.speaks_of(belief)


def _agent(agent: BDIAgent) -> Event:
    settings = agent.settings
    parts = {part: name_of(getattr(settings, part)) for part in ("strategy", "reasoner", "guesser")}
    return {"name": agent.name, **parts, "budget": settings.budget}


def _agenda(agent: BDIAgent) -> Event:
    state = agent.mental_state
    return {
        "desires": [
            {"goal": str(desire), "priority": desire.priority, "deadline": desire.deadline}
            for desire in state.desires
        ],
        "intentions": [
            {
                "goal": intention.label,
                "acting": intention is state.acting,
                "suspended": intention.suspended,
                "stack": [{"goal": frame.label, "plan": frame.plan} for frame in intention.stack],
            }
            for intention in state.intentions
        ],
    }


def _belief(belief: Belief) -> Event:
    formula, source, step, trust = belief
    return {"formula": str(formula), "source": source, "step": step, "trust": round(trust, 3)}


def _message(message: Message) -> Event:
    return message._asdict() | {"content": describe(message.content)}


def _question(agent: BDIAgent, scored: Scored) -> Event:
    answer, event = scored.answer, scored.to_json()
    if answer.verdict and answer.verdict.proof and answer.verdict.answer is not None:
        event["proof"] = answer.verdict.proof.to_json()
    if answer.guess:
        guess = answer.guess
        event["guess"] = {"answer": bool(guess.answer), "confidence": round(guess.confidence, 4)}
        event["evidence"] = [
            {"belief": str(belief), "similarity": round(similarity, 4), "weight": round(weight, 4)}
            for belief, similarity, weight in agent.mental_state.answerer.evidence(answer)
        ]
    return event


def _marks(probes: list[Scored]) -> dict[str, list[int]]:
    """For each source, how many of its answers were right, and how many it gave."""
    marks: dict[str, list[int]] = {}
    for answer, truth, _ in probes:
        counts = marks.setdefault(answer.source.value, [0, 0])
        counts[0] += answer.value == truth
        counts[1] += 1
    return marks


def _reading(model: HunchModel, message: Message, meaning: Meaning) -> Event:
    """`right` compares the reading with what was meant or, failing that, with the world."""
    formula, right = meaning.formula, None
    stated = formula is not None and meaning.kind == "statement"
    truth = model.world.is_true(formula) if formula is not None and stated else None
    if message.content in model.meanings:
        right = _means_the_same(model, formula, model.meanings[message.content])
    return {
        "sender": message.sender,
        "sentence": message.content,
        "reading": None if formula is None else str(formula),
        "kind": meaning.kind,
        "score": round(meaning.score, 3),
        "note": meaning.note,
        "truth": truth,
        "right": truth if right is None else right,
    }


def _means_the_same(model: HunchModel, read: Formula | None, meant: Formula | None) -> bool:
    if read is None or meant is None or read is meant:
        return read is meant
    reasoner = REASONERS["sat"](model.world.rules.laws)
    reasoner.load([])
    return reasoner.ask(Xor(read, meant)).outcome is Outcome.REFUTED
