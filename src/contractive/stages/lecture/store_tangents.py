"""The leading tangents at every training and validation example, for the tangent classifier."""

from pathlib import Path

import numpy as np
import torch

from contractive.evaluation.tangents import stored_tangents
from contractive.jobs.job import Job
from contractive.models.file import Model
from contractive.settings.lecture import Tangents
from contractive.stages.helpers.loading import Examples


def store_tangents(
    job: Job, *, stored: Path, data: Path, trained: Path, settings: Tangents, seed: int
) -> None:
    examples, model = Examples(data, job.device), Model.load(trained, job.device)
    points = torch.cat([examples["train"], examples["valid"]])
    np.save(stored, stored_tangents(model, points, settings, seed).cpu().numpy())
