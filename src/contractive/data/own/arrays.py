"""One array of examples or images."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image

from contractive.data.own.names import image_size
from contractive.data.own.options import Options
from contractive.data.own.raw import Raw, check_size
from contractive.data.sources import DataError


def from_array(array: np.ndarray, options: Options | None = None) -> Raw:
    """Examples (n, d), or images (n, height, width), with 1 or 3 channels on either side of those."""
    options = options or Options()
    if array.dtype.kind not in "biuf":
        raise DataError(f"holds {array.dtype.name}, and should hold numbers")
    given, wanted = example_shapes(array.shape, options)
    check_size(len(array), math.prod(wanted))
    if _channels_first(array.shape):
        array = np.moveaxis(array, 1, 3)
    array = array.reshape(len(array), *given)
    if not np.isfinite([array.min(), array.max()]).all():
        index = next(i for i, example in enumerate(array) if not np.isfinite(example).all())
        values = array[index].ravel()
        feature = np.isfinite(values).argmin()
        raise DataError(
            f"has {values[feature]} in example {index + 1}, feature {feature + 1} (counted from 1)"
        )
    notes = []
    if wanted != given:
        array = _shrunk(array, wanted)
        notes = [f"The images were shrunk from {image_size(given[:2])}."]
    return Raw(array.reshape(len(array), -1), wanted if len(wanted) > 1 else None, notes=notes)


def example_shapes(shape: tuple[int, ...], options: Options) -> tuple[list[int], list[int]]:
    """The shape of one example in an array of this shape, before and after it is shrunk."""
    given = [*shape[2:], shape[1]] if _channels_first(shape) else list(shape[1:])
    if given[2:] == [1]:
        given = given[:2]
    if not given or not math.prod(shape) or given[2:] not in ([], [3]):
        raise DataError(f"has the shape {shape}, and should hold examples, or grey or RGB images")
    if options.image_shape and math.prod(options.image_shape) != math.prod(given):
        raise DataError(
            f"has {math.prod(given):,} features, which data.image_shape "
            f"{options.image_shape} does not fit"
        )
    given = options.image_shape or given
    return given, [*fitted(given[:2], options.max_side), *given[2:]] if given[1:] else given


def fitted(size: Sequence[float], max_side: int | None) -> tuple[int, int]:
    factor = min(1, max_side / max(size)) if max_side else 1
    return max(1, round(size[0] * factor)), max(1, round(size[1] * factor))


def _channels_first(shape: tuple[int, ...]) -> bool:
    return len(shape) == 4 and shape[3] not in {1, 3}


def _shrunk(images: np.ndarray, shape: list[int]) -> np.ndarray:
    """Plane by plane, so that a large file is never in memory as floats."""
    channels = images if images.ndim == 4 else images[..., None]
    small = np.empty((len(images), *shape[:2], channels.shape[3]), np.float32)
    for index, channel in np.ndindex(len(images), channels.shape[3]):
        plane = Image.fromarray(channels[index, ..., channel].astype(np.float32))
        small[index, ..., channel] = np.asarray(
            plane.resize((shape[1], shape[0]), Image.Resampling.BILINEAR)
        )
    return small
