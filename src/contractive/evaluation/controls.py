"""Samples that no neural network drew, (count, d) in [0, 1], to show what a score is worth."""

from typing import NamedTuple

from torch import Generator, Tensor
from torch.nn.functional import one_hot

from contractive.evaluation.distances import k_means, nearest
from contractive.evaluation.mixture import Mixture
from contractive.evaluation.parzen import best_bandwidth
from contractive.evaluation.pca import Principal
from contractive.evaluation.quality import Scorer
from contractive.numerics.random import subsample

_EXAMPLES_PER_CENTRE = 5
_RANKS = (1, 2, 4, 8, 12, 16, 24, 32, 48, 64, 128, 256)
_MIXTURE_RANKS = (16, 32, 64)
_COMPONENTS = (1, 10, 30, 100)
_EXAMPLES_PER_COMPONENT = 20  # with fewer, the mixture would win by copying them
_EM_ITERATIONS = 10
_JUDGED = 4000  # samples of each mixture that is tried
_RIDGE = 1e-3  # of the principal components' mean variance


class Control(NamedTuple):
    samples: Tensor
    trials: list[dict[str, float]]  # each size tried, with its score and whether it was `chosen`


def kmeans(train: Tensor, count: int, generator: Generator) -> Control:
    """Centres of five training examples each, and so fewer than `count` on small data sets."""
    centres = max(2, min(count, len(train) // _EXAMPLES_PER_CENTRE))
    fitted = subsample(train, centres * _EXAMPLES_PER_CENTRE)
    return Control(k_means(fitted, centres, generator, iterations=3), [])


def gaussian(train: Tensor, count: int, generator: Generator) -> Control:
    """A Gaussian with the training examples' mean and covariance."""
    return Control(Principal(train).draw(count, train.shape[1], generator), [])


def low_rank(train: Tensor, valid: Tensor, count: int, generator: Generator) -> Control:
    """A Gaussian on the leading principal components, as many as give the best Parzen score."""
    principal = Principal(train)
    ranks = principal.ranks(_RANKS)
    scores: list[float] = []
    for rank in ranks:  # the score has one peak, so two falls in a row end the search
        scores.append(best_bandwidth(principal.draw(count, rank, generator), valid)[1])
        if len(scores) > 2 and scores[-1] < scores[-2] < scores[-3]:
            break
    best = ranks[scores.index(max(scores))]
    trials = [
        {"rank": rank, "log_likelihood": score, "chosen": rank == best}
        for rank, score in zip(ranks, scores, strict=False)
    ]
    return Control(principal.draw(count, best, generator), trials)


def gmm(train: Tensor, scorer: Scorer, count: int, generator: Generator) -> Control:
    """A Gaussian mixture on principal components, of the size with the lowest mean distance."""
    principal = Principal(train)
    most = max(1, len(principal.centred) // _EXAMPLES_PER_COMPONENT)
    mixtures, trials, judged = [], [], min(count, _JUDGED)
    for rank in principal.ranks(_MIXTURE_RANKS):
        x = principal.centred @ principal.directions[:rank].T
        for components in sorted({min(wanted, most) for wanted in _COMPONENTS}):
            clusters = nearest(x, k_means(x, components, generator, iterations=5))
            ridge = _RIDGE * float(x.var(0).mean())
            mixtures.append(Mixture.fit(x, one_hot(clusters).to(x.dtype), _EM_ITERATIONS, ridge))
            scores = scorer.frechet(principal.decode(mixtures[-1].sample(judged, generator)))
            trials.append({"rank": rank, "components": components, **scores})
    best = min(range(len(trials)), key=lambda index: trials[index]["frechet"])
    marked = [trial | {"chosen": index == best} for index, trial in enumerate(trials)]
    return Control(principal.decode(mixtures[best].sample(count, generator)), marked)
