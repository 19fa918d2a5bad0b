"""The families whose network is a `Stack`.

Their settings are apart from their code so that the plan needs no torch, and their chains are
apart from their training so that an edit to a chain retrains nothing.
"""

from typing import ClassVar, Literal, Self

from pydantic import model_validator

from contractive.settings.base import Count, Inside, Noise, Positive, Settings, Share, Weight
from contractive.settings.family import Family, Layered

STACK = "contractive.models.stack"
SEARCHED_CHAINS = ["jacobian", "isotropic"]  # those whose step size is chosen on validation data


def _trained_in(module: str) -> dict[str, str]:
    return {"fit": f"contractive.{module}", "load": STACK, "start": "contractive.sampling.chains"}


class Invariance(Settings):
    weight: Weight
    step_size: Positive | None = None  # σ, which wins if it is given
    step_length: Positive | None = None  # how far a move shifts each unit below, which sets σ

    @model_validator(mode="after")
    def _has_a_step(self) -> Self:
        if not (self.step_size or self.step_length):
            raise ValueError("needs a step_length or a step_size")
        return self


class Curvature(Settings):
    weight: Weight
    noise: Positive


class Sparsity(Settings):
    weight: Weight
    target: Inside


class CAE(Layered):
    kind: Literal["cae"] = "cae"
    contraction: Weight
    centre: Inside | None = None
    invariance: Invariance | None = None
    curvature: Curvature | None = None
    sparsity: Sparsity | None = None

    stands_on: ClassVar = "cae"
    modules: ClassVar = _trained_in("models.cae")

    @property
    def chains(self) -> list[str]:
        return SEARCHED_CHAINS

    @property
    def products(self) -> float:
        return 5 + 3 * bool(self.invariance) + 2 * bool(self.curvature)

    def misplaced(self) -> tuple[str, str] | None:
        return ("invariance", "needs a layer below") if self.invariance and not self.below else None


class Corruption(Settings):
    kind: Noise
    level: Share


class DAE(Layered):
    kind: Literal["dae"] = "dae"
    corruption: Corruption
    binary: bool = False
    walkback: Count = 1

    modules: ClassVar = _trained_in("models.dae")

    @property
    def chains(self) -> list[str]:
        return [self.corruption.kind]

    @property
    def step_size(self) -> float:
        return self.corruption.level

    @property
    def products(self) -> float:
        return 5 * self.walkback


class RBM(Layered):
    kind: Literal["rbm"] = "rbm"
    gibbs_steps: Count = 1
    persistent: bool = True
    visible_noise: Positive | None = None

    stands_on: ClassVar = "rbm"
    modules: ClassVar = _trained_in("models.rbm")

    @property
    def chains(self) -> list[str]:
        return ["gibbs"]

    def misplaced(self) -> tuple[str, str] | None:
        faulty = self.visible_noise and self.below
        return ("visible_noise", "is for the first layer only") if faulty else None


class Calibration(Family):
    kind: Literal["calibration"] = "calibration"
    below: str
    step_length: Positive
    least_step: Weight = 0

    stands_on: ClassVar = "cae"
    modules: ClassVar = _trained_in("sampling.calibration")

    @property
    def chains(self) -> list[str]:
        return SEARCHED_CHAINS

    @property
    def products(self) -> float:
        return 7
