"""Examples as a user's files hold them, and the limits on their size."""

from dataclasses import dataclass, field

import numpy as np

from contractive.data.sources import DataError

MAX_EXAMPLES = 2_000_000
MAX_FEATURES = 16_384
MAX_VALUES = 1_000_000_000


@dataclass(frozen=True)
class Raw:
    examples: np.ndarray  # (n, d), in the file's own units and type
    image_shape: list[int] | None = None
    columns: list[str] | None = None
    labels: np.ndarray | None = None  # (n,) of text, which is empty in a part that has no labels
    label: str | None = None  # the column or array that gave the labels
    parts: np.ndarray | None = None  # (n,) of "train", "valid" or "test", if the files say
    ignored: dict[str, str] = field(default_factory=dict)  # each name, and why
    notes: list[str] = field(default_factory=list)  # sentences on what else was decided

    def shaped(self) -> np.ndarray:
        """The examples, as images if they are images."""
        return self.examples.reshape(len(self.examples), *self.image_shape or [-1])


def check_size(examples: int, features: int) -> None:
    check_limit(examples, MAX_EXAMPLES, "examples")
    check_limit(features, MAX_FEATURES, "features")
    check_limit(examples * features, MAX_VALUES, "values")


def check_limit(count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise DataError(f"has {count:,} {unit}, and the limit is {limit:,}")
