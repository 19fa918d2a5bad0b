"""Refuse examples that are plainly in other units than a model's training data."""

import numpy as np

from contractive.api.inputs import InputError
from contractive.data.scaling import Scaling

_INSPECTED = 1000
_BATCH = 10  # fewer examples may all be unusual by chance, so they must be much further out
_GROSS = 100  # ranges by which a single feature must miss, to count against its example


def least_magnitude(x: np.ndarray) -> float:
    """The 1st percentile of maxᵢ |xᵢ| over the examples (n, d) that are not all zero."""
    magnitudes = np.abs(_some(x)).max(1)
    return float(np.quantile(magnitudes[magnitudes > 0], 0.01)) if magnitudes.any() else 0


def check_units(name: str, x: np.ndarray, scaling: Scaling, images: bool) -> None:
    """Refuse `x`, (n, d), if most of its examples are too small, or far outside the range."""
    some, low, span = _some(x), np.float64(scaling["low"]), np.float64(scaling["span"])
    shrinkage, margin, share = (3, 0.5, 0.25) if len(x) >= _BATCH else (30, 5, 0.5)
    # A study's models record only their range, which most images come near and most tables do not.
    guess = np.abs([low, low + span]).max() * (0.3 if images else 0.03)
    magnitudes = np.abs(some).max(1)
    small = (magnitudes > 0) & (magnitudes < scaling.get("least_magnitude", guess) / shrinkage)
    excess = np.abs((some - low) / span - 0.5) - 0.5
    # Zeros are the same in any units, and one feature may drift, as a date does.
    outside = (excess > margin).sum(1) > np.maximum(1, share * np.count_nonzero(some, axis=1))
    if len(x) >= _BATCH:
        outside |= excess.max(1) > _GROSS
    if np.mean(small | outside) > 0.5:
        raise InputError(
            f"{name} are on another scale than the training data: they run from "
            f"{some.min():.3g} to {some.max():.3g}, and it ran from {np.min(low):.3g} to "
            f"{np.max(low + span):.3g}. Give every feature in the units that the model learnt"
        )


def _some(x: np.ndarray) -> np.ndarray:
    return x[:: -(-len(x) // _INSPECTED)].astype(np.float64)
