"""Examples with their classes."""

from typing import NamedTuple

from torch import Tensor


class Labelled(NamedTuple):
    examples: Tensor  # (n, d)
    labels: Tensor  # (n,)

    def where(self, chosen: Tensor) -> "Labelled":
        return Labelled(self.examples[chosen], self.labels[chosen])
