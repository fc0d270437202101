"""A comparison on more than one metric."""

import json

import pandas as pd
import pytest

from mesa_hunch.reasoning import InputError
from mesa_hunch.scenarios import compare, summarise

SMALL = {
    "strategies": ["reason", "hybrid"],
    "seeds": 6,
    "settings": {"blocks": 5, "probes": 0},
    "jobs": 1,
}


def test_each_metric_has_the_figures_that_it_would_have_alone():
    def beliefs(model):
        return len(model.team[0].beliefs)

    both = summarise(compare("fog", metric=["-looks", beliefs], **SMALL))
    alone = summarise(compare("fog", metric=beliefs, **SMALL))
    columns = [name for name in alone if name.startswith("beliefs")]
    assert {"beliefs_low", "beliefs_difference_high", "beliefs_change_low"} <= set(columns)
    pd.testing.assert_frame_equal(both[columns], alone[columns])
    assert both["looks_low"][0] < both["looks"][0] < both["looks_high"][0]


def test_the_command_concludes_on_each_in_its_own_direction_and_resumes(hunch, monkeypatch):
    monkeypatch.setattr("mesa_hunch.ui.report.page.write_report", lambda results, folder: None)
    small = "--strategies reason,hybrid --seeds 6 --set blocks=4 --question-seeds 0 --no-baselines"
    arguments = [*small.split(), "--jobs", 1, "--json", "--metric", "looks", "--metric=-steps"]
    first = json.loads(hunch("compare", "fog", *arguments, "--out", "out").out)
    assert (first["leader"], first["others"]["steps"]["leader"]) == ("reason", "hybrid")
    assert "steps" in set(pd.read_csv("out/differences.csv")["measure"])
    again = json.loads(hunch("compare", "out", "--json", "--no-baselines").out)
    assert again["others"] == first["others"]


@pytest.mark.parametrize(
    ("metric", "cause"),
    [
        ([], "one or more"),
        (["looks", "-looks"], "'looks' is given twice"),
        (["looks", "loks"], "did you mean"),
    ],
)
def test_a_slip_is_named(metric, cause):
    with pytest.raises(InputError, match=cause):
        compare("fog", metric=metric, **SMALL)
