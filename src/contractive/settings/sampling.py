"""Settings of the chains, and of the searches that judge them."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from contractive.settings.base import Count, Filled, Positive, Settings, Share


class Sampler(Settings):
    model: str
    chain: str
    max_strays: Share | None = None


class SampleFile(Settings):
    """Another generator's samples."""

    samples: Annotated[Path, AfterValidator(Path.expanduser)]


def _by_its_keys(entry: object) -> object:
    if not isinstance(entry, dict):
        return entry
    return (SampleFile if "samples" in entry else Sampler).model_validate(entry)


SamplerEntry = Annotated[Sampler | SampleFile, BeforeValidator(_by_its_keys)]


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
    baseline: str | None = "dbn2"
    weight_decays: tuple[Positive, Positive] = (1e-4, 1e-2)


class ConvergenceTest(Settings):
    chains: Annotated[int, Field(ge=4)] = 200  # from noise; twice as many start from data
    steps: Annotated[int, Field(ge=4)] = 300  # the second half of these is the long run
