"""An RBM's log-likelihood of the test examples, each input drawn as 0 or 1 by its grey level."""

from pathlib import Path

from contractive.evaluation.likelihood import log_likelihood, log_weights
from contractive.jobs.job import Job
from contractive.models.file import Model
from contractive.numerics.random import bernoulli, random_generator
from contractive.stages.helpers.loading import Examples
from contractive.stages.helpers.tables import write_rows


def anneal(
    job: Job, *, data: Path, trained: Path, table: Path, runs: int, steps: int, seed: int
) -> None:
    examples, model = Examples(data, job.device), Model.load(trained, job.device)
    (layer,), generator = model.network.layers, random_generator(seed, "anneal", job.device)
    binary = bernoulli(examples["test"], random_generator(0, "binary", job.device))
    rates = examples["train"].mean(0).clamp(1e-3, 1 - 1e-3)
    weights = log_weights(layer, rates, runs, steps, generator)
    mean, low, high = log_likelihood(layer, binary, weights, generator)
    own = {key: model.settings[-1][key] for key in ("units", "weight_decay", "persistent")}
    write_rows(table, [own | {"log_likelihood": mean, "low": low, "high": high}])
