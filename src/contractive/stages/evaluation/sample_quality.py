"""Measure the quality and the mixing of each set of a sampler's samples."""

from pathlib import Path

from contractive.evaluation.mixing import autocorrelation_times, mixing_curve
from contractive.jobs.job import Job
from contractive.stages.helpers.judging import load_scorer
from contractive.stages.helpers.loading import Examples, load_chains, load_samples
from contractive.stages.helpers.tables import (
    write_rows,
)


def sample_quality(
    job: Job,
    *,
    data: Path,
    judge: Path,
    samples: Path,
    pooled: Path | None = None,
    others: Path | None = None,
    quality: Path,
    mixing: Path,
    window: int,
) -> None:
    """Only a chain has `pooled` states, and only a chain's mixing is measured."""
    scorer = load_scorer(judge, Examples(data, job.device), "test")
    qualities, visits = [], []
    for protocol, number, drawn in load_chains(samples, others, job.device):
        inspection, time = scorer.reference.inspect(drawn), None
        if pooled and protocol == "one chain":
            centre = scorer.judge.describe(load_samples(pooled, job.device).float()).classes.mean(0)
            time = float(autocorrelation_times(scorer.judge.describe(drawn).classes[None], centre))
            curve = mixing_curve(*inspection, window)
            visits += [{"chain": number, "length": n, "classes": curve[n]} for n in curve]
        scores = scorer.score(drawn, inspection)
        qualities.append(
            {"protocol": protocol, "chain": number, **scores, "autocorrelation_time": time}
        )
    write_rows(quality, qualities)
    write_rows(mixing, visits)
