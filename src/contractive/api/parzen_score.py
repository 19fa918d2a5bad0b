"""The Parzen score of any samples, in the data's own units."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike

from contractive.api.inputs import InputError, check_shape, read
from contractive.evaluation import parzen as window
from contractive.evaluation.uncertainty import Estimate


class Score(NamedTuple):
    log_likelihood: float
    standard_error: float
    bandwidth: float


def parzen(
    samples: ArrayLike,
    test: ArrayLike,
    *,
    valid: ArrayLike | None = None,
    bandwidth: float | None = None,
) -> Score:
    """The mean log-likelihood of `test`, at a `bandwidth` that is given or is best on `valid`."""
    if (valid is None) == (bandwidth is None):
        raise InputError("give either validation examples or a bandwidth")
    if bandwidth is not None and not 0 < bandwidth < np.inf:
        raise InputError(f"the bandwidth is {bandwidth}, and should be positive")
    reference = read("the test data", test)
    real = reference.examples
    if len(real) < 2:
        raise InputError("a standard error needs at least two test examples")
    origin, unit = real.mean(0, dtype=np.float64), float(real.max()) - float(real.min()) or 1.0
    as_they_are = real.dtype == np.float32 and 1e-3 < unit < 1e3
    if as_they_are:
        origin, unit = 0, 1.0

    def comparable(name: str, x: ArrayLike) -> torch.Tensor:
        """Moved and scaled so that float32 serves, whatever the data's units."""
        raw = read(name, x, reference.columns)
        array = raw.examples
        check_shape(name, raw, "the test data", real.shape[1], reference.image_shape)
        _check_scale(name, array, real)
        if as_they_are and array.dtype == np.float32:  # a copy would double the memory
            return torch.from_numpy(np.require(array, requirements=["C", "W"]))
        moved = np.subtract(array, origin, out=np.empty(array.shape, np.float32), dtype=np.float64)
        return torch.from_numpy(moved).div_(unit)

    drawn = comparable("the samples", samples)
    if valid is not None:
        bandwidth = unit * window.best_bandwidth(drawn, comparable("the validation data", valid))[0]
    assert bandwidth
    scores = window.log_likelihood(drawn, comparable("the test data", real), bandwidth / unit)
    mean, error, _ = Estimate.of(scores)
    return Score(mean - real.shape[1] * float(np.log(unit)), error, bandwidth)


def _check_scale(name: str, x: np.ndarray, test: np.ndarray) -> None:
    """Refuse what is plainly in other units, but not what is merely a poor sample."""
    (low, high), (least, most) = ((float(each.min()), float(each.max())) for each in (test, x))
    margin = (high - low) / 2
    too_wide = _share_outside(x, low - margin, high + margin) > 0.05
    too_small = 0 < max(most, -least) * 20 < max(high, -low)
    # Generators often write [0, 1], whatever the range of the data that they learnt.
    fills_unit_range = -0.05 <= least < 0.25 and 0.75 < most <= 1.05
    if too_wide or too_small or (fills_unit_range and _share_outside(test, -0.4, 1.4) > 0.05):
        raise InputError(
            f"{name} run from {least:.3g} to {most:.3g}, and the test data from {low:.3g} to "
            f"{high:.3g}: put them on one scale"
        )


def _share_outside(x: np.ndarray, low: float, high: float) -> float:
    some = x[:: -(-len(x) // 1000)]
    return float(np.mean((some < low) | (some > high)))
