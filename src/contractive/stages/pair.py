"""The paired difference in error between every two classifiers of each task."""

from itertools import permutations
from pathlib import Path

import numpy as np

from contractive.evaluation.uncertainty import Estimate
from contractive.stages.job import Job
from contractive.stages.tables import write_rows


def pair(job: Job, paired: Path, /, *, mistakes: dict[str, dict[str, Path]]) -> None:
    """Over the draws of labels where there are several, and else over the test rows."""
    rows = []
    for labels, files in mistakes.items():
        wrong = {name: 100.0 * np.load(path) for name, path in files.items()}
        for model, reference in permutations(wrong, 2):
            gaps = wrong[model] - wrong[reference]
            several = len(gaps) > 1
            estimate = Estimate.of(gaps.mean(1) if several else gaps[0])
            units = "draws of labels" if several else "test rows, one seed"
            names = {"labels": labels, "model": model, "reference": reference}
            rows.append(names | estimate._asdict() | {"units": units})
    write_rows(paired, rows)
