"""Find the cells of a text file, as a program or a spreadsheet saves it. pandas parses them."""

import csv
import re
import warnings
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TextIO

import pandas as pd
from bs4 import UnicodeDammit

from contractive.data.own.cells import has_decimal_commas
from contractive.data.own.header import Line, find_header
from contractive.data.own.names import PIXEL
from contractive.data.own.options import Options
from contractive.data.own.raw import MAX_EXAMPLES, MAX_FEATURES, MAX_VALUES, check_limit
from contractive.data.sources import DataError

_DELIMITERS = "\t;|, "  # commas come after the others, as they may be decimal marks
# For a file with no byte-order mark. A table has too few letters to tell other encodings apart.
_ENCODINGS = ["utf-8", "windows-1252"]
_NOT_TEXT = "is not plain text: save it as “CSV UTF-8”"
_PREVIEW_LINES = 200
_PREVIEW_BYTES = 2**22


class Sheet(NamedTuple):
    cells: pd.DataFrame  # indexed by the file's row numbers from 1, and columns from 0
    header: list[str] | None
    decimal_comma: bool
    encoding: str


def read_sheet(path: Path, options: Options) -> Sheet:
    if not path.stat().st_size:
        raise DataError("is empty")
    _refuse_huge(path)
    encoding = UnicodeDammit(path.read_bytes(), user_encodings=_ENCODINGS).original_encoding
    try:
        with path.open(encoding=encoding) as file:
            return _parse(file, options)
    except UnicodeError:
        raise DataError(_NOT_TEXT) from None
    except (csv.Error, pd.errors.ParserError) as fault:
        raise DataError(f"is not a table: {str(fault).split('error: ')[-1].strip()}") from None


def _refuse_huge(path: Path) -> None:
    """Judge by the start of the file, with room for error, so that a refusal is quick."""
    with path.open("rb") as file:
        head = file.read(_PREVIEW_BYTES)
    times = path.stat().st_size / _PREVIEW_BYTES
    values = max(map(head.count, _DELIMITERS.strip(" ").encode())) or len(head.split())
    for count, limit, unit in [
        (len(re.findall(rb"[^\r\n\0][\r\n\0]*\n", head)), MAX_EXAMPLES, "rows"),
        (values, MAX_VALUES, "values"),
    ]:
        if count * times > 1.5 * limit:
            raise DataError(f"has about {count * times:,.0f} {unit}, and the limit is {limit:,}")


def _parse(file: TextIO, options: Options) -> Sheet:
    preview = [line.lstrip("\ufeff") for line in islice(file, _PREVIEW_LINES)]
    if any("\0" in line.rstrip("\0\n") for line in preview):  # pandas would cut cells short there
        raise DataError(_NOT_TEXT)
    filled = [line.strip("\n ") for line in preview if line.strip()]
    delimiter = next((d for d in _DELIMITERS if 2 * sum(d in s for s in filled) > len(filled)), ",")
    reader = csv.reader(preview, delimiter=delimiter, skipinitialspace=True)
    lines, widest = [], 0
    for cells in reader:
        widest = max(widest, len(cells))
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            lines.append(Line(reader.line_num, [cell.strip() for cell in cells]))
    if not lines:
        raise DataError("is empty")
    header, skipped, body = find_header(lines, options)
    width = len(header) if header else Counter(len(c) for _, c in body).most_common(1)[0][0]
    # Images are measured once shrunk, and a few columns may prove not to be features.
    images = options.image_shape or (header and PIXEL.fullmatch(header[width // 2]))
    if not images and width > 1.1 * MAX_FEATURES:
        check_limit(width, MAX_FEATURES, "columns")
    decimal_comma = has_decimal_commas([cell for _, cells in body for cell in cells])

    file.seek(0)
    for _ in range(skipped):
        file.readline()
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        try:
            table = pd.read_csv(
                file,
                sep=r"\s+" if delimiter == " " else delimiter,
                decimal="," if decimal_comma else ".",
                names=range(widest + 1),  # one spare, to catch a row that is too long
                skipinitialspace=True,
                skip_blank_lines=False,  # so that rows keep their numbers
                keep_default_na=False,
                na_values=[""],
            )
        except pd.errors.ParserError as fault:
            if long := re.search(r"in line (\d+), saw (\d+)", str(fault)):
                raise _ragged(int(long[1]) + skipped, int(long[2]), width) from None
            raise
    table.index += skipped + 1
    return Sheet(_filled_rows(table, width), header, decimal_comma, file.encoding)


def _filled_rows(table: pd.DataFrame, width: int) -> pd.DataFrame:
    """The table without its empty rows and comments."""
    filled = table.notna()
    lone = table[0][filled.iloc[:, 1:].sum(axis=1) == 0].dropna().astype(str).str.strip()
    used = filled.any(axis=1)
    used[lone.index[(lone == "") | lone.str.startswith("#")]] = False
    if (long := filled.iloc[:, width:].any(axis=1)).any():
        row = long.idxmax()
        raise _ragged(row, table.loc[row].last_valid_index() + 1, width)
    return table.loc[used].iloc[:, :width]


def _ragged(row: int, cells: int, width: int) -> DataError:
    return DataError(f"has {cells} cells in row {row}, where the others have {width}")
