"""Boosted trees and logistic regression: trained by scikit-learn, and kept as plain arrays."""

import warnings
from typing import Any

import numpy as np

from embedx.prediction.kernels import sum_trees

State = dict[str, Any]  # arrays, nested States, and what JSON holds
_FEW_ROWS = 1500


def sigmoid(odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.clip(odds, -30, 30)))


def logit(shares: Any) -> Any:
    return np.log(shares / (1 - shares))


def fit_logistic(rows: Any, truth: np.ndarray, cost: float) -> np.ndarray:
    """A weight for each column, and last the constant."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    if len(np.unique(truth)) < 2 or not rows.shape[1]:
        return np.r_[np.zeros(rows.shape[1]), logit((truth.sum() + 1) / (len(truth) + 2))].astype(np.float32)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fitted = LogisticRegression(C=cost, max_iter=60).fit(rows, truth)
    return np.r_[fitted.coef_[0], fitted.intercept_].astype(np.float32)


def linear(rows: Any, weights: np.ndarray) -> np.ndarray:
    return rows @ weights[:-1] + weights[-1]


def fit_classifier(
    features: np.ndarray, truth: np.ndarray, seed: int, trees: int = 200, rate: float = 0.05, **shape: Any
) -> State:
    """Boosted trees, or for few rows, which they would learn by heart, a logistic regression."""
    if len(truth) < _FEW_ROWS or len(np.unique(truth)) < 2:
        middle, spread = np.nan_to_num(features).mean(axis=0), np.nan_to_num(features).std(axis=0) + 1e-3
        return {
            "middle": middle,
            "spread": spread,
            "weights": fit_logistic(_standard(features, middle, spread), truth, 0.1),
        }
    from sklearn.ensemble import HistGradientBoostingClassifier

    shape = {"max_leaf_nodes": 24, "min_samples_leaf": 40, "l2_regularization": 5.0, "max_features": 0.3} | shape
    trees = int(trees * min(max(len(truth) / 15_000, 0.35), 1))
    fitted = HistGradientBoostingClassifier(
        learning_rate=rate, max_iter=trees, early_stopping=False, random_state=seed, max_bins=63, **shape
    )
    return _forest(fitted.fit(np.where(np.isnan(features).all(axis=0), 0, features), truth))


def _standard(features: np.ndarray, middle: np.ndarray, spread: np.ndarray) -> np.ndarray:
    return np.clip((np.nan_to_num(features) - middle) / spread, -6, 6)


def _forest(fitted: Any) -> State:
    """scikit-learn offers no way to its trees but pickle, so they are read from its private attributes."""
    trees = [own.nodes for (own,) in fitted._predictors]
    roots = np.cumsum([0, *map(len, trees)])[:-1]
    nodes, shift = np.concatenate(trees), np.repeat(roots, list(map(len, trees)))
    low, high, leaf = nodes["left"] + shift, nodes["right"] + shift, nodes["is_leaf"].astype(bool)
    links = [np.where(leaf, -1, nodes["feature_idx"]), low, high, np.where(nodes["missing_go_to_left"], low, high)]
    numbers = np.where(leaf, nodes["value"], nodes["num_threshold"])
    return {
        "roots": roots,
        "links": np.column_stack(links).astype(np.int32),
        "numbers": numbers,
        "start": float(fitted._baseline_prediction.item()),
    }


def classify(state: State, features: np.ndarray) -> np.ndarray:
    """Probabilities."""
    if "weights" in state:
        return sigmoid(linear(_standard(features, state["middle"], state["spread"]), state["weights"]))
    return sigmoid(
        state["start"]
        + sum_trees(np.ascontiguousarray(features, np.float32), state["roots"], state["links"], state["numbers"])
    )


def folds(groups: np.ndarray, number: int, seed: int) -> np.ndarray:
    """A fold for each row, such that the rows of a group share one. `groups` are numbers from 0."""
    return np.random.default_rng(seed).permutation(groups.max(initial=0) + 1)[groups] % number
