"""Where a data set's files are looked for. This is light enough to run while the DAG is built."""

import os
from pathlib import Path

from contractive.errors import UserError

DOWNLOADS = Path("data")
TFD_FILE = "TFD_48x48.mat"


class DataError(UserError):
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


def visible_files(path: Path) -> list[Path]:
    """The file itself, or the files under a folder, less what systems and programs hide there."""
    files = [path] if path.is_file() else []
    for folder, folders, names in os.walk(path, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        files += [Path(folder, name) for name in names if not name.startswith(".")]
    return sorted(files)
