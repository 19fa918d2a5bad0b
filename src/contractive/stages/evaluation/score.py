"""Table 1: the test examples' Parzen log-likelihood under each set of a sampler's samples."""

from pathlib import Path

import torch

from contractive.data.dataset import Role
from contractive.evaluation.parzen import best_bandwidth, log_likelihood
from contractive.evaluation.uncertainty import Estimate
from contractive.jobs.job import Job
from contractive.stages.helpers.loading import Examples, load_chains
from contractive.stages.helpers.tables import chosen_row, chosen_step_size, write_rows


def score(
    job: Job,
    *,
    headline: Path,
    by_chain: Path,
    data: Path,
    samples: Path,
    others: Path | None = None,
    steps: Path | None = None,
) -> None:
    examples = Examples(data, job.device)
    results = []
    for protocol, sets in load_chains(samples, others, job.device).items():
        for number, drawn in enumerate(map(torch.Tensor.float, sets)):
            bandwidth, _ = best_bandwidth(drawn, examples["valid"])
            scores = log_likelihood(drawn, examples["test"], bandwidth)
            if "folds" in examples:
                scores = torch.stack(
                    [scores[fold == Role.TEST].mean() for fold in examples["folds"].T]
                )
            mean, error, _ = Estimate.of(scores.cpu())
            result = {"bandwidth": bandwidth, "log_likelihood": mean, "standard_error": error}
            results.append({"protocol": protocol, "chain": number, "samples": len(drawn)} | result)
    write_rows(by_chain, results)
    first = {key: results[0][key] for key in (*result, "samples")}
    marked = steps is not None and chosen_row(steps)["too_many_strays"] == "True"
    write_rows(
        headline, [{"step_size": chosen_step_size(steps), **first, "too_many_strays": marked}]
    )
