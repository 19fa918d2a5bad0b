"""Each measure against SciPy, a closed form, or a case whose answer is plain."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, ndimage, signal, special, stats
from sklearn.datasets import load_digits

from contractive.errors import UserError
from contractive.evaluation import distances
from contractive.evaluation.frechet import Moments
from contractive.evaluation.mixing import autocorrelation_times, classes_visited
from contractive.evaluation.parzen import best_bandwidth, log_likelihood
from contractive.evaluation.quality import (
    class_weights,
    precision_and_recall,
    resample,
    training_distance,
)
from contractive.evaluation.sensitivity import deform, sensitivity
from contractive.evaluation.strays import Reference
from contractive.numerics.random import normal, random_generator, uniform


@given(st.integers(1, 80), st.floats(0.05, 5), st.floats(-100, 100))
def test_parzen_is_a_mixture_of_gaussians(width, bandwidth, offset):
    samples, points = (
        offset + normal((count, width), random_generator(count, "rows")) for count in (20, 7)
    )
    kernels = stats.norm.logpdf(points.double()[:, None], samples.double(), bandwidth).sum(2)
    expected = special.logsumexp(kernels, 1) - np.log(20)
    np.testing.assert_allclose(
        log_likelihood(samples, points, bandwidth), expected, rtol=1e-4, atol=1e-3
    )


def test_parzen_is_finite_far_away_and_the_same_in_blocks(generator, monkeypatch):
    samples, points = normal((50, 40), generator), 1e4 * normal((30, 40), generator)
    whole = log_likelihood(samples, points, 0.01)
    monkeypatch.setattr(distances, "_DISTANCES_PER_BLOCK", 200)
    assert whole.isfinite().all()
    torch.testing.assert_close(log_likelihood(samples, points, 0.01), whole, rtol=1e-5, atol=0)


@given(st.sampled_from([1, 2, 50]), st.integers(-4, 4))
def test_the_bandwidth_is_a_maximum_at_any_scale(width, power):
    samples, points = (
        10.0**power * normal((count, width), random_generator(count, "rows"))
        for count in (300, 200)
    )
    bandwidth, score = best_bandwidth(samples, points)
    scores = [
        float(log_likelihood(samples, points, bandwidth * factor).mean())
        for factor in (1, 0.95, 1.05, 0.3, 3)
    ]
    assert score == pytest.approx(scores[0], abs=1e-3)
    assert scores[0] == max(scores)


def test_no_bandwidth_is_reported_for_copies(generator):
    rows = normal((50, 100), generator)
    with pytest.raises(UserError, match="among the samples"):
        best_bandwidth(rows, rows[:20])


def test_k_means_centres_are_the_means_of_their_clusters(generator):
    rows = normal((300, 3), generator)
    centres = distances.k_means(rows, 4, generator, iterations=60)
    cluster = torch.cdist(rows, centres).argmin(1)
    torch.testing.assert_close(centres, torch.stack([rows[cluster == k].mean(0) for k in range(4)]))


def test_strays_and_imbalance(generator):
    pixels, labels = map(torch.tensor, load_digits(return_X_y=True))
    train, valid, test = torch.randperm(len(pixels), generator=generator).chunk(3)
    rows = pixels.float() / 16
    reference = Reference(rows[train], labels[train], rows[valid])

    def measure(samples):
        return reference.summarise(*reference.inspect(samples))

    assert measure(rows[test])["strays"] < 0.04
    assert measure(rows[test])["imbalance"] < 0.1
    assert measure(uniform((100, 64), generator))["strays"] == 1
    assert measure(rows[train].mean(0, keepdim=True))["strays"] == 1
    assert measure(rows[labels == 0])["imbalance"] == pytest.approx(0.9, abs=0.03)


def test_frechet_distance_is_scipys(generator):
    real, drawn = (
        normal((300, 5), generator),
        1 + normal((200, 5), generator) @ normal((5, 5), generator),
    )
    first, second = np.cov(real.T), np.cov(drawn.T)
    shift = float((real.mean(0) - drawn.mean(0)).square().sum())
    expected = shift + np.trace(first + second - 2 * linalg.sqrtm(first @ second).real)
    assert Moments(real).distance(Moments(drawn)) == pytest.approx(expected, rel=1e-5)


def test_weighted_moments_are_numpys(generator):
    features, weights = normal((50, 3), generator).double(), uniform((50,), generator).double()
    moments = Moments(features, weights)
    np.testing.assert_allclose(moments.mean, np.average(features.numpy(), 0, weights.numpy()))
    np.testing.assert_allclose(moments.covariance, np.cov(features.T, aweights=weights))


def test_examples_are_weighted_and_resampled_to_the_training_shares():
    labels = torch.tensor([0] * 70 + [1] * 20 + [3] * 10)  # no training example is of class 3
    weights = class_weights(labels, torch.tensor([0.2, 0.6, 0.2]))
    assert np.bincount(labels, weights) == pytest.approx([0.2, 0.6, 0, 0])
    assert labels[resample(weights)].bincount().tolist() == [25, 75]
    assert resample(torch.ones(7)).tolist() == list(range(7))


def test_precision_finds_junk_and_recall_finds_missing_modes(generator):
    one_mode, two_modes = normal((1000, 2), generator), normal((1000, 2), generator)
    two_modes[::2] += 50
    assert precision_and_recall(two_modes, one_mode) == pytest.approx((1, 0.5), abs=0.06)
    assert precision_and_recall(one_mode, two_modes) == pytest.approx((0.5, 1), abs=0.06)


def test_copies_are_at_no_distance(generator):
    train = normal((100, 64), generator)
    assert training_distance(train[:30], train) == 0
    assert training_distance(train[:30] + 0.25, train) == pytest.approx(2)


@given(
    st.lists(st.tuples(st.integers(0, 4), st.booleans()), min_size=6, max_size=40),
    st.integers(1, 6),
)
def test_classes_visited_leaves_out_strays(steps, length):
    runs = [steps[at : at + length] for at in range(0, len(steps) - length + 1, length)]
    expected = np.mean([len({label for label, stray in run if not stray}) for run in runs])
    assert classes_visited(*map(torch.tensor, zip(*steps, strict=True)), length) == pytest.approx(
        expected
    )


@pytest.mark.parametrize("memory", [0, 0.5, 0.9])
def test_autocorrelation_time_of_an_autoregression(memory, generator):
    chains = torch.tensor(
        signal.lfilter([1], [1, -memory], normal((4, 20_000, 3), generator), axis=1)
    )
    assert autocorrelation_times(chains).mean() == pytest.approx(
        (1 + memory) / (1 - memory), rel=0.1
    )


def test_stuck_chains_have_long_autocorrelation_times(generator):
    jitter = normal((2, 500, 3), generator)
    assert (autocorrelation_times(jitter + torch.tensor([0, 20.0])[:, None, None]) > 400).all()
    assert autocorrelation_times(jitter[:1], torch.full([3], 10.0)) > 400
    assert (autocorrelation_times(0 * jitter) >= 500).all()


def test_deformation_is_scipys_affine_map(generator):
    image = uniform((1, 12 * 12), generator)
    moved = deform(image, [12, 12], 0.2, random_generator(0, "maps"))
    offsets = 0.2 * (2 * uniform((1, 2, 3), random_generator(0, "maps"))[0].numpy() - 1)
    matrix, shift = (np.eye(2) + offsets[:, :2])[::-1, ::-1], 6 * offsets[::-1, 2]
    centre = np.full(2, 5.5)
    expected = ndimage.affine_transform(
        image.view(12, 12), matrix, centre + shift - matrix @ centre, order=1, mode="nearest"
    )
    np.testing.assert_allclose(moved.view(12, 12), expected, atol=1e-5)
    colour = uniform((2, 4 * 6 * 3), generator)
    torch.testing.assert_close(deform(colour, [4, 6, 3], 0, generator), colour)


def test_sensitivity_is_two_for_unrelated_rows_and_uses_the_most_variable_units(generator):
    scales = torch.arange(1.0, 11)
    features, unrelated = scales * normal((2, 20_000, 10), generator)
    assert sensitivity(features, unrelated, 0.2).mean() == pytest.approx(2, rel=0.03)
    assert sensitivity(features, torch.where(scales > 8, features, unrelated), 0.2).max() == 0
