"""An RBM's log-likelihood, by annealed importance sampling (Neal, 2001)."""

import math
from itertools import pairwise

import torch
from torch import Generator, Tensor
from torch.nn.functional import softplus

from contractive.models.rbm import free_energy
from contractive.models.stack import Layer
from contractive.numerics.random import bernoulli

_RESAMPLES = 1000


def log_weights(layer: Layer, rates: Tensor, runs: int, steps: int, generator: Generator) -> Tensor:
    """For each of `runs`, the logarithm of an unbiased estimate of Z.

    A run moves from independent inputs with these base `rates`, (d,), to the RBM, through
    pᵦ(x) ∝ exp((1-β) aᵀx + β cᵀx) Πⱼ (1 + exp β(Wx + b)ⱼ), with one Gibbs step at each β.
    """
    base = rates.logit()
    x = bernoulli(rates.expand(runs, -1), generator)
    start = softplus(base.double()).sum() + len(layer.weight) * math.log(2)
    weights = start.repeat(runs)
    for before, after in pairwise(torch.linspace(0, 1, steps + 1, device=x.device).tolist()):
        logits = layer.hidden_logits(x)
        weights += (after - before) * (x @ (layer.visible_bias - base))
        weights += (softplus(after * logits) - softplus(before * logits)).sum(1)
        hidden = bernoulli((after * logits).sigmoid_(), generator)
        x = bernoulli(base.lerp(layer.visible_logits(hidden), after).sigmoid_(), generator)
    return weights


def log_likelihood(
    layer: Layer, x: Tensor, weights: Tensor, generator: Generator
) -> tuple[float, float, float]:
    """The mean log p(x) of binary examples, and its 95% interval from resampling the runs."""
    unnormalised = -free_energy(layer, x, layer.hidden_logits(x)).double().mean()
    runs = len(weights)
    again = weights[torch.randint(runs, (_RESAMPLES, runs), generator=generator, device=x.device)]
    high, low = again.logsumexp(1).quantile(weights.new_tensor([0.025, 0.975]))
    mean, low, high = (
        float(unnormalised - own + math.log(runs)) for own in (weights.logsumexp(0), low, high)
    )
    return mean, low, high
