"""Tell examples from labels among named arrays, such as x_train, y_train, x_test and y_test."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from contractive.data.own.arrays import example_shapes, from_array
from contractive.data.own.names import listing, part_of, without_part, words
from contractive.data.own.options import ASKED, Options
from contractive.data.own.raw import MAX_VALUES, Raw, check_limit, check_size
from contractive.data.sources import DataError

_LABEL_WORDS = {"y", "label", "labels", "target", "targets", "class", "classes"}
_STATISTICS = {"mu", "sigma", "mean", "std", "cov", "covariance"}
_NOT_ONE_HOT = "the rows are not one-hot, since some have several labels or none"


class Stored(NamedTuple):
    """An array that has not been unpacked."""

    shape: tuple[int, ...]
    dtype: np.dtype
    load: Callable[[], np.ndarray]


def join(arrays: Mapping[str, Stored], options: Options) -> Raw:
    names = sorted(arrays)
    chosen, unwanted = options.select(names, [without_part(name) for name in names])
    ignored = {names[place]: ASKED for place in sorted(unwanted)}
    ignored |= {
        name: "statistics, not examples"
        for place, name in enumerate(names)
        if _STATISTICS.intersection(words(name)[:1]) and place not in {*chosen, *unwanted}
    }
    named = [n for n in names if _LABEL_WORDS.intersection(words(n)) and n not in ignored]
    asked = [names[place] for place in chosen]
    sources = _example_arrays(arrays, {*ignored, *named, *asked})
    _check_headers([arrays[name].shape for name in sources], options)

    wanted = asked or ([] if options.no_classes else named)
    pairs = {source: _label_array(arrays, source, wanted) for source in sources}
    labels = {name: _labels(name, arrays[name]) for name in pairs.values() if name}
    if fault := next((own for own in labels.values() if isinstance(own, str)), None):
        if asked:
            raise DataError(f"has no classes in {listing(asked)} (--label): {fault}")
        ignored |= dict.fromkeys(labels, f"not classes: {fault}")
        labels = {}
    lengths = {name: arrays[name].shape[0] for name in sources}
    for name in sorted(set(names) - {*sources, *labels, *ignored}):
        could_be = arrays[name].shape in {(length,) for length in lengths.values()} and not labels
        ignored[name] = (
            f"if it holds classes, give --label {name}" if could_be else "not examples or classes"
        )

    pieces = [from_array(arrays[name].load(), options) for name in sources]
    raw = replace(pieces[0], ignored=ignored)
    if len(pieces) > 1:
        parts = np.repeat([str(part_of(name)) for name in sources], list(lengths.values()))
        raw = replace(raw, examples=np.concatenate([p.examples for p in pieces]), parts=parts)
    if labels:
        each = [labels.get(pairs[name] or "", np.full(lengths[name], "")) for name in sources]
        raw = replace(raw, labels=np.concatenate(each), label=listing(labels))
    return raw


def _example_arrays(arrays: Mapping[str, Stored], taken: set[str]) -> list[str]:
    """One array, or one for each part of a split. Images are preferred to what describes them."""
    found = [
        name
        for name, (shape, dtype, _) in sorted(arrays.items())
        if name not in taken and math.prod(shape[1:]) > 1 and dtype.kind in "biuf"
    ]
    found = [name for name in found if len(arrays[name].shape) > 2] or found
    if not found:
        statistics = any(_STATISTICS.intersection(words(name)) for name in arrays)
        kind = "only statistics" if statistics else "which need an array of numbers (n, d)"
        raise DataError(f"holds no examples, {kind}: it has {_shapes(arrays, list(arrays))}")
    parts = {part_of(name) for name in found}
    if len(found) > 1 and (None in parts or len(parts) < len(found)):
        raise DataError(
            f"has several arrays that could be the examples, {_shapes(arrays, found)}: "
            "leave out the others with --ignore, or name the classes with --label"
        )
    return found


def _check_headers(shapes: list[tuple[int, ...]], options: Options) -> None:
    given, wanted = zip(*(example_shapes(shape, options) for shape in shapes), strict=True)
    if any(shape != given[0] for shape in given):
        raise DataError(f"has parts whose examples differ in shape: {listing(map(str, shapes))}")
    check_size(sum(shape[0] for shape in shapes), math.prod(wanted[0]))
    check_limit(sum(map(math.prod, shapes)), MAX_VALUES, "values to unpack")


def _label_array(arrays: Mapping[str, Stored], source: str, wanted: list[str]) -> str | None:
    """The array of `wanted` that goes with the examples in `source`."""
    own = [name for name in wanted if part_of(name) == part_of(source)]
    own = own or [name for name in wanted if not part_of(name) or not part_of(source)]
    fitting = [name for name in own if arrays[name].shape[:1] == arrays[source].shape[:1]]
    if len(fitting) > 1:
        raise DataError(f"could have its classes in {listing(fitting)}: choose one with --label")
    # A list of the classes' names is short, and is no fault.
    faulty = [name for name in own if arrays[name].shape and arrays[name].dtype.kind in "biuf"]
    if faulty and not fitting:
        raise DataError(
            f"should have a label for each example, and has {_shapes(arrays, [source, *faulty])}: "
            f"to go without classes, give --ignore {faulty[0]}"
        )
    return fitting[0] if fitting else None


def _labels(name: str, stored: Stored) -> np.ndarray | str:
    """Each example's class as text, or else why the array holds no classes."""
    if len(stored.shape) > 2 or math.prod(stored.shape) > MAX_VALUES:
        return "each example has a whole array"
    if stored.dtype.kind not in "biufSU":
        return f"it holds {stored.dtype.name}, not numbers or text"
    values: np.ndarray = stored.load().reshape(stored.shape[0], -1)
    if values.shape[1] > 1:
        one_hot = np.isin(values, [0, 1]).all() and (values.sum(1) == 1).all()
        return values.argmax(1).astype(str) if one_hot else _NOT_ONE_HOT
    values = values.ravel()
    if values.dtype.kind in "SU":
        values = np.char.decode(values) if values.dtype.kind == "S" else values
        absent = np.char.strip(values) == ""
    else:
        absent = ~np.isfinite(values)
    # Benchmarks hide their test labels as -1.
    if absent.all() or (values.dtype.kind in "if" and (values == -1).all()):
        return np.full(len(values), "")
    if values.dtype.kind == "f" and (values[~absent] % 1).any():
        return "its numbers are not whole"
    if absent.any():
        raise DataError(f"has no label for example {absent.argmax() + 1} in {name}")
    return (values.astype(np.int64) if values.dtype.kind == "f" else values).astype(str)


def _shapes(arrays: Mapping[str, Stored], names: list[str]) -> str:
    return listing(f"{name} {arrays[name].shape}" for name in names) or "no arrays"
