"""Remove each image's own brightness, and optionally its contrast."""

from dataclasses import replace

import numpy as np

from contractive.data.dataset import Dataset

_DEVIATION = 0.2  # around 0.5, this leaves about 99% of pixels inside [0, 1]


def preprocess(dataset: Dataset, method: str) -> Dataset:
    """x ← clip(0.5 + gain · z), where z is x less its mean, over its deviation if standardised.

    The gain is fitted on the training rows. The rows are changed in place, as they can be large.
    """
    if method == "none":
        return dataset
    parts = [dataset.train, dataset.valid, dataset.test]
    for rows in parts:
        rows -= rows.mean(1, keepdims=True)
        if method == "standardise":
            rows /= np.sqrt(_mean_squares(rows)).clip(min=1e-6)[:, None]
    gain = _DEVIATION / float(np.sqrt(_mean_squares(dataset.train).mean()))
    for rows in parts:
        rows *= gain
        rows += 0.5
        rows.clip(0, 1, out=rows)
    scaling = dataset.description.scaling | {"preprocessing": method, "gain": gain, "offset": 0.5}
    return replace(dataset, description=replace(dataset.description, scaling=scaling))


def _mean_squares(rows: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", rows, rows) / rows.shape[1]
