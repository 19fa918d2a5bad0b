"""Draw and score as many samples as Table 1 has in other ways, to show whether the way matters."""

from functools import partial
from pathlib import Path

from contractive.jobs.job import Job
from contractive.models.file import Model
from contractive.numerics.random import random_generator
from contractive.sampling.protocols import other_protocols
from contractive.settings.sampling import Sampling
from contractive.stages.evaluation.score import parzen_score
from contractive.stages.helpers.judging import load_scorer
from contractive.stages.helpers.loading import Examples, load_samples
from contractive.stages.helpers.tables import chosen_step_size, write_rows


def other_chains(
    job: Job,
    *,
    data: Path,
    judge: Path,
    trained: Path,
    steps: Path | None = None,
    pooled: Path,
    by_chain: Path,
    quality: Path,
    mixing: Path,
    chain: str,
    sampling: Sampling,
    window: int,
    seed: int,
) -> None:
    model, examples = Model.load(trained, job.device), Examples(data, job.device)
    scorer, many = load_scorer(judge, examples, "test"), load_samples(pooled, job.device).float()
    generator = random_generator(seed, "other chains", job.device)
    start = partial(
        model.start,
        chain,
        step_size=chosen_step_size(steps) or model.step_size,
        generator=generator,
    )
    parzens, qualities, visits = [], [], []
    for protocol, number, drawn in other_protocols(start, examples["valid"], sampling, generator):
        label = {"protocol": protocol, "chain": number}
        scores, curve = (
            scorer.score_chain(drawn, many, window) if number else (scorer.score(drawn), {})
        )
        parzens.append(label | parzen_score(drawn, examples))
        qualities.append(label | scores)
        visits += [{"chain": number, "length": n, "classes": own} for n, own in curve.items()]
    write_rows(by_chain, parzens)
    write_rows(quality, qualities)
    write_rows(mixing, visits)
