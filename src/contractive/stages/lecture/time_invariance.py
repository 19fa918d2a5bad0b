"""What CAE-2p's term and tangent propagation each add to training, for each example."""

from pathlib import Path

from contractive.evaluation.timing import invariance_costs
from contractive.jobs.job import Job
from contractive.models.file import Model
from contractive.models.labelled import Labelled
from contractive.numerics.random import random_generator, subsample
from contractive.settings.lecture import Tangents
from contractive.settings.stacks import CAE
from contractive.stages.helpers.loading import Examples
from contractive.stages.helpers.tables import write_rows


def time_invariance(
    job: Job, *, data: Path, trained: Path, table: Path, settings: CAE, tangents: Tangents
) -> None:
    """Both ways are costed for the same number of updates: those that CAE-2p had."""
    train = Examples(data, job.device).labelled("train")
    some, generator = (
        Labelled(*(subsample(own, 2560) for own in train)),
        random_generator(0, "time"),
    )
    costs = invariance_costs(Model.load(trained), settings, some, tangents, generator)
    seen = settings.updates * settings.batch_size
    counts = {"invariance": seen, "propagation": seen, "tangents": len(train.labels)}
    write_rows(table, [{"part": n, "seconds": costs[n], "examples": counts[n]} for n in costs])
