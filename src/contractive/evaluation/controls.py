"""Samples that no neural network drew, (count, d) in [0, 1], to show what a score is worth."""

from collections.abc import Iterable
from typing import NamedTuple

import torch
from torch import Generator, Tensor
from torch.nn.functional import one_hot

from contractive.evaluation.distances import k_means, nearest
from contractive.evaluation.mixture import Mixture
from contractive.evaluation.parzen import best_bandwidth
from contractive.evaluation.quality import Scorer
from contractive.numerics.products import product
from contractive.numerics.random import normal, subsample

_FITTED_EXAMPLES = 20_000
_EXAMPLES_PER_CENTRE = 5
_RANKS = (1, 2, 4, 8, 12, 16, 24, 32, 48, 64, 128, 256)
_MIXTURE_RANKS = (16, 32, 64)
_COMPONENTS = (1, 10, 30, 100)
_EXAMPLES_PER_COMPONENT = 20  # with fewer, the mixture would win by copying them
_EM_ITERATIONS = 10
_RIDGE = 1e-3  # of the principal components' mean variance


class Control(NamedTuple):
    samples: Tensor
    trials: list[dict[str, float]]  # each size tried, with its score and whether it was `chosen`


class _Principal:
    """The training examples' principal components, the largest first."""

    def __init__(self, train: Tensor) -> None:
        fitted = subsample(train, _FITTED_EXAMPLES)
        self.mean = fitted.mean(0)
        self.centred = fitted - self.mean
        if len(fitted) < len(self.mean):
            _, values, self.directions = torch.linalg.svd(self.centred, full_matrices=False)
        else:
            squares, vectors = torch.linalg.eigh(product(self.centred.T, self.centred.T).double())
            values = squares.flip(0).clamp(min=0).sqrt().to(train.dtype)
            self.directions = vectors.T.flip(0).to(train.dtype)
        self.standard_deviations = values / len(fitted) ** 0.5

    def ranks(self, wanted: Iterable[int]) -> list[int]:
        return sorted({min(rank, len(self.directions)) for rank in wanted})

    def decode(self, coordinates: Tensor) -> Tensor:
        """From coordinates on the leading components, (n, rank), to examples clipped to [0, 1]."""
        directions = self.directions[: coordinates.shape[1]]
        return (self.mean + coordinates @ directions).clamp_(0, 1)

    def draw(self, count: int, rank: int, generator: Generator) -> Tensor:
        scales = self.standard_deviations[:rank]
        return self.decode(scales * normal((count, len(scales)), generator))


def kmeans(train: Tensor, count: int, generator: Generator) -> Control:
    """Centres of five training examples each, and so fewer than `count` on small data sets."""
    centres = max(2, min(count, len(train) // _EXAMPLES_PER_CENTRE))
    fitted = subsample(train, centres * _EXAMPLES_PER_CENTRE)
    return Control(k_means(fitted, centres, generator, iterations=3), [])


def gaussian(train: Tensor, count: int, generator: Generator) -> Control:
    """A Gaussian with the training examples' mean and covariance."""
    return Control(_Principal(train).draw(count, train.shape[1], generator), [])


def low_rank(train: Tensor, valid: Tensor, count: int, generator: Generator) -> Control:
    """A Gaussian on the leading principal components, as many as give the best Parzen score."""
    principal = _Principal(train)
    ranks = principal.ranks(_RANKS)
    scores = [best_bandwidth(principal.draw(count, rank, generator), valid)[1] for rank in ranks]
    best = ranks[scores.index(max(scores))]
    trials = [
        {"rank": rank, "log_likelihood": score, "chosen": rank == best}
        for rank, score in zip(ranks, scores, strict=True)
    ]
    return Control(principal.draw(count, best, generator), trials)


def gmm(train: Tensor, scorer: Scorer, count: int, generator: Generator) -> Control:
    """A Gaussian mixture on principal components, of the size with the lowest mean distance."""
    principal = _Principal(train)
    most = max(1, len(principal.centred) // _EXAMPLES_PER_COMPONENT)
    mixtures, trials = [], []
    for rank in principal.ranks(_MIXTURE_RANKS):
        x = principal.centred @ principal.directions[:rank].T
        for components in sorted({min(wanted, most) for wanted in _COMPONENTS}):
            clusters = nearest(x, k_means(x, components, generator, iterations=5))
            ridge = _RIDGE * float(x.var(0).mean())
            mixtures.append(Mixture.fit(x, one_hot(clusters).to(x.dtype), _EM_ITERATIONS, ridge))
            scores = scorer.frechet(principal.decode(mixtures[-1].sample(count, generator)))
            trials.append({"rank": rank, "components": components, **scores})
    best = min(range(len(trials)), key=lambda index: trials[index]["frechet"])
    marked = [trial | {"chosen": index == best} for index, trial in enumerate(trials)]
    return Control(principal.decode(mixtures[best].sample(count, generator)), marked)
