"""Turn a user's rows into a data set: drop repeats, split, and scale by the training rows."""

import hashlib
import math
from dataclasses import replace

import numpy as np
from PIL import Image

from contractive.data.dataset import FOLDS, Dataset, Description
from contractive.data.own.files import naming, read_raw
from contractive.data.own.images import fitted
from contractive.data.own.raw import Raw
from contractive.data.scaling import fit_scaling, to_unit_range
from contractive.data.sources import DataError
from contractive.settings.data import Data

MIN_ROWS = 100
MIN_TRAINING_ROWS = 30
_VALID_SHARE, _TEST_SHARE, _MOST_HELD_OUT = 0.15, 0.2, 10_000


def read(settings: Data) -> Dataset:
    assert settings.path
    raw = read_raw(settings.path, settings.max_side)
    with naming(settings.path):
        raw = _shrink(_reshape(raw, settings.image_shape), settings.max_side)
        if raw.rows.shape[1] < 2:
            raise DataError("has one column of numbers, and needs at least two")
        distinct = _first_occurrences(raw.rows)
        if len(distinct) < MIN_ROWS:
            raise DataError(
                f"has too few distinct rows: {len(distinct)}, and {MIN_ROWS} are needed"
            )
        classes = _classes(raw.labels, distinct)
        parts = _split(np.zeros_like(distinct) if classes is None else classes, settings.split.seed)
    train, valid, test = (raw.rows[distinct[part]] for part in parts)
    scaling = fit_scaling(train, by_column=raw.image_shape is None)
    repeats = len(raw.rows) - len(distinct)
    return Dataset(
        Description(raw.image_shape, scaling, columns=raw.columns, repeats=repeats),
        *(to_unit_range(rows, scaling) for rows in (train, valid, test)),
        *(None if classes is None else classes[part] for part in parts),
    )


def _reshape(raw: Raw, image_shape: list[int] | None) -> Raw:
    if image_shape and math.prod(image_shape) != raw.rows.shape[1]:
        raise DataError(
            f"has rows of {raw.rows.shape[1]}, which data.image_shape {image_shape} does not fit"
        )
    return replace(raw, image_shape=image_shape or raw.image_shape)


def _shrink(raw: Raw, max_side: int) -> Raw:
    if not raw.image_shape or max(raw.image_shape[:2]) <= max_side:
        return raw
    height, width = fitted(raw.image_shape[:2], max_side)
    planes = np.moveaxis(raw.rows.reshape(len(raw.rows), *raw.image_shape[:2], -1), 3, 1)
    small = np.empty((len(planes), height, width, planes.shape[1]), np.float32)
    for index, channel in np.ndindex(planes.shape[:2]):
        plane = Image.fromarray(planes[index, channel].astype(np.float32))
        small[index, ..., channel] = np.asarray(
            plane.resize((width, height), Image.Resampling.BILINEAR)
        )
    return replace(
        raw, rows=small.reshape(len(small), -1), image_shape=[height, width, *raw.image_shape[2:]]
    )


def _first_occurrences(rows: np.ndarray) -> np.ndarray:
    first: dict[bytes, int] = {}
    for index, row in enumerate(np.asarray(rows)):
        first.setdefault(hashlib.sha256(row + 0).digest(), index)  # -0.0 + 0 is 0.0
    return np.fromiter(first.values(), np.int64)


def _classes(labels: np.ndarray | None, distinct: np.ndarray) -> np.ndarray | None:
    """Class numbers from 0, in order of appearance. One class is as good as none."""
    if labels is None:
        return None
    if labels.dtype.kind == "f" and not np.isfinite(labels).all():
        raise DataError(f"has no label in row {np.argmin(np.isfinite(labels)) + 1}")
    names, first, classes, sizes = np.unique_all(labels[distinct])
    if sizes.min() < FOLDS:
        name, size = names[sizes.argmin()].item(), sizes.min()
        raise DataError(f"has {size} distinct rows of class {name!r}, too few for {FOLDS} folds")
    return first.argsort().argsort()[classes] if len(names) > 1 else None


def _split(classes: np.ndarray, seed: int) -> list[np.ndarray]:
    """Shuffled training, validation and test rows. Each class has a test row for every fold."""
    order = np.random.default_rng(seed).permutation(len(classes))
    valid_share, test_share = (
        min(s, _MOST_HELD_OUT / len(classes)) for s in (_VALID_SHARE, _TEST_SHARE)
    )
    tested = np.zeros(len(classes), bool)
    by_class = order[classes[order].argsort(kind="stable")]
    for members in np.split(by_class, np.bincount(classes).cumsum()[:-1]):
        tested[members[: max(FOLDS, round(test_share * len(members)))]] = True
    valid, train = np.split(order[~tested[order]], [round(valid_share * len(classes))])
    if len(train) < MIN_TRAINING_ROWS:
        raise DataError(
            f"has classes so small that {FOLDS} test rows of each leave too few to train on"
        )
    return [train, valid, order[tested[order]]]
