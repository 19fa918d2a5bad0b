"""Table 2: each model's sensitivity to the same deformed images, and a linear probe's error."""

from pathlib import Path

from contractive.data.dataset import Description
from contractive.evaluation import sensitivity as measure
from contractive.evaluation.uncertainty import Estimate
from contractive.jobs.job import Job
from contractive.models.file import Model
from contractive.models.stack import Stack
from contractive.numerics.random import random_generator
from contractive.settings.study import Sensitivity
from contractive.stages.helpers.loading import Examples
from contractive.stages.helpers.probing import probe_error
from contractive.stages.helpers.tables import write_rows


def sensitivity(
    job: Job,
    *,
    table: Path,
    by_strength: Path,
    data: Path,
    trained: list[Path],
    settings: Sensitivity,
    part: str,
    seed: int,
) -> None:
    """`part` is the examples to score: `test` for results, `valid` for anything that guides a choice."""
    examples, shape = Examples(data, job.device), Description.load(data).image_shape
    if not shape or "train_labels" not in examples:
        write_rows(table, [])  # the report says why
        write_rows(by_strength, [])
        return
    stacks = {
        name: Model.load(path, job.device).network
        for name, path in zip(settings.models, trained, strict=True)
    }
    stacks = {"pixels": Stack([]), **stacks}
    features = {name: stack.encode(examples[part]) for name, stack in stacks.items()}

    results = []
    for strength in sorted({settings.strength, *settings.other_strengths}):
        moved = measure.deform(
            examples[part], shape, strength, random_generator(seed, "deform", job.device)
        )
        scores = {
            name: measure.sensitivity(features[name], stack.encode(moved), settings.top_share).cpu()
            for name, stack in stacks.items()
        }
        for name, score in scores.items():
            difference, error, count = Estimate.of(score - scores[settings.reference])
            paired = {"difference": difference, "standard_error": error, "rows": count}
            results.append(
                {"model": name, "sensitivity": float(score.mean()), **paired, "strength": strength}
            )
    write_rows(by_strength, results)

    errors = {
        name: probe_error(job, name, stack, examples, part, settings.probe, seed)
        for name, stack in stacks.items()
    }
    stated = [row for row in results if row["strength"] == settings.strength]
    write_rows(table, [row | {"probe_error": errors[str(row["model"])]} for row in stated])
