"""The judge of a data set's samples, and the searches that it decides."""

from collections.abc import Sequence
from dataclasses import asdict, fields
from functools import partial
from pathlib import Path
from typing import Any

from safetensors.torch import load_file
from torch import Generator

from contractive.evaluation.quality import Scorer
from contractive.evaluation.step_search import Search, Trial
from contractive.evaluation.strays import Reference
from contractive.models.file import Model
from contractive.models.judge import Judge
from contractive.sampling.chains import step_size_for
from contractive.settings.sampling import ChainLength, StepSearch
from contractive.settings.stacks import SEARCHED_CHAINS
from contractive.stages.helpers.loading import Examples


def load_judge(path: Path, examples: Examples) -> Judge:
    tensors = load_file(path, examples.device)
    del tensors["limits"], tensors["gaussian"]
    return Judge.from_tensors(tensors, examples.description.image_shape)


def load_scorer(judge: Path, examples: Examples, part: str) -> Scorer:
    """It compares samples with `part`: `valid` for any choice, and `test` for the results."""
    train, limits = examples.labelled("train"), load_file(judge, examples.device)["limits"]
    reference = Reference(*train, examples["valid"], limits)
    return Scorer(load_judge(judge, examples), reference, train.examples, *examples.labelled(part))


class Selection:
    """Searches on validation examples, in which a sampler has to beat the Gaussian."""

    def __init__(self, judge: Path, examples: Examples, settings: StepSearch) -> None:
        self.scorer, self.settings = load_scorer(judge, examples, "valid"), settings
        self.gaussian = float(load_file(judge)["gaussian"])

    def search(
        self, model: Model, chain: str, length: ChainLength, generator: Generator
    ) -> tuple[list[Trial], Trial]:
        """Every trial of the chain's step size, and the chosen one."""
        unit, start = None, partial(model.start, chain, generator=generator)
        if chain in SEARCHED_CHAINS:
            unit = step_size_for(1, chain, model.network, self.scorer.held_out)
        least = model.network.least_step if chain == "jacobian" else 0
        return Search(
            start, unit, self.scorer, self.gaussian, length, self.settings, generator, least
        ).run()

    def rows(self, trials: Sequence[Trial], chosen: Trial) -> list[dict[str, Any]]:
        limit = self.settings.max_strays
        return [
            asdict(trial)
            | {
                "gaussian": self.gaussian,
                "too_many_strays": trial.strays > limit,
                "acceptable": trial.acceptable(limit, self.gaussian),
                "chosen": trial is chosen,
            }
            for trial in trials
        ]


def as_trial(row: dict[str, str]) -> Trial:
    """One of `Selection.rows`, as read from its file."""
    step_size, samples, *measures = (row[field.name] for field in fields(Trial))
    return Trial(float(step_size) if step_size else None, int(samples), *map(float, measures))
