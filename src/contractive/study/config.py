"""Turn the merged YAML into a validated `Study`, or into one line that names the faulty key."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from contractive import settings
from contractive.errors import UserError
from contractive.settings import Definition, Protocol, Study

Tree = Mapping[str, Any]
Schema = TypeVar("Schema", bound=BaseModel)

CONTROLS = ["training", "kmeans", "gaussian"]
RESERVED = {
    "study": {"published"},
    "definitions": {
        "tables",
        "chapters",
        "logs",
        "report.html",
        "overlay.yaml",
        "extended",
        "tune",
    },
    "samplers": {*CONTROLS, "held_out"},
    "models": {"pixels", "linear", "mlp"},
}


class ConfigError(UserError):
    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"config error: {key}: {problem}")


def load(config: Tree) -> Study:
    """The top level holds the default protocol, which each definition amends."""
    defaults = {key: value for key, value in config.items() if key in Protocol.model_fields}
    rest = {key: value for key, value in config.items() if key not in defaults}
    _check_protocol(_validate(Protocol, _expand(defaults, ""), ""), "")
    if isinstance(rest.get("definitions"), Mapping):
        rest["definitions"] = {name: define(config, name) for name in rest["definitions"]}
    study = _validate(Study, rest, "")

    _check_free("study", [study.study], "")
    _check_free("definitions", study.definitions, "")
    _check_known("datasets", study.datasets, study.definitions)
    for key, dataset in [("extended", study.extended.dataset), ("tune", study.tune.dataset)]:
        _check_known(f"{key}.dataset", [dataset], study.definitions)
    return study


def define(config: Tree, dataset: str, changes: Tree | None = None, where: str = "") -> Definition:
    """The definition of `dataset`, with `changes` on top. Errors are reported under `where`."""
    where, own = where or f"definitions.{dataset}.", config["definitions"][dataset]
    if not isinstance(own, Mapping):
        raise ConfigError(where.rstrip("."), "should be a mapping")
    defaults = {key: config.get(key) for key in Protocol.model_fields} | {"title": dataset}
    merged = merge(merge(defaults, own), changes or {})
    # What the top level removes stays removed, whatever the definition says of it.
    for section in ("models", "samplers"):
        if removed := {name: None for name, entry in config[section].items() if entry is None}:
            merged = merge(merged, {section: removed})
    definition = _validate(Definition, _expand(merged, where), where)
    _check_protocol(definition, where)
    return definition


def merge(base: Tree, changes: Tree) -> dict[str, Any]:
    """Mappings merge key by key; any other value is replaced."""
    merged = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = merge(base[key], value) if nested else value
    return merged


def nest(dotted: Tree) -> dict[str, Any]:
    """{"a.b": 1} as {"a": {"b": 1}}."""
    tree: dict[str, Any] = {}
    for key, value in dotted.items():
        head, _, tail = key.partition(".")
        tree = merge(tree, {head: nest({tail: value}) if tail else value})
    return tree


def refuse_repeated_keys(path: Path) -> None:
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


def _expand(protocol: Tree, where: str) -> dict[str, Any]:
    """Drop the models and samplers set to null, and fill in those that are `like` another."""
    expanded = dict(protocol)
    for section in ("models", "samplers"):
        if not isinstance(entries := protocol.get(section), Mapping):
            continue
        kept = expanded[section] = {name: own for name, own in entries.items() if own is not None}
        for name, own in kept.items():
            if isinstance(own, Mapping) and "like" in own:
                plain = [
                    n
                    for n, other in entries.items()
                    if isinstance(other, Mapping) and "like" not in other
                ]
                _check_known(f"{where}{section}.{name}.like", [str(own["like"])], plain)
                kept[name] = merge(kept[own["like"]], own)
                del kept[name]["like"]
    return expanded


def _validate(schema: type[Schema], tree: Tree, where: str) -> Schema:
    try:
        return schema.model_validate(tree)
    except ValidationError as invalid:
        # A misspelt key is also a missing one, and the misspelling is what to show.
        fault = min(invalid.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    path = [str(part) for part in fault["loc"]]
    if path[0] == "models":
        del path[2:3]  # pydantic adds the model's kind
    problem = fault["msg"].removeprefix("Input ").removeprefix("Value error, ")
    if fault["type"] == "extra_forbidden":
        keys = {
            key for kind in vars(settings).values() for key in getattr(kind, "model_fields", ())
        }
        close = get_close_matches(path[-1], keys - {path[-1]}, n=1)
        problem = "unknown key" + (f"; did you mean {close[0]}?" if close else "")
    elif not isinstance(fault["input"], Mapping):
        problem += f" (got {fault['input']!r})"
    raise ConfigError(where + ".".join(path), problem)


def _check_protocol(protocol: Protocol, where: str) -> None:
    models = protocol.models
    _check_free("models", models, where)
    _check_free("samplers", protocol.samplers, where)
    for name, model in models.items():
        key, gibbs = f"{where}models.{name}", model.kind == "rbm"
        fitting = [other for other in models if models[other].kind == ("rbm" if gibbs else "cae")]
        _check_known(f"{key}.below", [model.below], fitting)
        if model.kind == "cae" and model.invariance and not model.below:
            raise ConfigError(f"{key}.invariance", "needs a layer below")
        if model.kind == "rbm" and model.visible_noise and model.below:
            raise ConfigError(f"{key}.visible_noise", "is for the first layer only")
    for name in models:
        reached: str | None = name
        for _ in models:
            reached = reached and models[reached].below
        if reached:
            raise ConfigError(f"{where}models.{name}.below", "leads round in a circle")
    for name, sampler in protocol.samplers.items():
        fitting = [m for m in models if (models[m].kind == "rbm") == (sampler.chain == "gibbs")]
        _check_known(f"{where}samplers.{name}.model", [sampler.model], fitting)
        if name in models and (sampler.model != name or sampler.chain == "isotropic"):
            raise ConfigError(
                f"{where}samplers.{name}", "has a model's name, so must be that model's own chain"
            )
    if search := protocol.contraction_search:
        fitting = [name for name, model in models.items() if model.kind == "cae"]
        _check_known(f"{where}contraction_search.model", [search.model], fitting)
        if any(
            model.kind == "cae" and not model.below and not model.contraction
            for model in models.values()
        ):
            raise ConfigError(
                f"{where}contraction_search", "cannot scale a contraction of 0: set it to null"
            )
    if sensitivity := protocol.sensitivity:
        _check_known(f"{where}sensitivity.models", sensitivity.models, models)
        _check_known(f"{where}sensitivity.reference", [sensitivity.reference], sensitivity.models)
    if classification := protocol.classification:
        _check_known(f"{where}classification.models", classification.models, models)


def _check_known(key: str, names: Iterable[str | None], known: Iterable[str]) -> None:
    named, known = [name for name in names if name is not None], sorted(known)
    for name in named:
        if name not in known:
            raise ConfigError(key, f"{name!r} is not one of {', '.join(known)}")
        if named.count(name) > 1:
            raise ConfigError(key, f"{name!r} is listed twice")


def _check_free(key: str, names: Iterable[str], where: str) -> None:
    if taken := RESERVED[key] & {name.lower() for name in names}:
        raise ConfigError(where + key, f"the name {min(taken)!r} is reserved")
