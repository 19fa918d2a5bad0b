"""Why a chain favours some classes: how soon it leaves each, and where it goes when it does."""

from itertools import islice

import torch
from torch import Generator, Tensor

from contractive.models.judge import Judge
from contractive.models.labelled import Labelled
from contractive.models.stack import Stack, root_mean_square
from contractive.numerics.random import normal
from contractive.sampling.chains import jacobian_chain

_STEPS, _STRIDE = 300, 10


def class_flow(
    stack: Stack, step_size: float, judge: Judge, real: Labelled, generator: Generator
) -> dict[str, Tensor]:
    """Measures of each class, from Algorithm 1's chains that start at the `real` examples.

    `equalised` is the share under an intervention: a step is lengthened if it is under the mean.
    """
    x, labels = real
    count = len(judge.layers[-1][1])

    def by_class(values: Tensor, classes: Tensor) -> Tensor:
        return classes.bincount(values.double(), count) / classes.bincount(minlength=count)

    def visits(own: Stack) -> Tensor:
        states = islice(jacobian_chain(own, x, step_size, generator), _STRIDE - 1, _STEPS, _STRIDE)
        return torch.stack([labels, *map(judge.predict, states)])

    def shares(classes: Tensor) -> Tensor:
        return classes.flatten().bincount(minlength=count) / classes.numel()

    codes = stack.codes(x)
    moves = stack.jacobian_noise(codes, step_size * normal(codes[-1].shape, generator))
    lengths = root_mean_square(moves)[:, 0]
    plain, equalised = visits(stack), visits(Stack(stack.layers, float(lengths.mean())))
    before, after = plain[:-1].flatten(), plain[1:].flatten()
    return {
        "class": torch.arange(count),
        "data": shares(labels),
        "chain": shares(plain[len(plain) // 2 :]),
        "step_length": by_class(lengths, labels),
        "leaving": by_class(before != after, before),
        "arrivals": shares(after[before != after]),
        "equalised": shares(equalised[len(plain) // 2 :]),
    }
