"""Choose a sampler's step size on validation examples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from torch import Generator, Tensor

from contractive.evaluation.parzen import best_bandwidth
from contractive.evaluation.strays import Reference
from contractive.models.stack import Stack
from contractive.numerics.random import subsample, uniform
from contractive.sampling.chains import collect, start, step_size_for
from contractive.settings.sampling import ChainLength, StepSearch

# How far a step moves each top unit, which lies in [0, 1]: from a crawl to beyond its range.
_LENGTHS = (2**-6, 2.0)
_COARSE_SHORTENING = 5
_INSPECTED = 2500


@dataclass(frozen=True)
class Trial:
    step_size: float | None
    samples: int
    log_likelihood: float
    strays: float
    imbalance: float


def choose(trials: Sequence[Trial], max_strays: float) -> Trial:
    """The best Parzen score with at most `max_strays` or, if there is none, the fewest strays."""
    return min(trials, key=lambda trial: (max(trial.strays, max_strays), -trial.log_likelihood))


@dataclass(frozen=True)
class Search:
    kind: str
    stack: Stack
    valid: Tensor
    reference: Reference
    sampling: ChainLength
    generator: Generator

    def run(self, settings: StepSearch) -> tuple[list[Trial], Trial]:
        """All trials and the chosen one: short chains find the range, and full ones the value."""
        if self.kind == "gibbs":
            (only,) = self._try(None)
            return [only], only
        low, high = (
            step_size_for(length, self.kind, self.stack, self.valid) for length in _LENGTHS
        )
        ratio = (high / low) ** (1 / (settings.coarse - 1))
        coarse = self._try([low * ratio**n for n in range(settings.coarse)], _COARSE_SHORTENING)
        centre = choose(coarse, settings.max_strays).step_size
        assert centre is not None
        fine = self._try((centre * ratio ** np.linspace(-1, 1, settings.fine)).tolist())
        return coarse + fine, choose(fine, settings.max_strays)

    def _try(self, step_sizes: list[float] | None, shortening: int = 1) -> list[Trial]:
        """One chain from noise for each step size."""
        sizes: Sequence[float | None] = step_sizes or [None]
        column = self.valid.new_tensor(step_sizes)[:, None] if step_sizes else None
        noise = uniform((len(sizes), self.stack.width), self.generator)
        chain = start(self.kind, self.stack, noise, column, self.generator)
        states = collect(chain, self.sampling.samples // shortening, self.sampling.burn_in)
        return [self._score(size, samples) for size, samples in zip(sizes, states, strict=True)]

    def _score(self, step_size: float | None, samples: Tensor) -> Trial:
        _, log_likelihood = best_bandwidth(samples, self.valid)
        inspection = self.reference.inspect(subsample(samples, min(_INSPECTED, len(samples) // 4)))
        return Trial(
            step_size, len(samples), log_likelihood, **self.reference.summarise(*inspection)
        )
