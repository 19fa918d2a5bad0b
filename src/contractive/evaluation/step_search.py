"""Choose a sampler's step size on validation examples, from many pooled chains at each size."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import fmean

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
_SCORED = 5000  # of those at most: neighbouring states are too alike to be worth scoring
_WHOLE_CHAINS = 6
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
    least_step: float = 0  # the length to which the chain lengthens any shorter step

    def run(self) -> tuple[list[Trial], Trial]:
        """All trials and the chosen one: a coarse round finds the range, and a fine one the value."""
        if self.unit_step is None:
            only = self._whole_chains()
            return [only], only
        # Well below the least step, all sizes give one chain, and luck would choose among them.
        shortest = min(max(_SHORTEST, self.least_step), _LONGEST / 2)
        count = self.settings.coarse
        ratio = (_LONGEST / shortest) ** (1 / (count - 1))
        coarse, rough = self._round(self.unit_step * shortest, ratio, count, _COARSE_THRIFT)
        assert rough.step_size is not None
        count = self.settings.fine  # evenly spaced, strictly between the best one's neighbours
        finer = ratio ** (2 / (count + 1))
        fine, chosen = self._round(rough.step_size / ratio * finer, finer, count, 1)
        return coarse + fine, chosen

    def trials(self, step_sizes: Sequence[float], thrift: int = 1) -> list[Trial]:
        """A trial of each step size, from one batch of chains."""
        chains = math.ceil(self.settings.chains / thrift)
        steps = math.ceil(_POOLED_RUNS * self.sampling.samples / self.settings.chains / thrift) + 1
        column = self.scorer.train.new_tensor(step_sizes).repeat_interleave(chains)[:, None]
        burn_in = min(self.sampling.burn_in, steps // 3)
        stride = math.ceil(chains * steps * thrift / _SCORED)
        states = self._states(len(column), column, burn_in, steps, min(stride, steps - 1))
        pooled = states.view(len(step_sizes), -1, states.shape[2])
        return [
            Trial(size, chains * steps, **self.scorer.screen(samples))
            for size, samples in zip(step_sizes, pooled, strict=True)
        ]

    def _whole_chains(self) -> Trial:
        """The mean scores of a few chains of full length, which one trial can afford.

        Pooled Gibbs chains look well mixed when each merely keeps to a mode of its own.
        """
        steps, burn_in = self.sampling.samples, self.sampling.burn_in
        stride = math.ceil(2 * steps / _SCORED)
        chains = self._states(_WHOLE_CHAINS, None, burn_in, steps, stride)
        scores = [self.scorer.screen(chain) for chain in chains]
        means = {name: fmean(own[name] for own in scores) for name in scores[0]}
        return Trial(None, _WHOLE_CHAINS * steps, **means)

    def _states(
        self, chains: int, step_sizes: Tensor | None, burn_in: int, steps: int, stride: int
    ) -> Tensor:
        """Every `stride`-th state of chains from noise, (chains, states, d)."""
        noise = uniform((chains, self.scorer.train.shape[1]), self.generator)
        kept = islice(self.start(noise, step_sizes), burn_in, burn_in + steps, stride)
        return torch.stack(list(kept), 1)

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
