"""Pick the reader for a user's file or folder."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from contractive.data.own.array_files import IDX_NAME, read_idx, read_numpy
from contractive.data.own.folders import read_folder
from contractive.data.own.names import folded, listing
from contractive.data.own.options import Options
from contractive.data.own.raw import Raw
from contractive.data.own.table import read_table
from contractive.data.sources import DataError, visible_files

_TABLES = (".csv", ".tsv", ".txt", ".amat", ".data", ".dat")


def read_raw(path: Path, options: Options | None = None) -> Raw:
    options = options or Options()
    with naming(path):
        if not path.exists():
            raise DataError("does not exist")
        files = visible_files(path)
        if idx := [file for file in files if IDX_NAME.search(file.name)]:
            return read_idx(idx, options)
        if path.is_dir():
            return read_folder(path, files, options)
        if path.suffix.lower() in {".npy", ".npz"}:
            return read_numpy(path, options)
        if path.suffix.lower() in _TABLES:
            return read_table(path, options)
        raise DataError(
            f"should be a table ({', '.join(_TABLES)}), a .npy or .npz file, or a folder of images"
        )


@contextmanager
def naming(path: Path | str) -> Iterator[None]:
    """The readers say what is wrong, and this says with which file."""
    try:
        yield
    except DataError as fault:
        raise DataError(f"{path} {fault}.") from None


def read_alike(
    paths: list[Path], label: str | None = None, ignore: Sequence[str] = ()
) -> list[Raw]:
    """Files to be compared, as they are. Named columns are put in the first file's order."""
    options = Options(label, ignore, several_files=True)
    raws = [read_raw(path, options) for path in paths]
    if unknown := options.unknown():
        raise DataError(f"{listing(map(str, paths))} have nothing named {unknown}.")
    named = [index for index, raw in enumerate(raws) if raw.columns]
    for index in named[1:]:
        first, raw = raws[named[0]], raws[index]
        wanted, own = ([folded(name) for name in each.columns or []] for each in (first, raw))
        if own == wanted:
            continue
        if sorted(own) != sorted(set(wanted)):
            odd = sorted(set(own) ^ set(wanted)) or [n for n in set(own) if own.count(n) > 1]
            raise DataError(
                f"{paths[named[0]]} and {paths[index]} have different columns: "
                f"rename {listing(odd)}, or leave them out with --ignore."
            )
        order = [own.index(name) for name in wanted]
        raws[index] = replace(raw, examples=raw.examples[:, order], columns=first.columns)
    return raws
