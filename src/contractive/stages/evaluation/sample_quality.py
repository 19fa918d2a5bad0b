"""Measure the quality of a sampler's samples and, if they are a chain's, how it mixes."""

from pathlib import Path

from contractive.jobs.job import Job
from contractive.stages.helpers.judging import load_scorer
from contractive.stages.helpers.loading import Examples, load_samples
from contractive.stages.helpers.tables import write_rows


def sample_quality(
    job: Job,
    *,
    data: Path,
    judge: Path,
    samples: Path,
    pooled: Path | None = None,
    quality: Path,
    mixing: Path,
    window: int,
) -> None:
    """Only a chain has `pooled` states."""
    scorer = load_scorer(judge, Examples(data, job.device), "test")
    drawn = load_samples(samples, job.device)
    if pooled:
        scores, curve = scorer.score_chain(drawn, load_samples(pooled, job.device).float(), window)
    else:
        scores, curve = scorer.score(drawn), {}
    write_rows(quality, [{"protocol": "one chain", "chain": 0} | scores])
    write_rows(mixing, [{"chain": 0, "length": n, "classes": own} for n, own in curve.items()])
