"""The VAE, the diffusion model, and the RBM's likelihood by annealed importance sampling."""

from dataclasses import replace
from itertools import product

import pytest
import torch
from sklearn.datasets import load_digits
from support import random_stack
from torch import distributions

from contractive import api
from contractive.evaluation.likelihood import log_likelihood, log_weights
from contractive.models import diffusion, vae
from contractive.models.file import Model
from contractive.numerics.random import normal, random_generator, uniform
from contractive.settings.successors import VAE, Diffusion

DIGITS = torch.tensor(load_digits().data / 16, dtype=torch.float32)
SETTINGS = [
    VAE(units=[64], latents=5, updates=600, learning_rate=0.01),
    Diffusion(units=[96], noises=(0.2, 4), levels=12, updates=600, learning_rate=0.01),
]


def test_the_vaes_loss_is_the_negative_evidence_lower_bound(generator):
    x = DIGITS[:4].round()
    network, _ = vae.fit(None, DIGITS, x, SETTINGS[0].model_copy(update={"updates": 5}), generator)
    mean, log_variance = network.encoder.outputs(x).chunk(2, 1)
    posterior = distributions.Normal(mean, (log_variance / 2).exp())
    z = mean + posterior.scale * normal(mean.shape, random_generator(1, "z"))
    bound = distributions.Bernoulli(logits=network.decoder.outputs(z)).log_prob(x).sum(1)
    bound -= distributions.kl_divergence(posterior, distributions.Normal(0, 1)).sum(1)
    torch.testing.assert_close(network.loss(x, random_generator(1, "z")), -bound)


def test_descending_with_the_true_denoiser_gives_the_data(generator):
    class Exact(diffusion.Network):
        """Of inputs that are each 1 with a chance of 0.2."""

        def logits(self, noisy, noise):
            return torch.tensor(0.2).logit() + (noisy - 0.5) / noise**2

    network = Exact(None, torch.logspace(1, -1.3, 200))
    drawn = network.descend(torch.zeros(20_000, 1), 200, generator)
    assert drawn.mean() == pytest.approx(0.2, abs=0.015)
    assert (drawn * (1 - drawn)).mean() < 1e-3


@pytest.mark.parametrize("settings", SETTINGS, ids=lambda own: own.kind)
def test_a_saved_model_draws_independent_samples_like_the_data(settings, generator, tmp_path):
    network, _ = settings.function("fit")(None, DIGITS, DIGITS[:50], settings, generator, None)
    model = Model(network, [settings.model_dump()], [8, 8], {"low": 0, "span": 1}, settings.kind)
    model.save(tmp_path / "model")
    drawn = torch.tensor(api.sample(Model.load(tmp_path / "model"), 1000, burn_in=0)).float()
    assert (drawn.mean(0) - DIGITS.mean(0)).abs().mean() < 0.04
    assert (drawn.T.cov() - DIGITS.T.cov()).norm() < 0.55 * DIGITS.T.cov().norm()
    steps, apart = drawn.diff(dim=0), drawn - drawn.roll(500, 0)
    assert abs(steps.norm(dim=1).mean() / apart.norm(dim=1).mean() - 1) < 0.05


@pytest.mark.parametrize("seed", range(3))
def test_annealing_gives_the_likelihood_that_enumeration_does(seed):
    generator = random_generator(seed, "test")
    (layer,) = random_stack([7, 4], generator, torch.float32).layers
    layer = replace(layer, weight=2 * layer.weight)
    x, h = (torch.tensor([*product([0.0, 1], repeat=n)]) for n in (7, 4))
    joint = x @ layer.weight.T @ h.T + (x @ layer.visible_bias)[:, None] + h @ layer.hidden_bias
    exact = (joint.logsumexp(1) - joint.logsumexp((0, 1)))[:20].mean()
    weights = log_weights(layer, 0.2 + 0.6 * uniform((7,), generator), 500, 300, generator)
    mean, low, high = log_likelihood(layer, x[:20], weights, generator)
    assert low < mean < high < low + 0.2
    assert mean == pytest.approx(float(exact), abs=high - low)
