"""Rows as a user's file holds them, and the limits on their size."""

from dataclasses import dataclass

import numpy as np

from contractive.data.sources import DataError

MAX_ROWS = 2_000_000
MAX_COLUMNS = 16_384
MAX_VALUES = 1_000_000_000


@dataclass(frozen=True)
class Raw:
    rows: np.ndarray  # (n, d), in the file's own units and type
    labels: np.ndarray | None = None  # (n,), of any type
    image_shape: list[int] | None = None
    columns: list[str] | None = None


def check_size(rows: int, columns: int) -> None:
    for count, limit, unit in [
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "values in a row"),
        (rows * columns, MAX_VALUES, "values"),
    ]:
        if count > limit:
            raise DataError(f"has {count:,} {unit}, and the limit is {limit:,}")
