"""From paired differences to a verdict."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

import pandas as pd
from scipy.special import stdtrit

from contractive.evaluation.uncertainty import Estimate


class Verdict(StrEnum):
    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    INCONCLUSIVE = "inconclusive"
    NOT_TESTED = "not tested"


class Finding(NamedTuple):
    verdict: Verdict
    evidence: str
    seeds: int  # the training seeds that it rests on


class Interval(NamedTuple):
    """Student's interval for a mean over training seeds or, with one seed, over other `units`."""

    mean: float
    low: float
    high: float
    units: str
    seeds: int = 1

    @classmethod
    def around(cls, estimate: Estimate, units: str, confidence: float) -> "Interval":
        mean, error, size = estimate
        half = float(stdtrit(size - 1, (1 + confidence) / 2)) * error
        return cls(mean, mean - half, mean + half, f"{size:,} {units}")

    @classmethod
    def over(cls, values: pd.Series, units: str, confidence: float) -> "Interval":
        """Over the training seeds in the index if there are several, and else over the values."""
        by_seed = values.groupby("seed").mean()
        if len(values) == 1:  # an exact quantity, of one seed
            return cls(only := float(values.iloc[0]), only, only, "one seed")
        if len(by_seed) == 1:
            return cls.around(Estimate.of(values), units, confidence)
        return cls.around(Estimate.of(by_seed), "seeds", confidence)._replace(seeds=len(by_seed))

    def within(self, low: float, high: float) -> Verdict:
        if low < self.low and self.high < high:
            return Verdict.SUPPORTED
        if self.high < low or high < self.low:
            return Verdict.CONTRADICTED
        return Verdict.INCONCLUSIVE

    def __str__(self) -> str:
        size = max(abs(self.low), abs(self.high))
        digits = sum(size < bound for bound in (100, 10, 1, 0.1))
        mean, low, high = (
            f"{value:.{digits}f}".replace("-", "−") for value in (self.mean, self.low, self.high)
        )
        return f"{mean} [{low},\u00a0{high}]"


def all_of(verdicts: Iterable[Verdict]) -> Verdict:
    """A claim of several parts falls with any one of them, and stands only with them all."""
    order = [Verdict.CONTRADICTED, Verdict.INCONCLUSIVE, Verdict.SUPPORTED]
    return min(verdicts, key=order.index)


def agreed(verdicts: Iterable[Verdict]) -> Verdict:
    """Several measures of one thing decide it only if they all say the same."""
    first, *others = set(verdicts)
    return Verdict.INCONCLUSIVE if others else first
