"""What a job is expected to cost: its seconds, for the time left, and the memory that it must have."""

from collections.abc import Mapping
from itertools import pairwise

from safetensors import SafetensorError, safe_open

from contractive.study.checks import ConfigError
from contractive.study.experiment import Experiment
from contractive.study.lecture import LectureExperiment

_PRODUCTS_PER_SECOND = 45e9  # multiply-adds of one thread; a run corrects this by its own pace
_STEP_SECONDS = 4e-4  # of an update or of a chain's step, beyond its products
_FLAT_SECONDS = {
    "chapter": 4,
    "report": 3,
    "denoise_spiral": 15,
    "stationary": 30,
    "judge_claims": 0.5,
}
_SHAPES = {
    "mnist": (50_000, 784),
    "silhouettes": (4_100, 784),
    "fer2013": (19_000, 2304),
    "tfd": (96_000, 2304),
    "covertype": (500_000, 54),
    "cifar10": (18_000, 3072),
    "reuters": (6_000, 2000),
    "digits": (1_100, 64),
}


def seconds(rule: str, run: Experiment | None, keys: Mapping[str, str]) -> float:
    """On one thread. `keys` are the job's wildcards."""
    if not run:
        return _FLAT_SECONDS.get(rule, 0.1)
    settings, (count, width) = run.settings, _shape(run) or (10_000, 256)
    name, samples = keys.get("model") or keys.get("sampler", ""), settings.sampling.samples
    steps, held_out = samples + settings.sampling.burn_in, min(count // 3, 10_000)

    def loop(steps: float, batch: float, weights: float) -> float:
        # Under a dozen examples, a product waits for its weights to come from memory.
        return steps * (_STEP_SECONDS + max(batch, 12) * weights / _PRODUCTS_PER_SECOND)

    def layers(model: str) -> list[int]:
        return [a * b for a, b in pairwise([width, *run.units(model)])] or [
            (10 if model == "linear" else 1000) * width
        ]

    def chain(sampler: str) -> float:
        own = run.sampler(sampler)
        return (3.5 if own.chain == "jacobian" else 2) * sum(layers(own.model))

    def training(model: str) -> float:
        own = settings.models[model]
        return loop(own.updates, own.batch_size, own.products * layers(model)[-1])

    match rule:
        case "train":
            return training(name)
        case "choose_regulariser" if search := settings.contraction_search:
            return len(search.shares) * loop(search.updates, 200, 5 * sum(layers(search.model)))
        case "choose_step":
            return loop(2 * samples / 24, 24 * (settings.step_search.fine + 2), chain(name))
        case "sample":
            return loop(steps, 1, chain(name)) + loop(settings.sampling.burn_in, 40, chain(name))
        case "other_chains":
            scoring = loop(1, samples, 2 * (settings.sampling.chains + 1) * held_out * width)
            return loop(steps, 1, chain(name)) + loop(steps / 9, 100, chain(name)) + scoring
        case "repeat":
            parts = "sample" if run.sampled(name) else "control", "score", "sample_quality"
            return sum(seconds(part, run, keys) for part in parts)
        case "converge":
            return loop(settings.convergence.steps, 3 * settings.convergence.chains, chain(name))
        case "score" | "sample_quality":
            return loop(1, samples, held_out * width)
        case "control" if name in {"kmeans", "low_rank", "gmm"}:
            return loop(1, samples, 7 * held_out * width)
        case "train_judge" | "try_measures":
            return loop(settings.judge.updates, settings.judge.batch_size, 2000 * width)
        case "sensitivity" if own := settings.sensitivity:
            weights = sum(sum(layers(model)) for model in own.models)
            return loop(1, 3 * count, weights) + loop(5 * own.probe.updates, 256, 30_000)
        case "classify" if tuned := settings.classification:
            updates = 4 * len(tuned.learning_rates) * len(tuned.dropouts) * tuned.updates
            return loop(
                updates,
                tuned.batch_size,
                3 * sum(layers(tuned.models[-1] if name == "mlp" else name)),
            )
        case "fine_tune" if isinstance(run, LectureExperiment):
            task = run.tasks[keys["labels"]]
            network = task.classifiers[name]
            assert network.kind == "network"
            products = (6 if any(network.tangent_weights) else 3) * sum(layers(network.model))
            fits = (
                not task.refit if run.searched(keys["labels"], name) else len(network.trials)
            ) + task.refit
            return loop(task.draws * fits * task.updates, task.batch_size, products)
        case "store_tangents" if isinstance(run, LectureExperiment) and (
            tangents := run.lesson.tangents
        ):
            return loop(1, count, 12 * tangents.count * sum(layers(name)))
        case "fit_baseline" | "anneal" | "vary_levels" | "follow_classes":
            return loop(1, count, 3 * held_out * width)
    return 0.1 + count * width / 2e7


def check_memory(rule: str, run: Experiment, keys: Mapping[str, str], available: int) -> None:
    """Refuse a job whose largest arrays alone exceed the `available` bytes."""
    settings, (count, width) = run.settings, _shape(run) or (100, 2)  # users' data is no smaller
    sampling, sizes = settings.sampling, {}
    if rule in {"sample", "other_chains", "choose_step", "control", "repeat"}:
        sizes["sampling.samples"] = sampling.samples * (sampling.chains + 2) * width
        sizes["sampling.many_chains"] = 8 * sampling.many_chains * width
    elif rule == "choose_regulariser" and (search := settings.contraction_search):
        sizes["contraction_search.samples"] = search.samples * search.fine * width
    elif rule == "train_judge":
        sizes["judge.units"] = 4 * sum(a * b for a, b in pairwise([width, *settings.judge.units]))
    elif rule == "train" and (units := run.units(keys["model"])):
        *_, inputs, outputs = width, *units  # its weights, their gradient and Adam's two moments
        sizes[f"models.{keys['model']}.units"] = inputs * (4 * outputs + count)
    for key, floats in sizes.items():
        if 4 * floats > available:
            raise ConfigError(
                key,
                f"needs at least {4 * floats / 1e9:,.0f} GB of memory on {run.dataset}, "
                f"and this machine has {available / 1e9:,.0f} GB",
            )


def _shape(run: Experiment) -> tuple[int, int] | None:
    """Of the training examples, if it is known yet."""
    if shape := _SHAPES.get(run.settings.data.reader):
        return shape
    try:
        with safe_open(run.data, "np") as file:
            count, width = file.get_slice("train").get_shape()
    except (OSError, SafetensorError):
        return None
    return count, width
