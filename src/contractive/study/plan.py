"""Every experiment that a config can ask for: the paper's, and the variants of other targets."""

from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import Any

from contractive.settings.stacks import CAE
from contractive.study.checks import ConfigError, check_known, check_lesson
from contractive.study.config import define, load, merge, nest
from contractive.study.experiment import Experiment, Parts
from contractive.study.lecture import LectureExperiment

AVERAGED = ["parzen", "sensitivity", "classification"]
_EVIDENCE = [
    *("datasets", "judges", "convergence", "chains", "quality", "mixing"),
    *("sensitivity", "deformations", "classification", "ranks"),
]
_LECTURE_EVIDENCE = [
    *("features", "paired", "expansions", "scores", "langevin", "invariance_costs"),
    *("stationary", "consistency", "extrema"),
]


class Plan:
    def __init__(self, config: Mapping[str, Any]) -> None:
        self._config, self.study = config, load(config)
        self.root = Path("results", self.study.study)
        self.experiments = {
            ("", name): Experiment(self.root, "", name, definition)
            for name, definition in self.study.definitions.items()
        }
        self.paper = [self._base(name) for name in self.study.datasets]
        self.repeated = self._base(self.study.extended.dataset)
        self.tuned = self._base(self.study.tune.dataset)
        self.repeats = {
            run: list(self._seeds(run)) for run in dict.fromkeys([*self.paper, self.repeated])
        }
        self.sweep = list(self._sweep())
        self.trials = list(self._trials())
        self.lecture = list(self._lecture())
        self.experiments |= {(run.variant, run.dataset): run for run in self.lecture}

    def scope(self, scope: str) -> list[Experiment]:
        """The experiments in the tables of the paper (no scope), or of `extended/`."""
        firsts = [self.repeated] if scope else self.paper
        runs = [run for first in firsts for run in (first, *self.repeats[first])]
        return [*runs, *(self.lecture if scope else ())]

    def table(self, scope: str, name: str) -> Path:
        """The table that has each seed's rows."""
        folder = "seeds" if name in AVERAGED and not scope else ""
        return self.root / scope / "tables" / folder / f"{name}.csv"

    def parts(self, scope: str, table: str) -> Parts:
        """The files of rows that make up a table of this scope, each with its labels."""
        if table == "sweep":
            return [part for run in self.sweep for part in run.parts("sensitivity")]
        if table in {"scores", "langevin"}:
            return [
                (
                    {"dataset": "spiral", "noise": noise, "seed": seed},
                    self.spiral(seed, table, noise),
                )
                for seed in self.seeds
                for noise in self.spiral_noises[: None if seed == self.seeds[0] else 1]
            ]
        if table in {"stationary", "consistency", "extrema"}:
            return [
                ({"dataset": density, "seed": seed}, self.plane(seed, table, density))
                for seed in self.seeds
                for density in self.densities
            ]
        return [
            (labels | {"seed": run.settings.seed}, path)
            for run in self.scope(scope)
            for labels, path in run.parts(table)
        ]

    def evidence(self, scope: str) -> dict[str, Path]:
        """The tables that the verdicts rest on."""
        names = _EVIDENCE + (_LECTURE_EVIDENCE if scope and self.lecture else [])
        return {name: self.table(scope, name) for name in names}

    def illustrated(self, scope: str) -> dict[str, Path]:
        runs = [self.repeated, *(self.lecture[:1] if scope else ())]
        shown = ["cae1", "cae2", "cae2_calibrated", "dbn2", "dae_walkback", "vae", "diffusion"]
        return {name: run.samples(name) for name in shown for run in runs if name in run.samplers}

    @property
    def subject(self) -> str:
        """What a report on users' own data names in its title."""
        own = all(run.settings.data.reader == "own" for run in self.paper)
        return ", ".join(run.settings.title for run in self.paper) if own else ""

    def stray_limits(self) -> dict[str, float]:
        """Of each sampler that `tune` has trials of."""
        names = [run.labels["sampler"] for run in self.trials]
        if len({names.count(name) for name in names}) > 1:
            raise ConfigError("tune.grids", "each sampler must get the same number of trials")
        return {name: self.tuned.search(name).max_strays for name in names}

    @property
    def seeds(self) -> list[int]:
        return [run.settings.seed for run in (self.repeated, *self.repeats[self.repeated])]

    def spiral(self, seed: int, folder: str, noise: float, suffix: str = "csv") -> Path:
        return self.root / "extended/spiral" / str(seed) / folder / f"{noise}.{suffix}"

    def plane(self, seed: int, folder: str, density: str, suffix: str = "csv") -> Path:
        return self.root / "extended/plane" / str(seed) / folder / f"{density}.{suffix}"

    @property
    def densities(self) -> list[str]:
        lecture = self.study.lecture
        return list(dict.fromkeys(lecture.plane.densities)) if lecture and self.lecture else []

    @property
    def spiral_noises(self) -> list[float]:
        lecture = self.study.lecture
        return sorted(set(lecture.spiral.noises)) if lecture and self.lecture else []

    def _base(self, dataset: str | None) -> Experiment:
        return self.experiments["", dataset or self.study.datasets[0]]

    def _seeds(self, first: Experiment) -> Iterator[Experiment]:
        for seed in range(first.settings.seed + 1, first.settings.seed + self.study.seeds):
            yield self._vary(first, f"seed-{seed}", {"seed": seed}, {})

    def _sweep(self) -> Iterator[Experiment]:
        settings = self.repeated.settings
        if not (sensitivity := settings.sensitivity):
            return
        model = settings.models[sensitivity.reference]
        if not isinstance(model, CAE) or not model.invariance:
            return
        for weight in sorted(set(self.study.extended.invariance_weights)):
            changes = {
                f"models.{sensitivity.reference}.invariance.weight": weight,
                "sensitivity.models": [sensitivity.reference],
            }
            yield self._vary(
                self.repeated, f"extended/weight-{weight}", changes, {"weight": weight}
            )

    def _trials(self) -> Iterator[Experiment]:
        base = self.tuned
        grids = self.study.tune.elsewhere.get(base.dataset, self.study.tune.grids)
        for sampler, grid in sorted(grids.items()):
            if sampler not in base.samplers:
                continue
            keys = sorted(grid)
            for values in product(*(grid[key] for key in keys)):
                changes = {f"models.{key}": value for key, value in zip(keys, values, strict=True)}
                name = "_".join([sampler, *map(str, values)])
                yield self._vary(
                    base, f"tune/{name}", changes, {"sampler": sampler, "changes": changes}
                )

    def _lecture(self) -> Iterator[LectureExperiment]:
        """Its settings are for one data set, so `extended` on any other goes without it."""
        if not (lecture := self.study.lecture):
            return
        check_known("lecture.dataset", [lecture.dataset], self.study.definitions)
        others = sorted(lecture.elsewhere)
        check_known("lecture.elsewhere", others, self.study.definitions.keys() - {lecture.dataset})
        if lecture.dataset != self.repeated.dataset:
            return
        for dataset in [lecture.dataset, *others]:
            lesson, base = lecture.elsewhere.get(dataset, lecture), self._base(dataset)
            written = merge(self._config, self._config["definitions"][dataset])["models"]
            where = "lecture." if lesson is lecture else f"lecture.elsewhere.{dataset}."
            check_lesson(lesson, base.settings.models, written.keys() - base.settings.models, where)
            yield (first := LectureExperiment.on(base, lesson, None))
            for later in list(self._seeds(base))[: lesson.seeds and lesson.seeds - 1]:
                yield LectureExperiment.on(later, lesson, first)

    def _vary(
        self, base: Experiment, name: str, changes: dict[str, Any], labels: dict[str, Any]
    ) -> Experiment:
        where = f"{name.partition('/')[0]}: "
        settings = define(self._config, base.dataset, nest(changes), where)
        earlier = tuple(run for run in self.experiments.values() if run.dataset == base.dataset)
        run = Experiment(self.root, f"{name}/", base.dataset, settings, labels, earlier)
        return self.experiments.setdefault((run.variant, run.dataset), run)
