"""Every measure of anyone's samples, by the functions that fill a study's tables."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from contractive.api.inputs import InputError, check_device, check_shape, read
from contractive.api.units import check_units, least_magnitude
from contractive.data.dataset import Description, hold_out
from contractive.data.own.classes import UNLABELLED, number_classes
from contractive.data.own.files import naming
from contractive.data.own.names import listing
from contractive.data.own.samples import MIN_SAMPLES, as_samples, read_samples
from contractive.data.own.split import MIN_TRAINING_EXAMPLES
from contractive.data.scaling import fit_robust_scaling, to_unit_range
from contractive.evaluation.quality import Scorer, Scores
from contractive.evaluation.strays import Reference
from contractive.models import judge
from contractive.numerics.random import random_generator
from contractive.settings.judge import JudgeNetwork
from contractive.stages.evaluation.score import parzen_score
from contractive.stages.helpers.judging import load_scorer
from contractive.stages.helpers.loading import Examples

_DATA, _JUDGE = "data.safetensors", "judge.safetensors"
_VALID_SHARE, _MOST_VALID = 0.15, 10_000
_EXAMPLES_PER_UPDATE, _JUDGE_UPDATES = 10, (400, 3000)


def score(
    study: Path | str, samples: Path | str, *, dataset: str | None = None, raw_units: bool = False
) -> Scores:
    """The measures of a file of samples, against a finished study's data and by its judge."""
    folder = _dataset_folder(Path(study), dataset)
    examples = Examples(folder / _DATA, "cpu")
    x = read_samples(Path(samples), examples.description, examples["valid"].shape[1], raw_units)
    return _measures(torch.from_numpy(x), examples, load_scorer(folder / _JUDGE, examples, "test"))


def evaluate(
    samples: ArrayLike,
    *,
    train: ArrayLike,
    test: ArrayLike,
    labels: ArrayLike | None = None,
    seed: int = 0,
    device: str = "cpu",
) -> Scores:
    """The measures of `samples` against `test`, all in the data's units.

    The judge learns the `labels` of `train`, or else its k-means clusters. A random part of
    `train` stops that training, and sets the Parzen bandwidth and the limits on strays.
    """
    check_device(device)
    known = read("the training examples", train)
    real = read("the test examples", test, known.columns)
    (count, width), shape = known.examples.shape, known.image_shape
    check_shape("the test examples", real, "the training examples", width, shape)
    if count < MIN_TRAINING_EXAMPLES or len(real.examples) < MIN_SAMPLES or width < 2:
        raise InputError(
            f"the measures need {MIN_TRAINING_EXAMPLES} training examples, {MIN_SAMPLES} test "
            f"examples and 2 features, and there are {count}, {len(real.examples)} and {width}"
        )
    scaling = fit_robust_scaling(known.examples, by_column=shape is None)
    usual = scaling | {"least_magnitude": least_magnitude(known.examples)}
    check_units("the test examples", real.examples, usual, images=bool(shape))
    drawn = read("the samples", samples, known.columns)
    with naming("the array of samples"):
        x = as_samples(drawn, Description(shape, scaling), width, raw_units=True)

    scaled, arrays = to_unit_range(known.examples, scaling), {}
    classes = None if labels is None else _class_numbers(labels, count)
    split = hold_out(count, min(round(_VALID_SHARE * count), _MOST_VALID), seed)
    for part, indices in zip(("train", "valid"), split, strict=True):
        arrays[part] = scaled[indices]
        if classes is not None:
            arrays[f"{part}_labels"] = classes[indices]
    arrays["test"] = to_unit_range(real.examples, scaling)
    examples = _InMemory(Path(), device, arrays)
    scorer = _train_scorer(examples, shape, seed)
    return _measures(torch.from_numpy(x).to(device), examples, scorer)


def _measures(samples: Tensor, examples: Examples, scorer: Scorer) -> Scores:
    return parzen_score(samples, examples) | scorer.score(samples)


@dataclass(frozen=True)
class _InMemory(Examples):
    arrays: dict[str, np.ndarray]

    def __getitem__(self, name: str) -> Tensor:
        return torch.from_numpy(self.arrays[name]).to(self.device)

    def __contains__(self, name: str) -> bool:
        return name in self.arrays


def _train_scorer(examples: Examples, image_shape: list[int] | None, seed: int) -> Scorer:
    """Its judge is that of the paper's study, with fewer updates for fewer examples."""
    train, valid = examples.labelled("train"), examples.labelled("valid")
    updates = int(np.clip(len(train.examples) // _EXAMPLES_PER_UPDATE, *_JUDGE_UPDATES))
    settings = JudgeNetwork(units=[256, 64], dropout=0.2, updates=updates, learning_rate=2e-3)
    generator = random_generator(seed, "judge", examples.device)
    with torch.enable_grad():
        trained = judge.fit(train, valid, image_shape, settings, generator)
    # Copies of the validation examples are copies too, since the generator may have learnt them.
    seen = torch.cat([train.examples, valid.examples])
    return Scorer(trained, Reference(*train, valid.examples), seen, examples["test"], None)


def _class_numbers(labels: Any, count: int) -> np.ndarray:
    given = np.asarray(labels.cpu() if isinstance(labels, Tensor) else labels)
    if given.shape not in {(count,), (count, 1)}:
        raise InputError(
            f"the labels have the shape {given.shape}: give one for each of the {count} "
            "training examples"
        )
    text = given.ravel().astype(str)
    classes = number_classes(np.where(np.isin(text, ["nan", "None", "<NA>"]), "", text))
    if (classes.numbers == UNLABELLED).any():
        raise InputError("some labels are missing: fill them in, or give no labels")
    if not 2 <= len(classes.counts) <= count // 2:
        raise InputError(
            f"the labels name {len(classes.counts)} classes among {count} examples: "
            "give at least two classes that recur, or no labels"
        )
    return classes.numbers


def _dataset_folder(study: Path, dataset: str | None) -> Path:
    names = [own.parent.name for own in sorted(study.glob(f"*/{_DATA}"))]
    if not (names := [name for name in names if (study / name / _JUDGE).is_file()]):
        raise InputError(
            f"{study} holds no {_DATA} and {_JUDGE} of any data set: "
            "give the folder of a study that has run here, such as results/demo"
        )
    if dataset not in names and (dataset or len(names) > 1):
        raise InputError(f"{study} has {listing(names)}: name one of them with --dataset")
    return study / (dataset or names[0])
