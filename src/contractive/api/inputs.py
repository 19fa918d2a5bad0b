"""Take a caller's arrays, tensors and data frames as examples."""

from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
import torch

from contractive.data.own.arrays import from_array
from contractive.data.own.files import naming
from contractive.data.own.names import image_size, listing
from contractive.data.own.raw import Raw
from contractive.errors import UserError


class InputError(UserError, ValueError, TypeError):
    """A bad argument. scikit-learn expects a ValueError of some, and a TypeError of others."""


def is_frame(x: object) -> bool:
    return hasattr(x, "columns")  # so that pandas need not be imported


def read(name: str, x: Any, columns: list[str] | None = None) -> Raw:
    """Examples or images. A data frame's named columns are put in the order of `columns`."""
    names = list(x.columns) if is_frame(x) else []
    if not all(isinstance(own, str) for own in names):  # pandas numbers the columns of an array
        names = []
    if len(set(names)) < len(names):
        repeated = sorted({own for own in names if names.count(own) > 1})
        raise InputError(f"{name} repeat the column {listing(repeated)}")
    if names and columns:
        _check_columns(name, names, columns)
        x, names = x[columns], columns
    array = _frame_values(name, x) if is_frame(x) else _values(name, x)
    with naming(name):
        return replace(from_array(array), columns=names or None)


def check_shape(name: str, raw: Raw, other: str, width: int, shape: list[int] | None) -> None:
    """Flat examples may stand for images, but images of another shape may not."""
    if raw.image_shape and shape and raw.image_shape != shape:
        raise InputError(
            f"{name} are images of {image_size(raw.image_shape)}, and {other} of "
            f"{image_size(shape)}: make them the same size"
        )
    if raw.examples.shape[1] != width:
        raise InputError(f"{name} have {raw.examples.shape[1]} features, and {other} {width}")


def check_whole(name: str, value: object, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} is {value!r}, and should be a whole number from {least}")


def check_device(device: str) -> None:
    try:
        torch.Generator(device)
    except (AssertionError, RuntimeError, TypeError):
        raise InputError(f"PyTorch cannot use the device {device!r}: try 'cpu'") from None


def _check_columns(name: str, names: list[str], columns: list[str]) -> None:
    known, given = set(columns), set(names)
    faults = {
        "lack the training data's column": [own for own in columns if own not in given],
        "have the unknown column": [own for own in names if own not in known],
    }
    if found := [f"{fault} {listing(odd)}" for fault, odd in faults.items() if odd]:
        raise InputError(f"{name} {', and '.join(found)}")


def _frame_values(name: str, frame: Any) -> np.ndarray:
    """Column by column, as nullable ones would make an array of objects."""
    values = np.empty(frame.shape)
    for index, column in enumerate(frame.columns):
        if not (missing := frame[column].isna().any()):
            values[:, index] = _values(f"{name}, in column {column},", frame[column])
        if missing or not np.isfinite(values[:, index]).all():
            raise InputError(f"{name} have a missing or infinite value in column {column}")
    return values


def _values(name: str, x: Any) -> np.ndarray:
    if isinstance(x, torch.Tensor):
        x = x.detach().cpu().to_dense()
        return (x.float() if x.dtype == torch.bfloat16 else x).numpy()
    if hasattr(x, "toarray"):
        raise InputError(f"{name} are a sparse matrix: make it dense with .toarray()")
    if np.ma.is_masked(x):
        raise InputError(f"{name} have masked values: fill them in")
    try:
        array = np.asarray(x)
        if array.dtype.kind in "biufO":
            return array.astype(np.float64) if array.dtype.kind == "O" else array
    except (TypeError, ValueError):
        pass
    raise InputError(f"{name} should be real numbers, with the same count in every example")
