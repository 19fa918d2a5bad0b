"""The paired difference in error between every two classifiers of each task."""

from collections.abc import Sequence
from itertools import permutations
from pathlib import Path

import numpy as np

from contractive.evaluation.uncertainty import Estimate
from contractive.jobs.job import Job
from contractive.stages.helpers.tables import write_rows


def paired_errors(
    job: Job, *, mistakes: Sequence[Path] = (), paired: Path, names: list[tuple[str, str]]
) -> None:
    """Over the draws of labels where there are several, and else over the test examples."""
    tasks: dict[str, dict[str, np.ndarray]] = {}
    for (labels, name), path in zip(names, mistakes, strict=True):
        tasks.setdefault(labels, {})[name] = 100.0 * np.load(path)
    rows = []
    for labels, wrong in tasks.items():
        for model, reference in permutations(wrong, 2):
            gaps = wrong[model] - wrong[reference]
            several = len(gaps) > 1
            estimate = Estimate.of(gaps.mean(1) if several else gaps[0])
            units = "draws of labels" if several else "test examples"
            pair = {"labels": labels, "model": model, "reference": reference}
            rows.append(pair | estimate._asdict() | {"units": units})
    write_rows(paired, rows)
