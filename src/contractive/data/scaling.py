"""The map between a file's own units and [0, 1], in which models work."""

from typing import Any

import numpy as np

Scaling = dict[str, Any]  # x = (raw - low) / span, with one number each or one per column
_BLOCK = 5000
_DEVIATION = 0.2  # around 0.5, this leaves about 99% of pixels inside [0, 1]


def fit_scaling(rows: np.ndarray, by_column: bool) -> Scaling:
    """From the least and greatest value. Pixels share one scale, and a table's columns do not."""
    axis = 0 if by_column else None
    low, high = rows.min(axis).astype(np.float64), rows.max(axis).astype(np.float64)
    return {"low": low.tolist(), "span": np.where(high > low, high - low, 1).tolist()}


def to_unit_range(rows: np.ndarray, scaling: Scaling) -> np.ndarray:
    """Values outside the fitted range are clipped."""
    low, span = np.float64(scaling["low"]), np.float64(scaling["span"])
    scaled = np.empty(rows.shape, np.float32)
    for target, block in zip(_blocks(scaled), _blocks(rows), strict=True):
        # In float64, which keeps a small spread of large values.
        target[:] = ((block - low) / span).clip(0, 1)
    return normalise_contrast(scaled, scaling)


def to_raw_units(rows: np.ndarray, scaling: Scaling) -> np.ndarray:
    return rows * np.float64(scaling["span"]) + np.float64(scaling["low"])


def fit_contrast(rows: np.ndarray, method: str) -> Scaling:
    """What `normalise_contrast` needs: the gain that gives the training `rows` a deviation of 0.2."""
    squares = sum(float(np.square(_centred(block, method)).sum()) for block in _blocks(rows))
    return {"preprocessing": method, "gain": _DEVIATION / (squares / rows.size) ** 0.5}


def normalise_contrast(rows: np.ndarray, scaling: Scaling) -> np.ndarray:
    """In place, x ← clip(0.5 + gain · z), where z is an image without its own brightness."""
    if method := scaling.get("preprocessing"):
        for block in _blocks(rows):
            block[:] = (0.5 + scaling["gain"] * _centred(block, method)).clip(0, 1)
    return rows


def _centred(rows: np.ndarray, method: str) -> np.ndarray:
    centred = rows - rows.mean(1, keepdims=True)
    return centred if method == "centre" else centred / centred.std(1, keepdims=True).clip(min=1e-6)


def _blocks(rows: np.ndarray) -> list[np.ndarray]:
    """Views, so that no step copies a large data set."""
    return np.split(rows, range(_BLOCK, len(rows), _BLOCK))
