"""Accuracy by source as a run goes on, for every chart and table of it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ..scenarios.records import Source, Step


class Pen(NamedTuple):
    """Dashes tell the curves apart without colour. They are in line widths."""

    colour: str
    dashes: tuple[float, ...] = ()


PENS = {
    "belief": Pen("#17866b", (5, 1.5, 1, 1.5)),
    "proof": Pen("#2563b0"),
    "guess": Pen("#cf7f00", (3, 1.5)),
    "coverage": Pen("#7c8594", (1, 2)),
}


class Curve:
    """A share of answers so far: the right ones of a source or, for coverage, the answered ones."""

    def __init__(self, name: str) -> None:
        self.name, self.pen = name, PENS[name]
        self.part = self.whole = 0
        self.so_far: list[tuple[int, float]] = []
        self.each_step: list[tuple[int, float]] = []
        """The share within each step that had any answer."""

    def add(self, step: int, part: int, whole: int) -> None:
        self.part, self.whole = self.part + part, self.whole + whole
        if whole:
            self.each_step.append((step, part / whole))
        if self.whole:
            self.so_far.append((step, self.part / self.whole))

    @property
    def share(self) -> str:
        """Only a perfect score reads 100%."""
        if not self.whole:
            return "–"
        text = f"{self.part / self.whole:.0%}"
        return ">99%" if text == "100%" and self.part < self.whole else text


class Chart:
    """The curves for one kind of question, over the whole team."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.curves = {name: Curve(name) for name in PENS}

    @property
    def asked(self) -> int:
        return self.curves["coverage"].whole

    def add(self, step: int, marks: list[tuple[Source, int, int]]) -> None:
        for name, curve in self.curves.items():
            if name == "coverage":
                pairs = [(given * (source != "none"), given) for source, _, given in marks]
            else:
                pairs = [(right, given) for source, right, given in marks if source == name]
            curve.add(step, sum(part for part, _ in pairs), sum(whole for _, whole in pairs))


class Accuracy:
    """Plans' questions and probes are kept apart, since probes are far easier."""

    def __init__(self, steps: Iterable[Step] = ()) -> None:
        self.questions, self.probes = Chart("Questions from plans"), Chart("Probes")
        self.last_step = 0
        for step in steps:
            self.add(step)

    def add(self, step: Step) -> None:
        self.last_step = step.step
        asked = (question for mind in step.agents for question in mind.questions)
        probed = (marks for mind in step.agents for marks in mind.probes.items())
        self.questions.add(step.step, [(one.source, bool(one.right), 1) for one in asked])
        self.probes.add(step.step, [(source, *counts) for source, counts in probed])

    @property
    def charts(self) -> list[Chart]:
        """Those with anything to show, and never none."""
        return [chart for chart in (self.questions, self.probes) if chart.asked] or [self.questions]
