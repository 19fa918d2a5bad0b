"""The controls against NumPy and scikit-learn, and every measure against known bad samples."""

import numpy as np
import pytest
import torch
from judged_digits import IMAGE, digits, digits_scorer, scorer_of
from scipy import ndimage
from sklearn.mixture import GaussianMixture
from torch.nn.functional import one_hot

from contractive.evaluation import controls
from contractive.evaluation.bad_samples import REAL, blur, measure, try_measures
from contractive.evaluation.margins import caught_by
from contractive.evaluation.mixture import Mixture
from contractive.models.labelled import Labelled
from contractive.numerics.random import normal, uniform


@pytest.mark.parametrize("examples", [5, 500])
def test_the_gaussian_has_the_training_moments(examples, generator):
    train = 0.5 + 0.03 * normal((examples, 8), generator) @ normal((8, 8), generator)
    drawn = controls.gaussian(train, 50_000, generator).samples
    np.testing.assert_allclose(drawn.mean(0), train.mean(0), atol=2e-3)
    np.testing.assert_allclose(np.cov(drawn.T), np.cov(train.T, bias=True), atol=3e-4)


def test_parzen_prefers_a_gaussian_without_the_datas_noise(generator):
    signal = normal((1000, 2), generator) @ normal((2, 100), generator)
    train, valid = (0.5 + 0.03 * (signal + normal((1000, 100), generator))).chunk(2)
    drawn, trials = controls.low_rank(train, valid, 500, generator)
    (chosen,) = (trial for trial in trials if trial["chosen"])
    assert chosen["log_likelihood"] == max(trial["log_likelihood"] for trial in trials)
    assert np.linalg.matrix_rank(drawn - drawn.mean(0), tol=1e-3) == chosen["rank"] == 2


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_the_mixture_is_scikit_learns(generator):
    x = (normal((300, 3), generator) + 2 * (torch.arange(300) % 3)[:, None]).double()
    first = one_hot((x[:, 0] > 1).long() + (x[:, 1] > 3)).double()
    start, fitted = (Mixture.fit(x, first, iterations, ridge=0.01) for iterations in (0, 5))
    expected = GaussianMixture(
        3,
        max_iter=5,
        tol=0,
        reg_covar=0.01,
        weights_init=start.shares.numpy(),
        means_init=start.means.numpy(),
        precisions_init=np.linalg.inv(start.factors @ start.factors.mT),
    ).fit(x.numpy())
    np.testing.assert_allclose(fitted.means, expected.means_, atol=1e-5)
    np.testing.assert_allclose(fitted.factors @ fitted.factors.mT, expected.covariances_, atol=1e-5)
    np.testing.assert_allclose(np.cov(fitted.sample(50_000, generator).T), np.cov(x.T), atol=0.1)


def test_the_mixture_control_beats_the_gaussian(generator):
    train, scorer = digits()[0].examples, digits_scorer()
    drawn, trials = controls.gmm(train, scorer, 500, generator)
    (chosen,) = (trial for trial in trials if trial["chosen"])
    assert chosen["frechet"] == min(trial["frechet"] for trial in trials)
    gaussian = controls.gaussian(train, 500, generator).samples
    assert scorer.frechet(drawn)["frechet"] < scorer.frechet(gaussian)["frechet"] / 2


def test_blur_is_scipys_box_filter(generator):
    image = uniform((5, 6, 3), generator)
    blurred = blur(image.view(1, -1), image.shape).view(image.shape)
    expected = ndimage.uniform_filter(image, (3, 3, 1))
    np.testing.assert_allclose(blurred[1:-1, 1:-1], expected[1:-1, 1:-1], atol=1e-6)


@pytest.mark.parametrize("shape", [IMAGE, None])
def test_each_fault_is_caught_by_the_measure_meant_for_it(shape, generator):
    table = try_measures(digits_scorer(shape), digits()[2], shape, 500, generator)
    meant = {
        "blur": "frechet_texture",
        "noise": "parzen",
        "mean": "strays",
        "one_class": "imbalance",
        "frozen": "recall",
        "copies": "memorisation",
    }
    assert set(table) == {REAL, *meant}
    assert [fault for fault, name in meant.items() if name not in table[fault][1]] == []
    assert table["copies"][1] == ["memorisation"]


@pytest.mark.parametrize("shape", [IMAGE, None])
def test_no_measure_catches_other_real_examples(shape):
    examples = digits()[2].examples
    first, second = (measure(half, digits_scorer(shape)) for half in examples[1:].chunk(2))
    assert caught_by(first, second, 64) == caught_by(second, first, 64) == []


@pytest.mark.parametrize(("width", "shape"), [(2, None), (48, (4, 4, 3))])
def test_everything_is_finite_and_on_the_inputs_device_at_toy_sizes(width, shape, generator):
    x = uniform((180, width), generator)
    train, valid, test = (Labelled(part, (part[:, 0] > 0.5).long()) for part in x.chunk(3))
    with torch.device("meta"):  # where any tensor that names no device would land, and fail
        scorer = scorer_of(train, valid, shape, updates=30)
        drawn = [
            controls.kmeans(train.examples, 200, generator),
            controls.gaussian(train.examples, 200, generator),
            controls.low_rank(train.examples, valid.examples, 200, generator),
            controls.gmm(train.examples, scorer, 200, generator),
        ]
        scores = [scorer.score(control.samples) for control in drawn]
        scores += [own for own, _ in try_measures(scorer, test, shape, 200, generator).values()]
    assert np.isfinite([value for own in scores for value in own.values()]).all()
