"""Choose a sampler's step size on validation examples, from many pooled chains at each size."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

import torch
from torch import Generator, Tensor

from contractive.evaluation.quality import Scorer
from contractive.numerics.random import uniform
from contractive.sampling.chains import Chain
from contractive.settings.sampling import ChainLength, StepSearch

# How far a step moves each top unit, which lies in [0, 1]: from a crawl to beyond its range.
_SHORTEST, _LONGEST = 2**-6, 2.0
_COARSE_THRIFT = 3  # the coarse round divides both the chains and their length by this
_POOLED_RUNS = 2  # a trial pools as many states as this many scored chains have
_SCORED_PER_CHAIN = 200  # neighbouring states are too alike to be worth scoring
_WIDENINGS = 3
_PLATEAU = 0.95  # a measure that falls to no less than this share has stopped falling

Start = Callable[[Tensor, Tensor | None], Chain]  # from states (n, d) and step sizes (n, 1)


@dataclass(frozen=True)
class Trial:
    step_size: float | None  # a Gibbs chain has none
    samples: int  # the states pooled
    frechet: float
    frechet_texture: float
    frechet_class: float
    strays: float
    imbalance: float

    def acceptable(self, max_strays: float, gaussian: float) -> bool:
        """Whether it is within the limit on strays, and beats the Gaussian's mean distance."""
        return self.strays <= max_strays and self.frechet < gaussian


def choose(trials: Sequence[Trial], max_strays: float, gaussian: float) -> Trial:
    """The lowest mean distance among acceptable trials or, if there are none, among all.

    A limit on strays alone would reward a frozen chain, which has none.
    """
    return min(trials, key=lambda own: (not own.acceptable(max_strays, gaussian), own.frechet))


@dataclass(frozen=True)
class Search:
    start: Start
    unit_step: float | None  # the σ of a move of length one; None if the chain has no step size
    scorer: Scorer
    gaussian: float  # the Gaussian control's mean distance, by the same scorer
    sampling: ChainLength  # of the chain that the step size is for
    settings: StepSearch
    generator: Generator

    def run(self) -> tuple[list[Trial], Trial]:
        """All trials and the chosen one: a coarse round finds the range, and a fine one the value."""
        if self.unit_step is None:
            (only,) = self.trials([None])
            return [only], only
        count = self.settings.coarse
        ratio = (_LONGEST / _SHORTEST) ** (1 / (count - 1))
        coarse, rough = self._round(self.unit_step * _SHORTEST, ratio, count, _COARSE_THRIFT)
        assert rough.step_size is not None
        count = self.settings.fine  # evenly spaced, strictly between the best one's neighbours
        finer = ratio ** (2 / (count + 1))
        fine, chosen = self._round(rough.step_size / ratio * finer, finer, count, 1)
        return coarse + fine, chosen

    def trials(self, step_sizes: Sequence[float | None], thrift: int = 1) -> list[Trial]:
        """A trial of each step size, from one batch of chains that start from noise."""
        chains = math.ceil(self.settings.chains / thrift)
        steps = math.ceil(_POOLED_RUNS * self.sampling.samples / self.settings.chains / thrift) + 1
        burn_in = min(self.sampling.burn_in, steps // 3)
        noise = uniform((len(step_sizes) * chains, self.scorer.train.shape[1]), self.generator)
        column = None
        if None not in step_sizes:
            column = noise.new_tensor(step_sizes).repeat_interleave(chains)[:, None]
        stride = math.ceil(steps * thrift / _SCORED_PER_CHAIN)
        states = list(islice(self.start(noise, column), burn_in, burn_in + steps, stride))
        pooled = torch.stack(states, 1).view(len(step_sizes), -1, noise.shape[1])
        return [
            Trial(size, chains * steps, **self.scorer.screen(samples))
            for size, samples in zip(step_sizes, pooled, strict=True)
        ]

    def _round(
        self, low: float, ratio: float, count: int, thrift: int
    ) -> tuple[list[Trial], Trial]:
        """A geometric grid of step sizes from `low`, widened while it may miss a better one."""
        limits = self.settings.max_strays, self.gaussian
        trials = self.trials([low * ratio**n for n in range(count)], thrift)
        for _ in range(_WIDENINGS):
            chosen = choose(trials, *limits)
            first, second = trials[:2]
            # Shorter steps stray less, so they may yet be acceptable.
            hopeful = (
                not chosen.acceptable(*limits)
                and first.frechet < self.gaussian
                and first.strays < _PLATEAU * second.strays
            )
            if hopeful or (chosen is first and _falls(second, first)):
                low /= ratio
                trials = self.trials([low], thrift) + trials
            elif chosen is trials[-1] and _falls(*trials[-2:]):
                trials += self.trials([low * ratio ** len(trials)], thrift)
            else:
                break
        return trials, choose(trials, *limits)


def _falls(inner: Trial, outer: Trial) -> bool:
    return outer.frechet < _PLATEAU * inner.frechet
