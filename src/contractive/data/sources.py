"""Where a data set's files are looked for. This is light enough to run while the DAG is built."""

import os
from pathlib import Path

DOWNLOADS = Path("data")
TFD_FILE = "TFD_48x48.mat"


class DataError(Exception):
    """A data set that cannot be had: its file is missing, damaged or something else."""


def candidates(dataset: str, names: list[str], given: Path | None) -> list[Path]:
    """The local paths to try, in order. A path that the user gave is the only place to look."""
    if given:
        return [given / name for name in names] if given.is_dir() else [given]
    mirror = os.environ.get("CONTRACTIVE_DATA")
    roots = [Path(mirror).expanduser(), DOWNLOADS] if mirror else [DOWNLOADS]
    return [root / dataset / name for root in roots for name in names]


def first_file(paths: list[Path]) -> Path | None:
    return next((path for path in paths if path.is_file()), None)
