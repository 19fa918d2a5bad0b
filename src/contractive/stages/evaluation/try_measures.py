"""Try every measure on samples with known faults."""

from pathlib import Path

from contractive.evaluation import bad_samples
from contractive.jobs.job import Job
from contractive.numerics.random import random_generator
from contractive.stages.helpers.judging import load_scorer
from contractive.stages.helpers.loading import Examples
from contractive.stages.helpers.tables import write_rows

_SAMPLES = 2000


def try_measures(job: Job, *, data: Path, judge: Path, table: Path) -> None:
    examples, generator = Examples(data, job.device), random_generator(0, "faults", job.device)
    scorer, shape = load_scorer(judge, examples, "test"), examples.description.image_shape
    tried = bad_samples.try_measures(scorer, examples.labelled("valid"), shape, _SAMPLES, generator)
    write_rows(
        table,
        [
            {"fault": name, **scores, "caught_by": " ".join(caught)}
            for name, (scores, caught) in tried.items()
        ],
    )
