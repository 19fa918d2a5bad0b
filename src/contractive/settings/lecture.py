"""Settings of the lecture's chapters."""

from itertools import product
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from contractive.settings.base import (
    Count,
    Dropout,
    Filled,
    Inside,
    Named,
    Positive,
    Settings,
    Weight,
)
from contractive.settings.family import ModelSettings
from contractive.settings.stacks import CAE
from contractive.settings.training import Network, Training


class Features(Settings):
    points: Annotated[int, Field(ge=2)]
    tangents: Count
    neighbours: Annotated[int, Field(ge=2)]
    variance: Inside | None = None  # None leaves out the spectra, and PCA
    strength: Positive = 0.05
    probe: Network | None = None


class FeatureComparison(Features):
    models: Annotated[list[str], Filled]
    repeated: list[str] | None = None  # those that later seeds train too; by default, all


class Tangents(Settings):
    model: str
    count: Count
    iterations: Count


class FineTuning(Settings):
    kind: Literal["network"] = "network"
    model: str
    pretrained: bool = True
    unlabelled: bool = False
    smoothing: Dropout = 0.0
    output_rate: Positive | None = None
    learning_rates: Annotated[list[Positive], Filled]
    tangent_weights: Annotated[list[Weight], Filled] = Field(default=[0.0])
    step_lengths: Annotated[list[Weight], Filled] = Field(default=[0.0])
    isotropic: bool = False  # its steps go in any direction, and not along the tangents

    @property
    def trials(self) -> list[dict[str, float]]:
        grid = product(self.learning_rates, self.tangent_weights, self.step_lengths)
        keys = "learning_rate", "tangent_weight", "step_length"
        return [dict(zip(keys, values, strict=True)) for values in grid]

    @property
    def needs_tangents(self) -> bool:
        return any(self.tangent_weights) or (any(self.step_lengths) and not self.isotropic)

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if any(self.tangent_weights) and any(self.step_lengths):
            raise ValueError("should have tangent_weights or step_lengths, and not both")
        return self


class Baseline(Settings):
    kind: Literal["knn", "svm"]
    trials: Annotated[list[Count], Filled]


class Schedule(Settings):
    """What the classifiers of a task have in common."""

    draws: Count = 1
    validation_labels: Count
    updates: Count
    batch_size: Count
    refit: bool = False


class Task(Schedule):
    labels: Annotated[list[Count] | None, Filled]
    classifiers: Named[Annotated[FineTuning | Baseline, Field(discriminator="kind")]]

    @property
    def sizes(self) -> list[str]:
        """Its numbers of labels, as files and tables name them."""
        return list(map(str, self.labels)) if self.labels else ["all"]

    @model_validator(mode="after")
    def _refits_on_all(self) -> Self:
        if self.refit and self.labels:
            raise ValueError("can refit only if its labels are null, which stands for all")
        return self


class Likelihood(Settings):
    models: list[str]
    runs: Annotated[int, Field(ge=2)]
    steps: Count


class Lesson(Settings):
    """What the lecture's chapters do with one data set."""

    models: Named[ModelSettings]
    seeds: Count | None = None  # at most this many of the study's
    samplers: list[str] = Field(default_factory=list)  # models, each sampled by its own chain
    features: FeatureComparison | None = None
    tangents: Tangents | None = None
    tasks: Named[Task] = Field(default_factory=dict)
    likelihood: Likelihood | None = None


class Denoising(Settings):
    models: list[str]
    samplers: list[str]
    noises: Annotated[list[Positive], Filled]
    points: Annotated[int, Field(ge=2)]
    draws: Count


class Langevin(Settings):
    chains: Annotated[int, Field(ge=2)]
    steps: Annotated[int, Field(ge=100)]
    step: Positive
    quadrature: Count


class Spiral(Settings):
    rows: Count
    noises: Annotated[list[Positive], Field(min_length=2)]
    network: Network
    langevin: Langevin


class Plane(Settings):
    densities: list[Literal["spiral", "ring", "clusters"]]
    side: Annotated[int, Field(ge=8, le=100)]
    examples: Annotated[int, Field(ge=500)]
    cae: CAE
    contractions: Annotated[list[Weight], Filled]
    calibration: Training
    step_lengths: Annotated[list[Positive], Filled]
    denoiser: Network
    noises: Annotated[list[Positive], Filled]
    shorter_trainings: Annotated[list[Count], Filled]
    langevin_steps: Annotated[list[Positive], Filled]


class Lecture(Lesson):
    dataset: str
    denoising: Denoising
    spiral: Spiral
    plane: Plane
    elsewhere: Named[Lesson]
