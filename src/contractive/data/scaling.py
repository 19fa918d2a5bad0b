"""The map between a file's own units and [0, 1], in which models work."""

from typing import Any

import numpy as np

Scaling = dict[str, Any]  # x = (raw - low) / span, with one number each or one per column
_BLOCK = 5000
_DEVIATION = 0.2  # around 0.5, this leaves about 99% of pixels inside [0, 1]
_FEW, _FEW_SHARE = 5, 0.01  # at each end, as many examples as the greater of these may be outliers
_FENCE = 5  # an outlier lies beyond the other values by this many times their range


def fit_scaling(x: np.ndarray, by_column: bool) -> Scaling:
    """From the least and greatest value. Pixels share one scale, and a table's columns do not."""
    axis = 0 if by_column else None
    low, high = x.min(axis).astype(np.float64), x.max(axis).astype(np.float64)
    return {"low": low.tolist(), "span": np.where(high > low, high - low, 1).tolist()}


def fit_robust_scaling(x: np.ndarray, by_column: bool) -> Scaling:
    """As `fit_scaling`, but without outliers, which would squeeze the other values together."""
    if by_column:
        low, high = np.transpose([_inner_range(column, column) for column in x.T])
    else:  # An image's few bright pixels are no outliers if most images have some.
        low, high = _inner_range(x.min(1), x.max(1))
    return fit_scaling(np.array([low, high]), by_column)


def _inner_range(lows: np.ndarray, highs: np.ndarray) -> np.ndarray:
    """The least of the examples' `lows` and the greatest of their `highs`, outliers aside."""
    few = min(max(_FEW, int(_FEW_SHARE * len(lows))), len(lows) // 10)
    lows, highs = np.sort(lows).astype(np.float64), np.sort(highs).astype(np.float64)
    low, high = lows[few], highs[-1 - few]
    if low == high:  # In a sparse feature, the rare values are the signal, and set the scale.
        rare = np.sort(np.r_[low - lows[lows < low], highs[highs > high] - high])
        spread = rare[(len(rare) - 1) // 2] if len(rare) else 0
    else:
        spread = high - low
    fence = _FENCE * spread
    return np.array([lows[lows >= low - fence][0], highs[highs <= high + fence][-1]])


def to_unit_range(x: np.ndarray, scaling: Scaling) -> np.ndarray:
    """Values outside the fitted range are clipped."""
    low, span = np.float64(scaling["low"]), np.float64(scaling["span"])
    scaled = np.empty(x.shape, np.float32)
    for target, block in zip(_blocks(scaled), _blocks(x), strict=True):
        # In float64, which keeps a small spread of large values.
        target[:] = ((block - low) / span).clip(0, 1)
    return normalise_contrast(scaled, scaling)


def to_raw_units(x: np.ndarray, scaling: Scaling) -> np.ndarray:
    return x * np.float64(scaling["span"]) + np.float64(scaling["low"])


def fit_contrast(x: np.ndarray, method: str) -> Scaling:
    """What `normalise_contrast` needs: the gain that gives `x` a standard deviation of 0.2."""
    squares = sum(float(np.square(_centred(block, method)).sum()) for block in _blocks(x))
    return {"preprocessing": method, "gain": _DEVIATION / (squares / x.size) ** 0.5}


def normalise_contrast(x: np.ndarray, scaling: Scaling) -> np.ndarray:
    """In place, x ← clip(0.5 + gain · z), where z is an image without its own brightness."""
    if method := scaling.get("preprocessing"):
        for block in _blocks(x):
            block[:] = (0.5 + scaling["gain"] * _centred(block, method)).clip(0, 1)
    return x


def _centred(x: np.ndarray, method: str) -> np.ndarray:
    centred = x - x.mean(1, keepdims=True)
    return centred if method == "centre" else centred / centred.std(1, keepdims=True).clip(min=1e-6)


def _blocks(x: np.ndarray) -> list[np.ndarray]:
    """Views, so that no step copies a large data set."""
    return np.split(x, range(_BLOCK, len(x), _BLOCK))
