"""Read any generator's samples, to be scored against a prepared data set."""

from pathlib import Path

import numpy as np

from contractive.data.dataset import Description
from contractive.data.own.files import naming, read_raw
from contractive.data.own.raw import Raw
from contractive.data.scaling import to_unit_range
from contractive.data.sources import DataError

MIN_SAMPLES = 10
_OVERSHOOT = 0.25  # a generator with linear outputs passes 0 and 1 a little


def read_samples(
    path: Path, description: Description, width: int, raw_units: bool = False
) -> np.ndarray:
    """(n, width) in the prepared data's units, which the file is in too unless `raw_units`."""
    raw = read_raw(path)
    with naming(path):
        return as_samples(raw, description, width, raw_units)


def as_samples(raw: Raw, description: Description, width: int, raw_units: bool) -> np.ndarray:
    x, shape, columns = raw.examples, description.image_shape, description.columns
    if x.shape[1] != width or (shape and raw.image_shape and raw.image_shape != shape):
        found, wanted = raw.image_shape or [x.shape[1]], shape or [width]
        raise DataError(f"has samples of shape {found}, and the data's examples have {wanted}")
    if len(x) < MIN_SAMPLES:
        raise DataError(f"has {len(x)} samples, and at least {MIN_SAMPLES} are needed")
    if raw.columns and columns and not shape:
        if sorted(raw.columns) != sorted(columns):
            raise DataError(f"has the columns {raw.columns}, and the data has {columns}")
        x = x[:, [raw.columns.index(name) for name in columns]]
    low, span = (
        description.scaling[key] if raw_units else own for key, own in [("low", 0), ("span", 1)]
    )
    some = (x[:: 1 + len(x) // 1000] - np.float64(low)) / np.float64(span)
    too_wide = np.mean(np.abs(some - 0.5) > 0.5 + _OVERSHOOT) > 0.05
    # Generators often write [0, 1], whatever the range of the data that they learnt.
    unscaled = x.min() >= -_OVERSHOOT and 0.75 < x.max() <= 1 + _OVERSHOOT and np.median(span) > 4
    if too_wide or unscaled or 0 < np.abs(some).max() < 0.02:
        units = "the data's own units" if raw_units else "[0, 1], as a study's samples are"
        raise DataError(f"runs from {x.min():.3g} to {x.max():.3g}, and should be in {units}")
    return to_unit_range(x, description.scaling) if raw_units else np.array(x, np.float32)
