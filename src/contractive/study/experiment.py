"""A data set under one protocol: where its files are, and what it has to make."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from contractive.data.sources import TFD_FILE, candidates, first_file
from contractive.settings.sampling import Sampler, StepSearch
from contractive.settings.study import Definition
from contractive.settings.training import Model
from contractive.study.checks import CONTROLS, chains_of
from contractive.study.fingerprint import file_digest

Parts = list[tuple[dict[str, Any], Path]]


@dataclass(frozen=True, eq=False)
class Experiment:
    folder: Path
    dataset: str
    settings: Definition
    labels: dict[str, Any] = field(default_factory=dict)  # what sets a variant apart, in tables
    earlier: tuple["Experiment", ...] = ()  # on the same data, whose files it may share

    @property
    def base(self) -> "Experiment":
        """The experiment that this one varies, whose data and judge it shares."""
        return (*self.earlier, self)[0]

    @property
    def data(self) -> Path:
        return self.base.folder / "data.safetensors"

    @property
    def judge(self) -> Path:
        return self.base.folder / "judge.safetensors"

    @property
    def content(self) -> str | None:
        """The digest of the user's own data. Published files have one fixed content."""
        data = self.settings.data
        path = data.path if data.reader == "own" else None
        if data.reader == "tfd":
            path = first_file(candidates("tfd", [TFD_FILE], data.path))
        return file_digest(path) if path and path.exists() else None

    def contraction(self, model: str) -> Path | None:
        """The search whose result scales this model's λ, if there is one."""
        searched = self.settings.contraction_search and self.settings.models[model].kind == "cae"
        return self.base.part("contractions") if searched else None

    def trained(self, model: str | None) -> Path | None:
        """Where `model` is trained: in the first experiment that trains it the same way."""
        if model is None:
            return None
        recipe = self.settings.seed, self.lineage(model)
        alike = (
            run
            for run in (*self.earlier, self)
            if (run.settings.seed, run.lineage(model)) == recipe
        )
        return next(alike).folder / "trained" / f"{model}.safetensors"

    def lineage(self, model: str | None) -> dict[str, Model]:
        """`model` and those that it stands on, from the bottom."""
        if model not in self.settings.models:
            return {}
        own = self.settings.models[model]
        return self.lineage(own.below) | {model: own}

    def units(self, model: str) -> list[int]:
        return [
            layer.units for layer in self.lineage(model).values() if layer.kind != "calibration"
        ]

    def sampler(self, name: str) -> Sampler:
        """A sampler of the config, or the own chain of the model of that name."""
        if name in self.settings.samplers:
            return self.settings.samplers[name]
        return Sampler.model_validate(
            {"model": name, "chain": chains_of(self.settings.models[name])[0]}
        )

    def search(self, sampler: str) -> StepSearch:
        own = self.sampler(sampler).model_dump(include={"max_strays"}, exclude_none=True)
        return self.settings.step_search.model_copy(update=own)

    def steps(self, sampler: str) -> Path | None:
        """The step-size search, for the samplers whose training does not fix their step."""
        free = sampler not in CONTROLS and self.sampler(sampler).chain in {"jacobian", "isotropic"}
        return self.part("steps", sampler) if free else None

    def samples(self, sampler: str) -> Path:
        return self.folder / "samples" / f"{sampler}.npy"

    def other_samples(self, sampler: str) -> Path | None:
        drawn = sampler in self.settings.samplers
        return self.folder / "chains" / f"{sampler}.safetensors" if drawn else None

    def pictured(self, names: list[str]) -> list[str]:
        """These files of real rows, unless they are photographs of people: no notebook gets those."""
        return [] if self.settings.data.reader in {"fer2013", "tfd"} else names

    def part(self, table: str, name: str = "all") -> Path:
        return self.folder / "parts" / table / f"{name}.csv"

    @property
    def samplers(self) -> list[str]:
        return sorted(self.settings.samplers)

    @property
    def models(self) -> list[str]:
        """The models that some result needs."""
        used = [sampler.model for sampler in self.settings.samplers.values()]
        for section in (self.settings.sensitivity, self.settings.classification):
            used += section.models if section else []
        return sorted({name for model in used for name in self.lineage(model)})

    def parts(self, table: str) -> Parts:
        """This experiment's files of rows for `table`, each with its labels."""
        settings, labels = self.settings, {"dataset": self.dataset} | self.labels
        match table:
            case "datasets" | "judges":
                return [(labels, self.base.part(table))]
            case "contractions":
                return [(labels, self.base.part(table))] if settings.contraction_search else []
            case "sensitivity" | "deformations":
                return [(labels, self.part(table))] if settings.sensitivity else []
            case "curves":
                column, names = "model", self.models
            case "classification":
                tuned = settings.classification
                column, names = "model", ["linear", "mlp", *tuned.models] if tuned else []
            case "parzen" | "chains":
                column, names = "sampler", [*self.samplers, *CONTROLS]
            case "quality":
                column, names = "sampler", [*self.samplers, *CONTROLS, "held_out"]
            case "steps":
                column, names = "sampler", [name for name in self.samplers if self.steps(name)]
            case "ranks":
                column = "sampler"
                names = [name for name in self.samplers if self.sampler(name).chain == "jacobian"]
            case "mixing" | "traces" | "arrivals":
                column, names = "sampler", self.samplers
            case _:
                return []
        return [(labels | {column: name}, self.part(table, name)) for name in names]
