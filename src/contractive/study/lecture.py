"""The lecture's experiments on one data set and seed, which add to the paper's and share its files."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from contractive.settings.lecture import Lecture, Lesson, Schedule, Task
from contractive.study.experiment import Experiment, Parts


@dataclass(frozen=True, eq=False, kw_only=True)
class LectureExperiment(Experiment):
    lesson: Lesson
    first: "LectureExperiment | None" = None  # the first seed's, if this is a later one

    @classmethod
    def on(
        cls, run: Experiment, lesson: Lesson, first: "LectureExperiment | None"
    ) -> "LectureExperiment":
        models = run.settings.models | lesson.models
        changes = {"models": models, "samplers": {}, "contraction_search": None}
        settings, variant = (
            run.settings.model_copy(update=changes),
            f"extended/lecture/{run.variant}",
        )
        earlier = tuple(dict.fromkeys([run.base, run]))
        own = cls(run.root, variant, run.dataset, settings, {}, earlier, lesson=lesson, first=first)
        names = lesson.samplers + (lesson.denoising.samplers if isinstance(lesson, Lecture) else [])
        illustrative = lesson.likelihood.models if first and lesson.likelihood else []
        kept = own._kept([name for name in names if name not in illustrative])
        settings.samplers.update({name: own.sampler(name) for name in kept})
        return own

    def _kept(self, models: list[str]) -> list[str]:
        """Less any that the study has removed."""
        return [name for name in models if name in self.settings.models]

    @property
    def described(self) -> list[str]:
        """The models and the linear references whose features are compared."""
        if not (own := self.lesson.features):
            return []
        wanted = own.repeated if self.first and own.repeated is not None else own.models
        kept = self._kept([name for name in own.models if name in wanted])
        return [*kept, *(["pca"] if own.variance else []), "local_pca", "random"]

    @property
    def features(self) -> dict[str, Any]:
        """Their settings, less which models there are. No verdict rests on the probe."""
        assert self.lesson.features
        unused = {"models", "repeated", *(["probe"] if self.first else [])}
        return self.lesson.features.model_dump(exclude=unused)

    @property
    def denoisers(self) -> list[str]:
        """Later seeds need only the one with the least Gaussian noise, on which the verdict rests."""
        names = self.lesson.denoising.models if isinstance(self.lesson, Lecture) else []
        gaussian = [name for name in names if self.kind(name) == "gaussian"]
        gaussian.sort(key=lambda name: self.settings.models[name].step_size or 0)
        return gaussian[:1] if self.first else names

    @property
    def tasks(self) -> dict[str, Task]:
        """By their number of labels, or `all`."""
        return {size: task for task in self.lesson.tasks.values() for size in task.sizes}

    def schedule(self, labels: str) -> dict[str, Any]:
        return self.tasks[labels].model_dump(include=set(Schedule.model_fields))

    def classifier(self, labels: str, model: str) -> Any:
        return self.tasks[labels].classifiers[model]

    def pretrained(self, labels: str, model: str) -> Path | None:
        own = self.classifier(labels, model)
        return self.trained(own.model) if own.pretrained else None

    def tangents(self, labels: str, model: str) -> Path | None:
        """With a few labels, a pre-trained classifier takes the tangents of its own stack."""
        own = self.classifier(labels, model)
        if not own.needs_tangents:
            return None
        assert self.lesson.tangents
        source = own if labels != "all" and own.pretrained else self.lesson.tangents
        return self.folder / "tangents" / f"{source.model}.npy"

    def searched(self, labels: str, model: str) -> Path | None:
        """Later seeds take the trial that won for the first."""
        return self.first.result("parts", labels, model) if self.first else None

    def result(self, folder: str, labels: str, model: str) -> Path:
        """A classifier's file under `parts` or `mistakes`. No seed changes a baseline on all labels."""
        kind = "network" if self.classifier(labels, model).kind == "network" else "baseline"
        run = self.first if self.first and (kind, labels) == ("baseline", "all") else self
        return (
            run.folder / folder / kind / labels / f"{model}.{'csv' if folder == 'parts' else 'npy'}"
        )

    @property
    def mistakes(self) -> dict[tuple[str, str], Path]:
        """Each classifier's file of wrong answers, by its number of labels and its name."""
        return {
            (labels, name): self.result("mistakes", labels, name)
            for labels, task in sorted(self.tasks.items())
            for name, own in sorted(task.classifiers.items())
            if own.kind != "network" or own.model in self.settings.models
        }

    def shown(self, kind: str, model: str) -> Path:
        return self.folder / "shown" / kind / f"{model}.safetensors"

    def parts(self, table: str) -> Parts:
        if table != "tangent_classifier":
            return super().parts(table)
        return [
            ({"dataset": self.dataset, "model": name}, self.result("parts", labels, name))
            for labels, name in self.mistakes
        ]

    def _has_other_chains(self, sampler: str) -> bool:
        """Only a verdict of one seed needs them here."""
        judged = self.lesson.denoising.samplers if isinstance(self.lesson, Lecture) else []
        return super()._has_other_chains(sampler) and sampler in judged

    def _names(self, table: str) -> list[str]:
        lesson, invariant = (
            self.lesson,
            getattr(self.settings.models.get("cae2p"), "invariance", None),
        )
        return {
            **dict.fromkeys(["parzen", "chains", "quality", "mixing", "speeds"], self.samplers),
            **dict.fromkeys(["spectra", "features"], self.described),
            "datasets": ["all"],
            "paired": ["all"] * bool(self.tasks),
            "invariance_costs": ["all"]
            * bool(isinstance(lesson, Lecture) and invariant and lesson.tangents),
            "expansions": self.denoisers,
            "levels": [name for name in self.samplers if self.kind(name) == "diffusion"],
            "likelihoods": self._kept(lesson.likelihood.models) if lesson.likelihood else [],
        }.get(table, [])
