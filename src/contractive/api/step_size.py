"""A quick choice of a chain's step size, which needs neither a judge nor held-out examples."""

from itertools import islice

import torch
from torch import Generator, Tensor

from contractive.evaluation.distances import squared_distances
from contractive.models.file import Model
from contractive.numerics.random import subsample, uniform
from contractive.sampling.chains import step_size_for

_LENGTHS = [2 ** (n / 2) for n in range(-13, 0)]  # how far a step moves each top unit
_CHAINS, _BURN_IN, _STEPS, _STRIDE = 24, 100, 100, 5
_COMPARED_EXAMPLES = 1000


def choose_step_size(model: Model, x: Tensor, generator: Generator) -> float:
    """The σ whose short chains from noise come nearest to the examples `x`, (n, d).

    Near is by the energy distance, 2 E‖s - x‖ - E‖s - s'‖ - E‖x - x'‖, whose last term is fixed.
    """
    sizes = step_size_for(1, model.chain, model.network, x) * x.new_tensor(_LENGTHS)
    noise = uniform((len(sizes) * _CHAINS, x.shape[1]), generator)
    chain = model.start(model.chain, noise, sizes.repeat_interleave(_CHAINS)[:, None], generator)
    states = torch.stack(list(islice(chain, _BURN_IN, _BURN_IN + _STEPS, _STRIDE)), 1)
    real = subsample(x, _COMPARED_EXAMPLES)
    distances = [
        2 * _mean_distance(samples, real) - _mean_distance(samples, samples)
        for samples in states.view(len(sizes), -1, x.shape[1])
    ]
    return float(sizes[distances.index(min(distances))])


def _mean_distance(points: Tensor, others: Tensor) -> float:
    return float(torch.cat(list(squared_distances(points, others))).sqrt().mean())
