"""A comparison's tables as text, for the terminal and the page alike."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from math import isnan, nan
from typing import Any, NamedTuple

from ...scenarios.experiments.baselines import OWN, REASON, full_name
from ...scenarios.experiments.bootstrap import Estimate
from ...scenarios.experiments.measures import COST, PROBES, Measure
from ...scenarios.experiments.questions.results import QuestionResults
from ...scenarios.experiments.results import Results
from ...scenarios.experiments.rows import groups, has_any
from ...scenarios.experiments.worth import IN_CELLS
from ...scenarios.experiments.worth import cell_name as cell_name
from ...worlds.settings import NONE

Row = Mapping[Any, Any]
ASKED = {"plans": "the plans' own questions", "probes": "the probes"}
_LESS_OR_MORE = "{} less", "{} more"
# The reasoner's two ways of leaving a question open. One that timed out may be undetermined too.
_CAUSES = {"timeout": "timed out", "undetermined": "search ended"}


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
    ways: tuple[str, str] | None = None
    """For a gap, the words for one below 0 and for one above, so that no sign can be misread."""

    def cell(self, row: Row) -> str:
        if self.key in row.get("blank", ()):
            return ""
        found = Estimate(*(row.get(self.key + end, nan) for end in ("", "_low", "_high")))
        if isnan(found.value):
            return "-"
        words = "{}"
        if self.ways:
            if found.is_level:
                return "no difference"
            words = self.ways[int(found.value >= 0)]
            if found.value < 0:
                found = -found
        value, low, high = (format(one, self.style) for one in found)
        has_interval = self.interval and not isnan(found.low)
        return words.format(value) + f" [{low.rstrip('%')}, {high.rstrip('%')}]" * has_interval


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


def short_name(name: str) -> str:
    """The class of `package.module:Class`, or any other name as it is."""
    return name.rpartition(":")[2] if "." in name.partition(":")[0] else name


def method_name(row: Row) -> str:
    return row["method"] if row["budget"] == NONE else f"{row['method']} {row['budget']}"


def lacks(row: Row) -> list[str]:
    """Such as "3 failed", for the runs of a summary's row that have no finite measure."""
    return [f"{row[one.key]} {one.heading}" for one in _LACKS if row[one.key]]


def _gap(measure: Measure, heading: str, key: str = "{}") -> Column:
    return Column(heading, key.format(measure.gap_column), measure.gap_style, True, _LESS_OR_MORE)


def _with_intervals(table: TextTable) -> TextTable:
    """The title speaks of intervals only if there are some."""
    has_any = any(cell.endswith("]") for row in table.rows for cell in row[1:])
    return table._replace(title=table.title + ", with paired 95% intervals" * has_any)


def _measured(measure: Measure, rows: Mapping[str, Row], versus: str) -> list[Column]:
    """The mean, its gap from that of `versus`, and the counts of the runs that lack it."""
    return [
        Column("right" if measure is PROBES else measure.column, measure.column, measure.style),
        _gap(measure, f"vs {versus}"),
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
        solving = Column(f"solved vs {versus}", "solved_difference", ".1%", True, _LESS_OR_MORE)
        others = [*_ACTIONS, _GUESSES, solving, *_ANSWERS, *_DETAILS]
    else:
        others = [*_ACTIONS, _GUESSES] if measure is COST else _ANSWERS
    columns = _measured(measure, rows, versus)
    shown = {column.key for column in columns}
    columns += [one for one in others if one.key not in shown and has_any(means, one.key)]
    columns = [one for one in columns if len(rows) > 1 or not one.interval]
    title = f"Means on the {'probes' if measure is PROBES else 'task'}{pooled}"
    return _with_intervals(_table(title, heading, rows, columns))


def baseline_table(results: Results, wide: bool = False) -> TextTable:
    """One strategy with its guesser and with each baseline, over all the cells."""
    measure, strategy = results.measure, str(results.experiment.baseline_strategy)
    rows = {row["guesses_from"]: row for row in results.baselines.to_dict("records")}
    mean, _, *lacking = _measured(measure, rows, OWN)
    ways = ("gains {}", "loses {}") if measure.minimise else ("loses {}", "gains {}")
    own = _gap(measure, "against it, the guesser", "own_{}")._replace(ways=ways)
    saving = _gap(measure, "vs reason", "{}_from_reason")
    rows[OWN]["blank"] = [own.key]
    rows.get(REASON, {})["blank"] = [saving.key]
    solved = measure is COST and (wide or any(row["solved"] < 1 for row in rows.values()))
    columns = [mean, *[saving] * (REASON in rows), own, *lacking, *[_SOLVED] * solved]
    if wide:
        rows = {full_name(strategy, name): row for name, row in rows.items()}
    title = f"What the guesser earns{_pooled(results)}"
    return _with_intervals(_table(title, "strategy" if wide else f"{strategy} with", rows, columns))


def worth_table(results: Results) -> TextTable:
    """Each cell: its best strategy that guesses, against its best rival that needs no guesser."""
    gap = _gap(results.measure, f"its {results.measure.words} vs the rival")
    header = [*results.keys, "guessing", "best that guesses", "best rival", gap.heading]
    rows = [
        [
            *map(str, values.values()),
            *(IN_CELLS[worth.verdict], worth.guessing, worth.rival),
            gap.cell(worth.gap.columns(gap.key)),
        ]
        for values, worth in results.answer.cells
    ]
    return _with_intervals(TextTable(header, rows, "Guessing against its best rival in each cell"))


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
        rows.append([*map(str, cell.values.values()), *means, conclusion.winner or "not clear"])
    solved = " (and the share solved, if not all)" if measure is COST else ""
    header = [*results.keys, *results.experiment.strategies, "best strategy"]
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
            part = split.removeprefix("open: ")
            heading = f"{_CAUSES.get(part, part)} ({first[f'{split} questions']:,})"
            if wide:
                columns.append(Column(f"{heading}: accuracy", f"{split} accuracy"))
                columns.append(Column(f"{heading}: balanced", f"{split} balanced_accuracy"))
            elif not heading.startswith("by "):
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
