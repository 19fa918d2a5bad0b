"""The arguments of the stages that need more than a line in their rule."""

from pathlib import Path
from typing import Any

from contractive.settings.lecture import Labels, Schedule
from contractive.study.experiment import Experiment
from contractive.study.jobs import Module
from contractive.study.lecture import LectureExperiment
from contractive.study.plan import Plan

Arguments = dict[str, Any]

_LEARNERS = {
    "cae": "contractive.models.cae",
    "dae": "contractive.models.dae",
    "rbm": "contractive.models.rbm",
    "calibration": "contractive.sampling.calibration",
}
_EVIDENCE = ["datasets", "arrivals", "chains", "mixing", "sensitivity", "classification", "ranks"]
_LECTURE_EVIDENCE = ["features", "paired", "expansions", "scores", "langevin"]


def prepare(run: Experiment) -> Arguments:
    data = run.settings.data
    reader = Module("contractive.data." + ("own.reader" if data.reader == "own" else data.reader))
    return dict(reader=reader, settings=data, dataset=run.dataset, content=run.content)


def train(run: Experiment, model: str) -> Arguments:
    own = run.settings.models[model]
    return dict(
        learner=Module(_LEARNERS[own.kind]),
        data=run.data,
        below=run.trained(own.below),
        model=own,
        chain=run.sampler(model).chain,
        contractions=run.contraction(model),
        seed=run.settings.seed,
    )


def chain(run: Experiment, sampler: str) -> Arguments:
    return dict(
        data=run.data,
        trained=run.trained(run.sampler(sampler).model),
        chain=run.sampler(sampler).chain,
        sampling=run.settings.sampling,
        seed=run.settings.seed,
    )


def samples(run: Experiment, sampler: str) -> Arguments:
    return dict(data=run.data, samples=run.samples(sampler), others=run.other_samples(sampler))


def classify(run: Experiment, model: str) -> Arguments:
    """The baselines start at random: the MLP has the shape of the last pre-trained model."""
    settings = run.settings.classification
    assert settings
    return dict(
        trained=run.trained(model) if model in settings.models else None,
        units=run.units(settings.models[-1] if model == "mlp" else model),
        data=run.data,
        settings=settings,
        seed=run.settings.seed,
    )


def fine_tune(run: LectureExperiment, labels: str, model: str) -> Arguments:
    task = run.tasks[labels]
    own = task.classifiers[model]
    assert own.kind == "network"
    return _contest(run, labels) | dict(
        trained=run.trained(own.model) if own.pretrained else None,
        units=run.units(own.model),
        tangents=run.folder / "tangents.npy" if any(own.tangent_weights) else None,
        unlabelled=own.unlabelled,
        smoothing=own.smoothing,
        schedule=task.model_dump(include=set(Schedule.model_fields)),
        trials=own.trials,
    )


def fit_baseline(run: LectureExperiment, labels: str, model: str) -> Arguments:
    return _contest(run, labels) | dict(baseline=run.tasks[labels].classifiers[model])


def _contest(run: LectureExperiment, labels: str) -> Arguments:
    return dict(
        data=run.data,
        count=None if labels == "all" else int(labels),
        labels=run.tasks[labels].model_dump(include=set(Labels.model_fields)),
        seed=run.settings.seed,
    )


def pair(run: LectureExperiment) -> Arguments:
    def files(labels: str) -> dict[str, Path]:
        places = run.classifiers(labels)
        return {name: run.folder / "mistakes" / f"{places[name]}.npy" for name in places}

    return dict(mistakes={labels: files(labels) for labels in run.tasks})


def pick_best(plan: Plan) -> Arguments:
    trials: dict[str, list[tuple[dict[str, Any], Path]]] = {}
    for run in plan.trials:
        sampler = run.labels["sampler"]
        trials.setdefault(sampler, []).append((run.labels["changes"], run.part("steps", sampler)))
    limit = plan.tuned.settings.step_search.max_strays
    return dict(dataset=plan.tuned.dataset, trials=trials, max_strays=limit)


def judge_claims(plan: Plan, scope: Path) -> Arguments:
    names = _EVIDENCE + (_LECTURE_EVIDENCE if scope != plan.root and plan.lecture else [])
    tables = {name: scope / "tables" / f"{name}.csv" for name in names}
    return dict(tables=tables, rules=plan.study.verdicts)


def illustrate(plan: Plan) -> Arguments:
    shown = {"cae2", "cae2_calibrated", "dae_walkback", "dbn2"}
    runs = [plan.repeated, *plan.lecture]
    chains = {name: run.samples(name) for run in runs for name in run.samplers if name in shown}
    return dict(data=plan.repeated.data, samples=chains)
