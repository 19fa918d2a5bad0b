"""Turn the merged YAML into a validated `Study`, or into one line that names the faulty key."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError

from contractive.settings.family import Family, family
from contractive.settings.study import Definition, Protocol, Study
from contractive.study.checks import ConfigError, check_free, check_known, check_protocol, hint

Tree = Mapping[str, Any]
Schema = TypeVar("Schema", bound=BaseModel)


def load(config: Tree) -> Study:
    """The top level holds the default protocol, which each definition amends."""
    defaults = {key: value for key, value in config.items() if key in Protocol.model_fields}
    rest = {key: value for key, value in config.items() if key not in defaults}
    check_protocol(_validate(Protocol, _expand(defaults, ""), ""), "")
    if isinstance(rest.get("definitions"), Mapping):
        rest["definitions"] = {name: define(config, name) for name in rest["definitions"]}
    if isinstance(extended := rest.get("extended"), Mapping) and "seeds" in extended:
        rest["extended"] = dict(extended)  # format 1 counted seeds here
        rest.setdefault("seeds", rest["extended"].pop("seeds"))
    if isinstance(rest.get("lecture"), Mapping):
        rest["lecture"] = _expand(rest["lecture"], "lecture.")
    study = _validate(Study, rest, "", Protocol.model_fields)

    check_free("study", [study.study], "")
    check_free("definitions", study.definitions, "")
    check_known("datasets", study.datasets, study.definitions)
    for key, dataset in [("extended", study.extended.dataset), ("tune", study.tune.dataset)]:
        check_known(f"{key}.dataset", [dataset], study.definitions)
    return study


def define(config: Tree, dataset: str, changes: Tree | None = None, where: str = "") -> Definition:
    """The definition of `dataset`, with `changes` on top. Errors are reported under `where`."""
    where, own = where or f"definitions.{dataset}.", config["definitions"][dataset]
    if not isinstance(own, Mapping):
        raise ConfigError(where.rstrip("."), "should be a mapping")
    defaults = {key: config[key] for key in Protocol.model_fields if key in config} | {
        "title": dataset
    }
    merged = merge(merge(defaults, own), changes or {})
    # What the top level removes stays removed, whatever the definition says of it.
    for section in ("models", "samplers"):
        if removed := {name: None for name, entry in config[section].items() if entry is None}:
            merged = merge(merged, {section: removed})
    for section, key in [
        ("sensitivity", "models"),
        ("classification", "models"),
        ("contraction_search", "model"),
    ]:
        if defaults.get(section) is None and isinstance(merged.get(section), Mapping):
            merged[section] = (
                merged[section] if key in merged[section] else None
            )  # unless it is whole
    definition = _validate(Definition, _expand(merged, where), where)
    check_protocol(definition, where)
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


def _expand(section: Tree, where: str) -> dict[str, Any]:
    """Fill in the models and samplers that are `like` another."""
    expanded = dict(section)
    for key in ("models", "samplers"):
        if not isinstance(entries := section.get(key), Mapping):
            continue
        whole = {name: own for name, own in entries.items() if isinstance(own, Mapping)}
        plain = [name for name, own in whole.items() if "like" not in own]
        expanded[key] = dict(entries)
        for name in whole.keys() - plain:
            check_known(f"{where}{key}.{name}.like", [str(whole[name]["like"])], plain)
            expanded[key][name] = merge(whole[whole[name]["like"]], whole[name])
            del expanded[key][name]["like"]
    return expanded


def _validate(schema: type[Schema], tree: Tree, where: str, siblings: Iterable[str] = ()) -> Schema:
    try:
        return schema.model_validate(tree)
    except ValidationError as invalid:
        # A misspelt key is also a missing one, and the misspelling is what to show.
        fault = min(invalid.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    path = [str(part) for part in fault["loc"]]
    if "classifiers" in path[:-2]:
        del path[path.index("classifiers") + 2]  # pydantic adds the entry's kind
    problem = fault["msg"].removeprefix("Input ").removeprefix("Value error, ")
    if fault["type"] == "extra_forbidden":
        problem = "unknown key" + hint(path[-1], {*siblings, *_keys_at(schema, tree, path[:-1])})
    elif not isinstance(fault["input"], Mapping):
        problem += f" (got {fault['input']!r})"
    raise ConfigError(where + ".".join(path), problem)


def _keys_at(schema: Any, tree: Any, path: list[str]) -> set[str]:
    """The keys that the section at `path` may have."""
    if schema is Family:
        schema = family(tree["kind"])
    if get_origin(schema) is dict:
        return _keys_at(get_args(schema)[1], tree[path[0]], path[1:])
    if not (isinstance(schema, type) and issubclass(schema, BaseModel)):  # a union, or annotated
        return {key for option in get_args(schema) for key in _keys_at(option, tree, path)}
    if not path:
        return set(schema.model_fields)
    field = schema.model_fields.get(path[0])
    return _keys_at(field.annotation, tree[path[0]], path[1:]) if field else set()
