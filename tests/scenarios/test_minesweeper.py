import re
import runpy
from pathlib import Path

from mesa_hunch.scenarios import record

EXAMPLE = Path(__file__).parents[2] / "examples" / "minesweeper.py"
Minesweeper = runpy.run_path(str(EXAMPLE))["Minesweeper"]


def test_the_example_is_short():
    assert len(EXAMPLE.read_text().splitlines()) <= 80


def test_games_are_played_out_by_proofs_that_are_right_and_by_guesses():
    games = [Minesweeper(size=6, mines=5, rng=seed) for seed in range(5)]
    scores = [record(game, steps=36).summary["by_source"] for game in games]
    assert not any(game.running for game in games)
    assert any(game.won for game in games)
    assert {score["proof"]["accuracy"] for score in scores} - {None} == {1}
    assert sum(score["guess"]["answered"] for score in scores) > 0


def test_the_log_has_the_numbers_as_counts(hunch, tmp_path):
    folder = record(Minesweeper(size=4, mines=2, rng=0), out=tmp_path / "run", page=False).folder
    told = hunch("explain", folder, "--step", 1).out
    assert re.search(r"exactly \d of \(mine\(0,1\), mine\(1,0\), mine\(1,1\)\)", told)
