"""A prepared data set, and its file."""

import json
from dataclasses import asdict, dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from contractive.errors import UserError

FOLDS = 5


class Role(IntEnum):
    """What an example is in one fold. The values are the Toronto Face Database's."""

    TRAIN = 1
    VALID = 2
    TEST = 3


@dataclass(frozen=True)
class Description:
    image_shape: list[int] | None
    scaling: dict[str, Any] = field(default_factory=dict)  # how raw values became [0, 1]
    faces: bool = False  # photographs of people, which no output may show
    columns: list[str] | None = None
    repeats: int = 0  # examples dropped because they equal another
    # What a user's files hold, before repeats are dropped. Built-in data sets leave these empty.
    examples: int = 0
    features: int = 0
    classes: dict[str, int] = field(default_factory=dict)  # counts, in the order of their numbers
    label: str | None = None  # the column or array that gave the classes
    ignored: dict[str, str] = field(default_factory=dict)  # each name, and why
    split: dict[str, int] | None = None  # the counts of train, valid and test, if the files say
    notes: list[str] = field(default_factory=list)  # sentences on what else was decided

    @classmethod
    def load(cls, path: Path) -> Self:
        with safe_open(path, "np") as file:
            return cls(**json.loads(file.metadata()["description"]))


@dataclass(frozen=True)
class Dataset:
    """Examples (n, d) of float32 in [0, 1], and their classes from 0 where they have any."""

    description: Description
    train: np.ndarray
    valid: np.ndarray
    test: np.ndarray
    train_labels: np.ndarray | None = None
    valid_labels: np.ndarray | None = None
    test_labels: np.ndarray | None = None
    folds: np.ndarray | None = None  # each test example's Role, (n, FOLDS), if there are folds

    def save(self, path: Path) -> None:
        arrays = {
            name: np.ascontiguousarray(value)
            for name, value in vars(self).items()
            if isinstance(value, np.ndarray)
        }
        save_file(arrays, path, {"description": json.dumps(asdict(self.description))})


def scale(pixels: np.ndarray, white: int = 255) -> np.ndarray:
    """Images (n, …) of integers up to `white`, as examples (n, d) in [0, 1]."""
    return np.divide(pixels.reshape(len(pixels), -1), white, dtype=np.float32)


def hold_out(count: int, held_out: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Shuffled indices of the examples that train, and of those held out."""
    if held_out > count // 2:
        raise UserError(
            f"data.split.held_out is {held_out}, over half of the {count} training rows"
        )
    order = np.random.default_rng(seed).permutation(count)
    return order[held_out:], order[:held_out]


def stratified_folds(labels: np.ndarray, seed: int) -> np.ndarray:
    """Roles (n, FOLDS): fold k tests on part k, validates on the next and trains on the rest."""
    from sklearn.model_selection import StratifiedKFold  # noqa: PLC0415 (a second to import)

    roles = np.full((len(labels), FOLDS), Role.TRAIN, dtype=np.int8)
    parts = StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(labels, labels)
    for fold, (_, part) in enumerate(parts):
        roles[part, fold] = Role.TEST
        roles[part, fold - 1] = Role.VALID
    return roles
