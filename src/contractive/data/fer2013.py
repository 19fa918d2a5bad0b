"""FER2013 (Goodfellow et al., 2013), arranged as the Toronto Face Database is."""

from dataclasses import replace
from io import BytesIO

import numpy as np
import pandas as pd

from contractive.data.alignment import align
from contractive.data.dataset import Dataset, Description, hold_out, scale, stratified_folds
from contractive.data.fetch import Published
from contractive.settings.data import Data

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

VOTES = Published(  # FER+ (Barsoum et al., 2016): ten people's votes on each row of FILE
    "fer2013",
    "fer2013new.csv",
    "9206e20d62f56475939f516847d61753e4860caeac9718b560129541b776fc2c",
    [
        "https://raw.githubusercontent.com/microsoft/FERPlus/"
        "ae2128abf776409c93e50cf7c9d87180673314e6/fer2013new.csv"
    ],
)
_CLASSES = ["anger", "disgust", "fear", "happiness", "sadness", "surprise", "neutral"]
_SHAPE = [48, 48]


def read(settings: Data) -> Dataset:
    table = pd.read_csv(BytesIO(FILE.read(settings.path)))
    if settings.votes:
        table = table.join(pd.read_csv(BytesIO(VOTES.read()))[_CLASSES])
    return arrange(table, settings)


def arrange(table: pd.DataFrame, settings: Data) -> Dataset:
    """`Training` rows are the unlabelled set, and the others the labelled set, in five folds.

    The unlabelled set's classes serve only the judge and the probe, so there the most votes win.
    """
    table = table.drop_duplicates("pixels")  # some 8% of the test rows are also training rows
    x = scale(np.stack([np.fromstring(text, np.uint8, sep=" ") for text in table["pixels"]]))
    varied, training = np.ptp(x, axis=1) > 0, (table["Usage"] == "Training").to_numpy()
    labels, clear = table["emotion"].to_numpy(), True
    if settings.votes:
        votes = table[_CLASSES].to_numpy()
        labels, clear = votes.argmax(1), votes.max(1) >= settings.votes
    unlabelled, split = np.flatnonzero(varied & training), settings.split
    train, valid = hold_out(len(unlabelled), split.held_out, split.seed)
    parts = [unlabelled[train], unlabelled[valid], np.flatnonzero(varied & ~training & clear)]
    if alignment := settings.alignment:
        warped, cosines = align(x.reshape(-1, *_SHAPE), parts[0], alignment.crop)
        least = np.quantile(cosines[parts[0]], alignment.drop)
        x, parts = warped.reshape(x.shape), [part[cosines[part] >= least] for part in parts]
    dataset = Dataset(
        Description(_SHAPE, {"low": 0, "span": 255}, faces=True),
        *(x[part] for part in parts),
        *(labels[part] for part in parts),
    )
    return replace(dataset, folds=stratified_folds(labels[parts[2]], split.seed))
