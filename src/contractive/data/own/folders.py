"""A folder of images, whose sub-folders may give classes and a split."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from contractive.data.own.images import SUFFIXES, read_images
from contractive.data.own.names import listing, part_of, without_part
from contractive.data.own.options import ASKED, Options
from contractive.data.own.raw import Raw, check_size
from contractive.data.sources import DataError

Levels = tuple[str, ...]  # the folders above an image, from the top
_MOST_SPLIT_FOLDERS = 5


def read_folder(folder: Path, files: list[Path], options: Options) -> Raw:
    paths = {file: file.parts[len(folder.parts) :] for file in files}
    ignored = _asked_to_ignore(list(paths.values()), options)
    kept = {file: path for file, path in paths.items() if not ignored.keys() & path}
    images = {file: path[:-1] for file, path in kept.items() if file.suffix.lower() in SUFFIXES}
    if not images:
        raise DataError("holds no images and no files in MNIST's format")
    check_size(len(images), 1)
    ignored |= _other_files([file for file in kept if file not in images])

    first_in = {levels: file for file, levels in reversed(images.items())}
    parts, rest = _find_split(first_in)
    classes = {} if options.no_classes else _find_classes(rest, parts, first_in)
    return replace(
        read_images(list(images), options),
        labels=np.array([classes[own] for own in images.values()]) if classes else None,
        parts=np.array([parts[own] for own in images.values()]) if parts else None,
        ignored=ignored,
    )


def _asked_to_ignore(paths: list[Levels], options: Options) -> dict[str, str]:
    folders = {name for path in paths for name in path[:-1]}
    names = sorted(folders) + sorted({path[-1] for path in paths} - folders)
    label, places = options.select(names, [f"{name}/" for name in names])
    if label:
        raise DataError("takes its classes from its sub-folders, so --label can only be none")
    return {names[place]: ASKED for place in sorted(places)}


def _other_files(files: list[Path]) -> dict[str, str]:
    counts = Counter(file.suffix for file in files)
    names = (file.name if counts[file.suffix] <= 3 else f"*{file.suffix}" for file in files)
    return dict.fromkeys(names, "not a kind of image that is read")


def _find_split(first_in: dict[Levels, Path]) -> tuple[dict[Levels, str], dict[Levels, Levels]]:
    """Each folder's part, if a level gives a split, and its levels without that one."""
    parts: dict[Levels, str] = {}
    rest = {levels: list(levels) for levels in first_in}
    for depth in range(max(map(len, first_in))):
        deep = [levels for levels in first_in if len(levels) > depth]
        names = {levels[depth] for levels in deep}
        if parts:  # An archive often unpacks as train/train/.
            is_split = all(part_of(levels[depth]) == parts[levels] for levels in deep)
        elif is_split := _is_split(names, deep, depth):
            if loose := [file for levels, file in first_in.items() if len(levels) <= depth]:
                raise _loose_image(loose[0], "a split")
            parts = {levels: str(part_of(levels[depth])) for levels in deep}
        for levels in deep if is_split else []:
            rest[levels][depth] = without_part(levels[depth])
    return parts, {levels: tuple(filter(None, own)) for levels, own in rest.items()}


def _is_split(names: set[str], folders: list[Levels], depth: int) -> bool:
    mentions = {name: part for name in sorted(names) if (part := part_of(name))}
    several = len(set(mentions.values())) > 1
    others = sorted(names - mentions.keys())
    if not others:
        return several
    # `train` may be a class beside `bus`, as may `test_tube` among many others.
    plain = [name for name in mentions if not without_part(name)]
    below = {levels[depth + 1 :] for levels in folders if levels[depth] in plain}
    if (
        (several and len(names) <= _MOST_SPLIT_FOLDERS)
        or any(mentions[name] != "train" for name in plain)
        or len({levels for levels in below if not levels or not part_of(levels[0])}) > 1
    ):
        raise DataError(
            f"has {listing(mentions)} beside {listing(others)}, so that level is neither a split "
            "nor classes: leave folders out with --ignore, or rename them"
        )
    return False


def _find_classes(
    rest: dict[Levels, Levels], parts: dict[Levels, str], first_in: dict[Levels, Path]
) -> dict[Levels, str]:
    """Each folder's class: its path, less the levels that all training images share."""
    training = [key for key in rest if parts.get(key) == "train"] or list(rest)
    shared = Counter(rest[training[0]])
    for key in training:
        shared &= Counter(rest[key])
    classes = {key: "/".join(_without(levels, shared)) for key, levels in rest.items()}
    known = {classes[key] for key in training}
    if known == {""} and any(classes.values()):  # only held-out images are sorted into classes
        return {key: "" if key in training else "/".join(rest[key]) for key in rest}
    for part in {parts.get(key) for key in rest}:
        members = [key for key in rest if parts.get(key) == part]
        names = {classes[key] for key in members}
        if len(names) == 1 and not names <= known:  # such as test/unknown/
            classes |= dict.fromkeys(members, "")
        elif "" in names and len(names) > 1:
            raise _loose_image(next(first_in[k] for k in members if not classes[k]), "classes")
    return classes if any(classes.values()) else {}


def _without(levels: Levels, shared: Counter[str]) -> list[str]:
    left = list(levels)
    for name in shared.elements():
        if name in left:
            left.remove(name)
    return left


def _loose_image(file: Path, kind: str) -> DataError:
    return DataError(
        f"has folders for {kind}, and {file} is in none of them: move it into one, "
        f"or give --ignore {file.name}"
    )
