"""The 1,797 digits of 8 by 8 pixels that ship with scikit-learn (Alpaydin and Kaynak)."""

import numpy as np
from sklearn.datasets import load_digits

from contractive.data.dataset import Dataset, Description, hold_out, scale
from contractive.settings.data import Data


def read(settings: Data) -> Dataset:
    pixels, labels = load_digits(return_X_y=True)
    train, rest = hold_out(len(pixels), 2 * settings.split.held_out, settings.split.seed)
    parts = [train, *np.split(rest, 2)]
    return Dataset(
        Description([8, 8], {"low": 0, "span": 16}),
        *(scale(pixels[part], white=16) for part in parts),
        *(labels[part] for part in parts),
    )
