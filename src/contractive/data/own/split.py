"""Choose the training, validation and test examples, keeping the files' own split if they give one."""

import hashlib
from typing import NamedTuple

import numpy as np

from contractive.data.dataset import FOLDS
from contractive.data.own.classes import UNLABELLED, Classes
from contractive.data.own.names import PARTS, listing
from contractive.data.own.raw import Raw
from contractive.data.sources import DataError
from contractive.settings.data import Split

MIN_EXAMPLES = 100
MIN_TRAINING_EXAMPLES = 30
_VALID_SHARE, _TEST_SHARE, _MOST_HELD_OUT = 0.15, 0.2, 10_000


class Chosen(NamedTuple):
    parts: list[np.ndarray]  # shuffled indices of the training, validation and test examples
    repeats: int
    notes: list[str]


def choose_split(raw: Raw, classes: Classes | None, settings: Split) -> Chosen:
    numbers = classes.numbers if classes else np.zeros(len(raw.examples), np.int64)
    originals = _originals(raw.examples)
    if (distinct := len(np.unique(originals))) < MIN_EXAMPLES:
        raise DataError(f"has too few distinct examples: {distinct}, and {MIN_EXAMPLES} are needed")
    usable = np.flatnonzero(numbers != UNLABELLED)
    given, notes = _given_parts(raw.parts, numbers, settings)
    random = np.random.default_rng(settings.seed)

    # A given test part stays whole, so that scores compare. Its copies elsewhere would leak it.
    test = given.get("test", usable[:0])
    valid = given.get("valid", usable[:0])
    valid = valid[~np.isin(originals[valid], originals[test])]
    rest = given.get("train", usable)
    rest = rest[~np.isin(originals[rest], originals[np.r_[valid, test]])]
    rest = rest[np.sort(np.unique(originals[rest], return_index=True)[1])]
    repeats = len(usable) - len(rest) - len(valid) - len(test)

    held_out = round(min(_VALID_SHARE * len(rest), _MOST_HELD_OUT))
    rest, valid, test = (random.permutation(part) for part in (rest, valid, test))
    if not len(test):
        if classes:
            _check_classes(np.bincount(numbers[rest], minlength=len(classes.counts)), classes, raw)
        tested = _share_of_each_class(numbers[rest])
        rest, test = rest[~tested], rest[tested]
    if not len(valid):
        valid, rest = np.split(rest, [held_out])
    if len(rest) < MIN_TRAINING_EXAMPLES:
        raise DataError(
            f"leaves {len(rest)} distinct examples to train on once others are held out, "
            f"and {MIN_TRAINING_EXAMPLES} are needed"
        )
    return Chosen([rest, valid, test], repeats, notes)


def _given_parts(
    parts: np.ndarray | None, numbers: np.ndarray, settings: Split
) -> tuple[dict[str, np.ndarray], list[str]]:
    """The files' parts, as far as a study can use them, and a note on each departure."""
    if parts is None:
        return {}, []
    labelled, notes = numbers != UNLABELLED, []
    if not labelled.all():
        notes.append(
            f"The {(~labelled).sum():,} examples in {listing(np.unique(parts[~labelled]).tolist())} "
            "have no classes, so they are not used: --label none uses them, and no classes."
        )
    given = {name: own for name in PARTS if len(own := np.flatnonzero(labelled & (parts == name)))}
    if settings.pool or len(given) < 2 or "train" not in given:
        return {}, [*notes, "Validation and test examples are drawn at random."]
    if "test" not in given:
        given["test"] = given.pop("valid")
        notes.append("The files' validation examples serve as the test examples.")
    train, test = (
        np.bincount(numbers[given[name]], minlength=numbers.max() + 1) for name in ("train", "test")
    )
    if test.min() < FOLDS or not train.min():
        reason = f"each class needs training examples and {FOLDS} test examples"
        return {}, [*notes, f"The files' split is not kept, since {reason}."]
    if "valid" not in given:
        notes.append("Validation examples are drawn from the training examples.")
    return given, notes


def _originals(examples: np.ndarray) -> np.ndarray:
    """For each example, the index of the first that equals it."""
    first: dict[bytes, int] = {}
    # Adding 0 turns -0.0 into 0.0.
    digests = (hashlib.sha256((example + 0).tobytes()).digest() for example in np.asarray(examples))
    return np.array([first.setdefault(digest, index) for index, digest in enumerate(digests)])


def _check_classes(sizes: np.ndarray, classes: Classes, raw: Raw) -> None:
    if sizes.min() < FOLDS:
        name = list(classes.counts)[sizes.argmin()]
        advice = (
            f"if {raw.label} does not hold classes, leave it out with --ignore"
            if raw.label
            else "leave its folder out with --ignore, or go without classes with --label none"
        )
        raise DataError(
            f"has {sizes.min()} distinct examples of class {name!r}, "
            f"too few for {FOLDS} folds: {advice}"
        )


def _share_of_each_class(numbers: np.ndarray) -> np.ndarray:
    """Marks the first examples of each class, with at least one for every fold."""
    share = min(_TEST_SHARE, _MOST_HELD_OUT / len(numbers))
    marked = np.zeros(len(numbers), bool)
    for members in np.split(numbers.argsort(kind="stable"), np.bincount(numbers).cumsum()[:-1]):
        marked[members[: max(FOLDS, round(share * len(members)))]] = True
    return marked
