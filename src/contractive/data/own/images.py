"""Image files, read as one array."""

import struct
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np
from PIL import ExifTags, Image, ImageOps

from contractive.data.own.arrays import fitted, from_array
from contractive.data.own.names import image_size, listing
from contractive.data.own.options import Options
from contractive.data.own.raw import Raw, check_size
from contractive.data.sources import DataError

Read = TypeVar("Read")
SUFFIXES = {
    ".bmp",
    ".gif",
    ".jpeg",
    ".jpg",
    ".pbm",
    ".pgm",
    ".png",
    ".ppm",
    ".tif",
    ".tiff",
    ".webp",
}


def read_images(files: list[Path], options: Options) -> Raw:
    """Each image is stretched to the median size, shrunk if need be to `options.max_side`."""
    sizes, bands = zip(*(_read(path, _header) for path in files), strict=True)
    found = [image_size(size[::-1]) for size, _ in Counter(sizes).most_common()]
    if len(found) > 1 and not options.max_side:
        raise DataError(
            f"has images of different sizes, {listing(found, 3)}: resize them to one size"
        )
    size = fitted(np.median(sizes, 0).tolist(), options.max_side)
    mode = "RGB" if "RGB" in bands else "L"
    check_size(len(files), size[0] * size[1] * len(mode))
    pixels = np.stack([_read(path, lambda image: _pixels(image, size, mode)) for path in files])
    if mode == "RGB" and (pixels == pixels[..., :1]).all():
        pixels = pixels[..., 0]
    notes = [] if set(sizes) == {size} else [f"The images were resized from {listing(found, 3)}."]
    return replace(from_array(pixels, options), notes=notes)


def _read(path: Path, reader: Callable[[Image.Image], Read]) -> Read:
    try:
        with Image.open(path) as image:
            return reader(image)
    except (OSError, SyntaxError, ValueError, struct.error, Image.DecompressionBombError) as fault:
        raise DataError(f"holds an unreadable image, {path}: {fault}") from None


def _header(image: Image.Image) -> tuple[tuple[int, int], str]:
    """The upright size, and whether the image may have colour."""
    on_its_side = image.getexif().get(ExifTags.Base.Orientation) in {5, 6, 7, 8}
    size = (image.height, image.width) if on_its_side else image.size
    return size, "L" if Image.getmodebase(image.mode) == "L" else "RGB"


def _pixels(image: Image.Image, size: tuple[int, int], mode: str) -> np.ndarray:
    """Floats from 0 to 255, whatever the image's depth."""
    # A large JPEG decodes far faster at a fraction of its size.
    image.draft(None, (2 * max(size), 2 * max(size)))
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):
        levels = np.asarray(image, np.float32) / (257 if image.mode != "F" else 1)
        if not np.isfinite(levels).all():
            raise ValueError("it has missing or infinite pixels")
        grey = np.asarray(Image.fromarray(levels).resize(size, Image.Resampling.BILINEAR))
        return np.dstack([grey] * 3) if mode == "RGB" else grey
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image.convert(mode).resize(size, Image.Resampling.BILINEAR), np.float32)
