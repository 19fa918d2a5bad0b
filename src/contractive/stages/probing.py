"""The error of a linear classifier on a stack's features."""

from contractive.models.classifier import Classifier, Labelled, fit
from contractive.models.stack import Stack
from contractive.numerics.random import random_generator
from contractive.settings.training import Network
from contractive.stages.checkpoints import checkpoints
from contractive.stages.job import Job
from contractive.stages.loading import Rows


def probe_error(
    job: Job, name: str, stack: Stack, rows: Rows, part: str, settings: Network, seed: int
) -> float:
    train, valid, scored = (
        Labelled(stack.encode(rows[each]), rows.classes(each)) for each in ("train", "valid", part)
    )
    generator = random_generator(seed, "probe", job.device)
    initial = Classifier.initial(
        train.examples, settings.units, int(train.labels.max()) + 1, generator
    )
    return fit(initial, train, valid, settings, generator, checkpoints(job, name)).error(scored)
