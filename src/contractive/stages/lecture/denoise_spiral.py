"""Learn the spiral's score at one level of noise, measure its error, and sample with it."""

import math
from functools import partial
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor

from contractive.evaluation import spiral
from contractive.evaluation.mixing import autocorrelation_times
from contractive.jobs.job import Job
from contractive.models.score import fit
from contractive.numerics.random import normal, random_generator
from contractive.sampling.chains import collect
from contractive.sampling.langevin import Score, langevin_chain
from contractive.settings.lecture import Spiral
from contractive.stages.helpers.checkpoints import checkpoints
from contractive.stages.helpers.tables import write_columns, write_rows

_TEST_POINTS, _SECTIONS = 2000, 50


def denoise_spiral(
    job: Job,
    *,
    errors: Path,
    chains: Path,
    drawn: Path,
    noise: float,
    settings: Spiral,
    seed: int,
) -> None:
    generator = random_generator(seed, "spiral")
    rows, test = spiral.draw(settings.rows, generator), spiral.draw(_TEST_POINTS, generator)
    learned = fit(rows, noise, settings.network, generator, checkpoints(job)).score
    exact = partial(spiral.score, noise=noise)
    noisy = test + noise * normal(test.shape, generator)
    columns = {
        "point": torch.arange(len(test)),
        "error": _relative_error(learned(test), spiral.score(test)),
        "bias": _relative_error(exact(test), spiral.score(test)),
        "noisy_error": _relative_error(learned(noisy), exact(noisy)),
    }
    write_columns(errors, columns)

    langevin, deviation = settings.langevin, math.hypot(spiral.DEVIATION, noise)
    states = {}
    scores: dict[str, Score] = {"learned": learned, "exact": exact}
    for name, score in scores.items():
        chain = langevin_chain(
            score,
            noisy[: langevin.chains],
            langevin.step * deviation,
            langevin.quadrature,
            generator,
        )
        states[name] = collect(chain, langevin.steps)
    write_rows(
        chains,
        [{"score": name} | row for name in states for row in _describe(states[name], deviation)],
    )
    side = torch.linspace(-0.65, 0.65, 41)
    grid = torch.cartesian_prod(side, side)
    grid = grid[spiral.locate(grid)[0] < 3 * deviation]  # elsewhere the denoiser has seen nothing
    field = {"grid": grid, "field": noise**2 * learned(grid)}
    save_file(field | {"data": test, "chain": states["learned"][0].clone()}, drawn)


def _relative_error(estimate: Tensor, truth: Tensor) -> Tensor:
    """Each point's squared error, over the mean squared size of the truth."""
    return (estimate - truth).square().sum(1) / truth.square().sum(1).mean()


def _describe(chains: Tensor, deviation: float) -> list[dict[str, float]]:
    distances, places = map(torch.stack, zip(*map(spiral.locate, chains), strict=True))
    times = autocorrelation_times(places[..., None])
    return [
        {
            "chain": number,
            "acceptance": float(states.diff(dim=0).any(1).double().mean()),
            "spread": float(distances[number].square().mean().sqrt()) / deviation,
            "visited": len((places[number] * _SECTIONS).long().unique()) / _SECTIONS,
            "autocorrelation_time": float(times[number]),
        }
        for number, states in enumerate(chains)
    ]
