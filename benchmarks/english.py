"""Scores the reader of block English on the model-labelled sentences that the tests hold.

Run `python benchmarks/english.py [SET ...]`. With no set named, it scores `unseen` if it is
there, the development sets together, and `traps`. With `--misses`, each miss is listed.
"""

import csv
import sys
from collections import Counter
from pathlib import Path

from scipy.stats import binomtest

from mesa_hunch.reasoning import Outcome, parse
from mesa_hunch.reasoning.reasoners import SatReasoner
from mesa_hunch.reasoning.sentences import text_available
from mesa_hunch.worlds.blocks import BlockEnglish
from mesa_hunch.worlds.blocks.laws import block_laws

BLOCKS = ("A", "B", "C", "D", "E", "I", "red", "green", "blue")
FOLDER = Path(__file__).resolve().parents[1] / "tests" / "worlds" / "block_sentences"
SETS = sorted(path.stem for path in FOLDER.glob("*.tsv"))
DEVELOPMENT = [name for name in SETS if name not in ("unseen", "traps")]
GROUPS = {"unseen": ["unseen"]} if "unseen" in SETS else {}
GROUPS |= {"development": DEVELOPMENT, "traps": ["traps"]}


def sentences(name):
    lines = (FOLDER / f"{name}.tsv").read_text(encoding="utf-8").splitlines()
    return list(csv.DictReader(lines[1:], delimiter="\t", quoting=csv.QUOTE_NONE))


def judge(reading, row, reasoner):
    """A reading is right if, given the laws, it is equivalent to the label and of its kind."""
    if row["formula"] == "-":
        return "rightly refused" if reading.formula is None else "wrongly accepted"
    if reading.formula is None:
        return "not understood"
    label = parse(row["formula"])
    if reasoner.ask(label & reading.formula).outcome is Outcome.REFUTED:
        return "opposite"
    same = reasoner.ask(label.iff(reading.formula)).outcome is Outcome.PROVED
    return "right" if same and reading.kind == row["kind"] else "misread"


def results(names, free):
    english, reasoner = BlockEnglish(BLOCKS, free), SatReasoner(block_laws(BLOCKS))
    readings = ((row, english.read(row["sentence"])) for name in names for row in sentences(name))
    return [(judge(reading, row, reasoner), row, reading) for row, reading in readings]


def main():
    names = [argument for argument in sys.argv[1:] if argument != "--misses"]
    if not text_available():
        print("The text extra is not installed, so only the grammar is scored.")
    groups = {name: [name] for name in names} or GROUPS
    for name, sets in groups.items():
        for free in (False, True) if text_available() else (False,):
            judged = results(sets, free)
            count = Counter(verdict for verdict, _, _ in judged)
            meaningful = sum(row["formula"] != "-" for _, row, _ in judged)
            low, high = binomtest(count["right"], meaningful).proportion_ci(method="wilson")
            print(
                f"{name}, {'with similarity' if free else 'grammar alone'}: "
                f"{count['right']} of {meaningful} right ({count['right'] / meaningful:.1%}, "
                f"95% interval {low:.1%} to {high:.1%}), "
                f"{count['misread']} misread, {count['opposite']} opposite; "
                f"{count['wrongly accepted']} of {len(judged) - meaningful} others accepted"
            )
        for verdict, row, reading in judged if "--misses" in sys.argv else ():
            if not verdict.startswith("right"):
                print(f"  {verdict}: {row['sentence']} -> {reading.reason or reading.formula}")


if __name__ == "__main__":
    main()
