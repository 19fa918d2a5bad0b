"""Two later families of generators, whose every state is an independent draw."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from contractive.settings.base import Count, Filled, Positive
from contractive.settings.family import Family


class VAE(Family):
    kind: Literal["vae"] = "vae"
    units: Annotated[list[Count], Filled]  # the encoder's hidden layers, which the decoder mirrors
    latents: Count

    independent: ClassVar = True
    modules: ClassVar = dict.fromkeys(["fit", "load", "start"], "contractive.models.vae")


class Diffusion(Family):
    kind: Literal["diffusion"] = "diffusion"
    units: Annotated[list[Count], Filled]
    noises: tuple[Positive, Positive]  # the least σ and the greatest
    levels: Annotated[int, Field(ge=2)]  # of σ, through which a sample descends

    independent: ClassVar = True
    modules: ClassVar = dict.fromkeys(["fit", "load", "start"], "contractive.models.diffusion")
