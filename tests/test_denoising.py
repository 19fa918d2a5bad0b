"""Denoising auto-encoders, the score and Langevin steps, against enumeration, autograd and SciPy."""

from itertools import product

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from contractive.evaluation import spiral
from contractive.evaluation.expansion import added_error, contraction
from contractive.models import dae, score
from contractive.models.corruption import corrupt
from contractive.models.stack import Stack
from contractive.numerics.random import bernoulli, normal, random_generator
from contractive.sampling.chains import collect, start
from contractive.sampling.langevin import langevin_chain, log_ratio
from contractive.settings.stacks import DAE
from contractive.settings.training import Network

STATES = torch.tensor(list(product([0.0, 1.0], repeat=3)))


@given(st.floats(0.05, 0.95), st.integers(0, 99))
def test_each_corruption_has_its_level(level, seed):
    rows, generator = torch.full((200, 200), 0.5), random_generator(seed, "test")

    def shares(kind):
        corrupted = corrupt(rows, kind, level, generator)
        return [float((corrupted == value).float().mean()) for value in (0, 0.5, 1)]

    assert shares("masking") == pytest.approx([level, 1 - level, 0], abs=0.015)
    assert shares("salt_and_pepper") == pytest.approx([level / 2, 1 - level, level / 2], abs=0.015)
    assert corrupt(rows, "gaussian", level, generator).std() == pytest.approx(level, rel=0.02)


def chances(means):
    """P(each state) under independent bits with these means, (n, 3) to (n, 8)."""
    return torch.where(STATES == 1, means[:, None], 1 - means[:, None]).prod(2).double()


def stationary(transitions):
    return torch.linalg.matrix_power(transitions / transitions.sum(1, keepdim=True), 4096)[0]


def shares(states):
    return (states @ torch.tensor([4.0, 2, 1])).long().bincount(minlength=8).double() / len(states)


@given(st.integers(0, 99), st.floats(0.1, 0.9))
def test_with_the_true_conditional_the_chain_has_the_datas_distribution(seed, level):
    """The consistency theorem, with the conditional counted from this package's corruption."""
    generator = random_generator(seed, "test")
    data = normal((8,), generator).double().softmax(0)
    corruption = torch.stack(
        [
            shares(corrupt(state.expand(2000, 3), "salt_and_pepper", level, generator))
            for state in STATES
        ]
    )
    joint = data[:, None] * corruption
    torch.testing.assert_close(stationary(corruption @ (joint / joint.sum(0)).T), data)


def test_a_trained_chain_nears_the_data_as_its_conditional_nears_the_true_one(generator):
    data, level = torch.tensor([0.4, 0.02, 0.03, 0.15, 0.05, 0.03, 0.02, 0.3]).double(), 0.1
    rows = STATES[torch.multinomial(data, 50_000, True, generator=generator)]
    corruption = chances(STATES * (1 - level) + level / 2)

    def trained(updates):
        noise = {"kind": "salt_and_pepper", "level": level}
        settings = DAE(
            units=16, corruption=noise, updates=updates, batch_size=1000, learning_rate=0.05
        )
        stack, _ = dae.fit(Stack([]), rows, rows[:9], settings, random_generator(0, "layer"))
        return stack, stationary(corruption @ chances(stack.decode(stack.encode(STATES))))

    (_, early), (stack, late) = trained(3), trained(1500)
    assert (late - data).abs().sum() / 2 < 0.1 < (early - data).abs().sum() / 2
    means = collect(start("salt_and_pepper", stack, rows[:2000], level, generator), 50, 300)
    torch.testing.assert_close(
        shares(bernoulli(means.flatten(0, 1), generator)), late, atol=0.03, rtol=0
    )


def test_walkback_denoises_each_state_of_the_models_own_chain(generator):
    rows = bernoulli(torch.full((6, 5), 0.5), generator)
    settings = DAE(
        units=4,
        corruption={"kind": "masking", "level": 0.4},
        walkback=3,
        updates=1,
        learning_rate=1,
    )
    stack, _ = dae.fit(Stack([]), rows, rows, settings, generator)
    tensors = stack.layers[0].tensors()
    objective = dae.DenoisingObjective(
        examples=rows, parameters=tensors, settings=settings, held_out=rows
    )
    means = collect(start("masking", stack, rows, 0.4, random_generator(0, "noise")), 3)
    expected = -torch.distributions.Bernoulli(means).log_prob(rows[:, None]).sum(2).mean()
    torch.testing.assert_close(
        objective.loss(tensors, torch.arange(6), random_generator(0, "noise")), expected
    )


def test_small_noise_adds_the_contractive_penalty_where_the_reconstruction_is_exact(generator):
    matrix, point = normal((6, 6), generator).double(), normal((6,), generator).double()

    def reconstruct(rows):
        return point + torch.tanh((rows - point) @ matrix)

    assert contraction(reconstruct, point) == pytest.approx(float(matrix.square().sum()))
    small, large = (added_error(reconstruct, point, s, 20_000, generator) / s**2 for s in (1e-3, 1))
    assert small == pytest.approx(contraction(reconstruct, point), rel=0.02)
    assert large < small / 2


@pytest.mark.parametrize("noise", [0, 0.02])
def test_the_spirals_score_is_the_gradient_of_its_log_density(noise, generator):
    points = spiral.draw(50, generator).double().requires_grad_()
    deviation = (spiral.DEVIATION**2 + noise**2) ** 0.5
    gaussians = torch.distributions.Normal(spiral.CENTRES.double(), deviation)
    (expected,) = torch.autograd.grad(
        gaussians.log_prob(points[:, None]).sum(2).logsumexp(1).sum(), points
    )
    torch.testing.assert_close(spiral.score(points, noise), expected, rtol=1e-5, atol=1e-5)


def test_a_denoiser_learns_the_score_of_a_gaussian(generator):
    rows = normal((20_000, 2), generator)
    settings = Network(units=[64], updates=1500, batch_size=200, learning_rate=0.03)
    found, expected = score.fit(rows, 0.5, settings, generator).score(rows), -rows / 1.25
    assert (found - expected).square().sum() < 0.02 * expected.square().sum()


def quartic(points):
    """The score of exp(-x⁴), a generalised normal distribution."""
    return -4 * points**3


def test_the_integrated_score_is_a_difference_of_log_densities(generator):
    first, second = normal((2, 9, 3), generator) / 2
    expected = (first**4 - second**4).sum(1)
    torch.testing.assert_close(
        log_ratio(quartic, first, second, 100), expected, atol=1e-3, rtol=1e-3
    )


def test_corrected_langevin_steps_sample_the_density_even_when_they_are_long(generator):
    states = collect(langevin_chain(quartic, torch.zeros(5000, 1), 0.9, 10, generator), 1, 200)
    assert stats.kstest(states.flatten(), stats.gennorm(4).cdf).pvalue > 0.01
