"""A data set under one protocol: where its files are, and what it has to make."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from contractive.data.sources import TFD_FILE, candidates, first_file
from contractive.settings.family import Family, Layered
from contractive.settings.sampling import SampleFile, Sampler, StepSearch
from contractive.settings.stacks import SEARCHED_CHAINS
from contractive.settings.study import Definition
from contractive.study.checks import CONTROLS

Parts = list[tuple[dict[str, Any], Path]]
_REAL = {"training", "held_out", "kmeans"}  # a centre may be one example
_FIRST_SEED_ONLY = {
    *("datasets", "judges", "measures", "contractions", "weight_decays", "controls"),
    *("curves", "models", "traces", "speeds", "spectra", "levels", "likelihoods"),
}
_BY_MODEL = {
    *("curves", "models", "classification"),
    *("spectra", "features", "expansions", "levels", "likelihoods"),
}
_WITH_OTHER_CHAINS = {"chains", "quality", "mixing"}


@dataclass(frozen=True, eq=False)
class Experiment:
    root: Path
    variant: str  # the folders between the study's and the data set's, such as `seed-1/`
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
    def judge(self) -> Path:
        return self.base.folder / "judge.safetensors"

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

    def code(self, functions: list[str], *models: str | None) -> list[str]:
        """The modules that hold these functions of the models' families."""
        families = [self.settings.models[name] for name in models if name]
        return sorted({own.module(function) for own in families for function in functions})

    def piloted(self, key: str) -> dict[str, Family]:
        """The stack whose pilot runs choose this setting, if any do. Zero cannot be scaled."""
        if not (search := self.settings.contraction_search):
            return {}
        stack = self.lineage(search.model if key == "contraction" else search.baseline)
        return stack if stack and getattr(next(iter(stack.values())), key) else {}

    def pilots(self, model: str) -> Path | None:
        """The search whose result scales this model's λ or weight decay, if there is one."""
        key = {"cae": "contraction", "rbm": "weight_decay"}.get(self.settings.models[model].kind)
        return self.base.part(f"{key}s") if key and self.piloted(key) else None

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

    def classifier_units(self, model: str) -> list[int] | None:
        """Table 3's MLP has the shape of the last pre-trained model. The SVM is no network."""
        assert self.settings.classification
        shaped = self.settings.classification.models[-1] if model == "mlp" else model
        return None if model == "svm" else self.units(shaped)

    def sampler(self, name: str) -> Sampler:
        """A sampler of the config, or the own chain of the model of that name."""
        if isinstance(named := self.settings.samplers.get(name), Sampler):
            return named
        return Sampler(model=name, chain=self.settings.models[name].chains[0])

    def sampled(self, sampler: str) -> str | None:
        """The model that a sampler draws from. A control has none."""
        return None if sampler in {*CONTROLS, "held_out"} else self.sampler(sampler).model

    def kind(self, sampler: str) -> str:
        """Its chain, or the control itself."""
        return self.sampler(sampler).chain if self.sampled(sampler) else sampler

    def is_chain(self, sampler: str) -> bool:
        """Whether each state depends on the one before."""
        return (
            sampler in self.samplers
            and not self.settings.models[self.sampler(sampler).model].independent
        )

    def chain_length(self, sampler: str) -> dict[str, int]:
        sampling = self.settings.sampling
        burn_in = 1 if sampler in self.samplers and not self.is_chain(sampler) else sampling.burn_in
        return {"samples": sampling.samples, "burn_in": burn_in}

    def search(self, sampler: str) -> StepSearch:
        own = self.sampler(sampler).model_dump(include={"max_strays"}, exclude_none=True)
        return self.settings.step_search.model_copy(update=own)

    def steps(self, sampler: str) -> Path | None:
        """The step-size search, for the chains whose training does not fix their step."""
        ours = sampler in self.samplers or sampler in self.settings.models
        searched = ours and self.sampler(sampler).chain in SEARCHED_CHAINS
        return self.part("steps", sampler) if searched else None

    def samples(self, sampler: str) -> Path:
        private = sampler in _REAL and not self.shows_examples
        return self.folder / ("real" if private else "samples") / f"{sampler}.npy"

    def pooled(self, sampler: str) -> Path | None:
        return (
            self.folder / "chains/pooled" / f"{sampler}.npy" if sampler in self.samplers else None
        )

    @property
    def is_first_seed(self) -> bool:
        """What is only for illustration is made for this one alone."""
        return self.settings.seed == self.base.settings.seed

    @property
    def shows_examples(self) -> bool:
        """Whether the report, and samples/, may hold real examples. The faces are of real people."""
        data = self.settings.data
        wanted = data.reader != "own" if data.show is None else data.show
        return wanted and data.reader not in {"fer2013", "tfd"}

    def pictured(self, names: list[str]) -> list[str]:
        """These files of real examples, if they may be shown. No notebook gets any others."""
        return names if self.shows_examples else []

    def part(self, table: str, name: str = "all") -> Path:
        return self.folder / "parts" / table / f"{name}.csv"

    @property
    def samplers(self) -> list[str]:
        """The names of its own chains."""
        return sorted(self.settings.samplers.keys() - self.imported.keys())

    @property
    def imported(self) -> dict[str, Path]:
        """Other generators' files of samples, by name."""
        entries = sorted(self.settings.samplers.items())
        return {name: own.samples for name, own in entries if isinstance(own, SampleFile)}

    @property
    def models(self) -> list[str]:
        """The models that some result needs."""
        used = [self.sampler(name).model for name in self.samplers]
        for section in (self.settings.sensitivity, self.settings.classification):
            used += section.models if section else []
        return sorted({name for model in used for name in self.lineage(model)})

    def parts(self, table: str) -> Parts:
        """This experiment's files of rows for `table`, each with its labels."""
        if table in _FIRST_SEED_ONLY and not self.is_first_seed:
            return []
        labels = {"dataset": self.dataset} | self.labels
        column = "model" if table in _BY_MODEL else "sampler"
        found = []
        for name in self._names(table):
            own = labels if name == "all" else labels | {column: name}
            found.append((own, self._part(table, name)))
            if table in _WITH_OTHER_CHAINS and self._has_other_chains(name):
                found.append((own, self.part(f"{table}/others", name)))
        return found

    def _has_other_chains(self, sampler: str) -> bool:
        return self.is_first_seed and self.is_chain(sampler)

    def _part(self, table: str, name: str) -> Path:
        same_for_every_seed = {"datasets", "judges", "measures", "svm", "held_out"}
        if same_for_every_seed & {table, name}:
            return self.base.part(table, name)
        return self.part("controls/samples" if table == "controls" else table, name)

    def _names(self, table: str) -> list[str]:
        """The models or samplers that have rows in `table`, or `all` if one job writes them."""
        settings, first, tuned = self.settings, self.is_first_seed, self.settings.classification
        scored = [*self.samplers, *CONTROLS, *(self.imported if first else ())]
        searched = [name for name in self.samplers if self.steps(name)]
        walked = [name for name in searched if self.kind(name) == "jacobian"]
        untrained = ["linear", *(["svm"] if tuned and tuned.svm_costs else []), "mlp"]
        return {
            **{name: ["all"] for name in ("datasets", "judges", "measures")},
            **dict.fromkeys(["sensitivity", "deformations"], ["all"] * bool(settings.sensitivity)),
            **dict.fromkeys(["curves", "models"], self.models),
            **dict.fromkeys(["parzen", "chains"], scored),
            **dict.fromkeys(["mixing", "speeds"], self.samplers),
            "contractions": ["all"] * bool(self.piloted("contraction")),
            "weight_decays": ["all"] * bool(self.piloted("weight_decay")),
            "controls": ["low_rank", "gmm"],
            "classification": [*untrained, *tuned.models] if tuned else [],
            "quality": [*scored, "held_out"],
            "steps": searched,
            "traces": [name for name in searched if name in {"cae2", "cae2_isotropic"}],
            "ranks": [name for name in walked if first or name == "cae2"],
            "flows": [name for name in walked if name == "cae2"],
            "convergence": [name for name in self.samplers if name == "cae2"],
        }.get(table, [])
