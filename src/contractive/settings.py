"""The schema of config.yaml, which explains each value.

Jobs are fingerprinted by these values and not by this file, so it must hold no behaviour
beyond validation.
"""

from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

Count = Annotated[int, Field(gt=0)]
Whole = Annotated[int, Field(ge=0)]
Positive = Annotated[float, Field(gt=0)]
Weight = Annotated[float, Field(ge=0)]
Share = Annotated[float, Field(ge=0, le=1)]
Inside = Annotated[float, Field(gt=0, lt=1)]
Dropout = Annotated[float, Field(ge=0, lt=1)]
Filled = Field(min_length=1)


def _folder_name(name: str) -> str:
    # Names go into paths, Snakemake's patterns and CSV cells, where a leading = starts a formula.
    if not name or name != name.strip(". ").lstrip("=+-@\t") or set(name) & set("/\\{}<>\n\r"):
        raise ValueError("should be usable as the name of a folder")
    return name


def _without_nulls(entries: object) -> object:
    if not isinstance(entries, dict):
        return entries
    return {name: entry for name, entry in entries.items() if entry is not None}


Name = Annotated[str, AfterValidator(_folder_name)]
Entry = TypeVar("Entry")
Named = Annotated[dict[Name, Entry], BeforeValidator(_without_nulls)]  # null removes an entry
Noise = Literal["gaussian", "masking", "salt_and_pepper"]


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )


class Training(Settings):
    updates: Count
    learning_rate: Positive
    batch_size: Count = 128
    weight_decay: Weight = 0.0
    precision: Literal["auto", "float32"] = "auto"


class Pretraining(Training):
    units: Count
    below: str | None = None


class Invariance(Settings):
    weight: Weight
    step_size: Positive


class Curvature(Settings):
    weight: Weight
    noise: Positive


class Sparsity(Settings):
    weight: Weight
    target: Inside


class CAE(Pretraining):
    kind: Literal["cae"] = "cae"
    contraction: Weight
    centre: Inside | None = None
    invariance: Invariance | None = None
    curvature: Curvature | None = None
    sparsity: Sparsity | None = None


class Corruption(Settings):
    kind: Noise
    level: Share


class DAE(Pretraining):
    kind: Literal["dae"] = "dae"
    corruption: Corruption
    binary: bool = False
    walkback: Count = 1


class RBM(Pretraining):
    kind: Literal["rbm"] = "rbm"
    gibbs_steps: Count = 1
    persistent: bool = True
    visible_noise: Positive | None = None


class Calibration(Training):
    kind: Literal["calibration"] = "calibration"
    below: str
    step_length: Positive
    least_step: Weight = 0


Model = Annotated[CAE | DAE | RBM | Calibration, Field(discriminator="kind")]


class Sampler(Settings):
    model: str
    chain: Literal["jacobian", "isotropic", "gibbs", Noise]
    max_strays: Share | None = None


class ChainLength(Settings):
    samples: Annotated[int, Field(ge=100)]
    burn_in: Count


class Sampling(ChainLength):
    chains: Annotated[int, Field(ge=2)]
    many_chains: Annotated[int, Field(ge=2)]


class StepSearch(Settings):
    max_strays: Share
    coarse: Annotated[int, Field(ge=2)]
    fine: Annotated[int, Field(ge=2)]


class ContractionSearch(ChainLength, StepSearch):
    model: str
    shares: Annotated[list[Positive], Filled]
    updates: Count


class Network(Training):
    units: list[Count]
    dropout: Dropout = 0.0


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


class Protocol(Settings):
    """What is done with a data set."""

    seed: Whole
    models: Named[Model]
    contraction_search: ContractionSearch | None
    samplers: Named[Sampler]
    sampling: Sampling
    step_search: StepSearch
    judge: Network
    sensitivity: Sensitivity | None
    classification: Classification | None


class Split(Settings):
    held_out: Count = 2000
    seed: Whole = 0


class Data(Settings):
    reader: Literal["mnist", "silhouettes", "fer2013", "tfd", "covertype", "digits", "own"] = "own"
    path: Annotated[Path, AfterValidator(Path.expanduser)] | None = None
    preprocessing: Literal["none", "centre", "standardise"] = "none"
    split: Split = Split()
    max_side: Count = 32
    image_shape: Annotated[list[Count], Field(min_length=2, max_length=3)] | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.reader == "own" and not self.path:
            raise ValueError("needs a path")
        if self.image_shape and self.image_shape[2:] not in ([], [3]):
            raise ValueError("image_shape should be [height, width] or [height, width, 3]")
        return self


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
    seeds: Annotated[int, Field(ge=2)]
    invariance_weights: Annotated[list[Weight], Filled]


class Tune(Settings):
    dataset: str | None
    grids: Annotated[dict[str, dict[str, Annotated[list[Any], Filled]]], Filled]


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
    tangent_weights: Annotated[list[Weight], Filled] = [0.0]

    @property
    def trials(self) -> list[tuple[float, float]]:
        return list(product(self.learning_rates, self.tangent_weights))


class Baseline(Settings):
    kind: Literal["knn", "svm"]
    trials: Annotated[list[Count], Filled]


class Labels(Settings):
    draws: Count
    validation_labels: Count


class Schedule(Settings):
    updates: Count
    batch_size: Count


class Task(Labels, Schedule):
    labels: Annotated[list[Count] | None, Filled]
    classifiers: Named[Annotated[FineTuning | Baseline, Field(discriminator="kind")]]

    @property
    def sizes(self) -> list[str]:
        """Its numbers of labels, as files and tables name them."""
        return list(map(str, self.labels)) if self.labels else ["all"]


class Lesson(Settings):
    """The Manifold Tangent Classifier on one data set."""

    models: Named[Model]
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


class Study(Settings):
    study: Name
    datasets: Annotated[list[str], Filled]
    device: Literal["auto", "cpu", "cuda"]
    verdicts: Verdicts
    extended: Extended
    lecture: Lecture | None
    tune: Tune
    definitions: dict[Name, Definition]
