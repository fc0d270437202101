"""A comparison's tables as text, for the terminal and the page alike."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from math import isnan, nan
from typing import Any, NamedTuple

from ...scenarios.experiments.baselines import OWN, full_name
from ...scenarios.experiments.measures import COST, PROBES, Measure
from ...scenarios.experiments.questions.results import QuestionResults
from ...scenarios.experiments.results import Results
from ...scenarios.experiments.task_scores import groups, has_any
from ...worlds.settings import NONE

Row = Mapping[Any, Any]
ASKED = {"plans": "the plans' own questions", "probes": "the probes"}


class TextTable(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    title: str


class Column(NamedTuple):
    """Shows the number that each row has under `key`."""

    heading: str
    key: str
    style: str = ".1%"
    interval: bool = False

    def cell(self, row: Row) -> str:
        if self.key in row.get("blank", ()):
            return ""
        numbers = (row.get(self.key + end, nan) for end in ("", "_low", "_high"))
        value, low, high = ("-" if isnan(one) else format(one, self.style) for one in numbers)
        has_interval = self.interval and low != "-"
        return f"{value} [{low.rstrip('%')}, {high.rstrip('%')}]" if has_interval else value


_LACKS = [
    Column("failed", "failed", ","),
    Column("infinite", "infinite", ","),
    Column("no value", "no_value", ","),
]
_SOLVED, _GUESSES = Column("solved", "solved"), Column("guesses right", "guess_accuracy")
_ACTIONS = [_SOLVED, Column("looks", "looks", ".1f"), Column("fails", "failed_moves", ".1f")]
_ANSWERS = [
    Column("coverage", "coverage"),
    Column("all answers right", "accuracy"),
    Column("guessed", "guessed_share"),
]
_DETAILS = [
    Column("proved", "proved_share"),
    Column("proof work", "work", ",.0f"),
    Column("guess work", "guess_work", ",.0f"),
    Column("upkeep", "upkeep_work", ",.0f"),
    Column("steps thinking", "thinking_steps", ".1f"),
    Column("ms", "milliseconds", ",.0f"),
    Column("hit step limit", "hit_step_limit"),
]
_PROBES = [Column("coverage", "probe_coverage"), Column("accuracy", "probe_accuracy")]


def _table(title: str, heading: str, rows: Mapping[str, Row], columns: list[Column]) -> TextTable:
    """The rows' names come first, under `heading`."""
    cells = [[name, *(column.cell(row) for column in columns)] for name, row in rows.items()]
    return TextTable([heading, *(column.heading for column in columns)], cells, title)


def cell_name(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{key} = {value}" for key, value in values.items())


def short_name(name: str) -> str:
    """The class of `package.module:Class`, or any other name as it is."""
    return name.rpartition(":")[2] if "." in name.partition(":")[0] else name


def method_name(row: Row) -> str:
    return row["method"] if row["budget"] == NONE else f"{row['method']} {row['budget']}"


def lacks(row: Row) -> list[str]:
    """Such as "3 failed", for the runs of a summary's row that have no finite measure."""
    return [f"{row[one.key]} {one.heading}" for one in _LACKS if row[one.key]]


def _measured(measure: Measure, rows: Mapping[str, Row], versus: str) -> list[Column]:
    """The mean, its gap from that of `versus`, and the counts of the runs that lack it."""
    return [
        Column("right" if measure is PROBES else measure.column, measure.column, measure.style),
        Column(f"vs {versus}", measure.gap_column, f"+{measure.gap_style}", interval=True),
        *(one for one in _LACKS if any(row[one.key] for row in rows.values())),
    ]


def _pooled(results: Results) -> str:
    return f", over all {len(results.experiment.cells)} cells" if results.keys else ""


def task_table(results: Results, wide: bool = False) -> TextTable:
    """Each strategy over all the cells. The narrow form fits a terminal."""
    measure, means = results.measure, results.standings
    times: Any = results.contestants.groupby("strategy")["answer_seconds"].median()
    means = means.assign(milliseconds=1000 * means["strategy"].map(times))
    rows = {row["strategy"]: row for row in means.to_dict("records")}
    baseline = means["baseline"].iloc[0]
    rows[baseline]["blank"] = measure.gap_column, "solved_difference"
    heading, versus, pooled = "strategy", baseline, _pooled(results)
    if results.compares_cells:
        heading, versus, pooled = next(iter(results.experiment.strategies)), "the first", ""
    if measure is PROBES:
        others = _PROBES
    elif wide:
        solving = Column(f"solved vs {versus}", "solved_difference", "+.1%", interval=True)
        others = [*_ACTIONS, _GUESSES, solving, *_ANSWERS, *_DETAILS]
    else:
        others = [*_ACTIONS, _GUESSES] if measure is COST else _ANSWERS
    columns = _measured(measure, rows, versus)
    shown = {column.key for column in columns}
    columns += [one for one in others if one.key not in shown and has_any(means, one.key)]
    columns = [one for one in columns if len(rows) > 1 or not one.interval]
    title = f"Means on the {'probes' if measure is PROBES else 'task'}{pooled}"
    return _table(f"{title}, with paired 95% intervals", heading, rows, columns)


def baseline_table(results: Results) -> TextTable:
    """One strategy with its guesser and with each baseline, over all the cells."""
    measure, strategy = results.measure, str(results.experiment.baseline_strategy)
    records = results.baselines.to_dict("records")
    rows = {full_name(strategy, row["guesses_from"]): row for row in records}
    rows[full_name(strategy, OWN)]["blank"] = [measure.gap_column]
    columns = _measured(measure, rows, OWN) + [_SOLVED] * (measure is COST)
    return _table(f"What the guesser earns{_pooled(results)}", "strategy", rows, columns)


def sweep_table(results: Results) -> TextTable:
    """Each cell: every strategy's mean, and who won."""
    measure, rows = results.measure, []

    def mean(row: Row) -> str:
        solved = [_SOLVED.cell(row)] if measure is COST and row["solved"] < 1 else []
        notes = ", ".join(solved + lacks(row))
        return Column("", measure.column, measure.style).cell(row) + f" ({notes})" * bool(notes)

    cells = zip(results.experiment.cells, groups(results.summary, results.keys), strict=True)
    for (cell, (_, summary)), conclusion in zip(cells, results.cell_conclusions, strict=True):
        means = map(mean, summary.to_dict("records"))
        rows.append([*map(str, cell.values.values()), *means, conclusion.winner or "-"])
    solved = " (and the share solved, if not all)" if measure is COST else ""
    header = [*results.keys, *results.experiment.strategies, "winner"]
    return TextTable(header, rows, f"Mean {measure.words}{solved} in each cell")


def _by_method(results: QuestionResults) -> Iterator[tuple[str, dict[str, dict[str, Any]]]]:
    """For each panel and asker: its name, and each method's scores with their splits in front."""
    if results.answers.empty:
        return
    for values, scores in groups(results.panel_scores, [*results.panel_keys, "asker"]):
        rows: dict[str, dict[str, Any]] = {}
        for row in scores.to_dict("records"):
            split = "" if row["split"] == "all" else f"{row['split']} "
            merged = rows.setdefault(method_name(row), {})
            merged |= {f"{split}{name}": value for name, value in row.items()}
        asked = ASKED[values.pop("asker")]
        yield f"{asked} at {cell_name(values)}" if values else asked, rows


def guesser_tables(results: QuestionResults, wide: bool = False) -> Iterator[TextTable]:
    """For each panel and asker, the guessers on the questions that the reasoner left open."""
    for asked, methods in _by_method(results):
        names = [name for name in results.guessers if name in methods]
        if "open split" not in (first := methods[names[0]]):
            continue
        columns = [
            Column("accuracy", "open accuracy", interval=wide),
            Column("balanced", "open balanced_accuracy", interval=wide),
            Column("Brier", "open brier", ".3f"),
        ]
        for split in [first[key] for key in first if re.fullmatch("open: .* split", key)]:
            heading = f"{split.removeprefix('open: ')} ({first[f'{split} questions']:,})"
            if wide:
                columns.append(Column(f"{heading}: accuracy", f"{split} accuracy"))
                columns.append(Column(f"{heading}: balanced", f"{split} balanced_accuracy"))
            elif not heading.startswith("by "):
                heading = heading.replace("undetermined", "undet.")
                columns.append(Column(heading, f"{split} accuracy"))
        keeps_names = wide or len(set(map(short_name, names))) < len(names)
        rows = {name if keeps_names else short_name(name): methods[name] for name in names}
        counts = f"{first['open questions']:,} of {first['questions']:,}"
        title = f"Guessers on what is left open of {asked} ({counts})"
        yield _table(title, "guesser", rows, columns)


def question_tables(results: QuestionResults, wide: bool = False) -> Iterator[TextTable]:
    """For each panel and asker, every method. The narrow form keeps one budget, and none."""
    columns = [
        Column("coverage", "coverage"),
        Column("accuracy", "accuracy", interval=wide),
        Column(
            "undetermined: accuracy" if wide else "undet.", "undetermined accuracy", ".1%", wide
        ),
        Column("MCC", "mcc", ".2f"),
        Column("calibration error" if wide else "calib.", "calibration_error", ".3f"),
        Column("µs", "microseconds", ",.0f"),
    ]
    if wide:
        columns += [Column(name, name, ",") for name in ("right", "wrong", "abstained")]
        columns.append(Column("balanced", "balanced_accuracy"))
        columns += [
            Column(f"entailed: {one}", f"entailed {one}") for one in ("coverage", "accuracy")
        ]
    for asked, methods in _by_method(results):
        kept = (NONE, results.shown_budget)
        rows = {name: row for name, row in methods.items() if wide or row["budget"] in kept}
        first = next(iter(rows.values()))
        counts = f"{first['questions']:,}, of which {first.get('entailed questions', 0):,} entailed"
        yield _table(f"On {asked} ({counts})", "method, budget", rows, columns)
