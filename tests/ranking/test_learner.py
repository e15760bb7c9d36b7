import numpy as np
import pytest

from topiccrawl.ranking.learner import Learner


def test_the_prior_holds_until_examples_outweigh_it():
    learner = Learner({"a": 0.5, "b": 0.0})
    assert learner.fit() == pytest.approx([0.5, 0])
    for features in np.random.default_rng(1).random((30_000, 2)):
        learner.add(features, 0.2 + 0.7 * features[1])
    assert learner.fit() == pytest.approx([0, 0.7], abs=0.03)
