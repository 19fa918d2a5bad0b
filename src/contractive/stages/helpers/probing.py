"""The error of a linear classifier on a stack's features."""

from contractive.jobs.job import Job
from contractive.models.classifier import Classifier, fit
from contractive.models.labelled import Labelled
from contractive.models.stack import Stack
from contractive.numerics.random import random_generator
from contractive.settings.training import Network
from contractive.stages.helpers.checkpoints import checkpoints
from contractive.stages.helpers.loading import Examples


def probe_error(
    job: Job, name: str, stack: Stack, examples: Examples, part: str, settings: Network, seed: int
) -> float:
    train, valid, scored = (
        Labelled(stack.encode(examples[each]), examples.classes(each))
        for each in ("train", "valid", part)
    )
    generator = random_generator(seed, "probe", job.device)
    initial = Classifier.initial(
        train.examples, settings.units, int(train.labels.max()) + 1, generator
    )
    return fit(initial, train, valid, settings, generator, checkpoints(job, name)).error(scored)
