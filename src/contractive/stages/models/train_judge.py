"""Train the classifier on whose features samples are judged."""

from pathlib import Path

from safetensors.torch import save_file

from contractive.evaluation.pca import Principal
from contractive.evaluation.quality import Scorer
from contractive.evaluation.strays import Reference
from contractive.jobs.job import Job
from contractive.models.judge import fit
from contractive.numerics.random import random_generator
from contractive.settings.judge import JudgeNetwork
from contractive.stages.helpers.checkpoints import checkpoints
from contractive.stages.helpers.loading import Examples
from contractive.stages.helpers.tables import write_rows

_GAUSSIAN_SAMPLES = 5000


def train_judge(
    job: Job, *, data: Path, judge: Path, summary: Path, settings: JudgeNetwork
) -> None:
    """It has one seed whatever the study's, so that all runs are measured by the same judge."""
    examples, generator = Examples(data, job.device), random_generator(0, "judge", job.device)
    train, valid = examples.labelled("train"), examples.labelled("valid")
    trained = fit(
        train, valid, examples.description.image_shape, settings, generator, checkpoints(job)
    )
    # Every search needs the limits on strays and the Gaussian's distance, so they are found once.
    reference = Reference(*train, valid.examples)
    drawn = Principal(train.examples).draw(_GAUSSIAN_SAMPLES, train.examples.shape[1], generator)
    gaussian = Scorer(trained, reference, train.examples, *valid).frechet(drawn)["frechet"]
    extras = {"limits": reference.limits, "gaussian": drawn.new_tensor(gaussian)}
    save_file(trained.tensors() | extras, judge)
    classes = len(trained.layers[-1][1])
    write_rows(summary, [{"classes": classes, "validation_error": trained.error(valid)}])
