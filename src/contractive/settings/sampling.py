"""Settings of the chains, and of the searches that judge them."""

from typing import Annotated, Literal

from pydantic import Field

from contractive.settings.base import Count, Filled, Noise, Positive, Settings, Share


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
    chains: Count = 24  # pooled at each step size


class ContractionSearch(ChainLength, StepSearch):
    model: str
    shares: Annotated[list[Positive], Filled]
    updates: Count


class ConvergenceTest(Settings):
    chains: Annotated[int, Field(ge=4)] = 200  # from noise; twice as many start from data
    steps: Annotated[int, Field(ge=4)] = 300  # the second half of these is the long run
