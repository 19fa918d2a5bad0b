"""The lecture's experiments on one data set, which add to the paper's and share its files."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from contractive.settings.lecture import Lecture, Lesson, Task
from contractive.study.checks import LINEAR_REFERENCES
from contractive.study.experiment import Experiment, Parts


@dataclass(frozen=True, eq=False, kw_only=True)
class LectureExperiment(Experiment):
    lesson: Lesson

    @classmethod
    def on(cls, base: Experiment, lesson: Lesson) -> "LectureExperiment":
        samplers = lesson.denoising.samplers if isinstance(lesson, Lecture) else []
        changes = {
            "models": base.settings.models | lesson.models,
            "samplers": {},
            "contraction_search": None,
        }
        settings = base.settings.model_copy(update=changes)
        run = cls(
            base.root, "extended/lecture/", base.dataset, settings, earlier=(base,), lesson=lesson
        )
        settings.samplers.update({name: run.sampler(name) for name in samplers})
        return run

    @property
    def described(self) -> list[str]:
        """The models whose features are compared, less any that the study has removed."""
        if not isinstance(self.lesson, Lecture):
            return []
        kept = [name for name in self.lesson.features.models if name in self.settings.models]
        return kept + LINEAR_REFERENCES

    @property
    def denoisers(self) -> list[str]:
        return self.lesson.denoising.models if isinstance(self.lesson, Lecture) else []

    @property
    def tasks(self) -> dict[str, Task]:
        """By their number of labels, or `all`."""
        return {size: task for task in self.lesson.tasks.values() for size in task.sizes}

    def classifiers(self, labels: str) -> dict[str, str]:
        """Those of a task, each with the folders and the stem of its files."""
        return {
            name: f"{'network' if own.kind == 'network' else 'baseline'}/{labels}/{name}"
            for name, own in sorted(self.tasks[labels].classifiers.items())
            if own.kind != "network" or own.model in self.settings.models
        }

    def classifier(self, labels: str, model: str) -> Any:
        return self.tasks[labels].classifiers[model]

    def pretrained(self, labels: str, model: str) -> Path | None:
        own = self.classifier(labels, model)
        return self.trained(own.model) if own.pretrained else None

    def tangents(self, labels: str, model: str) -> Path | None:
        penalised = any(self.classifier(labels, model).tangent_weights)
        return self.folder / "tangents.npy" if penalised else None

    @property
    def mistakes(self) -> dict[tuple[str, str], Path]:
        """Each classifier's file of wrong answers, by its number of labels and its name."""
        return {
            (labels, name): self.folder / "mistakes" / f"{place}.npy"
            for labels in sorted(self.tasks)
            for name, place in self.classifiers(labels).items()
        }

    def shown(self, kind: str, model: str) -> Path:
        return self.folder / "shown" / kind / f"{model}.safetensors"

    def parts(self, table: str) -> Parts:
        labels = {"dataset": self.dataset}
        match table:
            case "datasets":
                return super().parts(table)
            case "paired":
                return [(labels, self.part(table))]
            case "tangent_classifier":
                return [
                    (labels | {"model": name}, self.folder / "parts" / f"{place}.csv")
                    for count in sorted(self.tasks)
                    for name, place in self.classifiers(count).items()
                ]
            case "parzen" | "chains" | "quality" | "mixing":
                column, names = "sampler", self.samplers
            case "spectra" | "features":
                column, names = "model", self.described
            case "expansions":
                column, names = "model", self.denoisers
            case _:
                return []
        return [(labels | {column: name}, self.part(table, name)) for name in names]
