"""Settings of the training loop, and of the networks that it trains."""

from typing import Annotated, Literal

from pydantic import Field

from contractive.settings.base import (
    Count,
    Dropout,
    Inside,
    Noise,
    Positive,
    Settings,
    Share,
    Weight,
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


class Network(Training):
    units: list[Count]
    dropout: Dropout = 0.0
