"""The judge against SciPy and NumPy, and the scorer that is built on it."""

from copy import deepcopy

import numpy as np
import pytest
import torch
from judged_digits import IMAGE, digits, digits_scorer
from scipy import linalg, signal

from contractive.evaluation.quality import Scorer
from contractive.models import judge
from contractive.models.judge import Judge
from contractive.models.labelled import Labelled
from contractive.models.training import Checkpoints
from contractive.numerics.random import random_generator, uniform
from contractive.settings.judge import JudgeNetwork


def small_judge(width, image_shape, checkpoints=None, **changes):
    x = uniform((40, width), random_generator(0, "examples"))
    labelled = Labelled(x, (x[:, 0] > 0.5).long())
    settings = JudgeNetwork(
        **dict(units=[6, 5], dropout=0.2, updates=6, batch_size=20, learning_rate=0.01) | changes
    )
    generator = random_generator(0, "judge")
    return judge.fit(labelled, labelled, image_shape, settings, generator, checkpoints), x


@pytest.mark.parametrize("shape", [(7, 10), (6, 5, 3)])
@pytest.mark.parametrize("channels", [[4, 3], [90, 90]])
def test_image_features_are_scipys_strided_correlations(shape, channels):
    trained, x = small_judge(np.prod(shape), shape, channels=channels)
    *convolutions, dense, _ = [(w.numpy(), b.numpy()) for w, b in trained.layers]
    maps = (x[0] - x.mean()).numpy().reshape(*shape[:2], -1)
    for weight, bias in convolutions:
        padded = np.pad(maps, [(1, 1), (1, 1), (0, 0)])
        kernels = weight.reshape(len(bias), 3, 3, -1)
        each = [signal.correlate(padded, kernel, "valid")[::2, ::2, 0] for kernel in kernels]
        maps = (np.stack(each, 2) + bias).clip(min=0)
    texture, classes = trained.describe(x)
    np.testing.assert_allclose(texture[0], maps.mean((0, 1)), atol=1e-5)
    np.testing.assert_allclose(classes[0], (dense[0] @ maps.ravel() + dense[1]).clip(0), atol=1e-5)


@pytest.mark.parametrize("units", [[], [4], [6, 3, 5]])
def test_a_tables_features_are_its_first_and_last_hidden_layers(units):
    trained, x = small_judge(2, None, units=units)
    hidden = [(x - x.mean(0)).numpy()]
    for weight, bias in trained.layers[:-1]:
        hidden.append((hidden[-1] @ weight.numpy().T + bias.numpy()).clip(min=0))
    texture, classes = trained.describe(x)
    np.testing.assert_allclose(texture, hidden[min(1, len(units))], atol=1e-6)
    np.testing.assert_allclose(classes, hidden[-1], atol=1e-6)


@pytest.mark.parametrize("shape", [IMAGE, None])
def test_a_judge_learns_and_is_rebuilt_from_its_tensors(shape):
    trained, test = digits_scorer(shape).judge, digits()[2]
    rebuilt = Judge.from_tensors(dict(sorted(trained.tensors().items())), shape)
    assert rebuilt.error(test) < 8
    torch.testing.assert_close(rebuilt.describe(test.examples), trained.describe(test.examples))


def test_a_judge_resumes_exactly():
    saved = []
    whole, _ = small_judge(16, (4, 4), Checkpoints(lambda state: saved.append(deepcopy(state))))
    resumed, _ = small_judge(16, (4, 4), Checkpoints(lambda _: None, saved[0]))
    torch.testing.assert_close(resumed.tensors(), whole.tensors(), rtol=0, atol=0)


def test_distances_are_scipys_over_the_real_variance():
    (train, valid, test), scorer = digits(), digits_scorer(None)
    weights = (np.bincount(train.labels) / np.bincount(valid.labels))[valid.labels]
    expected = []
    both = scorer.judge.describe(valid.examples), scorer.judge.describe(test.examples / 2)
    for real, drawn in zip(*both, strict=True):
        ridge = 1e-9 * np.eye(real.shape[1])  # for dead units, which SciPy's root cannot take
        first, second = np.cov(real.T, aweights=weights) + ridge, np.cov(drawn.T) + ridge
        shift = np.average(real.numpy(), 0, weights) - drawn.numpy().mean(0)
        spread = np.trace(first + second - 2 * linalg.sqrtm(first @ second).real)
        expected.append((shift @ shift + spread) / np.trace(first))
    found = list(scorer.frechet(test.examples / 2).values())
    assert found == pytest.approx([np.mean(expected), *expected], rel=1e-3)


def test_weighting_undoes_uneven_held_out_classes():
    (train, valid, test), even = digits(), digits_scorer()
    uneven = valid.where((valid.labels < 3) | (torch.arange(len(valid.labels)) % 4 == 0))

    def distance(labels):
        scorer = Scorer(even.judge, even.reference, train.examples, uneven.examples, labels)
        return scorer.frechet(test.examples)["frechet_class"]

    assert distance(uneven.labels) < distance(None) / 3


def test_memorisation_is_one_for_new_examples_and_zero_for_copies():
    (train, _, test), scorer = digits(), digits_scorer()
    assert scorer.score(test.examples)["memorisation"] == pytest.approx(1, abs=0.1)
    assert scorer.score(train.examples)["memorisation"] == 0
