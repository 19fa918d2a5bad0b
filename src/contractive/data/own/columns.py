"""Decide which of a table's columns are features, classes, a split or identifiers."""

import math
import re
import shlex
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from contractive.data.own.cells import MISSING, is_word
from contractive.data.own.names import folded, listing, part_of, without_part, words
from contractive.data.own.options import ASKED, Options
from contractive.data.sources import DataError

_CLASS_NAME = re.compile(
    r"(class|classes|labels?|targets?|category|species|variety|diagnosis|outcome|digit)"
    r"( (id|name|label|class))?|y"
)
_COUNTER_NAME = re.compile(
    r"|unnamed \d+|index|idx|row|no|nr|number|sample|(row|sample) (no|number)"
)
_QUANTITY = re.compile(r"\W{0,2}\d[\d.,\s]*(\W|\s\D{1,6}|[a-zµ]{1,2})")  # such as 5 cm or 12%
_MONEY = re.compile(r"[-(]?[$€£¥]\s?\d.*|\(\d[\d.,]*\)")
_FEW_VALUES = 20


@dataclass(frozen=True, eq=False)
class Column:
    place: int  # from 0
    heading: str
    cells: pd.Series
    numbers: np.ndarray  # NaN where a cell holds no number

    @property
    def name(self) -> str:
        return self.heading or f"column {self.place + 1}"

    @property
    def argument(self) -> str:
        """How to name it on the command line."""
        return shlex.quote(self.heading or str(self.place + 1))

    def text(self) -> pd.Series:
        return self.cells.astype(object).fillna("").astype(str).str.strip()

    def holds_words(self) -> bool:
        """Words in most filled cells. A few among numbers, or numbers with units, are faults."""
        if np.isfinite(self.numbers).mean() > 0.5:
            return False
        text = self.text()
        some = text[~text.str.lower().isin(MISSING)][:1000]
        plain = [is_word(c) and not (_QUANTITY.fullmatch(c) or _MONEY.fullmatch(c)) for c in some]
        return 2 * sum(plain) > len(some)

    def whole_values(self) -> float:
        """How many different whole numbers it holds, or infinity if it holds others."""
        known = self.numbers[np.isfinite(self.numbers)]
        return math.inf if (known % 1).any() else len(pd.unique(known))

    def counts_rows(self) -> bool:
        return len(self.numbers) > _FEW_VALUES and bool((np.diff(self.numbers) == 1).all())


@dataclass
class Roles:
    features: list[Column] = field(default_factory=list)
    label: Column | None = None
    split: Column | None = None
    ignored: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def is_class_name(heading: str) -> bool:
    return bool(_CLASS_NAME.fullmatch(" ".join(words(heading))))


def assign_roles(columns: list[Column], has_header: bool, options: Options) -> Roles:
    chosen, unwanted = options.select(
        [column.name for column in columns], [str(column.place + 1) for column in columns]
    )
    if len(chosen) > 1:
        raise DataError(f"has two columns named {options.label}: give --label one's number")
    roles = Roles(label=columns[chosen[0]] if chosen else None)
    worded: list[Column] = []
    for index, column in enumerate(columns):
        if index in chosen:
            continue
        has_words = column.holds_words()
        if index in unwanted:
            roles.ignored[column.name] = ASKED
        elif has_words and not roles.split and _gives_split(column):
            roles.split = column
        elif _is_identifier(column, has_words, has_header and index == 0):
            roles.ignored[column.name] = "an identifier"
        else:
            (worded if has_words else roles.features).append(column)

    if not chosen and not options.no_classes:
        roles.label = _find_label(roles.features, worded)
    roles.features = [column for column in roles.features if column is not roles.label]
    if worded := [column for column in worded if column is not roles.label]:
        advice = " ".join(f"--ignore {column.argument}" for column in worded[:8])
        classes = f"its classes are in {roles.label.name}" if roles.label else "no known classes"
        raise DataError(
            f"has words in {listing(column.name for column in worded)}, and {classes}: "
            f"name the class column with --label, and leave out the rest, as in {advice}"
        )
    roles.notes = [] if options.no_classes else _doubts(roles)
    return roles


def _gives_split(column: Column) -> bool:
    values = column.text().unique()
    return 1 < len(values) < 7 and all(part_of(v) and not without_part(v) for v in values)


def _is_identifier(column: Column, has_words: bool, first_under_header: bool) -> bool:
    name = words(column.heading)
    if is_class_name(column.heading):
        return False
    if first_under_header and not column.heading:  # pandas and R write their index so
        return True
    named = bool({"id", "uuid"} & {*name[:1], *name[-1:]})
    if has_words:
        return named or (len(column.cells) > _FEW_VALUES and column.text().is_unique)
    if named:
        return column.whole_values() < math.inf  # ID can also be an inner diameter
    if not column.heading:
        return column.place == 0 and column.counts_rows()
    counter = _COUNTER_NAME.fullmatch(" ".join(name))
    return bool(counter) and column.whole_values() == len(column.numbers)


def _find_label(numeric: list[Column], worded: list[Column]) -> Column | None:
    columns = sorted(numeric + worded, key=lambda column: column.place)
    headings = {folded(column.heading) for column in columns}
    most = max(_FEW_VALUES, len(columns[0].numbers) / 5) if columns else 0
    found = [column for column in columns if folded(column.heading) == "label"] or [
        column
        for column in columns
        if is_class_name(column.heading)
        and (column in worded or column.whole_values() <= most)
        and not (folded(column.heading) == "y" and "x" in headings)  # a coordinate
    ]
    if len(found) > 1:
        names = listing(f"{column.name} (column {column.place + 1})" for column in found)
        raise DataError(
            f"could have its classes in {names}: choose one with --label, "
            "and leave out the other with --ignore"
        )
    return found[0] if found else worded[0] if len(worded) == 1 else None


def _doubts(roles: Roles) -> list[str]:
    """Name the features that may be something else, since only the user can know."""
    features = roles.features
    ends = [] if roles.label or len(features) < 3 else [features[0], features[-1]]
    if ends and features[len(features) // 2].whole_values() <= _FEW_VALUES:
        ends = []  # Small whole numbers are then the rule.
    notes = []
    for column in features:
        kept = f"Column {column.heading or column.place + 1} is read as a feature"
        if column.counts_rows():
            notes += [f"{kept}, though it counts the rows: --ignore {column.argument} drops it."]
        elif is_class_name(column.heading) and folded(column.heading) != "y":
            notes += [f"{kept}, despite its name: --ignore {column.argument} drops it."]
        elif column in ends and 1 < column.whole_values() <= _FEW_VALUES:
            notes += [f"{kept}: if it holds classes, give --label {column.argument}."]
    return notes[:5]
