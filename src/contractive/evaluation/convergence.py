"""How fast a chain from noise reaches the reconstruction errors of chains started from data."""

import numpy as np


def band(errors: np.ndarray) -> tuple[float, float]:
    """The central 95% of `errors`."""
    low, high = np.quantile(errors, [0.025, 0.975]).tolist()
    return low, high


def steps_to_band(errors: np.ndarray, low: float, high: float) -> np.ndarray:
    """Each chain's first step inside the band, from 1, or one past its last; (chains, steps)."""
    outside = (errors < low) | (errors > high)
    return outside.cumprod(1).sum(1) + 1
