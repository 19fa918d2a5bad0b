"""Caltech 101 Silhouettes (Marlin, Swersky, Chen and de Freitas, 2010), in its published split."""

from io import BytesIO

import numpy as np
from scipy.io import loadmat

from contractive.data.dataset import Dataset, Description, scale
from contractive.data.fetch import Published
from contractive.settings.data import Data

FILE = Published(
    "silhouettes",
    "caltech101_silhouettes_28_split1.mat",
    "eb6735e8d84b1850fabc5590124aab1755e90c9fd28123585324398405e1e42a",
    ["https://people.cs.umass.edu/~marlin/data/caltech101_silhouettes_28_split1.mat"],
)


def read(settings: Data) -> Dataset:
    variables = loadmat(BytesIO(FILE.read(settings.path)))
    random = np.random.default_rng(settings.split.seed)
    parts = {}
    for part, key in {"train": "train", "valid": "val", "test": "test"}.items():
        images = variables[f"{key}_data"].reshape(-1, 28, 28).swapaxes(1, 2)  # column-major
        order = random.permutation(len(images))
        parts[part] = scale(images[order], white=1)
        parts[f"{part}_labels"] = variables[f"{key}_labels"].ravel()[order] - 1
    return Dataset(Description([28, 28], {"low": 0, "span": 1}), **parts)
