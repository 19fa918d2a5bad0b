"""How soon chains from noise are distributed as the long run's states are, on a judge's features."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import fmean, median, stdev

import torch
from torch import Generator, Tensor

from contractive.evaluation.frechet import Moments
from contractive.numerics.random import shuffled, uniform
from contractive.sampling.chains import Chain
from contractive.settings.sampling import ConvergenceTest

LEAST_MOVEMENT = 0.1
_SNAPSHOTS = 20
_LIMIT_DEVIATIONS = 3


@dataclass(frozen=True)
class Convergence:
    """Distances are mean Fréchet distances, in units of the real features' total variance."""

    curve: dict[int, float]  # by step, from the states of chains from noise to the long run's
    floor: float  # the mean distance between two halves of the long run's chains
    limit: float  # the floor plus three of its standard deviations
    r_hat: float  # in the long run, over the chains from noise and from data together
    movement: float  # the variance within one chain of the long run, over the real features'

    @property
    def steps(self) -> int | None:
        """The first step that is within the limit, as most later ones are; None if there is none.

        A frozen or collapsed chain can agree with its own long run at once, and does not count.
        """
        if self.movement < LEAST_MOVEMENT:
            return None
        distances = list(self.curve.values())
        for index, step in enumerate(self.curve):
            if max(distances[index], median(distances[index:])) <= self.limit:
                return step
        return None


def convergence(
    start: Callable[[Tensor], Chain],
    describe: Callable[[Tensor], Sequence[Tensor]],
    examples: Tensor,
    settings: ConvergenceTest,
    generator: Generator,
) -> Convergence:
    """Run n chains from noise and 2n from `examples`, and compare them on each set of features.

    The long run is the later half of the chains from data. Those are split at random, again and
    again, and one half's states are pooled. The other half's n states at one step are then as many
    and as independent as the n from noise, so both distances have the same bias.
    """
    count, half = settings.chains, settings.steps // 2
    order = shuffled(max(2 * count, len(examples)), generator)
    real = examples[order[: 2 * count] % len(examples)]
    chain = start(torch.cat([uniform((count, examples.shape[1]), generator), real]))
    ladder = [digit * 10**power for power in range(len(str(settings.steps))) for digit in (1, 2, 5)]
    early, late = {}, []
    for step, states in enumerate(islice(chain, settings.steps), 1):
        if step in ladder:
            early[step] = describe(states[:count])
        if step > half and (settings.steps - step) % max(1, half // _SNAPSHOTS) == 0:
            late.append(describe(states))

    runs = [torch.stack(features, 1) for features in zip(*late, strict=True)]
    variances = [Moments(features).variance for features in describe(real)]

    def distance(first: Sequence[Moments], second: Sequence[Moments]) -> float:
        return fmean(a.distance(b) / v for a, b, v in zip(first, second, variances, strict=True))

    moments = {step: [Moments(own) for own in features] for step, features in early.items()}
    floors, curves = [], []
    for split in range(_SNAPSHOTS):
        one, other = (count + shuffled(2 * count, generator)).chunk(2)
        pooled = [Moments(run[other].flatten(0, 1)) for run in runs]
        floors.append(distance(pooled, [Moments(run[one, split % len(late)]) for run in runs]))
        curves.append({step: distance(pooled, own) for step, own in moments.items()})
    return Convergence(
        curve={step: fmean(curve[step] for curve in curves) for step in early},
        floor=fmean(floors),
        limit=fmean(floors) + _LIMIT_DEVIATIONS * stdev(floors),
        r_hat=max(map(r_hat, runs)),
        movement=fmean(_within(run) / own for run, own in zip(runs, variances, strict=True)),
    )


def r_hat(chains: Tensor) -> float:
    """Gelman and Rubin's √((n-1)/n + B/W), of chains (chains, n, features).

    W is the mean variance within a chain and B the variance of the chains' means, each summed over
    features. It is near 1 when every chain covers what all do, and infinite when none moves.
    """
    steps, within = chains.shape[1], _within(chains)
    between = float(chains.double().mean(1).var(0).sum())
    return ((steps - 1) / steps + between / within) ** 0.5 if within else float("inf")


def _within(chains: Tensor) -> float:
    return float(chains.double().var(1).mean(0).sum())
