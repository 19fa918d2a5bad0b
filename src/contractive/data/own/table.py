"""Turn a spreadsheet's columns into examples, labels and a split."""

import math
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from contractive.data.own.arrays import from_array
from contractive.data.own.cells import MISSING, NO_LABEL, is_number, number
from contractive.data.own.columns import Column, assign_roles
from contractive.data.own.names import PIXEL, natural_order, part_of
from contractive.data.own.options import Options
from contractive.data.own.raw import Raw
from contractive.data.own.spreadsheet import Sheet, read_sheet
from contractive.data.sources import DataError

_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)


def read_table(path: Path, options: Options) -> Raw:
    sheet = read_sheet(path, options)
    columns = _columns(sheet)
    _refuse_totals(columns)
    roles = assign_roles(columns, sheet.header is not None, options)
    features, notes = roles.features, roles.notes
    if not features:
        raise DataError("has no columns of numbers")
    _check_numbers(features, sheet.decimal_comma)
    if not sheet.encoding.startswith("utf"):
        notes += [f"The text was read as {sheet.encoding}: if names look wrong, save it as UTF-8."]

    if not options.image_shape and all(PIXEL.fullmatch(column.heading) for column in features):
        features = sorted(features, key=lambda column: natural_order(column.heading))
        options = replace(options, image_shape=_image_shape(features))
        if not options.image_shape:
            notes += ["The pixels make no square, so set data.image_shape to read them as images."]
    raw = from_array(np.array([column.numbers for column in features]).T, options)
    parts = roles.split.text().map(part_of).to_numpy(str) if roles.split else None
    named = sheet.header and raw.examples.shape[1] == len(features)
    return replace(
        raw,
        columns=[column.name for column in features] if named else None,
        labels=_labels(roles.label, parts) if roles.label else None,
        label=roles.label.name if roles.label else None,
        parts=parts,
        ignored=roles.ignored,
        notes=notes + raw.notes,
    )


def _columns(sheet: Sheet) -> list[Column]:
    """Every column but the empty margins that people leave."""
    columns = []
    for place, (_, cells) in enumerate(sheet.cells.items()):
        heading = sheet.header[place] if sheet.header else ""
        if not heading and cells.isna().all():
            continue
        numbers = cells
        if not pd.api.types.is_numeric_dtype(cells):
            numbers = cells.map({own: number(own, sheet.decimal_comma) for own in cells.unique()})
        columns.append(Column(place, heading, cells, numbers.to_numpy(np.float64)))
    if not len(sheet.cells):
        raise DataError("has no rows of numbers")
    return columns


def _refuse_totals(columns: list[Column]) -> None:
    for column in columns:
        for row, cell in column.cells[-3:].items() if np.isnan(column.numbers[-3:]).any() else []:
            if _SUMMARY.fullmatch(str(cell).strip()) and (column.cells == cell).sum() == 1:
                raise DataError(f"has {cell!r} in row {row}, which is no example: delete that row")


def _check_numbers(features: list[Column], decimal_comma: bool) -> None:
    faults = [
        (np.isfinite(column.numbers).argmin(), place)
        for place, column in enumerate(features)
        if not np.isfinite(column.numbers).all()
    ]
    if not faults:
        return
    index, place = min(faults)
    column = features[place]
    text, where = column.text().iloc[index], _place(column, index)
    advice = f"delete the row, or leave the column out with --ignore {column.argument}"
    if text.lower() in MISSING:
        shown = f", {text!r}," if text else ""
        raise DataError(f"has a missing value{shown} in {where}: fill it in, {advice}")
    if decimal_comma and is_number(text) and "." in text:
        raise DataError(f"has {text!r} in {where}, but decimal commas elsewhere: use one mark")
    raise DataError(f"has {text!r} in {where}, which is not a finite number: correct it, {advice}")


def _labels(column: Column, parts: np.ndarray | None) -> np.ndarray:
    text = column.text()
    absent = text.str.lower().isin(NO_LABEL).to_numpy()
    faulty = absent.copy()
    for part in set() if parts is None else set(parts.tolist()):
        faulty[parts == part] &= not absent[parts == part].all()  # a whole part may have none
    if faulty.any():
        raise DataError(
            f"has no label in {_place(column, int(faulty.argmax()))}: fill it in, delete the row, "
            f"or go without classes with --ignore {column.argument}"
        )
    return np.where(absent, "", text.to_numpy(str))


def _place(column: Column, index: int) -> str:
    heading = f" ({column.heading})" if column.heading else ""
    return f"row {column.cells.index[index]}, column {column.place + 1}{heading}"


def _image_shape(pixels: list[Column]) -> list[int] | None:
    """From names that give a row and a column, such as 28x28, or else a square."""
    places = [match.groups() for column in pixels if (match := PIXEL.fullmatch(column.heading))]
    shape = [len(set(axis)) for axis in zip(*places, strict=True)]
    if math.prod(shape) != len(pixels):
        shape = [math.isqrt(len(pixels))] * 2
    return shape if math.prod(shape) == len(pixels) and min(shape) > 1 else None
