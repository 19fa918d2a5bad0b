"""Tell a table's titles and column names from its first example."""

from collections import Counter
from itertools import pairwise, takewhile
from typing import NamedTuple

from contractive.data.own.cells import is_number, is_word
from contractive.data.own.columns import is_class_name
from contractive.data.own.names import folded
from contractive.data.own.options import Options
from contractive.data.sources import DataError

_COMPARED_LINES = 20
_USUAL_NAMES = ("id", "index", "name", "sample", "file", "filename", "date", "time")


class Line(NamedTuple):
    number: int
    cells: list[str]


def find_header(lines: list[Line], options: Options) -> tuple[list[str] | None, int, list[Line]]:
    """The column names if there are any, how many lines come before the examples, and those."""
    width = Counter(len(cells) for _, cells in reversed(lines)).most_common(1)[0][0]
    later = [cells for _, cells in lines[1:] if len(cells) == width][-_COMPARED_LINES:]
    numeric = [2 * sum(is_word(cells[i]) for cells in later) <= len(later) for i in range(width)]

    def is_title(cells: list[str]) -> bool:
        if cells[0].startswith("# ") or cells[0] == "#":  # NumPy writes its header as a comment
            return len(_uncommented(cells, width)) != width
        return len(cells) < min(width, 3) and is_word(next(filter(None, cells)))

    def is_heading(line: Line) -> bool:
        return is_title(line.cells) or _has_names(line, lines, numeric, options)

    above = list(takewhile(is_heading, lines))
    named = [line for line in above if not is_title(line.cells)]
    header = max(named, key=lambda line: sum(map(bool, line.cells)), default=None)
    skipped = header.number if header else max((line.number for line in above), default=0)
    body = [line for line in lines if line.number > skipped]
    if not body:
        raise DataError("has no rows of numbers")
    return _uncommented(header.cells, width) if header else None, skipped, body


def _uncommented(cells: list[str], width: int) -> list[str]:
    if cells[0] == "#" and len(cells) != width:
        return cells[1:]
    return [cells[0].removeprefix("# "), *cells[1:]]


def _has_names(line: Line, lines: list[Line], numeric: list[bool], options: Options) -> bool:
    """One word among numbers is a faulty example, which is reported later with its place."""
    cells = line.cells
    known = {folded(name) for name in [*_USUAL_NAMES, options.label or "", *options.ignore]}
    own_words = [
        cell
        for place, cell in enumerate(cells)
        if is_word(cell)
        and not any(o.cells[place : place + 1] == [cell] for o in lines[1:] if o is not line)
    ]
    if any(is_class_name(word) or folded(word) in known for word in own_words):
        return True
    # pandas names columns 0, 1, 2 and so on. Years and wavelengths also rise in even steps.
    numbers = [cell for cell in cells if is_number(cell)]
    if len(numbers) > 2 and all(map(str.isdecimal, numbers)):
        steps = {int(b) - int(a) for a, b in pairwise(numbers)}
        counts = numbers[0] == "0" and steps == {1} and line is lines[0]
        if counts or (own_words and len(steps) == 1 and min(steps) > 0 and line is lines[0]):
            return True
    over_numbers = [cell for cell, own in zip(cells, numeric, strict=False) if cell and own]
    wordy = 2 * sum(map(is_word, over_numbers)) >= max(len(over_numbers), 1)
    if is_number(cells[0]) and sum(map(is_word, over_numbers)) > 1:
        raise DataError(
            f"has a first line that is neither column names nor an example, "
            f"{', '.join(cells[:8])!r} (line {line.number}): delete it, or name every column"
        )
    return wordy and not is_number(cells[0])
