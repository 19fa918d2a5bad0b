"""The report's chapters, in order, with all that each notebook may read."""

from pathlib import Path
from typing import Any, NamedTuple

from contractive.study.jobs import Source
from contractive.study.plan import Plan

_PHOTOGRAPHS = {"fer2013", "tfd"}


class Chapter(NamedTuple):
    tables: str
    settings: str = ""  # keys of each data set's definition
    samples: bool = False  # whether it shows samples and filters
    tangents: bool = False
    extended: bool = False


CHAPTERS = {
    "claims": Chapter("claims"),
    "method": Chapter("curves contractions", "models"),
    "samples": Chapter("parzen steps quality", "sampling step_search samplers", samples=True),
    "tangents": Chapter("", tangents=True),
    "quality": Chapter("quality judges", "judge"),
    "mixing": Chapter("traces arrivals mixing quality chains ranks", "sampling"),
    "invariance": Chapter("sensitivity deformations", "sensitivity"),
    "classification": Chapter("classification", "classification"),
    "seeds": Chapter("claims parzen quality sensitivity", extended=True),
    "sweep": Chapter("sweep", "sensitivity", extended=True),
    "deviations": Chapter(""),
}


def contents(plan: Plan, scope: Path) -> list[Path]:
    """The executed notebooks of a report. The extended one reuses the paper's."""
    return [
        (scope if chapter.extended else plan.root) / "chapters" / f"{name}.ipynb"
        for name, chapter in CHAPTERS.items()
        if scope != plan.root or not chapter.extended
    ]


def arguments(plan: Plan, scope: Path, name: str, home: Path) -> dict[str, Any]:
    """What the `chapter` stage is called with. `home` is the Snakefile's folder."""
    chapter = CHAPTERS[name]
    tables = ["datasets", *chapter.tables.split()]
    files: dict[str, Path | Source] = {table: scope / "tables" / f"{table}.csv" for table in tables}
    files["published"] = Source(home / "workflow/report/published.csv")
    settings: dict[str, Any] = {}
    for run in plan.scope(scope):
        own = settings[run.dataset] = run.settings.model_dump(
            include={"title", *chapter.settings.split()}
        )
        own |= {"verdicts": plan.study.verdicts} if "claims" in tables else {}
        if chapter.tangents and "cae2" in run.samplers:
            files[f"{run.dataset}/tangents"] = run.folder / "tangents.safetensors"
        if chapter.samples:
            # No notebook is given a photograph of a person, so none can show one.
            real = [] if run.settings.data.reader in _PHOTOGRAPHS else ["training"]
            files |= {f"{run.dataset}/{name}": run.samples(name) for name in run.samplers + real}
            if "cae1" in run.models and (first_layer := run.trained("cae1")):
                files[f"{run.dataset}/filters"] = first_layer
    notebook = Source(home / "notebooks" / f"{name}.ipynb")
    return {"notebook": notebook, "files": files, "settings": settings}
