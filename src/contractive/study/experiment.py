"""A data set under one protocol: where its files are, and what it has to make."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from contractive.data.sources import TFD_FILE, candidates, first_file
from contractive.settings.family import Family, Layered
from contractive.settings.sampling import Sampler, StepSearch
from contractive.settings.stacks import SEARCHED_CHAINS
from contractive.settings.study import Definition
from contractive.study.checks import CONTROLS

Parts = list[tuple[dict[str, Any], Path]]


@dataclass(frozen=True, eq=False)
class Experiment:
    root: Path
    variant: str  # the folders between the study's and the data set's, such as `tune/cae2_1.0/`
    dataset: str
    settings: Definition
    labels: dict[str, Any] = field(default_factory=dict)  # what sets a variant apart, in tables
    earlier: tuple["Experiment", ...] = ()  # on the same data, whose models it may share

    @property
    def folder(self) -> Path:
        return self.root / self.variant / self.dataset

    @property
    def base(self) -> "Experiment":
        """The experiment that this one varies, whose data and judge it shares."""
        return (*self.earlier, self)[0]

    @property
    def data(self) -> Path:
        return self.base.folder / "data.safetensors"

    @property
    def reader(self) -> str:
        name = self.settings.data.reader
        return "contractive.data." + ("own.reader" if name == "own" else name)

    @property
    def sources(self) -> list[Path]:
        """The user's own files. Published ones have one fixed content, which the reader checks."""
        data = self.settings.data
        path = data.path if data.reader == "own" else None
        if data.reader == "tfd":
            path = first_file(candidates("tfd", [TFD_FILE], data.path))
        return [path] if path else []

    def code(self, functions: list[str], *models: str) -> list[str]:
        """The modules that hold these functions of the models' families."""
        families = [self.settings.models[name] for name in models]
        return sorted({own.module(function) for own in families for function in functions})

    def contraction(self, model: str) -> Path | None:
        """The search whose result scales this model's λ, if there is one."""
        searched = self.settings.contraction_search and self.settings.models[model].kind == "cae"
        return self.base.part("contractions") if searched else None

    def trained(self, model: str | None) -> Path | None:
        """Where `model` is trained: in the first experiment that trains it the same way."""
        if model not in self.settings.models:
            return None
        recipe, runs = (self.settings.seed, self.lineage(model)), (*self.earlier, self)
        first = next(run for run in runs if (run.settings.seed, run.lineage(model)) == recipe)
        return first.folder / "trained" / f"{model}.safetensors"

    def lineage(self, model: str | None) -> dict[str, Family]:
        """`model` and those that it stands on, from the bottom."""
        if model not in self.settings.models:
            return {}
        own = self.settings.models[model]
        return self.lineage(own.below) | {model: own}

    def units(self, model: str) -> list[int]:
        return [own.units for own in self.lineage(model).values() if isinstance(own, Layered)]

    def classifier_units(self, model: str) -> list[int]:
        """Table 3's MLP has the shape of the last pre-trained model."""
        assert self.settings.classification
        return self.units(self.settings.classification.models[-1] if model == "mlp" else model)

    def sampler(self, name: str) -> Sampler:
        """A sampler of the config, or the own chain of the model of that name."""
        named = self.settings.samplers.get(name)
        return named or Sampler(model=name, chain=self.settings.models[name].chains[0])

    def search(self, sampler: str) -> StepSearch:
        own = self.sampler(sampler).model_dump(include={"max_strays"}, exclude_none=True)
        return self.settings.step_search.model_copy(update=own)

    def steps(self, sampler: str) -> Path | None:
        """The step-size search, for the samplers whose training does not fix their step."""
        free = sampler not in CONTROLS and self.sampler(sampler).chain in SEARCHED_CHAINS
        return self.part("steps", sampler) if free else None

    def samples(self, sampler: str) -> Path:
        return self.folder / "samples" / f"{sampler}.npy"

    def other_samples(self, sampler: str) -> Path | None:
        drawn = sampler in self.settings.samplers
        return self.folder / "chains" / f"{sampler}.safetensors" if drawn else None

    def pictured(self, names: list[str]) -> list[str]:
        """These files of real examples, unless they show people: no notebook gets those."""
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
            case "curves" | "models":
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
