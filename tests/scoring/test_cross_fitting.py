import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena import scoring
from arena.scoring.cross_fitting import folds_of, held_out, nested_fit, on_simplex, recalibrated
from arena.testing.strategies import cells

ALL = [slice(None)]


def world(seed, posts=20):
    """Each post has a lean that no feature shows."""
    chance = np.random.default_rng(seed)
    post = np.arange(posts).repeat(8)
    seen, lean = chance.normal(size=(len(post), 3)), chance.normal(size=posts)[post]
    yes = 1 / (1 + np.exp(-seen[:, 0] - lean))
    return seen, np.column_stack([yes, 1 - yes]), post, lean


def fitted(seen, truth, post, forecast):
    fold = folds_of(post)
    return recalibrated(nested_fit(seen, seen[:, :0], truth, fold, ALL), truth, fold, forecast)


@settings(max_examples=5)
@given(st.integers(0, 1000))
def test_no_prediction_depends_on_its_own_posts_outcomes(seed):
    seen, truth, post, _ = world(seed)
    changed = np.where((post == 3)[:, None], truth[:, ::-1], truth)
    before, after = (fitted(seen, each, post, truth) for each in (truth, changed))
    for one, other in zip(before, after, strict=True):
        assert one[post == 3] == pytest.approx(other[post == 3])
        assert one != pytest.approx(other)


@settings(max_examples=5)
@given(st.integers(0, 1000))
def test_a_rightly_ordered_forecast_adds_and_a_constant_or_backward_one_does_not(seed):
    seen, truth, post, lean = world(seed)
    hint = 1 / (1 + np.exp(-5 * lean - 8))
    forecast = np.column_stack([hint, 1 - hint])
    blind, added = fitted(seen, truth, post, forecast)
    assert scoring.brier(added, truth).mean() < scoring.brier(blind, truth).mean()
    for idle in (forecast[:, ::-1], np.full_like(truth, 0.5)):
        assert np.array_equal(*fitted(seen, truth, post, idle))


def test_the_fit_finds_what_the_features_show():
    seen, truth, post, _ = world(0, posts=100)
    found = held_out(nested_fit(seen, seen[:, :0], truth, fold := folds_of(post), ALL), fold)
    assert np.corrcoef(found[:, 0], seen[:, 0])[0, 1] > 0.98


@given(cells(), st.lists(st.floats(-2, 2), min_size=6, max_size=6))
def test_the_nearest_probabilities_never_score_worse(cell, noise):
    raw = cell.forecast + noise[: len(cell.forecast)]
    (nearest,) = on_simplex([raw])
    assert nearest.min() >= 0 and nearest.sum() == pytest.approx(1)
    assert scoring.brier(nearest, cell.counts) <= scoring.brier(raw, cell.counts) + 1e-9
