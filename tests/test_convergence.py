"""Convergence, on chains whose answer is known."""

import numpy as np
import pytest
import torch

from contractive.evaluation.convergence import convergence, r_hat
from contractive.numerics.random import normal, random_generator
from contractive.settings.sampling import ConvergenceTest

CENTRE = 10  # of the data, whose variance is one: far from uniform noise


def run(step, seed=0, **settings):
    """Of the chain x ← step(x, ε), with ε ~ N(0, I)."""
    generator = random_generator(seed, "chain")

    def start(state):
        while True:
            yield (state := step(state, normal(state.shape, generator)))

    examples = CENTRE + normal((1000, 6), generator)
    with torch.device("meta"):  # where any tensor that names no device would land, and fail
        return convergence(
            start, lambda x: x.chunk(2, 1), examples, ConvergenceTest(**settings), generator
        )


def autoregression(memory):
    return lambda x, noise: CENTRE + memory * (x - CENTRE) + (1 - memory**2) ** 0.5 * noise


def test_an_ideal_sampler_passes_at_once_whatever_the_seed():
    results = [run(autoregression(0), seed, steps=100) for seed in range(12)]
    assert all(result.steps <= 2 for result in results)
    distances = [distance for result in results for distance in result.curve.values()]
    assert np.mean(distances) == pytest.approx(np.mean([own.floor for own in results]), rel=0.15)
    assert results[0].r_hat == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(("memory", "steps"), [(0.5, 10), (0.88, 50), (0.97, 200), (0.995, None)])
def test_an_autoregression_converges_when_its_mean_has_arrived(memory, steps):
    result = run(autoregression(memory))
    assert result.steps == steps
    assert result.curve[2] == pytest.approx((9.5 * memory**2) ** 2, rel=0.15)


@pytest.mark.parametrize(
    "step",
    [
        lambda x, _: x,
        lambda x, _: 0 * x,
        lambda _, noise: CENTRE + 0.01 * noise,
        lambda x, noise: torch.where(x > 100, x, 200 + noise),
    ],
    ids=["frozen", "collapsed", "collapsed with jitter", "frozen after one fair draw"],
)
def test_a_chain_that_does_not_move_fails(step):
    assert run(step).steps is None


def test_a_chain_that_never_finds_the_datas_mode_fails():
    result = run(lambda x, noise: CENTRE * (x > CENTRE / 2) + noise / 2)
    assert result.steps is None
    assert result.r_hat > 5


def test_the_smallest_settings_run():
    assert list(run(autoregression(0), chains=4, steps=4).curve) == [1, 2]


def test_r_hat_is_gelman_and_rubins(generator):
    chains = (normal((5, 30), generator) + normal((5, 1), generator)).double().numpy()
    within, between = chains.var(1, ddof=1).mean(), 30 * chains.mean(1).var(ddof=1)
    expected = np.sqrt((29 / 30 * within + between / 30) / within)
    assert r_hat(torch.tensor(chains)[..., None]) == pytest.approx(expected)
