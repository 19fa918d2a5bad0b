"""The report's chapters, in order, with all that each notebook may read."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, NamedTuple

from contractive.study.experiment import Experiment
from contractive.study.jobs import Source
from contractive.study.lecture import LectureExperiment
from contractive.study.plan import Plan

Files = dict[str, Path | Source]


def _samples(run: Experiment) -> Files:
    real = run.pictured(["training"])
    files: Files = {name: run.samples(name) for name in run.samplers + real}
    if "cae1" in run.models and (first_layer := run.trained("cae1")):
        files["filters"] = first_layer
    return files


def _tangents(run: Experiment) -> Files:
    return {"tangents": run.folder / "tangents.safetensors"} if "cae2" in run.samplers else {}


def _described(run: LectureExperiment) -> Files:
    return {f"tangents/{name}": run.shown("tangents", name) for name in run.pictured(run.described)}


def _denoised(run: LectureExperiment) -> Files:
    files: Files = {name: run.samples(name) for name in run.samplers}
    return files | {
        f"restored/{name}": run.shown("restored", name) for name in run.pictured(run.denoisers)
    }


class Chapter(NamedTuple):
    tables: str
    settings: str = ""  # keys of each data set's definition, or of its part of the lecture
    arrays: Callable[[Any], Files] = lambda run: {}
    part: Literal["paper", "extended", "lecture"] = "paper"


CHAPTERS = {
    "claims": Chapter("claims"),
    "seed_claims": Chapter("claims parzen", part="extended"),
    "lecture_claims": Chapter("claims", part="lecture"),
    "method": Chapter("curves contractions", "models"),
    "samples": Chapter("parzen steps quality", "sampling step_search samplers", _samples),
    "tangents": Chapter("", "", _tangents),
    "quality": Chapter("quality judges", "judge"),
    "mixing": Chapter("traces arrivals mixing quality chains ranks", "sampling"),
    "invariance": Chapter("sensitivity deformations", "sensitivity"),
    "classification": Chapter("classification", "classification"),
    "seeds": Chapter("parzen quality sensitivity", part="extended"),
    "sweep": Chapter("sweep", "sensitivity", part="extended"),
    "features": Chapter("claims spectra features", "models features", _described, "lecture"),
    "tangent_classifier": Chapter(
        "claims tangent_classifier paired", "models tangents tasks", part="lecture"
    ),
    "denoising": Chapter(
        "claims expansions scores langevin parzen quality mixing",
        "models spiral",
        _denoised,
        "lecture",
    ),
    "deviations": Chapter(""),
}


def contents(plan: Plan, scope: Path) -> list[Path]:
    """The executed notebooks of a report. The extended one reuses the paper's."""
    folders = {"paper": plan.root}
    if scope != plan.root:
        folders |= dict.fromkeys(["extended", "lecture"] if plan.lecture else ["extended"], scope)
    return [
        folders[chapter.part] / "chapters" / f"{name}.ipynb"
        for name, chapter in CHAPTERS.items()
        if chapter.part in folders
    ]


def arguments(plan: Plan, scope: Path, name: str, home: Path) -> dict[str, Any]:
    """What the `chapter` stage is called with. `home` is the Snakefile's folder."""
    chapter = CHAPTERS[name]
    tables = ["datasets", *chapter.tables.split()]
    files: Files = {table: scope / "tables" / f"{table}.csv" for table in tables}
    files["published"] = Source(home / "workflow/report/published.csv")
    if "scores" in tables:
        files |= {
            f"spiral/{n}": plan.spiral / "shown" / f"{n}.safetensors" for n in plan.spiral_noises
        }
    settings: dict[str, Any] = {}
    for run in plan.lecture if chapter.part == "lecture" else plan.scope(scope):
        keys = {"title", *chapter.settings.split()}
        own = settings[run.dataset] = run.settings.model_dump(include=keys)
        if isinstance(run, LectureExperiment):
            own |= run.lesson.model_dump(include=keys)
        own |= {"verdicts": plan.study.verdicts} if "claims" in tables else {}
        files |= {f"{run.dataset}/{key}": path for key, path in chapter.arrays(run).items()}
    notebook = Source(home / "notebooks" / f"{name}.ipynb")
    return {"notebook": notebook, "files": files, "settings": settings}
