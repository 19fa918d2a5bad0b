"""Reuters-21578, Distribution 1.0 (ApteMod), as which of 2,000 common words each article has."""

from io import BytesIO
from zipfile import ZipFile

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from contractive.data.dataset import Dataset, Description, hold_out
from contractive.data.fetch import Published
from contractive.settings.data import Data, Split

_WORDS = 2000


def _documents(content: bytes) -> bytes:
    archive = ZipFile(BytesIO(content))
    names = [own for own in archive.namelist() if own.count("/") == 2 and not own.endswith("/")]
    return b"".join(map(archive.read, sorted(names)))


FILE = Published(
    "reuters",
    "reuters.zip",
    "bd65d20cdef27429b8e7622325ef7a197d9140ff182db0b9c106de94ac2214b4",
    ["https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/reuters.zip"],
    hashed=_documents,
)


def read(settings: Data) -> Dataset:
    return arrange(ZipFile(BytesIO(FILE.read(settings.path))), settings.split)


def arrange(archive: ZipFile, split: Split) -> Dataset:
    """Only articles of one topic are kept, and that topic is their class."""
    listed = [line.split() for line in archive.read("reuters/cats.txt").decode().splitlines()]
    names, topics = np.array([own for own in listed if len(own) == 2]).T
    texts = np.array([archive.read(f"reuters/{own}").decode("latin-1") for own in names], object)
    tested = np.char.startswith(names, "test/")
    known = np.flatnonzero(~tested)
    parts = [*(known[own] for own in hold_out(len(known), split.held_out, split.seed)), tested]
    words = CountVectorizer(
        stop_words="english", token_pattern="[a-z]{3,}", max_features=_WORDS, binary=True
    ).fit(texts[parts[0]])
    labels = np.unique(topics, return_inverse=True)[1]
    return Dataset(
        Description(None, {"low": 0, "span": 1}, columns=words.get_feature_names_out().tolist()),
        *(words.transform(texts[part]).astype(np.float32).toarray() for part in parts),
        *(labels[part] for part in parts),
    )
