"""A comparison's tables as text, for the terminal and the page alike."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from math import isnan
from typing import Any, NamedTuple

from ...scenarios.experiments.baselines import OWN, full_name
from ...scenarios.experiments.measures import COST, PROBES, Measure
from ...scenarios.experiments.questions.results import QuestionResults
from ...scenarios.experiments.results import Results
from ...scenarios.experiments.task_scores import groups, has_any
from ...worlds.settings import NONE

Row = Mapping[Any, Any]
ASKED = {"plans": "the plans' own questions", "probes": "the probes"}
_LACKS = {"failed": "failed", "infinite": "infinite", "no_value": "no value"}
# The heading and format of each mean that a table may show beside the measure.
_MEANS = {
    "solved": ("solved", ".1%"),
    "looks": ("looks", ".1f"),
    "failed_moves": ("fails", ".1f"),
    "guess_accuracy": ("guesses right", ".1%"),
    "probe_coverage": ("probes answered", ".1%"),
    "probe_accuracy": ("answers right", ".1%"),
    "coverage": ("coverage", ".1%"),
    "accuracy": ("all answers right", ".1%"),
    "proved_share": ("proved", ".1%"),
    "guessed_share": ("guessed", ".1%"),
    "work": ("work", ",.0f"),
    "milliseconds": ("ms", ",.0f"),
    "hit_step_limit": ("hit step limit", ".1%"),
}
_ON_PROBES = ("probe_coverage", "probe_accuracy")
_IN_A_TERMINAL = {COST: ("solved", "looks", "failed_moves", "guess_accuracy"), PROBES: _ON_PROBES}


class TextTable(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    title: str


def _number(row: Row, name: str, style: str) -> str:
    return "-" if isnan(value := row.get(name, float("nan"))) else format(value, style)


def _with_interval(row: Row, name: str, style: str) -> str:
    value, low, high = (_number(row, name + end, style) for end in ("", "_low", "_high"))
    return value if low == "-" else f"{value} [{low}, {high}]".replace("%,", ",").replace("%]", "]")


def _table(columns: dict[str, Callable[[Row], str]], rows: list[Any], title: str) -> TextTable:
    return TextTable(
        list(columns), [[cell(row) for cell in columns.values()] for row in rows], title
    )


def _plain(name: str, style: str) -> Callable[[Row], str]:
    return lambda row: _number(row, name, style)


def cell_name(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{key} = {value}" for key, value in values.items())


def short_name(name: str) -> str:
    """The class of `package.module:Class`, or any other name as it is."""
    return name.rpartition(":")[2] if "." in name.partition(":")[0] else name


def method_name(row: Row) -> str:
    return row["method"] if row["budget"] == NONE else f"{row['method']} {row['budget']}"


def lacks(row: Row) -> list[str]:
    """Such as "3 failed", for the runs of a summary's row that have no finite measure."""
    return [f"{row[name]} {words}" for name, words in _LACKS.items() if row[name]]


def _measure_columns(
    measure: Measure, rows: list[Any], key: str, base: str, versus: str
) -> dict[str, Callable[[Row], str]]:
    """The mean, its gap from the row whose `key` is `base`, and the runs that lack it."""
    name = "right" if measure is PROBES else measure.column
    gap, style = f"{measure.column}_{measure.gap}", f"+{measure.gap_style}"
    return {
        name: _plain(measure.column, measure.style),
        f"vs {versus}": lambda row: "" if row[key] == base else _with_interval(row, gap, style),
    } | {words: _plain(one, ",") for one, words in _LACKS.items() if any(row[one] for row in rows)}


def _pooled(results: Results) -> str:
    return f", over all {len(results.experiment.cells)} cells" if results.keys else ""


def task_table(results: Results, wide: bool = False) -> TextTable:
    """Each strategy over all the cells. The narrow form fits a terminal."""
    measure, means = results.measure, results.standings
    times: Any = results.contestants.groupby("strategy")["answer_seconds"].median()
    means = means.assign(milliseconds=1000 * means["strategy"].map(times))
    rows, baseline = means.to_dict("records"), means["baseline"].iloc[0]
    heading = next(iter(results.experiment.strategies)) if results.compares_cells else "strategy"
    versus = "the first" if results.compares_cells else baseline
    columns: dict[str, Callable[[Row], str]] = {heading: lambda row: row["strategy"]}
    columns |= _measure_columns(measure, rows, "strategy", baseline, versus)
    shown = _IN_A_TERMINAL.get(measure, ("coverage", "accuracy", "guessed_share", "work"))
    if wide and measure is not PROBES:
        shown = [name for name in _MEANS if name not in _ON_PROBES]
    for name in shown:
        if name != measure.column and has_any(means, name):
            columns.setdefault(_MEANS[name][0], _plain(name, _MEANS[name][1]))
    if wide and measure is COST and "solved" in columns:
        columns[f"solved vs {versus}"] = lambda row: (
            "" if row["strategy"] == baseline else _with_interval(row, "solved_difference", "+.1%")
        )
    pooled = "" if results.compares_cells else _pooled(results)
    title = f"Means on the {'probes' if measure is PROBES else 'task'}{pooled}"
    return _table(columns, rows, f"{title}, with paired 95% intervals")


def baseline_table(results: Results) -> TextTable | None:
    """One strategy with its guesser and with each baseline, over all the cells."""
    if results.baselines.empty:
        return None
    rows, strategy = results.baselines.to_dict("records"), results.experiment.baseline_strategy
    columns: dict[str, Callable[[Row], str]] = {
        "strategy": lambda row: full_name(str(strategy), row["guesses_from"])
    }
    columns |= _measure_columns(results.measure, rows, "guesses_from", OWN, OWN)
    if results.measure is COST:
        columns["solved"] = _plain("solved", ".1%")
    return _table(columns, rows, f"What the guesser earns{_pooled(results)}")


def sweep_table(results: Results) -> TextTable:
    """Each cell: every strategy's mean, and who won."""
    measure, rows = results.measure, []

    def mean(row: Row) -> str:
        notes = [f"{row['solved']:.1%}"] if measure is COST and row["solved"] < 1 else []
        notes = ", ".join(notes + lacks(row))
        return _number(row, measure.column, measure.style) + (f" ({notes})" if notes else "")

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
            merged = rows.setdefault(method_name(row), {"name": method_name(row)})
            merged |= {f"{split}{name}": value for name, value in row.items()}
        asked = ASKED[values.pop("asker")]
        yield f"{asked} at {cell_name(values)}" if values else asked, rows


def guesser_tables(results: QuestionResults, wide: bool = False) -> list[TextTable]:
    """For each panel and asker, the guessers on the questions that the reasoner left open."""
    tables = []
    for asked, methods in _by_method(results):
        rows = [methods[name] for name in results.guessers if name in methods]
        splits = [
            key[: -len(" split")]
            for key in rows[0]
            if key.startswith("open") and key.endswith(" split")
        ]
        if not splits:
            continue
        columns: dict[str, Callable[[Row], str]] = {
            "guesser": lambda row: row["name"] if wide else short_name(row["name"])
        }
        columns["accuracy"] = _percentage("open accuracy", wide)
        columns["balanced"] = _percentage("open balanced_accuracy", wide)
        columns["Brier"] = _plain("open brier", ".3f")
        for split in splits[1:]:
            heading = f"{split.removeprefix('open: ')} ({rows[0][f'{split} questions']:,})"
            if wide:
                columns[f"{heading}: accuracy"] = _plain(f"{split} accuracy", ".1%")
                columns[f"{heading}: balanced"] = _plain(f"{split} balanced_accuracy", ".1%")
            elif not heading.startswith("by "):
                columns[heading.replace("undetermined", "undet.")] = _plain(
                    f"{split} accuracy", ".1%"
                )
        counts = f"{rows[0]['open questions']:,} of {rows[0]['questions']:,}"
        tables.append(_table(columns, rows, f"Guessers on what is left open of {asked} ({counts})"))
    return tables


def question_tables(results: QuestionResults, wide: bool = False) -> list[TextTable]:
    """For each panel and asker, every method. The narrow form keeps one budget, and none."""
    tables = []
    for asked, methods in _by_method(results):
        kept = (NONE, results.shown_budget)
        rows = [row for row in methods.values() if wide or row["budget"] in kept]
        counts = (
            f"{rows[0]['questions']:,}, of which {rows[0].get('entailed questions', 0):,} entailed"
        )
        tables.append(_table(_question_columns(wide), rows, f"On {asked} ({counts})"))
    return tables


def _percentage(name: str, with_interval: bool) -> Callable[[Row], str]:
    return (lambda row: _with_interval(row, name, ".1%")) if with_interval else _plain(name, ".1%")


def _question_columns(wide: bool) -> dict[str, Callable[[Row], str]]:
    columns: dict[str, Callable[[Row], str]] = {"method, budget": lambda row: row["name"]}
    if wide:
        columns |= {name: _plain(name, ",") for name in ("right", "wrong", "abstained")}
    columns |= {"coverage": _plain("coverage", ".1%"), "accuracy": _percentage("accuracy", wide)}
    if wide:
        columns["balanced"] = _plain("balanced_accuracy", ".1%")
        columns["entailed: coverage"] = _plain("entailed coverage", ".1%")
        columns["entailed: accuracy"] = _plain("entailed accuracy", ".1%")
    columns["undetermined: accuracy" if wide else "undet."] = _percentage(
        "undetermined accuracy", wide
    )
    columns["MCC"] = _plain("mcc", ".2f")
    columns["calibration error" if wide else "calib."] = _plain("calibration_error", ".3f")
    return columns | {"µs": _plain("microseconds", ",.0f")}
