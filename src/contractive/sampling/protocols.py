"""Ways of drawing a set of samples from chains."""

import math
from collections.abc import Callable, Iterator
from itertools import islice

import torch
from torch import Generator, Tensor

from contractive.numerics.random import shuffled, uniform
from contractive.sampling.chains import Chain, collect
from contractive.settings.sampling import ChainLength, Sampling

Start = Callable[[Tensor], Chain]
_POOLED_CHAINS, _POOLED_STATES = 40, 25


def one_chain(start: Start, width: int, length: ChainLength, generator: Generator) -> Tensor:
    """Table 1's samples: consecutive states from noise, (samples, d)."""
    return collect(start(uniform((1, width), generator)), length.samples, length.burn_in)[0]


def pooled_states(start: Start, width: int, burn_in: int, generator: Generator) -> Tensor:
    """A few states each of many chains, which show what one chain might visit."""
    chain, half = start(uniform((_POOLED_CHAINS, width), generator)), burn_in // 2
    stride = max(1, half // _POOLED_STATES)
    return torch.cat(list(islice(chain, half, half + stride * _POOLED_STATES, stride)))


def other_protocols(
    start: Start, real: Tensor, sampling: Sampling, generator: Generator
) -> Iterator[tuple[str, int, Tensor]]:
    """More single chains, numbered from 1; and many short ones, from noise and from `real`."""
    noise = uniform((sampling.chains - 1, real.shape[1]), generator)
    for number, states in enumerate(collect(start(noise), sampling.samples, sampling.burn_in), 1):
        yield "one chain", number, states
    count = sampling.many_chains
    real = real[shuffled(max(count, len(real)), generator)[:count] % len(real)]
    chain = start(torch.cat([uniform(real.shape, generator), real]))
    many = collect(chain, math.ceil(sampling.samples / count), sampling.burn_in)
    for origin, states in zip(("noise", "data"), many.chunk(2), strict=True):
        yield f"many from {origin}", 0, states.flatten(0, 1)[: sampling.samples]
