"""The files and options by which users change settings, and the slips that YAML lets pass."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import yaml

from contractive.errors import UserError
from contractive.home import HOME
from contractive.settings.study import Protocol
from contractive.study.checks import ConfigError, hint
from contractive.study.config import Tree, merge, nest

DEFAULTS = [
    HOME / name
    for name in ("workflow/config/lecture.yaml", "workflow/config/tune.yaml", "config.yaml")
]
DEMO = HOME / "workflow/config/demo.yaml"
_ABSENT = object()


def read(*paths: Path) -> dict[str, Any]:
    """These files, each on top of those before it."""
    return reduce(merge, map(_read, paths), {})


def parse(assignments: Sequence[str]) -> dict[str, Any]:
    """The overlay that `--set a.b=VALUE` stands for. Each value is read as YAML."""
    changes: dict[str, Any] = {}
    for assignment in assignments:
        key, _, value = map(str.strip, assignment.partition("="))
        if not key or not value:
            raise UserError(f"--set {assignment}: write KEY=VALUE, as in sampling.burn_in=500")
        changes = merge(changes, nest({key: _load(value, f"--set {assignment}")}))
    return changes


def _layers(files: Sequence[Path], typed: Tree) -> tuple[Tree, Tree, Tree]:
    """The packaged config, the user's own changes, and the whole."""
    defaults, files = read(*DEFAULTS), [path for path in files if path.resolve() not in DEFAULTS]
    changes = merge(read(*(path for path in files if path.resolve() != DEMO)), typed)
    return defaults, changes, merge(merge(defaults, read(*files)), typed)


def implied(files: Sequence[Path], typed: Tree) -> dict[str, Any]:
    """The number of seeds, where the user's changes give none but have another default."""
    _, changes, config = _layers(files, typed)
    if "seeds" in changes:
        return {}
    if isinstance(seeds := _at(changes, ("extended", "seeds")), int):  # format 1 counted them here
        return {"seeds": seeds}
    names = changes.get("datasets")
    places = (
        [("definitions", str(name), "data", "reader") for name in names]
        if isinstance(names, list)
        else []
    )
    own = places and all(_at(config, place) in ("own", _ABSENT) for place in places)
    return {"seeds": 1} if own else {}


def refuse_slips(files: Sequence[Path], typed: Tree) -> None:
    """Refuse a change that would do nothing. `typed` is what the command line sets."""
    defaults, changes, config = _layers(files, typed)
    _refuse_mistyped_names(defaults, changes)
    listed = config["datasets"] if isinstance(config["datasets"], list) else []
    others = [_at(config, (target, "dataset")) for target in ("extended", "tune")]
    if not (datasets := sorted({own for own in listed + others if isinstance(own, str)})):
        return  # validation will say what is wrong
    for path, value in _leaves({k: v for k, v in changes.items() if k in Protocol.model_fields}):
        places = [("definitions", dataset, *path) for dataset in datasets]
        winners = [_at(config, place) for place in places]
        # A file may well size a step that only its other data sets run.
        unused = _at(typed, path) is _ABSENT and _at(config, (*places[0][:2], path[0])) is None
        removes = value is None and len(path) == 2 and path[0] in {"models", "samplers"}
        knowing = any(_at(changes, place) is not _ABSENT for place in places)
        if not (unused or removes or knowing or value in [_at(defaults, path), *winners]) and (
            _ABSENT not in winners
        ):
            keys = " or ".join(".".join(place) for place in places)
            raise ConfigError(
                ".".join(path), f"changes nothing, since every data set has its own: set {keys}"
            )


def _refuse_mistyped_names(defaults: Tree, changes: Tree) -> None:
    """A new name makes a new entry, so a mistyped one would show only as keys that are missing."""
    needed = {"definitions": "data", "models": "kind", "samplers": "model"}
    for path, value in _leaves(changes):
        for depth, section in enumerate(path[:-2]):
            if section not in needed or path[0] == "lecture" or value is None:
                continue
            places = [path[: depth + 1], (section,)]  # a definition amends the top level
            trees = [_at(tree, place) for tree in (defaults, changes) for place in places]
            trees, name = [own for own in trees if isinstance(own, Mapping)], path[depth + 1]
            whole = {
                other
                for tree in trees
                for other, entry in tree.items()
                if isinstance(entry, Mapping)
                and {needed[section], "like", "samples"} & entry.keys()
            }
            if name not in whole and (close := hint(name, whole)):
                raise ConfigError(".".join(path[: depth + 2]), f"unknown name{close}")


def _leaves(tree: Tree, above: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in tree.items():
        path = (*above, str(key))
        yield from _leaves(value, path) if isinstance(value, Mapping) else [(path, value)]


def _at(tree: Any, path: Sequence[str]) -> Any:
    """The value at `path`, or whatever stands in the place of a section on the way to it."""
    for key in path:
        if not isinstance(tree, Mapping):
            break
        tree = tree.get(key, _ABSENT)
    return tree


def _load(text: str | bytes, source: object) -> Any:
    try:
        return yaml.load(text, yaml.CSafeLoader)
    except yaml.YAMLError as fault:
        raise UserError(f"{source} is not valid YAML: {' '.join(str(fault).split())}") from None


def _read(path: Path) -> dict[str, Any]:
    tree = _load(path.read_bytes(), path) or {}
    if not isinstance(tree, dict):
        raise UserError(f"{path} should hold keys and values, as config.yaml does")
    _refuse_repeated_keys(path)
    return tree


def _refuse_repeated_keys(path: Path) -> None:
    """YAML keeps the last of two equal keys, which silently drops a line that someone typed."""
    pending = [(yaml.compose(path.read_bytes(), yaml.CSafeLoader), "")]
    while pending:
        node, where = pending.pop()
        seen = set()
        for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
            if key.value in seen:
                place = f"line {key.start_mark.line + 1} of {path}"
                raise ConfigError(
                    f"{where}{key.value}", f"is set twice, the second time on {place}"
                )
            seen.add(key.value)
            pending.append((value, f"{where}{key.value}."))
