"""A later seed's samples, drawn and scored as the first's are. No picture shows them, so they go."""

from pathlib import Path
from typing import Any

from contractive.jobs.job import Job
from contractive.settings.sampling import ChainLength
from contractive.stages.evaluation.sample_quality import sample_quality
from contractive.stages.evaluation.score import score
from contractive.stages.sampling.control import control
from contractive.stages.sampling.sample import sample


def repeat(
    job: Job,
    *,
    data: Path,
    judge: Path,
    trained: Path | None = None,
    steps: Path | None = None,
    headline: Path,
    by_chain: Path,
    quality: Path,
    mixing: Path,
    kind: str,
    length: ChainLength,
    window: int,
    seed: int,
) -> None:
    """`kind` is the chain of the `trained` model, or else a control."""
    drawn: dict[str, Any] = {"samples": job.scratch / "samples.npy"}
    if trained:
        drawn["pooled"] = job.scratch / "pooled.npy"
        sample(job, trained=trained, steps=steps, chain=kind, length=length, seed=seed, **drawn)
    else:
        own: dict[str, Any] = {"sizes": job.scratch / "sizes.csv", "size": length.samples}
        control(job, data=data, judge=judge, kind=kind, seed=seed, **own, **drawn)
    samples = drawn["samples"]
    score(job, data=data, samples=samples, steps=steps, headline=headline, by_chain=by_chain)
    sample_quality(
        job, data=data, judge=judge, quality=quality, mixing=mixing, window=window, **drawn
    )
