"""NumPy files, and files in MNIST's format. An array's header is read before its values."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from contractive.data.mnist import parse_idx
from contractive.data.own.arrays import from_array
from contractive.data.own.named_arrays import Stored, join
from contractive.data.own.options import Options
from contractive.data.own.raw import Raw
from contractive.data.sources import DataError

IDX_NAME = re.compile(r"[-.]idx\d-ubyte(\.gz)?$", re.IGNORECASE)
_DAMAGE = (ValueError, EOFError, IndexError, zipfile.BadZipFile, gzip.BadGzipFile, zlib.error)


def read_numpy(path: Path, options: Options) -> Raw:
    try:
        loaded = np.load(path, mmap_mode="c")
        if isinstance(loaded, np.ndarray):
            options.select([], [])
            return from_array(loaded, options)
        with loaded:
            members = [name for name in loaded.zip.namelist() if name.endswith(".npy")]
            return join({name[:-4]: _member(loaded, name) for name in members}, options)
    except _DAMAGE:
        raise DataError(
            "is damaged, or holds Python objects or ragged rows and not numbers"
        ) from None


def read_idx(files: list[Path], options: Options) -> Raw:
    # A folder may hold a file both packed and unpacked.
    return join({IDX_NAME.sub("", path.name): _idx(path) for path in files}, options)


def _member(archive: np.lib.npyio.NpzFile, name: str) -> Stored:
    npy = np.lib.format
    assert archive.zip
    with archive.zip.open(name) as file:
        first = npy.read_magic(file) == (1, 0)
        shape, _, dtype = (npy.read_array_header_1_0 if first else npy.read_array_header_2_0)(file)
    return Stored(shape, dtype, lambda: archive[name])


def _idx(path: Path) -> Stored:
    def read(parse: Callable[[bytes], np.ndarray], size: int = -1) -> np.ndarray:
        try:
            with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
                return parse(file.read(size))
        except _DAMAGE:
            raise DataError(f"holds {path.name}, which is cut short or damaged") from None

    shape = read(lambda head: np.frombuffer(head, ">u4", count=head[3], offset=4), 64)
    return Stored(tuple(shape.tolist()), np.dtype(np.uint8), partial(read, parse_idx))
