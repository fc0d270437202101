import numpy as np
import pytest
from sklearn.datasets import make_friedman1
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.estimator_checks import check_estimator

from mesa_hunch.reasoning.sentences import M5PRegressor
from mesa_hunch.reasoning.sentences.learning import learners
from mesa_hunch.reasoning.sentences.learning.model_trees import bagged_m5p

X = np.random.default_rng(0).uniform(-1, 1, (300, 3))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_it_is_a_scikit_learn_regressor():
    check_estimator(M5PRegressor())


def test_a_plane_is_pruned_to_one_leaf_without_its_idle_feature():
    tree = M5PRegressor().fit(X, 2 * X[:, 0] - X[:, 1] + 3).tree_
    assert tree.models == pytest.approx(np.array([[2, -1, 0, 3]]), abs=1e-4)


def test_two_lines_give_two_leaves_which_smoothing_draws_towards_the_root():
    x = np.linspace(-1, 1, 100)[:, None]
    y = np.where(x > 0, 10 + 4 * x, -4 * x).ravel()
    rough = M5PRegressor(smoothing=0).fit(x, y)
    assert len(rough.tree_.models) == 3
    assert rough.predict(x) == pytest.approx(y, abs=1e-4)
    root = LinearRegression().fit(x, y).predict(x)
    assert M5PRegressor().fit(x, y).predict(x) == pytest.approx((50 * y + 15 * root) / 65, abs=1e-4)


def test_constant_and_repeated_columns_do_no_harm():
    wide = np.c_[X, X, np.ones(len(X))]
    expected = M5PRegressor().fit(X, abs(X[:, 0])).predict(X)
    assert M5PRegressor().fit(wide, abs(X[:, 0])).predict(wide) == pytest.approx(expected, abs=0.01)
    assert M5PRegressor().fit(wide, np.ones(len(X))).predict(wide) == pytest.approx(1)


def test_it_beats_a_plain_tree():
    features, y = make_friedman1(1400, noise=1, random_state=0)
    plain, ours = (
        model.fit(features[:400], y[:400]).score(features[400:], y[400:])
        for model in (DecisionTreeRegressor(min_samples_leaf=5, random_state=0), M5PRegressor())
    )
    assert ours > plain + 0.1


def test_saved_trees_predict_as_scikit_learn_does(monkeypatch):
    fitted = []
    fit = GradientBoostingRegressor.fit
    monkeypatch.setattr(
        GradientBoostingRegressor, "fit", lambda *given: fitted.append(fit(*given)) or fitted[0]
    )
    inputs, y = learners.Inputs(X[:60], np.ones((60, 1)), [{}] * 60), abs(X[:60, 0])
    boosted = learners.TreeSum.boosted(inputs, y, seed=0)
    assert boosted.predict(inputs) == pytest.approx(fitted[0].predict(inputs.dense))
    bagged = bagged_m5p().fit(inputs.dense, y).predict(inputs.dense)
    assert learners.TreeSum.bagged(inputs, y, seed=0).predict(inputs) == pytest.approx(bagged)


def test_kernel_regression_is_kernel_ridge(monkeypatch):
    monkeypatch.setattr(learners, "_BLOCK_ROWS", 70)
    y, sets, word = abs(X[:, 0]), np.eye(2)[(X[:, 1] > 0).astype(int)], X[:, 2]
    inputs = learners.Inputs(X, sets, [{"+cat": value} for value in word])
    rows = (X - X.mean(axis=0)) / X.std(axis=0)
    gram = learners._kernel(rows, sets, rows, sets) + learners._WORDS * np.outer(word, word)
    expected = KernelRidge(kernel="precomputed").fit(gram, y - y.mean()).predict(gram) + y.mean()
    assert learners.KernelRegression.fit(inputs, y).predict(inputs) == pytest.approx(expected)
