"""From the denoising chain to diffusion, with one network."""

from statistics import fmean

from torch import Generator, Tensor

from contractive.evaluation.mixing import autocorrelation_times
from contractive.evaluation.quality import Scorer
from contractive.models.diffusion import Network, denoising_chain
from contractive.numerics.random import subsample
from contractive.sampling.chains import collect

_CHAINS, _STEPS, _BURN_IN, _SHOWN = 20, 200, 20, 24
_COUNTS = 6


def vary(
    network: Network, scorer: Scorer, generator: Generator
) -> tuple[list[dict[str, float]], dict[str, Tensor]]:
    """Scores for each number of levels in a step, and one chain's first states at each.

    The chains start at real examples, which favours those that cannot move.
    """
    most, rows, pictures = len(network.ladder), [], {}
    for levels in sorted({round(1 + n * (most - 1) / (_COUNTS - 1)) for n in range(_COUNTS)}):
        chain = denoising_chain(network, subsample(scorer.train, _CHAINS), levels, generator)
        states = collect(chain, _STEPS, _BURN_IN)
        features = scorer.judge.describe(states.flatten(0, 1)).classes
        rows.append(
            {
                "levels": levels,
                "noise": float(network.ladder[-levels]),
                "autocorrelation_time": float(
                    autocorrelation_times(features.unflatten(0, states.shape[:2])).mean()
                ),
                "pooled": scorer.frechet(states.flatten(0, 1))["frechet"],
                "one_chain": fmean(scorer.frechet(own)["frechet"] for own in states),
            }
        )
        pictures[str(levels)] = states[0, :_SHOWN].clone()
    return rows, pictures
