"""Number the classes, taking different spellings of one label as one class."""

import re
import unicodedata
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from contractive.data.own.names import folded, listing, natural_order

UNLABELLED = -1
_WHOLE = re.compile(r"\+?(-?\d+)([.,]0*)?")
_ALPHABET = 10  # so many letters in both cases are characters to tell apart, and not slips


class Classes(NamedTuple):
    numbers: np.ndarray  # (n,) from 0, or UNLABELLED
    counts: dict[str, int]  # by name, in the order of their numbers
    notes: list[str]


def number_classes(labels: np.ndarray) -> Classes:
    """A class is named by its commonest spelling."""
    distinct, inverse, counts = np.unique(labels, return_inverse=True, return_counts=True)
    spellings = [_tidy(label) for label in distinct.tolist()]
    letters = {name for name in spellings if len(name) == 1}
    keep_case = len(letters) - len({name.lower() for name in letters}) >= _ALPHABET
    groups = defaultdict(list)
    for index in np.argsort(-counts, kind="stable"):
        if name := spellings[index]:
            groups[name if keep_case else folded(name)].append(index)
    ordered = sorted(groups.values(), key=lambda group: natural_order(spellings[group[0]]))
    numbers = np.full(len(distinct), UNLABELLED)
    for number, group in enumerate(ordered):
        numbers[group] = number
    merged = [dict.fromkeys(spellings[index] for index in group) for group in ordered]
    merged_names = [" = ".join(names) for names in merged if len(names) > 1]
    return Classes(
        numbers[inverse],
        {spellings[group[0]]: int(counts[group].sum()) for group in ordered},
        [f"Spellings were taken as one class: {listing(merged_names)}."] if merged_names else [],
    )


def _tidy(label: str) -> str:
    whole = _WHOLE.fullmatch(label.strip())
    return str(int(whole[1])) if whole else unicodedata.normalize("NFC", " ".join(label.split()))
