"""A CSV file of numbers, as a program or a spreadsheet saves it."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from contractive.data.own.raw import Raw, check_size
from contractive.data.sources import DataError

_PREVIEW_LINES = 200
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_SWAP_MARKS = str.maketrans(",.", ".,")


class Line(NamedTuple):
    number: int
    cells: list[str]


def read_csv(path: Path) -> Raw:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            preview = list(islice(file, _PREVIEW_LINES))
            if preview and path.stat().st_size > 2**26:  # refuse a huge file before reading it
                lines = path.stat().st_size // max(map(len, preview))
                check_size(
                    lines // 2, max(line.count(_delimiter(preview)) for line in preview[-3:])
                )
            return _table(_lines(chain(preview, file), _delimiter(preview)))
    except UnicodeDecodeError:
        raise DataError("is not UTF-8 text: save it as “CSV UTF-8”") from None
    except csv.Error as fault:
        raise DataError(f"is not a CSV file: {fault}") from None


def _delimiter(preview: list[str]) -> str:
    """The first that most lines have. Commas come after the others, as they may be decimal marks."""
    lines = [line.strip("\r\n ") for line in preview if line.strip()]
    return next((d for d in "\t;|, " if 2 * sum(d in line for line in lines) > len(lines)), ",")


def _lines(text: Iterable[str], delimiter: str) -> Iterator[Line]:
    """The lines that have something in them, without their trailing empty cells."""
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True)
    for cells in reader:
        while cells and not cells[-1].strip():
            cells.pop()
        if cells and not (cells[0].startswith(("#", "sep=")) and len(cells) == 1):
            yield Line(reader.line_num, cells)


def _table(lines: Iterator[Line]) -> Raw:
    preview = list(islice(lines, _PREVIEW_LINES))
    if not preview:
        raise DataError("is empty")
    header, preview = _split_header(preview)
    width = (
        len(header) if header else Counter(len(line.cells) for line in preview).most_common(1)[0][0]
    )
    names = [name.strip() for name in header] if header else [""] * width
    labelled = [index for index, name in enumerate(names) if name.lower() == "label"]
    if len(labelled) > 1:
        raise DataError("has two columns named label")
    # pandas and R number the rows in a first column with no name; people leave margins empty.
    unused = {0} if header and not names[0] else set()
    unused |= {
        i
        for i in range(width)
        if not names[i] and not any("".join(c[i : i + 1]) for _, c in preview)
    }
    kept = [index for index in range(width) if index not in unused and index not in labelled]
    if not kept or not preview:
        raise DataError("has no rows of numbers")
    decimal_comma = _has_decimal_commas(
        [line.cells[i] for line in preview for i in kept if i < len(line.cells)]
    )

    rows, labels = [], []
    for number, cells in chain(preview, lines):
        if len(cells) > width or any(cells[i].strip() for i in unused - {0} if i < len(cells)):
            raise DataError(
                f"has {len(cells)} cells in row {number}, where the others have {width}"
            )
        cells.extend([""] * (width - len(cells)))
        rows.append(_numbers(number, cells, kept, names, decimal_comma))
        labels += [cells[index].strip() for index in labelled]
        if labels and not labels[-1]:
            raise DataError(f"has no label in row {number}, column {labelled[0] + 1}")
        check_size(len(rows), len(kept))
    columns = [names[index] or f"column {index + 1}" for index in kept] if header else None
    return Raw(np.stack(rows), np.array(labels) if labelled else None, columns=columns)


def _split_header(preview: list[Line]) -> tuple[list[str] | None, list[Line]]:
    """The column names if there are any, and the lines after them. Titles above are dropped."""
    width = Counter(len(line.cells) for line in preview).most_common(1)[0][0]
    while preview and _is_header(preview[0].cells) and len(preview[0].cells) < min(width, 3):
        preview = preview[1:]
    if preview and _is_header(preview[0].cells):
        return preview[0].cells, preview[1:]
    # pandas names unnamed columns 0, 1, 2 and so on, which no row of data is likely to be.
    cells = preview[0].cells if preview else []
    filled = cells[1:] if cells[:1] == [""] else cells
    if len(filled) > 2 and filled == list(map(str, range(len(filled)))):
        return cells, preview[1:]
    return None, preview


def _is_header(cells: list[str]) -> bool:
    """Mostly words, or naming a label. One word among numbers is a faulty row, to be reported."""
    filled = [cell.strip().lower() for cell in cells if cell.strip()]
    words = [cell for cell in filled if not re.fullmatch(r"[-+−\d.,e ]*\d|[-+]?(inf|nan?)", cell)]
    return "label" in words or 2 * len(words) > len(filled)


def _has_decimal_commas(cells: list[str]) -> bool:
    commas = [cell.strip() for cell in cells if "," in cell]
    if any(not _GROUPED.fullmatch(cell) for cell in commas):
        return True
    if commas and not any("." in cell for cell in cells):
        raise DataError(
            f"has {commas[0]}, where the comma may or may not be a decimal mark: use plain numbers"
        )
    return False


def _numbers(
    row: int, cells: list[str], kept: list[int], names: list[str], decimal_comma: bool
) -> np.ndarray:
    if not decimal_comma:
        try:
            values = np.array([cells[index] for index in kept], np.float64)
            if np.isfinite(values).all():
                return values
        except ValueError:
            pass
    values = np.array([_number(cells[index], decimal_comma) for index in kept])
    for index in np.compress(~np.isfinite(values), kept):
        place = f"row {row}, column {index + 1}" + (f" ({names[index]})" if names[index] else "")
        if text := cells[index].strip():
            hint = "; classes belong in a column named label" if names[index] else ""
            raise DataError(f"has {text!r} in {place}, which is not a finite number{hint}")
        raise DataError(f"has no value in {place}")
    return values


def _number(cell: str, decimal_comma: bool) -> float:
    text = cell.strip().replace("−", "-")
    if decimal_comma:
        text = text.translate(_SWAP_MARKS)
        if "," in text and "." not in text:  # a decimal point, or a thousands mark: who can say
            return math.nan
    if _GROUPED.fullmatch(text):
        text = text.replace(",", "")
    try:
        return float(text)
    except ValueError:
        return math.nan
