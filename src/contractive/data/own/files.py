"""Pick the reader for a user's file or folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from contractive.data.own.arrays import IDX_NAME, read_idx, read_numpy
from contractive.data.own.images import SUFFIXES, read_images
from contractive.data.own.raw import Raw
from contractive.data.own.spreadsheet import read_csv
from contractive.data.sources import DataError, visible_files


def read_raw(path: Path, max_side: int | None = None) -> Raw:
    with naming(path):
        if not path.exists():
            raise DataError("does not exist")
        files = visible_files(path)
        if idx := [file for file in files if IDX_NAME.search(file.name)]:
            return read_idx(idx)
        if path.is_dir():
            if images := [file for file in files if file.suffix.lower() in SUFFIXES]:
                return read_images(path, images, max_side)
            raise DataError("holds no images and no files in MNIST's format")
        match path.suffix.lower():
            case ".npy" | ".npz":
                return read_numpy(path)
            case ".csv" | ".tsv" | ".txt":
                return read_csv(path)
        raise DataError("should be a .csv, .tsv, .npy or .npz file, or a folder of images")


@contextmanager
def naming(path: Path | str) -> Iterator[None]:
    """The readers say what is wrong, and this says with which file."""
    try:
        yield
    except DataError as fault:
        raise DataError(f"{path} {fault}.") from None


def read_alike(paths: list[Path]) -> list[np.ndarray]:
    """Each file's rows. Named columns are matched by name, and not by place."""
    first, *others = [read_raw(path) for path in paths]
    rows = [first.rows]
    for path, raw in zip(paths[1:], others, strict=True):
        if not first.columns or not raw.columns or raw.columns == first.columns:
            rows.append(raw.rows)
        elif sorted(raw.columns) == sorted(set(first.columns)):
            rows.append(raw.rows[:, [raw.columns.index(name) for name in first.columns]])
        else:
            raise DataError(f"{paths[0]} and {path} have different columns.")
    return rows
