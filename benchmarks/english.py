"""Scores the reader of block English on model-labelled sentences.

Run `python benchmarks/english.py [held-out] [development]`. The held-out set is for measuring only:
never change the reader to suit it. The development sets are those of the tests, and `--misses`
lists each miss on them.
"""

import csv
import sys
from collections import Counter
from pathlib import Path
from unittest.mock import patch

from scipy.stats import binomtest

from mesa_hunch.reasoning import Outcome, parse
from mesa_hunch.reasoning.reasoners import SatReasoner
from mesa_hunch.reasoning.sentences import text_available
from mesa_hunch.worlds.blocks import BlockEnglish
from mesa_hunch.worlds.blocks.laws import block_laws

BLOCKS = ("A", "B", "C", "D", "E", "I", "red", "green", "blue")
ROOT = Path(__file__).resolve().parents[1]
GROUPS = {
    "held-out": [ROOT / "benchmarks" / "english_held_out.tsv"],
    "development": sorted(ROOT.glob("tests/worlds/blocks/english/sentences/*.tsv")),
}
PROVER = "mesa_hunch.worlds.blocks.english.free_reading.sentence_similarity"


def sentences(path):
    lines = path.read_text(encoding="utf-8").splitlines()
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


def report(title, rows, free):
    """Prints the score of one reader, and gives its readings."""
    english, reasoner = BlockEnglish(BLOCKS, free), SatReasoner(block_laws(BLOCKS))
    readings = [english.read(row["sentence"]) for row in rows]
    verdicts = [judge(*pair, reasoner) for pair in zip(readings, rows, strict=True)]
    count, meaningful = Counter(verdicts), sum(row["formula"] != "-" for row in rows)
    low, high = binomtest(count["right"], meaningful).proportion_ci(method="wilson")
    print(
        f"{title}: {count['right']} of {meaningful} right ({count['right'] / meaningful:.1%}, "
        f"95% interval {low:.1%} to {high:.1%}), "
        f"{count['misread']} misread, {count['opposite']} opposite; "
        f"{count['wrongly accepted']} of {len(rows) - meaningful} others accepted"
    )
    if "--misses" in sys.argv and title == "development, with the extra":
        for verdict, row, reading in zip(verdicts, rows, readings, strict=True):
            if not verdict.startswith("right"):
                print(f"  {verdict}: {row['sentence']} -> {reading.reason or reading.formula}")
    return readings


def main():
    names = [argument for argument in sys.argv[1:] if argument != "--misses"] or list(GROUPS)
    if not set(names) <= set(GROUPS):
        sys.exit(f"choose from {', '.join(GROUPS)}")
    if not text_available():
        print("The text extra is not installed, so only the grammar is scored.")
    for name in names:
        rows = [row for path in GROUPS[name] for row in sentences(path)]
        report(f"{name}, grammar alone", rows, free=False)
        if text_available():
            real = report(f"{name}, with the extra", rows, free=True)
            with patch(PROVER, return_value=1.0):
                constant = report(f"{name}, with a constant for the prover", rows, free=True)
            pairs = list(zip(real, constant, strict=True))
            print(
                f"  The prover changes {sum(one[:2] != other[:2] for one, other in pairs)} "
                f"readings and {sum(one.score != other.score for one, other in pairs)} scores."
            )


if __name__ == "__main__":
    main()
