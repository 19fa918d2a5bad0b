"""NumPy files, and folders of files in MNIST's format."""

import gzip
import math
import re
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from contractive.data.mnist import parse_idx
from contractive.data.own.raw import MAX_VALUES, Raw, check_size
from contractive.data.sources import DataError

IDX_NAME = re.compile(r"[-.]idx\d-ubyte(\.gz)?$", re.IGNORECASE)
_DAMAGE = (ValueError, EOFError, IndexError, zipfile.BadZipFile, gzip.BadGzipFile, zlib.error)
_LABEL_WORDS = re.compile(r"labels?|targets?|(?<![a-z])y(?![a-z])", re.IGNORECASE)


def read_numpy(path: Path) -> Raw:
    try:
        loaded = np.load(path, mmap_mode="c")
        if isinstance(loaded, np.ndarray):
            return from_array(loaded)
        with loaded:
            if sum(member.file_size for member in loaded.zip.infolist()) > 9 * MAX_VALUES:
                raise DataError(f"has more than the limit of {MAX_VALUES:,} values")
            return _join(dict(loaded))
    except _DAMAGE:
        raise DataError(
            "is damaged, or holds Python objects or ragged rows and not numbers"
        ) from None


def read_idx(files: list[Path]) -> Raw:
    arrays = {}
    for path in files:  # A folder may hold a file both packed and unpacked.
        try:
            content = path.read_bytes()
            unpacked = gzip.decompress(content) if path.suffix.lower() == ".gz" else content
            arrays[IDX_NAME.sub("", path.name)] = parse_idx(unpacked)
        except _DAMAGE:
            raise DataError(f"holds {path.name}, which is cut short or damaged") from None
    return _join(arrays)


def from_array(array: np.ndarray) -> Raw:
    """Rows (n, d), or images (n, height, width), with 1 or 3 channels on either side of those."""
    if array.dtype.kind not in "biuf":
        raise DataError(f"holds {array.dtype.name}, and should hold numbers")
    if array.ndim == 4 and array.shape[3] not in {1, 3}:
        array = np.moveaxis(array, 1, 3)
    if array.ndim == 4 and array.shape[3] == 1:
        array = array[..., 0]
    if not array.size or not (array.ndim in {2, 3} or array.shape[3:] == (3,)):
        raise DataError(f"has the shape {array.shape}, and should hold rows, or grey or RGB images")
    check_size(len(array), math.prod(array.shape[1:]))
    rows = array.reshape(len(array), -1)
    if not np.isfinite([rows.min(), rows.max()]).all():
        row, column = np.argwhere(~np.isfinite(rows))[0]
        raise DataError(
            f"has {rows[row, column]} in row {row + 1}, column {column + 1} (counted from 1)"
        )
    return Raw(rows, image_shape=list(array.shape[1:]) if array.ndim > 2 else None)


def _join(arrays: Mapping[str, np.ndarray]) -> Raw:
    """One table from named arrays such as x_train, y_train, x_test and y_test."""
    vectors = {name for name, array in arrays.items() if array.ndim == 1 or array.shape[1:] == (1,)}
    named = {name for name in arrays if _LABEL_WORDS.search(name)}
    parts = [
        from_array(arrays[n]) for n in sorted(arrays.keys() - vectors - named) if arrays[n].ndim
    ]
    sizes = [len(part.rows) for part in parts]
    labels = [arrays[name] for name in sorted(named or vectors) if len(arrays[name]) in sizes]
    labels = [
        each.argmax(1) if each.size > len(each) else each.ravel() for each in labels
    ]  # one-hot
    alike = len({(part.rows.shape[1], str(part.image_shape)) for part in parts}) == 1
    if not alike or ((labels or named) and list(map(len, labels)) != sizes):
        found = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
        raise DataError(
            f"should hold data of one width, with a label for each row or none: it has {found}"
        )
    check_size(sum(sizes), parts[0].rows.shape[1])
    rows = np.concatenate([part.rows for part in parts])
    return Raw(rows, np.concatenate(labels) if labels else None, parts[0].image_shape)
