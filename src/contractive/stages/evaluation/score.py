"""Table 1: the test examples' Parzen log-likelihood under a sampler's samples."""

from pathlib import Path
from typing import Any

import torch

from contractive.data.dataset import Role
from contractive.evaluation.parzen import best_bandwidth, log_likelihood
from contractive.evaluation.uncertainty import Estimate
from contractive.jobs.job import Job
from contractive.stages.helpers.loading import Examples, load_samples
from contractive.stages.helpers.tables import chosen_row, chosen_step_size, write_rows


def score(
    job: Job,
    *,
    data: Path,
    samples: Path,
    steps: Path | None = None,
    headline: Path,
    by_chain: Path,
) -> None:
    scores = parzen_score(load_samples(samples, job.device), Examples(data, job.device))
    write_rows(by_chain, [{"protocol": "one chain", "chain": 0} | scores])
    chosen = chosen_row(steps) if steps else {"too_many_strays": False, "acceptable": True}
    marks = {key: chosen[key] for key in ("too_many_strays", "acceptable")}
    write_rows(headline, [{"step_size": chosen_step_size(steps)} | scores | marks])


def parzen_score(samples: torch.Tensor, examples: Examples) -> dict[str, Any]:
    """The standard error is across the test examples or, if the data has them, across its folds."""
    bandwidth, _ = best_bandwidth(samples, examples["valid"])
    scores = log_likelihood(samples, examples["test"], bandwidth)
    if "folds" in examples:
        scores = torch.stack([scores[fold == Role.TEST].mean() for fold in examples["folds"].T])
    mean, error, _ = Estimate.of(scores.cpu())
    return {
        "bandwidth": bandwidth,
        "log_likelihood": mean,
        "standard_error": error,
        "samples": len(samples),
    }
