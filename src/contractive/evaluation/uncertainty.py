"""Means with their standard errors."""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike


class Estimate(NamedTuple):
    mean: float
    standard_error: float
    size: int

    @classmethod
    def of(cls, values: ArrayLike) -> Self:
        array = np.asarray(values, dtype=np.float64)
        return cls(
            float(array.mean()), float(array.std(ddof=1)) / math.sqrt(array.size), array.size
        )
