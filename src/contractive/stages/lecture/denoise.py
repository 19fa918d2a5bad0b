"""Restore a few corrupted test examples, and compare Gaussian noise with a contractive penalty."""

from pathlib import Path

from safetensors.torch import save_file
from torch import Tensor

from contractive.evaluation.expansion import added_error, contraction
from contractive.jobs.job import Job
from contractive.models.corruption import corrupt
from contractive.models.file import Model
from contractive.models.stack import Stack
from contractive.numerics.random import random_generator, subsample
from contractive.stages.helpers.loading import Examples
from contractive.stages.helpers.tables import write_rows


def denoise(
    job: Job,
    *,
    expansion: Path,
    restored: Path,
    data: Path,
    trained: Path,
    noises: list[float],
    points: int,
    draws: int,
    seed: int,
) -> None:
    model, clean = Model.load(trained), subsample(Examples(data, job.device)["test"], points)
    # The added error is a small difference of large ones.
    stack = Stack.from_tensors(
        {name: own.double() for name, own in model.network.state_dict().items()}
    )

    def reconstruct(rows: Tensor) -> Tensor:
        return stack.decode(stack.encode(rows))

    generator, rows = random_generator(seed, "denoise"), []
    for number, point in enumerate(clean.double()):
        norm = contraction(reconstruct, point)
        for noise in sorted({*noises, model.step_size or noises[0]}):
            added = added_error(reconstruct, point, noise, draws, generator)
            rows.append(
                {"point": number, "noise": noise, "added": added, "penalty": noise**2 * norm}
            )
    write_rows(
        expansion, [row | {"corruption": model.chain, "level": model.step_size} for row in rows]
    )

    corrupted = corrupt(clean, model.chain, model.step_size or 0, generator)
    shown = {"clean": clean, "corrupted": corrupted, "restored": reconstruct(corrupted.double())}
    save_file(shown, restored)
