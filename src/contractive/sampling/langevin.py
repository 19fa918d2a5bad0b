"""Langevin steps with a Metropolis-Hastings correction, from a score alone."""

from collections.abc import Callable

import torch
from torch import Generator, Tensor

from contractive.numerics.random import normal, uniform
from contractive.sampling.chains import Chain

Score = Callable[[Tensor], Tensor]


def log_ratio(score: Score, start: Tensor, end: Tensor, points: int) -> Tensor:
    """log p(end) - log p(start): the score integrated along the step, by the midpoint rule."""
    shares = (torch.arange(points, device=start.device) + 0.5) / points
    path = start + shares[:, None, None] * (end - start)
    return (score(path.flatten(0, 1)).view_as(path).mean(0) * (end - start)).sum(1)


def langevin_chain(
    score: Score, state: Tensor, step_size: float, points: int, generator: Generator
) -> Chain:
    """Propose x' ~ q(x' | x) = N(x + h² s(x) / 2, h²I), and accept by p(x') q(x | x') / p(x) q(x' | x).

    The ratio of densities takes the score at this many `points`. With none, every step is accepted.
    """

    def drifted(x: Tensor) -> Tensor:
        return x + step_size**2 / 2 * score(x)

    while True:
        noise = normal(state.shape, generator)
        proposal = drifted(state) + step_size * noise
        if not points:
            yield (state := proposal)
            continue
        back = (state - drifted(proposal)) / step_size
        log_odds = log_ratio(score, state, proposal, points)
        log_odds += (noise.square() - back.square()).sum(1) / 2
        accepted = uniform(log_odds.shape, generator).log() < log_odds
        yield (state := torch.where(accepted[:, None], proposal, state))
