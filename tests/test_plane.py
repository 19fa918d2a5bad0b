"""Kernels on a grid, against chains whose answer is known and against the real chains."""

from itertools import islice

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from support import random_stack

from contractive.numerics.random import normal, random_generator, uniform
from contractive.plane import denoiser
from contractive.plane.densities import DENSITIES, WIDTH
from contractive.plane.kernels import Grid, stationary
from contractive.plane.survey import total_variation
from contractive.sampling import chains
from contractive.sampling.langevin import langevin_chain
from contractive.settings.training import Network

GRID = Grid(24)


def bell(variance):
    return (-(GRID.cells - 0.5).square().sum(1) / (2 * variance)).softmax(0)


def simulated(chain):
    return GRID.histogram(torch.cat(list(islice(chain, 50, 150))))


@given(st.integers(4, 30), st.integers(0, 99))
def test_the_distribution_and_the_gap_are_numpys(size, seed):
    weights = uniform((size, size), random_generator(seed, "test")).double() ** 4
    weights = weights + weights.T + size * torch.eye(size)  # reversible and lazy: real eigenvalues
    kernel = weights / weights.sum(1, keepdim=True)
    found, gap = stationary(kernel)
    torch.testing.assert_close(found, weights.sum(1) / weights.sum())
    assert gap == pytest.approx(1 - np.sort(np.linalg.eigvals(kernel).real)[-2], rel=0.01)


def test_a_chain_that_never_leaves_its_mode_keeps_the_shares_that_noise_gives():
    found, gap = stationary(torch.tensor([[1.0, 0, 0, 0]] * 3 + [[0, 0, 0, 1]], dtype=float))
    np.testing.assert_allclose(found, [0.75, 0, 0, 0.25], atol=1e-5)
    assert gap < 1e-8


def test_an_autoregression_has_its_known_variance_and_gap():
    found, gap = stationary(GRID.isotropic(0.5 + 0.8 * (GRID.cells - 0.5), 0.06))
    assert total_variation(found, bell(0.06**2 / (1 - 0.8**2))) < 1e-3
    assert gap == pytest.approx(0.2, rel=0.01)


def test_the_true_denoiser_gives_the_data_as_the_theorem_says():
    variance, noise = 0.1**2, 0.07
    kept = variance / (variance + noise**2)
    posterior = GRID.isotropic(0.5 + kept * (GRID.cells - 0.5), kept**0.5 * noise)
    assert total_variation(stationary(GRID.denoising(noise, posterior))[0], bell(variance)) < 1e-3


@pytest.mark.parametrize("corrected", [False, True])
def test_only_the_correction_makes_langevin_exact(corrected, generator):
    def score(x):
        return (0.5 - x) / 0.01

    found, _ = stationary(GRID.langevin(score, 0.12, corrected=corrected))
    assert total_variation(found, bell(0.01 if corrected else 0.01 / (1 - 0.12**2 / 0.04))) < 5e-3
    chain = langevin_chain(score, uniform((2000, 2), generator), 0.12, 3 * corrected, generator)
    assert total_variation(found, simulated(chain)) < 0.03


@pytest.mark.parametrize(("kind", "step_size"), [("jacobian", 1.5), ("isotropic", 0.2)])
def test_an_auto_encoders_kernel_is_that_of_its_chain(kind, step_size, generator):
    stack = random_stack([2, 6], generator, torch.float32)
    layer = stack.layers[0]
    layer.visible_bias.sub_(layer.visible_logits(layer.encode(torch.full((1, 2), 0.5)))[0])
    found, _ = stationary(GRID.auto_encoder(layer, step_size, isotropic=kind == "isotropic"))
    chain = chains.start(kind, stack, uniform((2000, 2), generator), step_size, generator)
    assert total_variation(found, simulated(chain)) < 0.05


def test_the_denoiser_learns_a_gaussians_posterior(generator):
    x, noise = 0.5 + 0.1 * normal((20_000, 2), generator), 0.1
    settings = Network(units=[32], updates=500, batch_size=256, learning_rate=0.01)
    means, factors = denoiser.fit(x, noise, settings, generator).conditional(x[:500])
    assert (means - (0.25 + x[:500] / 2)).abs().mean() < 0.01
    torch.testing.assert_close(
        (factors @ factors.mT).mean(0), 0.005 * torch.eye(2), atol=7e-4, rtol=0
    )


@pytest.mark.parametrize("name", DENSITIES)
def test_each_density_is_scipys_and_its_draws_follow_it(name, generator):
    density = DENSITIES[name]
    x = density.draw(200_000, generator)
    parts = stats.norm.pdf(x[:5, None], density.centres, WIDTH).prod(2)
    np.testing.assert_allclose(
        density.log_density(x[:5]), np.log(parts @ density.weights.numpy()), atol=1e-3
    )
    grid = Grid(60)
    assert total_variation(grid.histogram(x), density.log_density(grid.cells).softmax(0)) < 0.04
