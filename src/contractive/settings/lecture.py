"""Settings of the lecture's chapters."""

from itertools import product
from typing import Annotated, Literal

from pydantic import Field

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
from contractive.settings.training import Network


class Features(Settings):
    models: Annotated[list[str], Filled]
    points: Annotated[int, Field(ge=2)]
    tangents: Count
    neighbours: Annotated[int, Field(ge=2)]
    variance: Inside
    strength: Positive
    probe: Network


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
    learning_rates: Annotated[list[Positive], Filled]
    tangent_weights: Annotated[list[Weight], Filled] = Field([0.0])

    @property
    def trials(self) -> list[tuple[float, float]]:
        return list(product(self.learning_rates, self.tangent_weights))


class Baseline(Settings):
    kind: Literal["knn", "svm"]
    trials: Annotated[list[Count], Filled]


class Schedule(Settings):
    """What the classifiers of a task have in common."""

    draws: Count
    validation_labels: Count
    updates: Count
    batch_size: Count


class Task(Schedule):
    labels: Annotated[list[Count] | None, Filled]
    classifiers: Named[Annotated[FineTuning | Baseline, Field(discriminator="kind")]]

    @property
    def sizes(self) -> list[str]:
        """Its numbers of labels, as files and tables name them."""
        return list(map(str, self.labels)) if self.labels else ["all"]


class Lesson(Settings):
    """The Manifold Tangent Classifier on one data set."""

    models: Named[ModelSettings]
    tangents: Tangents
    tasks: Named[Task]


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


class Lecture(Lesson):
    dataset: str
    features: Features
    denoising: Denoising
    spiral: Spiral
    elsewhere: Named[Lesson]
