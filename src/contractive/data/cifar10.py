"""CIFAR-10 (Krizhevsky, 2009): two of its five training batches, and its test batch."""

import numpy as np

from contractive.data.dataset import Dataset, Description, hold_out, scale
from contractive.data.fetch import Published
from contractive.settings.data import Data, Split

_BATCHES = {
    "data_batch_1": "cee916563c9f80d84e3cc88e17fdc0941787f1244f00a67874d45b261883ada5",
    "data_batch_2": "a591ca11fa1708a91ee40f54b3da4784ccd871ecf2137de63f51ada8b3fa57ed",
    "test_batch": "8e2eb146ae340b09e24670f29cabc6326dba54da8789dab6768acf480273f65b",
}
FILES = [
    Published(
        "cifar10",
        "cifar-10-binary.tar.gz",
        digest,
        ["https://www.cs.toronto.edu/~kriz/cifar-10-binary.tar.gz"],
        member=f"cifar-10-batches-bin/{name}.bin",
    )
    for name, digest in _BATCHES.items()
]


def read(settings: Data) -> Dataset:
    *training, test = (file.read(settings.path) for file in FILES)
    return arrange(b"".join(training), test, settings.split)


def arrange(training: bytes, test: bytes, split: Split) -> Dataset:
    """A record is its class, and then a plane of 32 x 32 bytes for each of red, green and blue."""
    known, tested = (np.frombuffer(own, np.uint8).reshape(-1, 3073) for own in (training, test))
    parts = [*(known[part] for part in hold_out(len(known), split.held_out, split.seed)), tested]
    return Dataset(
        Description([32, 32, 3], {"low": 0, "span": 255}),
        *(scale(part[:, 1:].reshape(-1, 3, 1024).swapaxes(1, 2)) for part in parts),
        *(part[:, 0] for part in parts),
    )
