"""What a schema cannot check: that the names in a config refer to things that fit."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from contractive.errors import UserError
from contractive.settings.family import Family
from contractive.settings.lecture import Lecture, Lesson
from contractive.settings.sampling import SampleFile
from contractive.settings.stacks import CAE, RBM, STACK
from contractive.settings.study import Protocol

CONTROLS = ["training", "kmeans", "gaussian", "low_rank", "gmm"]
RESERVED = {
    "study": {"published"},
    "definitions": {
        *("tables", "chapters", "logs", "extended", "tune"),
        *("report.html", "overlay.yaml", "settings.json", "samples.png"),
    },
    "samplers": {*CONTROLS, "held_out", "all"},
    "models": {"pixels", "linear", "mlp", "svm", "pca", "local_pca", "random", "all"},
}


class ConfigError(UserError):
    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"config error: {key}: {problem}")


def _stacks(models: Mapping[str, Family]) -> list[str]:
    """Only these have a Jacobian, and layers to fine-tune."""
    return [name for name, model in models.items() if model.module("load") == STACK]


def check_protocol(protocol: Protocol, where: str) -> None:
    models = protocol.models
    _check_models(models, where)
    check_free("samplers", protocol.samplers, where)
    for name, sampler in protocol.samplers.items():
        if isinstance(sampler, SampleFile):
            if name in models:
                raise ConfigError(
                    f"{where}samplers.{name}", "is a file, so cannot have a model's name"
                )
            continue
        chains = {chain for model in models.values() for chain in model.chains}
        check_known(f"{where}samplers.{name}.chain", [sampler.chain], chains)
        fitting = [other for other in models if sampler.chain in models[other].chains]
        check_known(f"{where}samplers.{name}.model", [sampler.model], fitting)
        if name in models and (sampler.model != name or sampler.chain == "isotropic"):
            raise ConfigError(
                f"{where}samplers.{name}", "has a model's name, so must be that model's own chain"
            )
    if search := protocol.contraction_search:
        fitting = [name for name, model in models.items() if model.kind == "cae"]
        check_known(f"{where}contraction_search.model", [search.model], fitting)
        first_layers = [m for m in models.values() if isinstance(m, CAE) and not m.below]
        if not all(model.contraction for model in first_layers):
            raise ConfigError(
                f"{where}contraction_search", "cannot scale a contraction of 0: set it to null"
            )
        if search.baseline in models and models[search.baseline].kind != "rbm":
            raise ConfigError(
                f"{where}contraction_search.baseline", "should be a model of kind rbm"
            )
    if sensitivity := protocol.sensitivity:
        check_known(f"{where}sensitivity.models", sensitivity.models, models)
        check_known(f"{where}sensitivity.reference", [sensitivity.reference], sensitivity.models)
    if classification := protocol.classification:
        check_known(f"{where}classification.models", classification.models, _stacks(models))


def check_lesson(
    lesson: Lesson, inherited: Mapping[str, Family], removed: set[str], where: str
) -> None:
    """`inherited` are the models of its data set's definition, which has `removed` others."""
    models = {**inherited, **lesson.models}
    known = removed | set(_stacks(models))
    _check_models(models, where)
    check_known(f"{where}samplers", lesson.samplers, removed | set(models))
    if lesson.tangents:
        check_known(f"{where}tangents.model", [lesson.tangents.model], _stacks(models))
    if lesson.features:
        check_known(f"{where}features.models", lesson.features.models, known)
    if lesson.likelihood:
        binary = [
            n
            for n, own in models.items()
            if isinstance(own, RBM) and not (own.below or own.visible_noise)
        ]
        check_known(f"{where}likelihood.models", lesson.likelihood.models, removed | set(binary))
    counts = [size for task in lesson.tasks.values() for size in task.sizes]
    check_known(f"{where}tasks", counts, counts)
    for name, task in lesson.tasks.items():
        key = f"{where}tasks.{name}.classifiers"
        if len({len(own.trials) for own in task.classifiers.values()}) > 1:
            raise ConfigError(key, "each must get the same number of trials")
        for label, own in task.classifiers.items():
            if own.kind == "network":
                check_known(f"{key}.{label}.model", [own.model], known)
                if own.needs_tangents and not lesson.tangents:
                    raise ConfigError(f"{key}.{label}", f"needs {where}tangents")
    if isinstance(lesson, Lecture):
        denoisers = [name for name, model in models.items() if model.kind == "dae"]
        check_known(f"{where}denoising.models", lesson.denoising.models, denoisers)
        check_known(f"{where}denoising.samplers", lesson.denoising.samplers, denoisers)


def _check_models(models: Mapping[str, Family], where: str) -> None:
    check_free("models", models, where)
    for name, model in models.items():
        key = f"{where}models.{name}"
        if model.below and not model.stands_on:
            raise ConfigError(f"{key}.below", f"a model of kind {model.kind} has one layer")
        fitting = [other for other in models if models[other].kind == model.stands_on]
        check_known(f"{key}.below", [model.below], fitting)
        if fault := model.misplaced():
            raise ConfigError(f"{key}.{fault[0]}", fault[1])
    for name in models:
        reached: str | None = name
        for _ in models:
            reached = reached and models[reached].below
        if reached:
            raise ConfigError(f"{where}models.{name}.below", "leads round in a circle")


def check_known(key: str, names: Iterable[str | None], known: Iterable[str]) -> None:
    named, known = [name for name in names if name is not None], sorted(known)
    for name in named:
        if name not in known:
            raise ConfigError(key, f"{name!r} is not one of {', '.join(known)}{hint(name, known)}")
        if named.count(name) > 1:
            raise ConfigError(key, f"{name!r} is listed twice")


def hint(typed: str, known: Iterable[str]) -> str:
    close = get_close_matches(typed, list(known), n=1)
    return f"; did you mean {close[0]}?" if close else ""


def check_free(key: str, names: Iterable[str], where: str) -> None:
    if taken := RESERVED[key] & {name.lower() for name in names}:
        raise ConfigError(where + key, f"the name {min(taken)!r} is reserved")
