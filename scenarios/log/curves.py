"""The accuracy and the coverage of a logged run, as curves over its steps."""

from __future__ import annotations

from .metrics import SOURCES, Tally, accuracy, coverage
from .schema import Marks, StepEvent


class Curve:
    """One source's accuracy, or the coverage, as (step, share) points."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.part = self.whole = 0
        self.so_far: list[tuple[int, float]] = []
        self.each_step: list[tuple[int, float]] = []

    def add(self, step: int, team: list[Marks]) -> None:
        is_coverage = self.name == "coverage"
        shares = [coverage(one) if is_coverage else accuracy(one, self.name) for one in team]
        part, whole = map(sum, zip((0, 0), *shares, strict=True))
        self.part += part
        self.whole += whole
        if whole:
            self.each_step.append((step, part / whole))
        if self.whole:
            self.so_far.append((step, self.part / self.whole))


class Chart:
    """The curves for one kind of question, over the whole team."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.curves = {name: Curve(name) for name in (*SOURCES, "coverage")}

    @property
    def asked(self) -> int:
        return self.curves["coverage"].whole

    def add(self, step: int, team: list[Marks]) -> None:
        for curve in self.curves.values():
            curve.add(step, team)


class Accuracy:
    """The charts of a logged run. Probes have their own, since they are far easier."""

    def __init__(self) -> None:
        self.questions, self.probes = Chart("Questions from plans"), Chart("Probes")
        self.last_step = 0

    def add(self, step: StepEvent) -> None:
        self.last_step, tally = step.step, Tally()
        for agent in step.agents:
            for one in agent.questions:
                tally.count(one.source, one.outcome, one.answer, one.truth)
        others = [step.crowd.others] if step.crowd else []
        self.questions.add(step.step, [tally.marks(), *others])
        probed = [step.crowd.probes] if step.crowd and step.crowd.probes else []
        self.probes.add(step.step, [*(agent.probes for agent in step.agents), *probed])

    @property
    def charts(self) -> list[Chart]:
        """The charts that have any question or, if none has, the first."""
        return [chart for chart in (self.questions, self.probes) if chart.asked] or [self.questions]
