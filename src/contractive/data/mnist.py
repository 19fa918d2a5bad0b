"""MNIST (LeCun, Cortes and Burges): 50,000 rows train, the next 10,000 validate, t10k tests."""

import numpy as np

from contractive.data.dataset import Dataset, Description, scale
from contractive.data.fetch import Published
from contractive.settings.data import Data

HOSTS = [
    "https://ossci-datasets.s3.amazonaws.com/mnist/",
    "https://storage.googleapis.com/cvdf-datasets/mnist/",
]
HASHES = {
    "train-images-idx3-ubyte.gz": "ba891046e6505d7aadcbbe25680a0738ad16aec93bde7f9b65e87a2fc25776db",
    "train-labels-idx1-ubyte.gz": "65a50cbbf4e906d70832878ad85ccda5333a97f0f4c3dd2ef09a8a9eef7101c5",
    "t10k-images-idx3-ubyte.gz": "0fa7898d509279e482958e8ce81c8e77db3f2f8254e26661ceb7762c4d494ce7",
    "t10k-labels-idx1-ubyte.gz": "ff7bcfd416de33731a308c3f266cc351222c34898ecbeaf847f06e48f7ec33f2",
}
TRAINING_ROWS = 50_000


def read(settings: Data) -> Dataset:
    images, labels, test_images, test_labels = (
        parse_idx(Published("mnist", name, sha256, [h + name for h in HOSTS]).read(settings.path))
        for name, sha256 in HASHES.items()
    )
    train, valid = np.split(scale(images), [TRAINING_ROWS])
    train_labels, valid_labels = np.split(labels, [TRAINING_ROWS])
    description = Description([28, 28], {"low": 0, "span": 255})
    return Dataset(
        description, train, valid, scale(test_images), train_labels, valid_labels, test_labels
    )


def parse_idx(content: bytes) -> np.ndarray:
    """An IDX file of bytes: its rank is in byte 3, and a big-endian size per axis follows."""
    shape = np.frombuffer(content, ">u4", count=content[3], offset=4)
    return np.frombuffer(content, np.uint8, offset=4 + shape.nbytes).reshape(shape)
