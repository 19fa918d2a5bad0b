"""What one model's features are like at test examples: their spectrum, saturation and tangents."""

from pathlib import Path

import torch
from safetensors.torch import save_file

from contractive.evaluation.features import describe
from contractive.evaluation.sensitivity import deform
from contractive.evaluation.tangents import captured_share, topical_share
from contractive.jobs.job import Job
from contractive.models.file import Model
from contractive.numerics.random import random_generator, subsample
from contractive.settings.lecture import Features
from contractive.stages.helpers.loading import Examples
from contractive.stages.helpers.probing import probe_error
from contractive.stages.helpers.tables import write_columns

_SHOWN = 4


def feature_spectrum(
    job: Job,
    *,
    spectrum: Path,
    features: Path,
    shown: Path,
    data: Path,
    model: str,
    trained: Path | None = None,
    settings: Features,
    seed: int,
) -> None:
    """With nothing `trained`, the `model` names a linear reference."""
    examples, generator = Examples(data, job.device), random_generator(seed, "tangents")
    train = examples.labelled("train")
    points, classes = (subsample(own, settings.points) for own in examples.labelled("test"))
    stack = Model.load(trained, job.device).network if trained else None
    directions, values, found = describe(
        stack or model, train.examples, points, settings, generator
    )
    measures = {"point": torch.arange(len(points))} | found
    if stack and settings.probe:
        error = probe_error(job, "probe", stack, examples, "test", settings.probe, seed)
        measures["probe_error"] = torch.full([len(points)], error, dtype=torch.float64)
    if shape := examples.description.image_shape:
        moves = deform(points, shape, settings.strength, random_generator(seed, "deform")) - points
        measures["captured"] = captured_share(directions, moves)
    else:
        measures["topical"] = topical_share(directions, classes, train)
    write_columns(features, measures)
    write_columns(spectrum, {"rank": torch.arange(values.shape[1]) + 1, "value": values.mean(0)})
    save_file(
        {
            "points": subsample(points, _SHOWN),
            "tangents": subsample(directions, _SHOWN).contiguous(),
        },
        shown,
    )
