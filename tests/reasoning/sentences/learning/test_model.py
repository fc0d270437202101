import json

import numpy as np
import pytest
from scipy.stats import pearsonr

from mesa_hunch.reasoning import InputError
from mesa_hunch.reasoning.sentences import SentenceModel, study
from mesa_hunch.reasoning.sentences.learning.model import Example, describe_sets

UNSEEN = [
    ("A girl is lifting a box.", "The girl is lifting the box."),
    ("A girl is lifting a box.", "The girl is lifting the horse."),
    ("A girl is lifting a box.", "The dog is eating the bread."),
]


@pytest.fixture(scope="module", params=["extended", "paper"])
def model(request, text, scored_pairs):
    return SentenceModel.train({"one": scored_pairs[::2], "two": scored_pairs[1::2]}, request.param)


def test_it_ranks_new_pairs_in_either_order(model):
    same, near, far = scores = model.score(UNSEEN)
    assert 5 >= same > near > far >= 0
    assert same - far > 3
    assert model.score([(b, a) for a, b in UNSEEN]) == scores


def test_odd_sentences_get_a_score(model):
    odd = [
        "?!",
        "猫が寝ている。",
        "Der Hund schläft.",
        "🙂",
        "a",
        "9" * 400,
        "cats and " * 220,
        "x\x1b[2J",
    ]
    scores = model.score([pair for text in odd for pair in ((text, text), (text, "A cat sleeps."))])
    assert all(0 <= score <= 5 for score in scores)


def test_a_saved_model_gives_the_same_scores_and_overwrites_nothing(model, tmp_path):
    model.save(tmp_path / "model.json")
    assert SentenceModel.load(tmp_path / "model.json").score(UNSEEN) == pytest.approx(
        model.score(UNSEEN), abs=1e-9
    )
    with pytest.raises(InputError, match="already exists"):
        model.save(tmp_path / "model.json")


@pytest.mark.parametrize(
    "change",
    [
        {"format": 2},
        {"groups": ["wordnet"]},
        {"members": []},
        {"set_guesser": {"prior": ["x"], "evidence": {}}},
        {"members": [{"offset": 0, "rate": 1, "trees": [[[0], [0.5], [[0, 0]], [[1.0]]]]}]},
    ],
)
def test_a_damaged_model_is_refused(model, tmp_path, change):
    (tmp_path / "bad.json").write_text(json.dumps(json.loads(model.model_dump_json()) | change))
    with pytest.raises(InputError, match="not a sentence model"):
        SentenceModel.load(tmp_path / "bad.json")


def test_it_learns_that_sets_are_scored_differently(text, scored_pairs):
    harsh = [(f"Today {a}", f"Today {b}", score / 2) for a, b, score in scored_pairs]
    kind = [(f"Sadly {a}", f"Sadly {b}", 2.5 + score / 2) for a, b, score in scored_pairs]
    model = SentenceModel.train({"harsh": harsh, "kind": kind})
    a, b = UNSEEN[1]
    low, high = model.score([(f"{word} {a}", f"{word} {b}") for word in ("Today", "Sadly")])
    assert high - low > 1


def test_bad_training_is_refused(scored_pairs):
    with pytest.raises(InputError, match="there are 3"):
        SentenceModel.train({"few": scored_pairs[:3]})
    with pytest.raises(InputError, match="from 0 to 5"):
        SentenceModel.train({"wild": [*scored_pairs, ("A cat.", "A dog.", float("nan"))]})


def test_cross_validation_never_trains_on_a_sentence_that_it_scores(text, monkeypatch):
    pairs = [(f"Cat {n // 3} sleeps.", f"Dog {n // 2} barks.", n % 5) for n in range(36)]

    def leaks(recipe, train, test, seed):
        seen = {sentence for example in train for sentence in example.pair}
        return [1 + len(seen.intersection(example.pair)) for example in test]

    monkeypatch.setattr(study, "_predict", leaks)
    assert set(study.cross_validated(None, describe_sets({"a": pairs}), seed=0)) == {1}


def test_intervals_agree_with_fishers_and_do_not_shrink_when_pairs_repeat():
    gold, noise = np.random.default_rng(0).normal(size=(2, 400))
    examples = [Example((f"a{n}", f"b{n}"), None, score, "set") for n, score in enumerate(gold)]
    once, flat = study.correlations(examples, {"noisy": gold + noise, "flat": 0 * gold}, seed=0)
    expected = pearsonr(gold, gold + noise)
    assert once["pearson"] == pytest.approx(expected.statistic)
    assert (once["low"], once["high"]) == pytest.approx(expected.confidence_interval(), abs=0.015)
    assert flat["pearson"] is None
    (repeated,) = study.correlations(examples * 4, {"noisy": np.tile(gold + noise, 4)}, seed=0)
    assert repeated == pytest.approx(once)
