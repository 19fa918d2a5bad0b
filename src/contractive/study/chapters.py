"""The report's chapters, in order, with all that each notebook may read."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from contractive.settings.lecture import Lecture
from contractive.study.experiment import Experiment
from contractive.study.lecture import LectureExperiment
from contractive.study.plan import Plan

Files = dict[str, Path]


def _samples(run: Experiment) -> Files:
    controls = ["gaussian", "low_rank", "gmm", *run.pictured(["training"])]
    files = {name: run.samples(name) for name in [*run.samplers, *run.imported, *controls]}
    if "cae1" in run.models and (first_layer := run.trained("cae1")):
        files["filters"] = first_layer
    return files


def _drawn(run: Experiment) -> Files:
    return {name: run.samples(name) for name in run.samplers}


def _tangents(run: Experiment) -> Files:
    return {"tangents": run.folder / "tangents.safetensors"} if "cae2" in run.samplers else {}


def _described(run: LectureExperiment) -> Files:
    return {f"tangents/{name}": run.shown("tangents", name) for name in run.pictured(run.described)}


def _denoised(run: LectureExperiment) -> Files:
    shown = run.pictured(run.denoisers)
    return _drawn(run) | {f"restored/{name}": run.shown("restored", name) for name in shown}


def _successors(run: LectureExperiment) -> Files:
    diffusions = [name for name in run.samplers if run.kind(name) == "diffusion"]
    levels = {f"levels/{name}": run.shown("levels", name) for name in diffusions}
    return (_drawn(run.base) if isinstance(run.lesson, Lecture) else {}) | _drawn(run) | levels


class Chapter(NamedTuple):
    tables: str
    settings: str = ""  # keys of each data set's definition, or of its part of the lecture
    arrays: Callable[[Any], Files] = lambda run: {}
    part: Literal["paper", "extended", "lecture"] = "paper"


CHAPTERS = {
    "claims": Chapter("claims parzen quality classification", "", _drawn),
    "samples": Chapter("parzen steps quality controls", "sampling step_search samplers", _samples),
    "mixing": Chapter("traces convergence mixing quality chains ranks", "sampling"),
    "invariance": Chapter("sensitivity deformations", "sensitivity"),
    "classification": Chapter("classification", "classification"),
    "evidence": Chapter("claims"),
    "quality": Chapter("quality judges measures", "judge"),
    "tangents": Chapter("", "", _tangents),
    "method": Chapter("curves contractions weight_decays models"),
    "lecture_claims": Chapter("claims tangent_classifier", part="lecture"),
    "sweep": Chapter("sweep claims invariance_costs", "sensitivity", part="extended"),
    "features": Chapter("claims spectra features", "models features", _described, "lecture"),
    "tangent_classifier": Chapter(
        "claims tangent_classifier paired", "models tangents tasks", part="lecture"
    ),
    "denoising": Chapter(
        "claims expansions scores langevin parzen quality mixing",
        "models spiral denoising",
        _denoised,
        "lecture",
    ),
    "stationary": Chapter("claims stationary consistency extrema flows", "plane", part="lecture"),
    "successors": Chapter(
        "parzen quality speeds levels likelihoods", "models likelihood", _successors, "lecture"
    ),
    "deviations": Chapter(""),
}


def contents(plan: Plan, scope: str) -> list[Path]:
    """The executed notebooks of a report. The extended one reuses the paper's."""
    parts = {"paper": True, "extended": scope, "lecture": scope and plan.lecture}
    return [
        plan.root / (scope if chapter.part != "paper" else "") / "chapters" / f"{name}.ipynb"
        for name, chapter in CHAPTERS.items()
        if parts[chapter.part]
    ]


def files(plan: Plan, scope: str, chapter: str) -> Files:
    """The results that a notebook may read, by the names that it knows them by."""
    tables = ["datasets", *CHAPTERS[chapter].tables.split()]
    found = {table: plan.table(scope, table) for table in tables}
    for noise in plan.spiral_noises if "scores" in tables else ():
        found[f"spiral/{noise}"] = plan.spiral(plan.seeds[0], "shown", noise, "safetensors")
    for density in plan.densities if "stationary" in tables else ():
        found[f"plane/{density}"] = plan.plane(plan.seeds[0], "shown", density, "safetensors")
    for run in _runs(plan, scope, chapter):
        found |= {f"{run.dataset}/{key}": own for key, own in CHAPTERS[chapter].arrays(run).items()}
    return found


def parameters(plan: Plan, scope: str, chapter: str) -> dict[str, Any]:
    """A notebook's. Its paths start at the study's folder, so studies can share the result."""
    paths = {
        name: str(own.relative_to(plan.root)) for name, own in files(plan, scope, chapter).items()
    }
    return {"files": paths, "settings": _settings(plan, scope, chapter)}


def index(plan: Plan) -> dict[str, Any]:
    """The parameters of every chapter."""
    scopes = {
        path.stem: "" if path.parents[1] == plan.root else "extended/"
        for path in contents(plan, "extended/")
    }
    return {name: parameters(plan, scope, name) for name, scope in scopes.items()}


def _settings(plan: Plan, scope: str, chapter: str) -> dict[str, Any]:
    """The part of the config that a notebook may read, by data set."""
    keys, found = {"title", *CHAPTERS[chapter].settings.split()}, {}
    for run in _runs(plan, scope, chapter):
        own = found[run.dataset] = run.settings.model_dump(include=keys)
        own["shows_examples"] = run.shows_examples
        if isinstance(run, LectureExperiment):
            own |= run.lesson.model_dump(include=keys)
        own |= {"verdicts": plan.study.verdicts} if "claims" in CHAPTERS[chapter].tables else {}
    return found


def _runs(plan: Plan, scope: str, chapter: str) -> Sequence[Experiment]:
    """The first seed's, whose pictures and settings the chapter shows."""
    if CHAPTERS[chapter].part == "lecture":
        return [run for run in plan.lecture if run.is_first_seed]
    return [plan.repeated] if scope else plan.paper
