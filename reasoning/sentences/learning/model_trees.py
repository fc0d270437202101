"""M5P model trees: regression trees with a linear model in each leaf.

The method is that of Quinlan (1992) as Wang and Witten (1997) rebuilt it.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.ensemble import BaggingRegressor
from sklearn.utils.validation import check_is_fitted, validate_data

# A node is not split once the standard deviation of its targets is this share of the root's.
_SETTLED_SPREAD = 0.05
# Each side of a split holds at least this share of the rows, which keeps trees shallow.
_SMALLEST_SIDE = 0.2
_RIDGE = 1e-6


class Tree(NamedTuple):
    """A tree as arrays, a row for each node. A leaf has -1 for its children.

    A row of `models` is a weight for each feature, if leaves are linear, and then a constant.
    """

    feature: np.ndarray
    threshold: np.ndarray
    children: np.ndarray
    models: np.ndarray

    def predict(self, X: np.ndarray) -> np.ndarray:
        rows, nodes = np.arange(len(X)), np.zeros(len(X), dtype=int)
        while (inner := self.children[nodes, 0] >= 0).any():
            goes_right = X[rows, self.feature[nodes]] > self.threshold[nodes]
            nodes = np.where(inner, self.children[nodes, goes_right.astype(int)], nodes)
        weights, constants = self.models[nodes, :-1], self.models[nodes, -1]
        return constants + (X[:, : weights.shape[1]] * weights).sum(axis=1)


class M5PRegressor(RegressorMixin, BaseEstimator):
    """A pruned and smoothed model tree, as a scikit-learn regressor.

    Args:
        min_samples_split: The fewest rows that a node needs to be split.
        smoothing: A node of n rows blends its model with its parent's, in the ratio n to this.

    Example:
        >>> X = [[x] for x in range(40)]
        >>> tree = M5PRegressor().fit(X, [2 * x + 1 for x in range(40)])
        >>> tree.predict([[10.5]]).round(1)
        array([22.])
    """

    def __init__(self, min_samples_split: int = 4, smoothing: float = 15.0) -> None:
        self.min_samples_split = min_samples_split
        self.smoothing = smoothing

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Grow the tree on the rows of `X` and their targets `y`, and return this regressor."""
        if self.min_samples_split < 2 or self.smoothing < 0:
            raise ValueError("min_samples_split must be at least 2, and smoothing at least 0")
        data: Any = validate_data(self, X, y, dtype=np.float64, y_numeric=True)  # pyright: ignore
        features, targets = data[0], data[1].astype(float)
        root = _grow(features, targets, self.min_samples_split, _SETTLED_SPREAD * targets.std())
        self.tree_ = _flatten(root, self.smoothing)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The predicted target for each row of `X`."""
        check_is_fitted(self)
        features: Any = validate_data(self, X, dtype=np.float64, reset=False)  # pyright: ignore
        return self.tree_.predict(features)


def bagged_m5p(trees: int = 30, seed: int = 0) -> BaggingRegressor:
    """The paper's learner: the mean of model trees, each fitted to a bootstrap sample."""
    return BaggingRegressor(M5PRegressor(), n_estimators=trees, random_state=seed)


@dataclass
class _Node:
    rows: int
    model: np.ndarray
    squared_error: float
    parameters: int
    tested: frozenset[int] = frozenset()
    split: tuple[int, float] = (0, 0.0)
    children: tuple[_Node, ...] = ()

    @property
    def expected_error(self) -> float:
        """The error on its own rows, raised for each parameter that was fitted to them."""
        spare = self.rows - self.parameters
        penalty = (self.rows + 2 * self.parameters) / spare if spare > 0 else 10.0
        return penalty * (self.squared_error / self.rows) ** 0.5


def _grow(X: np.ndarray, y: np.ndarray, min_rows: int, settled: float) -> _Node:
    """Grow a subtree in full, then keep it only if it beats one linear model."""
    split = _best_split(X, y) if len(y) >= min_rows and y.std() > settled else None
    if split is None:
        return _linear_leaf(X, y, frozenset())
    right = X[:, split[0]] > split[1]
    low, high = (_grow(X[side], y[side], min_rows, settled) for side in (~right, right))
    leaf = _linear_leaf(X, y, low.tested | high.tested | {split[0]})
    subtree = _Node(
        len(y),
        leaf.model,
        low.squared_error + high.squared_error,
        low.parameters + high.parameters + 1,
        leaf.tested,
        split,
        (low, high),
    )
    return leaf if leaf.expected_error <= subtree.expected_error + 1e-4 * settled else subtree


def _best_split(X: np.ndarray, y: np.ndarray) -> tuple[int, float] | None:
    """The feature and threshold that most reduce the standard deviation of the targets."""
    order = np.argsort(X, axis=0, kind="stable")
    values, targets = np.take_along_axis(X, order, axis=0), (y - y.mean())[order]
    sums, squares = targets.cumsum(axis=0), (targets**2).cumsum(axis=0)
    least = max(1, int(_SMALLEST_SIDE * len(y)))
    left = np.arange(least, len(y) - least + 1)

    def spread(count: np.ndarray, total: np.ndarray, square: np.ndarray) -> np.ndarray:
        return np.sqrt(np.maximum(count[:, None] * square - total**2, 0))

    cost = spread(left, sums[left - 1], squares[left - 1])
    cost += spread(len(y) - left, sums[-1] - sums[left - 1], squares[-1] - squares[left - 1])
    cost[values[left - 1] == values[left]] = np.inf
    place, feature = np.unravel_index(cost.argmin(), cost.shape)
    if cost[place, feature] == np.inf:
        return None
    below, above = values[left[place] - 1 : left[place] + 1, feature]
    middle = (below + above) / 2
    return int(feature), float(middle if middle < above else below)


def _linear_leaf(X: np.ndarray, y: np.ndarray, tested: frozenset[int]) -> _Node:
    """A least-squares model of the features that the subtree tested, where they help."""
    model = np.zeros(X.shape[1] + 1)
    if columns := sorted(tested):
        inputs = X[:, columns]
        scale = inputs.std(axis=0)
        model[columns] = _sparse_weights((inputs - inputs.mean(axis=0)) / scale, y - y.mean())
        model[columns] /= scale
    residuals = y - X @ model[:-1]
    model[-1] = residuals.mean()
    parameters = 1 + int(np.count_nonzero(model[:-1]))
    return _Node(len(y), model, float(residuals.var() * len(y)), parameters, tested)


def _sparse_weights(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Least squares, dropping the least useful term while that improves Mallows's Cp."""
    rows, terms = X.shape
    inverse = np.linalg.inv(X.T @ X + _RIDGE * rows * np.eye(terms))
    weights = inverse @ (X.T @ y)
    noise = ((y - X @ weights) ** 2).sum() / max(rows - terms - 1, 1)
    kept = np.arange(terms)
    while len(kept):
        harm = weights[kept] ** 2 / inverse[kept, kept]
        if harm.min() > 2 * noise:
            break
        term = kept[harm.argmin()]
        pivot = inverse[:, term] / inverse[term, term]
        weights -= pivot * weights[term]
        inverse -= np.outer(pivot, inverse[term])
        kept = kept[kept != term]
    return np.where(np.isin(np.arange(terms), kept), weights, 0.0)


def _flatten(root: _Node, smoothing: float) -> Tree:
    """Lay the nodes out as arrays, with the models above each leaf blended into its own."""
    # With each node: what its ancestors contribute, and the share left for its own model.
    queue = [(root, np.zeros_like(root.model), 1.0)]
    children, models = [], []
    for node, inherited, share in queue:
        children.append((len(queue), len(queue) + 1) if node.children else (-1, -1))
        models.append(np.zeros_like(inherited) if node.children else inherited + share * node.model)
        for child in node.children:
            own = child.rows / (child.rows + smoothing)
            queue.append((child, inherited + share * (1 - own) * node.model, share * own))
    features, thresholds = zip(*(node.split for node, _, _ in queue), strict=True)
    return Tree(np.array(features), np.array(thresholds), np.array(children), np.array(models))
