import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from support import truth

from mesa_hunch.reasoning import InputError, SimilarityClassifier, SimilarityKernel, parse
from mesa_hunch.reasoning.logic.random_formulas import random_formulas
from mesa_hunch.worlds.blocks.laws import block_laws
from mesa_hunch.worlds.blocks.vocabulary import state_of

LAWS = block_laws("ABC")
FORMULAS = random_formulas(LAWS.atoms, 60, np.random.default_rng(0))
TEXTS = list(map(str, FORMULAS))
LABELS = [truth(each, state_of({"A": "Table", "B": "A", "C": "Table"})) for each in FORMULAS]


@pytest.mark.parametrize(
    "given",
    [FORMULAS, TEXTS, np.array(TEXTS), pd.Series(TEXTS), pd.DataFrame({"formula": TEXTS})],
    ids=["formulas", "texts", "array", "series", "frame"],
)
def test_cross_validation_takes_any_column_of_formulas(given):
    assert cross_val_score(SimilarityClassifier(laws=LAWS), given, LABELS, cv=3).min() > 0.9


def test_the_paper_is_the_kernel_followed_by_its_svc():
    pipeline = make_pipeline(SimilarityKernel(), SVC(C=0.1, kernel="poly"))
    expected = pipeline.fit(TEXTS[:20], LABELS[:20]).predict(TEXTS)
    paper = SimilarityClassifier("paper").fit(TEXTS[:20], LABELS[:20])
    assert (paper.predict(TEXTS) == expected).all()
    assert list(pipeline[0].get_feature_names_out())[:8] == TEXTS[:8]


def test_grid_search_reaches_guessers_and_their_parameters():
    grid = [{"guesser": ["prior", "world"]}, {"guesser": [SVC()], "guesser__C": [0.01, 1]}]
    search = GridSearchCV(SimilarityClassifier(laws=LAWS), grid, cv=3, error_score="raise")
    assert search.fit(TEXTS, LABELS).best_params_ == {"guesser": "world"}
    pipeline = make_pipeline(SimilarityKernel(), SVC(kernel="precomputed"))
    search = GridSearchCV(pipeline, {"similaritykernel__samples": [1, None]}, cv=3)
    assert search.fit(TEXTS, LABELS).best_params_ == {"similaritykernel__samples": None}


def test_a_clone_keeps_the_settings_and_forgets_the_fit():
    original = SimilarityClassifier("uniform", LAWS, 64, 3).fit(TEXTS, LABELS)
    assert clone(original).get_params() == original.get_params()
    with pytest.raises(NotFittedError):
        clone(original).predict(TEXTS)


@pytest.mark.parametrize(
    ("false", "true"), [(False, True), (0, 1), (-1, 1), ("no", "yes"), ("F", "T")]
)
@pytest.mark.parametrize("guesser", ["world", "paper"])
def test_one_label_is_enough_in_any_spelling(guesser, false, true):
    model = SimilarityClassifier(guesser).fit(["p", "q"], [false, false])
    assert model.predict(["p", "~p"]).tolist() == [false, true]
    assert model.predict_proba(["p", "~p"]).argmax(axis=1).tolist() == [0, 1]


def test_probabilities_weights_and_evidence():
    model = SimilarityClassifier().fit(["p | q", "r", "s"], [1, 0, 1], sample_weight=[1, 0.5, 0])
    expected = [[1 / 3, 2 / 3], [0.75, 0.25], [0.5, 0.5]]
    assert model.predict_proba(["p", "r", "s"]) == pytest.approx(np.array(expected))
    assert [item.belief for item in model.account("r").beliefs] == [parse("~r")]
    assert model.predict_proba([]).shape == (0, 2)


@pytest.mark.parametrize(
    ("texts", "labels"), [(["p", "q"], ["cat", "dog"]), (["p"], [1, 0]), (["p &"], [1]), ("p", [1])]
)
def test_bad_training_data_is_refused(texts, labels):
    with pytest.raises(InputError):
        SimilarityClassifier().fit(texts, labels)


def test_a_repeated_formula_gets_a_column_name_of_its_own():
    kernel = SimilarityKernel().set_output(transform="pandas")
    assert list(kernel.fit_transform(["p", "q", "p"]).columns) == ["p", "q", "p #2"]


def test_a_weight_above_one_is_a_repeat_and_changes_no_other():
    model = SimilarityClassifier().fit(["p", "q", "r"], [1, 1, 1], sample_weight=[4, 1, 0.5])
    assert model.predict_proba(["p", "q", "r"])[:, 1] == pytest.approx([1, 1, 0.75])


@pytest.mark.parametrize("weights", [[0, 0], [1, -1], [1, np.nan], [1, np.inf]])
def test_senseless_weights_are_refused(weights):
    with pytest.raises(InputError, match="weight"):
        SimilarityClassifier().fit(["p", "q"], [1, 1], sample_weight=weights)


def test_with_block_laws_any_spelling_of_an_atom_is_read():
    model = SimilarityClassifier(laws=LAWS).fit(["clear(B)", "ontable(c)"], [False, True])
    questions = ["on(A,B)", "clear(b)", "exists x: on(x,B)"]
    assert model.predict_proba(questions)[:, 1].tolist() == [1, 0, 1]
    assert SimilarityKernel(laws=LAWS).fit(["clear(B)"]).transform(["~covered(B)"]) == [[1]]


DAYS = {"rain": [1, 1, 1, 0, 0, 0, None], "dry": [False, False, False, True, True, True, True]}


@pytest.mark.parametrize(
    "table",
    [
        pd.DataFrame(DAYS),
        pd.DataFrame(DAYS).astype("boolean"),
        pd.DataFrame(DAYS).to_dict("records"),
        {parse("rain"): ["yes"] * 3 + ["no"] * 3 + [""], "~dry": [1, 1, 1, 0, 0, 0, 0]},
    ],
    ids=["frame", "nullable", "records", "words"],
)
def test_experience_is_any_table(table):
    model, plain = (clone(SimilarityClassifier(experience=one)) for one in (table, DAYS))
    chances = [one.fit(["dry"], [True]).predict_proba(["rain"])[0, 1] for one in (model, plain)]
    assert chances[0] == chances[1] < 0.3
    assert model.account("rain").beliefs[0].belief is parse("dry")


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"p": [1, 0.5]}, "row 2: p is '0.5'"),
        ({"*": [1]}, "not an atom"),
        ({"p": [1], "~p": [0]}, "both about p"),
        (np.ones((2, 2)), "heading"),
        ({"p": [1], "q": [1, 0]}, "not a table"),
        ({"p": [1] * 10_001}, "10,000 states"),
    ],
)
def test_a_bad_table_is_refused(table, cause):
    with pytest.raises(InputError, match=cause):
        SimilarityClassifier(experience=table).fit(["p"], [1])
