"""What the names of columns, arrays and folders mean, and how messages list them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

PARTS = ("train", "valid", "test")
PIXEL = re.compile(r"(?:pixel|pix|px)[\s_.-]?\d+|(?:pixel_)?(\d+)[x_](\d+)", re.IGNORECASE)
_PART_WORDS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["val", "valid", "validation", "dev"], "valid"),
    **dict.fromkeys(["test", "testing", "t10k"], "test"),
}
_FILLERS = {"set", "data", "images", "split"}
_WORD = re.compile(r"t10k|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+")
_JOINED = re.compile(r"([xy]?)(train|valid|val|test)([xy]|set|data|)")


def folded(name: str) -> str:
    """One spelling for names that differ in case, spacing or the encoding of their accents."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def words(name: str) -> list[str]:
    """`x_train`, `XTrain` and `xtrain` are all x and train."""
    found: list[str] = []
    for word in map(str.lower, _WORD.findall(name)):
        joined = _JOINED.fullmatch(word)
        found += filter(None, joined.groups()) if joined else [word]
    return found


def part_of(name: str) -> str | None:
    """The part of a split that a name mentions."""
    return next((_PART_WORDS[word] for word in words(name) if word in _PART_WORDS), None)


def without_part(name: str) -> str:
    """What else a name says: nothing for `training_set` or `val2017`, and `a` for `trainA`."""
    rest = [word for word in words(name) if word not in _PART_WORDS and word not in _FILLERS]
    return "_".join(word for word in rest if not word.isdigit())


def natural_order(name: str) -> list[str | int]:
    """A key that sorts `2` before `10`."""
    pieces = re.split(r"(\d+)", name.casefold())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]


def listing(names: Iterable[str], most: int = 8) -> str:
    items = list(names)
    if len(items) > most + 1:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def image_size(shape: Sequence[int]) -> str:
    return " × ".join(map(str, shape))
