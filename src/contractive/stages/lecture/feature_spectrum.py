"""What one model's features are like at test examples: their spectrum, saturation and tangents."""

from pathlib import Path

import torch
from safetensors.torch import save_file

from contractive.data.dataset import Description
from contractive.evaluation import pca
from contractive.evaluation.sensitivity import deform
from contractive.evaluation.spectrum import effective_dimension, jacobian, saturated_share
from contractive.evaluation.tangents import captured_share, tangents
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
    """With nothing `trained`, the `model` is `pca` or `local_pca`."""
    examples, count = Examples(data, job.device), settings.tangents
    points = subsample(examples["test"], settings.points)
    measures, values = {"point": torch.arange(len(points))}, torch.empty(len(points), 0)
    if trained:
        stack = Model.load(trained, job.device).network
        directions, _ = tangents(stack, points, count, random_generator(seed, "tangents"))
        values = torch.stack([torch.linalg.svdvals(jacobian(stack, x).float()) for x in points])
        measures["saturated"] = saturated_share(stack.encode(points))
        error = probe_error(job, "probe", stack, examples, "test", settings.probe, seed)
        measures["probe_error"] = torch.full([len(points)], error, dtype=torch.float64)
    elif model == "pca":  # A linear encoder is its own Jacobian, the same at every point.
        encoder = pca.components(subsample(examples["train"], 10_000), settings.variance)
        directions = encoder[:count].expand(len(points), -1, -1)
        values = torch.linalg.svdvals(encoder).expand(len(points), -1)
    else:
        directions = pca.local_tangents(examples["train"], points, count, settings.neighbours)

    if values.numel():
        measures["dimension"] = effective_dimension(values)
    if shape := Description.load(data).image_shape:
        moves = deform(points, shape, settings.strength, random_generator(seed, "deform")) - points
        measures["captured"] = captured_share(directions, moves)
    write_columns(features, measures)
    write_columns(spectrum, {"rank": torch.arange(values.shape[1]) + 1, "value": values.mean(0)})
    save_file(
        {
            "points": subsample(points, _SHOWN),
            "tangents": subsample(directions, _SHOWN).contiguous(),
        },
        shown,
    )
