"""What one cell of a spreadsheet holds."""

import math
import re

from contractive.data.sources import DataError

NO_LABEL = {"", "?", "na", "n/a", "#n/a", "<na>", "nan", "null"}
MISSING = NO_LABEL | {"-", "--", "–", "—", ".", "none", "missing"}
_NUMBER = re.compile(r"[-+−]?([.,]?\d[\d.,'’\s]*(e[-+−]?\d+)?|inf)|true|false", re.IGNORECASE)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_SPACED = re.compile(r"[-+]?[1-9]\d{0,2}(['’\s]\d{3})+([.,]\d*)?")
_SWAP_MARKS = str.maketrans(",.", ".,")


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()))


def is_word(cell: str) -> bool:
    return not is_number(cell) and cell.strip().lower() not in MISSING


def has_decimal_commas(cells: list[str]) -> bool:
    numbers = [cell.strip().replace("−", "-") for cell in cells if is_number(cell)]
    commas = [cell for cell in numbers if "," in cell]
    if any(not _GROUPED.fullmatch(cell) for cell in commas):
        return True
    if commas and not any("." in cell for cell in numbers):
        raise DataError(
            f"has {commas[0]}, where the comma may or may not be a decimal mark: use plain numbers"
        )
    return False


def number(cell: str | float, decimal_comma: bool) -> float:
    """The value of a cell that pandas could not read, or NaN."""
    if not isinstance(cell, str):
        return cell
    text = cell.strip().lower().replace("−", "-")
    if text in {"true", "false"}:
        return float(text == "true")
    if _SPACED.fullmatch(text):
        text = re.sub(r"['’\s]", "", text)
    if decimal_comma:
        text = text.translate(_SWAP_MARKS)
        if "," in text and "." not in text:  # a decimal point, or a thousands mark: who can say
            return math.nan
    if _GROUPED.fullmatch(text):
        text = text.replace(",", "")
    try:
        return math.nan if "_" in text else float(text)  # Python would read 1_2 as 12
    except ValueError:
        return math.nan
