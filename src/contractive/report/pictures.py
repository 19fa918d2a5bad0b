"""Rows of pixels in [0, 1] as pictures."""

from collections.abc import Sequence

import numpy as np
from PIL import Image


def sheet(rows: np.ndarray, shape: Sequence[int], columns: int) -> Image.Image:
    """A grid of images of `shape` (height, width[, 3]), read left to right, with white rules."""
    images = np.rint(rows.clip(0, 1) * 255).astype(np.uint8).reshape(len(rows), *shape[:2], -1)
    padding = [(0, -len(rows) % columns), (0, 1), (0, 1), (0, 0)]
    cells = np.pad(images, padding, constant_values=255)
    _, height, width, channels = cells.shape
    grid = cells.reshape(-1, columns, height, width, channels).swapaxes(1, 2)
    pixels = grid.reshape(-1, columns * width, channels)
    return Image.fromarray(pixels[..., 0] if channels == 1 else pixels)


def signed(rows: np.ndarray) -> np.ndarray:
    """Filters or tangents in [0, 1], each scaled by itself, with zero at mid-grey."""
    return 0.5 + rows / (2 * np.abs(rows).max(1, keepdims=True).clip(min=1e-12))
