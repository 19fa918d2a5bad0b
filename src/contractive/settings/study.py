"""The whole config: the protocol, the data sets and the targets."""

from typing import Annotated, Any, Literal

from pydantic import Field

from contractive.settings.base import (
    Count,
    Dropout,
    Filled,
    Inside,
    Name,
    Named,
    Positive,
    Settings,
    Weight,
    Whole,
)
from contractive.settings.data import Data
from contractive.settings.family import ModelSettings
from contractive.settings.judge import JudgeNetwork
from contractive.settings.lecture import Lecture
from contractive.settings.sampling import (
    ContractionSearch,
    ConvergenceTest,
    SamplerEntry,
    Sampling,
    StepSearch,
)
from contractive.settings.training import Network


class Sensitivity(Settings):
    models: Annotated[list[str], Filled]
    reference: str
    strength: Positive
    other_strengths: list[Positive]
    top_share: Annotated[float, Field(gt=0, le=1)]
    probe: Network


class Classification(Settings):
    models: Annotated[list[str], Filled]
    updates: Count
    batch_size: Count
    learning_rates: Annotated[list[Positive], Filled]
    dropouts: Annotated[list[Dropout], Filled]
    output_rate: Positive | None = None
    patience: Count | None = None
    labels: Annotated[int, Field(ge=50)] | None = None
    svm_costs: list[Positive] = Field(default_factory=list)


class Protocol(Settings):
    """What is done with a data set."""

    seed: Whole
    models: Named[ModelSettings]
    contraction_search: ContractionSearch | None
    samplers: Named[SamplerEntry]
    sampling: Sampling
    step_search: StepSearch
    convergence: ConvergenceTest = ConvergenceTest()
    judge: JudgeNetwork
    sensitivity: Sensitivity | None
    classification: Classification | None


class Definition(Protocol):
    """A data set, and the protocol as amended for it."""

    title: str
    data: Data


class Verdicts(Settings):
    confidence: Inside
    near: Positive
    quickly: Count
    window: Count
    approximately: Positive


class Extended(Settings):
    dataset: str | None
    invariance_weights: Annotated[list[Weight], Filled]


Grids = Annotated[Named[Named[Annotated[list[Any], Filled]]], Filled]


class Tune(Settings):
    dataset: str | None
    grids: Grids
    elsewhere: Named[Grids] = Field(default_factory=dict)  # in place of `grids`


class Study(Settings):
    study: Name
    datasets: Annotated[list[str], Filled]
    seeds: Count
    device: Literal["auto", "cpu", "cuda"]
    verdicts: Verdicts
    extended: Extended
    lecture: Lecture | None
    tune: Tune
    definitions: dict[Name, Definition]
