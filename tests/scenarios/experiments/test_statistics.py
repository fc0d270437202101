"""Intervals and verdicts, on made-up runs whose truth is known."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from mesa_hunch.scenarios import summarise
from mesa_hunch.scenarios.experiments.bootstrap import ratio_of_sums
from mesa_hunch.scenarios.experiments.conclusions import Judge
from mesa_hunch.scenarios.experiments.measures import COST, PROBES, measure_of

SEEDS = 40
WORLDS = np.random.default_rng(0).uniform(10, 200, SEEDS)
NOISE = np.tile([1.0, -1.0], SEEDS // 2)


def runs_of(**strategies):
    tables = []
    for name, columns in strategies.items():
        known = columns if isinstance(columns, dict) else {"cost": columns}
        row = {"strategy": name, "seed": range(len(known["cost"])), "status": "ok"}
        tables.append(pd.DataFrame(row | {"cost": 0, "solved": 1.0} | known))
    return pd.concat(tables, ignore_index=True)


def judged(runs, measure=COST, rivals=()):
    names = [name for name in runs.strategy.unique() if name != "even"]
    judge = Judge(runs, measure)
    return (
        judge.with_rival(judge.contest(names), ["hybrid"], rivals)
        if rivals
        else judge.contest(names)
    )


def test_intervals_agree_with_scipy():
    chance = np.random.default_rng(1)
    parts, wholes = chance.exponential(3, 300), chance.uniform(1, 9, 300)
    theirs = stats.bootstrap(
        (parts, wholes),
        lambda above, below, axis: above.sum(axis) / below.sum(axis),
        paired=True,
        method="percentile",
        random_state=chance,
    ).confidence_interval
    ours = ratio_of_sums(range(300), parts, wholes)
    assert ours.value == pytest.approx(parts.sum() / wholes.sum(), abs=1e-6)
    assert ours[1:] == pytest.approx(theirs, abs=0.05 * (theirs.high - theirs.low))


@pytest.mark.parametrize("seeds", [6, 30])
def test_intervals_cover_the_truth_about_95_times_in_100(seeds):
    samples = np.random.default_rng(2).normal(size=(600, seeds))
    found = [ratio_of_sums(range(seeds), sample) for sample in samples]
    assert 0.92 < np.mean([low < 0 < high for _, low, high in found]) < 0.98


def test_repeating_a_seed_adds_no_certainty():
    once = ratio_of_sums(range(SEEDS), WORLDS)
    assert ratio_of_sums(np.tile(range(SEEDS), 9), np.tile(WORLDS, 9)) == pytest.approx(once)


def test_pairing_finds_a_gain_far_smaller_than_the_spread_of_worlds():
    runs = runs_of(hybrid=WORLDS - 2 + NOISE, reason=WORLDS).sample(frac=1, random_state=0)
    rows = summarise(runs).set_index("strategy")
    assert rows.cost_high.hybrid > rows.cost_low.reason
    assert rows.baseline.hybrid == "reason"
    assert rows.cost_difference.hybrid == pytest.approx(-2)
    assert -2.5 < rows.cost_difference_low.hybrid < rows.cost_difference_high.hybrid < -1.5
    verdict = judged(runs)
    assert verdict.winner == "hybrid"
    assert f"costs {2 / WORLDS.mean():.1%} less than reason" in verdict.sentence


def test_a_lead_within_the_noise_is_no_win():
    verdict = judged(runs_of(reason=WORLDS, hybrid=WORLDS - 0.1 + NOISE, guess=WORLDS + 9))
    assert (verdict.winner, verdict.leader) == (None, "hybrid")
    assert re.search(
        r"hybrid costs 0.1% less than reason \(95% interval -0.\d% to 0.\d%\), which is within",
        verdict.sentence,
    )
    assert "less than guess" in verdict.sentence


def test_giving_up_cheaply_does_not_win():
    quitter = {"cost": WORLDS / 2, "solved": NOISE > 0}
    verdict = judged(runs_of(reason=WORLDS, guess=quitter))
    assert verdict.winner == "reason"
    assert "guess is cheaper but solves 50.0% against 100%" in verdict.sentence


def test_a_winner_that_solves_slightly_less_is_said_to():
    hasty = {"cost": WORLDS / 2, "solved": np.arange(SEEDS) > 0}
    verdict = judged(runs_of(reason=WORLDS, guess=hasty))
    assert verdict.winner == "guess"
    assert "guess solves 97.5% against 100% for reason" in verdict.sentence


@pytest.mark.parametrize(("factor", "verdict"), [(3, "trade"), (0.9, "pays")])
def test_solving_more_at_a_higher_cost_is_no_plain_yes(factor, verdict):
    timid = {"cost": WORLDS, "solved": np.arange(SEEDS) % 2}
    runs = runs_of(reason=timid, hybrid=factor * WORLDS)
    assert Judge(runs, COST).worth(["hybrid"], ["reason"]).verdict == verdict


def test_nobody_wins_without_solving_or_without_seeds():
    lost = {"cost": WORLDS, "solved": 0.0}
    unsolved = judged(runs_of(reason=lost, guess=lost | {"cost": WORLDS / 2}))
    few = judged(runs_of(reason=WORLDS[:3], guess=WORLDS[:3] / 2))
    assert unsolved.winner is None and "no strategy solves" in unsolved.sentence
    assert few.winner is None and "takes 6 seeds" in few.sentence


def test_without_a_goal_the_probes_decide():
    idle = {"cost": WORLDS * 0, "solved": np.nan, "probe_right": 0.5}
    verdict = judged(runs_of(reason=idle, guess=idle | {"probe_right": 0.8 + NOISE / 10}), PROBES)
    assert verdict.winner == "guess"
    assert "a further 30.0% of the probes" in verdict.sentence


@pytest.mark.parametrize(
    ("even", "rival", "said"),
    [
        (0.8, "even", "hybrid costs 25.0% less than even (95% interval 25.0% to 25.0%)."),
        (0.3, "even", "even costs 50.0% less than hybrid (95% interval 50.0% to 50.0%)."),
        (1.5, "reason", "hybrid costs 40.0% less than reason (95% interval 40.0% to 40.0%)."),
    ],
)
def test_the_sentence_names_the_best_rival_whichever_way_it_goes(even, rival, said):
    runs = runs_of(reason=WORLDS, hybrid=0.6 * WORLDS, even=even * WORLDS)
    verdict = judged(runs, rivals=["reason", "even"])
    assert (verdict.winner, verdict.rival) == ("hybrid", rival)
    assert verdict.sentence.endswith(f"The best rival that needs no guesser is {rival}: {said}")


def test_a_rival_that_gives_up_is_not_the_best():
    runs = runs_of(reason={"cost": WORLDS / 9, "solved": 0.0}, hybrid=WORLDS, even=2 * WORLDS)
    assert judged(runs, rivals=["reason", "even"]).rival == "even"


def spoilt(values, count, value):
    return np.where(np.arange(SEEDS) < count, value, values)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("quick", "slow", "winner", "said"),
    [
        ((20, np.inf), (0, 0), "slow", "20 of the 40 runs of quick had an infinite cost"),
        ((40, np.inf), (0, 0), "slow", "40 of the 40 runs of quick had an infinite cost"),
        ((1, np.inf), (0, 0), None, "1 of the 40 runs of quick had an infinite cost"),
        ((0, 0), (1, np.inf), "quick", "1 of the 40 runs of slow had an infinite cost"),
        ((0, 0), (1, -np.inf), None, "1 of the 40 runs of slow had an infinite cost"),
        ((9, np.inf), (2, np.inf), None, "runs with no finite cost could decide"),
        ((1, np.nan), (0, 0), None, "1 of the 40 runs of quick had no value of cost"),
        ((0, 0), (40, np.nan), None, "40 of the 40 runs of slow had no value of cost"),
        ((40, np.nan), (40, np.nan), None, "nothing to compare"),
    ],
)
def test_nothing_wins_on_the_runs_that_are_left(quick, slow, winner, said, sign):
    costs = {"quick": spoilt(WORLDS, *quick), "slow": spoilt(WORLDS + 5, *slow)}
    runs = runs_of(**{name: sign * values for name, values in costs.items()})
    verdict = judged(runs, measure_of("cost", minimise=sign > 0))
    assert verdict.winner == winner and said in verdict.sentence
    rows = summarise(runs)
    assert list(rows.infinite) == [np.isinf(one).sum() for one in costs.values()]
    assert list(rows.no_value) == [np.isnan(one).sum() for one in costs.values()]
