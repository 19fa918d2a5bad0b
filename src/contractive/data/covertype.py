"""Covertype (Blackard and Dean), as a binary task: lodgepole pine, class 2, against the rest."""

from io import BytesIO

import numpy as np

from contractive.data.dataset import Dataset, Description, hold_out
from contractive.data.fetch import Published
from contractive.data.scaling import fit_scaling, to_unit_range
from contractive.settings.data import Data, Split

FILE = Published(
    "covertype",
    "covtype.data.gz",
    "0a9371cef7c964b5475d6053cc3e0894a5aa6f65ad1ed3ecb01c45aa96217945",
    ["https://ndownloader.figshare.com/files/5976039"],
)


def read(settings: Data) -> Dataset:
    table = np.loadtxt(BytesIO(FILE.read(settings.path)), np.int16, delimiter=",")
    return arrange(table, settings.split)


def arrange(table: np.ndarray, split: Split) -> Dataset:
    """A random split, in which `held_out` rows validate and as many test."""
    features, labels = table[:, :-1], (table[:, -1] == 2).astype(np.uint8)
    train, rest = hold_out(len(table), 2 * split.held_out, split.seed)
    parts = [train, *np.split(rest, 2)]
    scaling = fit_scaling(features[train], by_column=True)
    return Dataset(
        Description(None, scaling),
        *(to_unit_range(features[part], scaling) for part in parts),
        *(labels[part] for part in parts),
    )
