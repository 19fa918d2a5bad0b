"""FER2013 (Goodfellow et al., 2013), arranged as the Toronto Face Database is."""

from dataclasses import replace
from io import BytesIO

import numpy as np
import pandas as pd

from contractive.data.dataset import Dataset, Description, hold_out, scale, stratified_folds
from contractive.data.fetch import Published
from contractive.settings.data import Data, Split

FILE = Published(
    "fer2013",
    "fer2013.tar.gz",
    "3b8d9617d1017f34733c8f2474d7784c563ce86c40a86ac12c2d37cc968f871b",
    [
        "https://huggingface.co/datasets/DerrickUnleashed/FER-2013/resolve/"
        "5b1d92d29dea477a4c13af5f928b2baee3744951/fer2013.tar.gz",
        "https://www.dropbox.com/s/2rehtpc6b5mj9y3/fer2013.tar.gz?dl=1",
    ],
    member="fer2013/fer2013.csv",
)


def read(settings: Data) -> Dataset:
    return arrange(pd.read_csv(BytesIO(FILE.read(settings.path))), settings.split)


def arrange(table: pd.DataFrame, split: Split) -> Dataset:
    """`Training` rows are the unlabelled set, and the others the labelled set, in five folds."""
    table = table.drop_duplicates("pixels")  # some 8% of the test rows are also training rows
    pixels = np.stack([np.fromstring(text, np.uint8, sep=" ") for text in table["pixels"]])
    varied = np.ptp(pixels, axis=1) > 0
    training = (table["Usage"] == "Training").to_numpy()
    unlabelled, labelled = np.flatnonzero(varied & training), np.flatnonzero(varied & ~training)
    train, valid = hold_out(len(unlabelled), split.held_out, split.seed)
    parts = [unlabelled[train], unlabelled[valid], labelled]
    labels = table["emotion"].to_numpy()
    dataset = Dataset(
        Description([48, 48], {"low": 0, "span": 255}, faces=True),
        *(scale(pixels[part]) for part in parts),
        *(labels[part] for part in parts),
    )
    return replace(dataset, folds=stratified_folds(labels[labelled], split.seed))
