"""Turn a user's files into a data set: drop repeats, split, and scale by the training examples."""

from dataclasses import replace

import numpy as np

from contractive.data.dataset import Dataset, Description
from contractive.data.own.classes import UNLABELLED, Classes, number_classes
from contractive.data.own.files import naming, read_raw
from contractive.data.own.names import PARTS, listing
from contractive.data.own.options import Options
from contractive.data.own.raw import Raw
from contractive.data.own.split import choose_split
from contractive.data.scaling import Scaling, fit_robust_scaling, to_unit_range
from contractive.data.sources import DataError
from contractive.settings.data import Data


def read(settings: Data) -> Dataset:
    raw = _read_files(settings)
    description, classes = describe(raw)
    description, parts = _plan(raw, description, classes, settings)
    return Dataset(
        description,
        *(to_unit_range(raw.examples[part], description.scaling) for part in parts),
        *(classes.numbers[part] if classes else None for part in parts),
    )


def check(settings: Data) -> Description:
    """What `read` would find, or the fault that would stop it."""
    raw = _read_files(settings)
    return _plan(raw, *describe(raw), settings)[0]


def inspect(settings: Data) -> Description:
    """What `read` would find. Data that is readable, but too small for a study, gets a note."""
    raw = _read_files(settings)
    description, classes = describe(raw)
    try:
        return _plan(raw, description, classes, settings)[0]
    except DataError as fault:
        return replace(description, notes=[*description.notes, f"A study would stop: {fault}"])


def describe(raw: Raw) -> tuple[Description, Classes | None]:
    """What the files hold, and their classes if a study can use them."""
    classes = None if raw.labels is None else number_classes(raw.labels)
    notes = raw.notes + (classes.notes if classes else [])
    parts = np.array([]) if raw.parts is None else raw.parts
    if classes and (classes.numbers[np.flatnonzero(parts == "train")] == UNLABELLED).any():
        classes, notes = None, [*notes, "The training examples have no classes, so none are used."]
    elif classes and len(classes.counts) < 2:
        classes, notes = None, [*notes, "There is at most one class, which is as good as none."]
    description = Description(
        raw.image_shape,
        columns=raw.columns,
        examples=len(raw.examples),
        features=raw.examples.shape[1],
        classes=classes.counts if classes else {},
        label=raw.label if classes else None,
        ignored=raw.ignored,
        split={name: count for name in PARTS if (count := parts.tolist().count(name))} or None,
        notes=notes,
    )
    return description, classes


def _read_files(settings: Data) -> Raw:
    assert settings.path
    options = Options(settings.label, settings.ignore, settings.max_side, settings.image_shape)
    return read_raw(settings.path, options)


def _plan(
    raw: Raw, description: Description, classes: Classes | None, settings: Data
) -> tuple[Description, list[np.ndarray]]:
    """The description with the scaling, and the indices of each part's examples."""
    with naming(str(settings.path)):
        if raw.examples.shape[1] < 2:
            raise DataError("has one column of numbers, and needs at least two")
        parts, repeats, notes = choose_split(raw, classes, settings.split)
    train = raw.examples[parts[0]]
    scaling = fit_robust_scaling(train, by_column=raw.image_shape is None)
    notes = description.notes + notes + _outlier_notes(raw, train, scaling)
    return replace(description, scaling=scaling, repeats=repeats, notes=notes), parts


def _outlier_notes(raw: Raw, train: np.ndarray, scaling: Scaling) -> list[str]:
    low, span = np.float64(scaling["low"]), np.float64(scaling["span"])

    def beyond(examples: np.ndarray, margin: float) -> np.ndarray:
        least, most = (examples.min(0) - low) / span, (examples.max(0) - low) / span
        return (least < -margin) | (most > 1 + margin)

    # Held-out examples often pass the training range by a little, which is no news.
    features = np.flatnonzero(beyond(train, 1e-6) | beyond(raw.examples, 5))
    names = (raw.columns[index] if raw.columns else f"feature {index + 1}" for index in features)
    place = "the images" if raw.image_shape else listing(names)
    return [f"Outliers in {place} are clipped to the range of the rest."] if len(features) else []
