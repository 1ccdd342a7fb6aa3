import numpy as np
import pytest
from scipy.stats import spearmanr

from arena.scoring.rank_agreement import rank_ceiling, spearman_interval


def test_the_interval_covers_the_true_rho_of_24_systems():
    draws = np.random.default_rng(0).multivariate_normal([0, 0], [[1, 0.7], [0.7, 1]], (400, 24))
    truth = 6 / np.pi * np.arcsin(0.7 / 2)
    found = [spearman_interval(*each.T) for each in draws]
    assert found[0].value == pytest.approx(spearmanr(draws[0]).statistic)
    assert 0.92 < np.mean([each.low <= truth <= each.high for each in found]) < 0.99


def test_a_perfect_order_of_a_few_is_no_certainty():
    assert spearman_interval(range(5), range(5)).low < 0


def test_the_ceiling_is_what_the_truth_gets_against_noisy_values():
    chance = np.random.default_rng(0)
    truth = chance.normal(size=300)
    observed = truth + chance.normal(size=300)
    assert rank_ceiling(observed, np.ones(300)) == pytest.approx(
        spearmanr(truth, observed).statistic, abs=0.06
    )
