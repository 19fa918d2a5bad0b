"""The Toronto Face Database (Susskind, Anderson and Hinton, 2010), from its holder's own copy."""

from pathlib import Path

import numpy as np
from scipy.io import loadmat

from contractive.data.dataset import FOLDS, Dataset, Description, Role, hold_out, scale
from contractive.data.sources import TFD_FILE, DataError, candidates, first_file
from contractive.settings.data import Data


def read(settings: Data) -> Dataset:
    paths = candidates("tfd", [TFD_FILE], settings.path)
    if not (path := first_file(paths)):
        raise DataError(
            f"{TFD_FILE} is not public, and is not at {' or '.join(map(str, paths))}. "
            "Put your copy there, or give its place in definitions.tfd.data.path."
        )
    images, labels, folds = _variables(path)
    unlabelled, labelled = np.flatnonzero(~folds.any(1)), folds.any(1) & (labels > 0)
    for role in Role:
        if not (folds[labelled] == role).any(0).all():
            raise DataError(f"{path} has a fold with no labelled {role.name.lower()} rows.")
    train, valid = hold_out(len(unlabelled), settings.split.held_out, settings.split.seed)
    return Dataset(
        Description([48, 48], {"low": 0, "span": 255}, faces=True),
        scale(images[unlabelled[train]]),
        scale(images[unlabelled[valid]]),
        scale(images[labelled]),
        test_labels=labels[labelled].astype(np.int64) - 1,
        folds=folds[labelled].astype(np.int8),
    )


def _variables(path: Path) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    tails = {"images": (48, 48), "labs_ex": (1,), "folds": (FOLDS,)}
    try:
        variables = loadmat(path, variable_names=list(tails))
    except Exception as fault:  # SciPy raises a different type for each kind of damage.
        raise DataError(f"{path} is cut short, damaged or not a MATLAB file ({fault}).") from None
    for name, tail in tails.items():
        if name not in variables:
            raise DataError(f"{path} lacks the variable {name!r}.")
        found, expected = variables[name].shape, (len(variables["images"]), *tail)
        if found != expected:
            raise DataError(f"{path} has {name!r} of shape {found}, and should have {expected}.")
    if not (variables["images"].min() >= 0 and 1 < variables["images"].max() <= 255):
        raise DataError(f"{path} has 'images' that do not run from 0 to 255.")
    return variables["images"], variables["labs_ex"].ravel(), variables["folds"]
