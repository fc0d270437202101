"""A comparison's tables as text, for the terminal and the page alike."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from math import isnan
from typing import Any, NamedTuple

from ...scenarios.experiments.baselines import OWN
from ...scenarios.experiments.model_results import ModelResults
from ...scenarios.experiments.results import Results
from ...scenarios.experiments.task_scores import groups
from ...worlds.settings import NONE

Row = Mapping[Any, Any]
ASKED = {"plans": "the plans' own questions", "probes": "the probes"}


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


def task_table(results: Results, wide: bool = False) -> TextTable:
    """Each strategy over all the cells. The narrow form fits a terminal."""
    rows = results.standings.to_dict("records")
    baseline, on_cost = rows[0]["baseline"], results.measure == "cost"
    times: Any = results.contestants.groupby("strategy")["answer_seconds"].median()

    def against(name: str) -> Callable[[Row], str]:
        return lambda row: "" if row["strategy"] == baseline else _with_interval(row, name, "+.1%")

    heading = next(iter(results.experiment.strategies)) if results.compares_cells else "strategy"
    columns: dict[str, Callable[[Row], str]] = {heading: lambda row: row["strategy"]}
    versus = "the first" if results.compares_cells else baseline
    if on_cost:
        columns |= {"solved": _plain("solved", ".1%"), "cost": _plain("cost", ".2f")}
        columns[f"cost vs {versus}"] = against("cost_change")
        columns |= {"looks": _plain("looks", ".1f"), "fails": _plain("failed_moves", ".1f")}
        columns["guesses right"] = _plain("guess_accuracy", ".1%")
    if on_cost and wide:
        columns["work"] = _plain("work", ",.0f")
        columns["ms"] = lambda row: _number(1000 * times, row["strategy"], ",.0f")
        columns[f"solved vs {versus}"] = against("solved_difference")
        columns["coverage"] = _plain("coverage", ".1%")
        columns["all answers right"] = _plain("accuracy", ".1%")
        columns["proved"] = _plain("proved_share", ".1%")
        columns["hit step limit"] = _plain("hit_step_limit", ".1%")
    if not on_cost:
        columns |= {name: _plain(f"probe_{name}", ".1%") for name in ("coverage", "accuracy")}
        columns["right"] = _plain("probe_right", ".1%")
        columns[f"right vs {versus}"] = against("probe_right_difference")
    title = "Means on the task" if on_cost else "Means on the probes"
    is_pooled = results.keys and not results.compares_cells
    pooled = f", over all {len(results.experiment.cells)} cells" if is_pooled else ""
    return _table(columns, rows, f"{title}{pooled}, with paired 95% intervals")


def baseline_table(results: Results) -> TextTable | None:
    """One strategy's cost with its guesser and with each baseline, over all the cells."""
    if results.baselines.empty:
        return None
    columns: dict[str, Callable[[Row], str]] = {
        f"{results.baseline_strategy} with": lambda row: row["guesses_from"],
        "solved": _plain("solved", ".1%"),
        "cost": _plain("cost", ".2f"),
        f"cost with {OWN} vs this": lambda row: (
            "" if row["guesses_from"] == OWN else _with_interval(row, "own_cost_change", "+.1%")
        ),
    }
    pooled = f", over all {len(results.experiment.cells)} cells" if results.keys else ""
    return _table(columns, results.baselines.to_dict("records"), f"What the guesser earns{pooled}")


def sweep_table(results: Results) -> TextTable:
    """Each cell: every strategy's mean, and who won."""
    on_cost, rows = results.measure == "cost", []
    cells = zip(results.experiment.cells, groups(results.summary, results.keys), strict=True)
    for (cell, (_, summary)), verdict in zip(cells, results.cell_verdicts, strict=True):
        means = [
            _number(row, results.measure, ".2f" if on_cost else ".1%")
            + (f" ({row['solved']:.1%})" if row["solved"] < 1 else "")
            for row in summary.to_dict("records")
        ]
        rows.append([*map(str, cell.values.values()), *means, verdict.winner or "-"])
    what = "Mean cost (and the share solved, if not all)" if on_cost else "Probes answered rightly"
    header = [*results.keys, *results.experiment.strategies, "winner"]
    return TextTable(header, rows, f"{what} in each cell")


def model_table(results: ModelResults) -> TextTable:
    """Each strategy in a user's own model, over all the cells."""
    rows, metric = results.overall.to_dict("records"), results.measure
    baseline = rows[0]["baseline"]
    columns: dict[str, Callable[[Row], str]] = {"strategy": lambda row: row["strategy"]}
    columns[metric] = _plain(metric, ".4g")
    columns[f"vs {baseline}"] = lambda row: (
        "" if row["strategy"] == baseline else _with_interval(row, f"{metric}_difference", "+.3g")
    )
    shares = {"coverage": "coverage", "accuracy": "accuracy", "guessed": "guessed_share"}
    ours = {name: _plain(key, ".1%") for name, key in shares.items()}
    ours["work"] = _plain("work", ",.0f")
    columns |= {name: cell for name, cell in ours.items() if name != metric}
    pooled = f" over all {len(results.experiment.cells)} cells" if results.keys else ""
    return _table(columns, rows, f"Means{pooled}, with paired 95% intervals")


def model_sweep_table(results: ModelResults) -> TextTable:
    """Each cell of a sweep in a user's own model: every strategy's mean, and who won."""
    cells = zip(groups(results.summary, results.keys), results.cell_verdicts, strict=True)
    rows = [
        [
            *map(str, values.values()),
            *(_number(row, results.measure, ".4g") for row in summary.to_dict("records")),
            verdict.winner or "-",
        ]
        for (values, summary), verdict in cells
    ]
    header = [*results.keys, *results.experiment.strategies, "winner"]
    return TextTable(header, rows, f"Mean of {results.measure} in each cell")


def _by_method(results: Results) -> Iterator[tuple[str, dict[str, dict[str, Any]]]]:
    """For each panel and asker: its name, and each method's scores with their splits in front."""
    if results.answers.empty:
        return
    for values, scores in groups(results.panel_questions, [*results.panel_keys, "asker"]):
        rows: dict[str, dict[str, Any]] = {}
        for row in scores.to_dict("records"):
            split = "" if row["split"] == "all" else f"{row['split']} "
            merged = rows.setdefault(method_name(row), {"name": method_name(row)})
            merged |= {f"{split}{name}": value for name, value in row.items()}
        asked = ASKED[values.pop("asker")]
        yield f"{asked} at {cell_name(values)}" if values else asked, rows


def guesser_tables(results: Results, wide: bool = False) -> list[TextTable]:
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


def question_tables(results: Results, wide: bool = False) -> list[TextTable]:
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
