"""Two cheap measures of what Parzen misses: junk samples, and missing classes."""

import torch
from torch import Tensor
from torch.nn.functional import normalize

from contractive.numerics.products import product
from contractive.numerics.random import subsample

_REFERENCE_EXAMPLES = 10_000
_BLOCK = 500


class Reference:
    """Training examples to compare samples with, and the range of real held-out examples.

    A stray is a sample whose cosine to its nearest training example, once the training mean is
    subtracted, is under the held-out examples' 1st percentile; or whose standard deviation across its own
    pixels is outside their 0.1th to 99.9th percentiles.
    """

    def __init__(
        self, train: Tensor, labels: Tensor, held_out: Tensor, limits: Tensor | None = None
    ) -> None:
        """`limits` are those of an earlier reference on the same data, which saves a search."""
        self.mean = train.mean(0)
        self.examples = normalize(subsample(train, _REFERENCE_EXAMPLES) - self.mean)
        self.labels = subsample(labels, _REFERENCE_EXAMPLES)
        self.shares = labels.bincount() / len(labels)
        if limits is None:
            held_out = subsample(held_out, _REFERENCE_EXAMPLES)
            contrasts = held_out.std(1).quantile(held_out.new_tensor([0.001, 0.999]))
            limits = torch.cat([self._nearest(held_out)[0].quantile(0.01)[None], contrasts])
        self.limits = limits  # the least cosine, and the least and greatest standard deviation

    def inspect(self, samples: Tensor) -> tuple[Tensor, Tensor]:
        """For each sample: whether it is a stray, and the class of its nearest training example."""
        cosine, index = self._nearest(samples)
        deviation, (least_cosine, low, high) = samples.std(1), self.limits
        typical = (cosine >= least_cosine) & (low <= deviation) & (deviation <= high)
        return ~typical, self.labels[index]

    def summarise(self, stray: Tensor, classes: Tensor) -> dict[str, float]:
        """The stray share, and the total variation between the classes' shares and the data's."""
        shares = classes.bincount(minlength=len(self.shares)) / len(classes)
        imbalance = (shares - self.shares).abs().sum() / 2
        return {"strays": float(stray.double().mean()), "imbalance": float(imbalance)}

    def _nearest(self, samples: Tensor) -> tuple[Tensor, Tensor]:
        found = [
            product(normalize(b - self.mean), self.examples).max(1) for b in samples.split(_BLOCK)
        ]
        return torch.cat([best.values for best in found]), torch.cat([b.indices for b in found])
