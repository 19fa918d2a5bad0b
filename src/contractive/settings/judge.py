"""Settings of the classifier on whose features samples are judged."""

from typing import Annotated

from contractive.settings.base import Count, Filled
from contractive.settings.training import Network


class JudgeNetwork(Network):
    """Tables get a hidden layer for each of `units`. Images get a convolution for each of
    `channels`, and then one dense layer of the last of `units`."""

    channels: Annotated[list[Count], Filled] = [16, 32, 64]  # noqa: RUF012 (pydantic copies it)
