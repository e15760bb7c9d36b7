"""Ridge regression that starts from given weights and learns one example at a time."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]

PRIOR_EXAMPLES = 70.0  # how firmly a weight is held to its prior, in examples where its feature is 1
FREE = 0.1  # the same for the intercept, which takes up how rich the crawl is
KIND = "fit"


class Learner:
    """Holds the sums of products of the features, a constant and the target, which is all that a fit needs."""

    def __init__(self, prior: Mapping[str, float]) -> None:
        self._prior = np.array([*prior.values(), 0.0])
        self._pull = np.array([PRIOR_EXAMPLES] * len(prior) + [FREE])
        names = [*prior, "constant", "target"]
        self._cells = {
            f"{KIND}:{first}:{second}": (row, column)
            for row, first in enumerate(names[:-1])
            for column, second in enumerate(names)
            if row <= column
        }
        self._sums = np.zeros((len(names) - 1, len(names)))
        self._undrained = np.zeros_like(self._sums)

    def add(self, features: Vector, target: float) -> None:
        row = np.append(features, (1.0, target))
        products = np.outer(row[:-1], row)
        self._sums += products
        self._undrained += products

    def fit(self) -> Vector:
        """The features' weights. The intercept is left out: it would only make old priorities unlike new ones."""
        upper = np.triu(self._sums[:, :-1])
        products = upper + np.triu(upper, 1).T + np.diag(self._pull)
        weights = np.linalg.solve(products, self._sums[:, -1] + self._pull * self._prior)
        return np.asarray(weights[:-1], np.float64)

    def drain(self) -> dict[str, float]:
        sums = self._undrained.tolist()
        self._undrained.fill(0)
        return {key: sums[row][column] for key, (row, column) in self._cells.items() if sums[row][column]}

    def absorb(self, key: str, value: float) -> None:
        """Adds one counter. One for a feature that is not in use is left alone."""
        if key in self._cells:
            self._sums[self._cells[key]] += value
