"""Each sampler is an endless iterator of states, (chains, d), from a batch of starting points."""

from collections.abc import Iterator
from itertools import islice

from torch import Generator, Tensor

from contractive.errors import UserError
from contractive.models.corruption import corrupt
from contractive.models.rbm import sample_hidden, sample_visible
from contractive.models.stack import Stack, root_mean_square
from contractive.numerics.random import bernoulli, normal

Chain = Iterator[Tensor]
Step = float | Tensor  # one for all chains, or (chains, 1)


def jacobian_chain(stack: Stack, state: Tensor, step_size: Step, generator: Generator) -> Chain:
    """Algorithm 1: x ← g(f(x) + JJᵀε), with J taken at x and ε ~ N(0, σ²I)."""
    while True:
        codes = stack.codes(state)
        noise = step_size * normal(codes[-1].shape, generator)
        move = stack.jacobian_noise(codes, noise)
        if stack.least_step:
            move *= (stack.least_step / root_mean_square(move)).clamp(min=1)
        yield (state := stack.decode(codes[-1] + move))


def isotropic_chain(stack: Stack, state: Tensor, step_size: Step, generator: Generator) -> Chain:
    """Algorithm 1 without its Jacobian: x ← g(f(x) + ε)."""
    while True:
        code = stack.encode(state)
        yield (state := stack.decode(code + step_size * normal(code.shape, generator)))


def gibbs_chain(stack: Stack, state: Tensor, generator: Generator) -> Chain:
    """Gibbs steps in the top RBM, each followed by a stochastic pass down to the pixel means."""
    *lower, top = stack.layers
    for layer in lower:
        state = sample_hidden(layer, state, generator)
    while True:
        means = top.decode(sample_hidden(top, state, generator))
        hidden = state = sample_visible(top, means, generator)
        for layer in reversed(lower):
            means = layer.decode(hidden)
            if layer is not lower[0]:
                hidden = bernoulli(means, generator)
        yield means


def denoising_chain(
    stack: Stack, state: Tensor, corruption: str, level: Step, generator: Generator
) -> Chain:
    """x̃ ~ C(x̃ | x), then x ~ P(x | x̃). It yields the pixel means of P, as the DBN does."""
    while True:
        means = stack.decode(stack.encode(corrupt(state, corruption, level, generator)))
        state = bernoulli(means, generator)
        yield means


def start(
    kind: str, stack: Stack, state: Tensor, step_size: Step | None, generator: Generator
) -> Chain:
    """The chain of this `kind`. A denoising chain's kind is its corruption, and its step the level."""
    if kind == "gibbs":
        return gibbs_chain(stack, state, generator)
    if step_size is None:
        raise UserError(
            "this model has no step size: give one, or use a file from a study's models/"
        )
    if chain := {"jacobian": jacobian_chain, "isotropic": isotropic_chain}.get(kind):
        return chain(stack, state, step_size, generator)
    return denoising_chain(stack, state, kind, step_size, generator)


def step_size_for(length: float, kind: str, stack: Stack, examples: Tensor) -> float:
    """The σ at which a step from `examples` moves each top unit by `length`, in root mean square."""
    return length if kind == "isotropic" else length * stack.unit_step(examples)


def collect(chain: Chain, steps: int, burn_in: int = 0) -> Tensor:
    """The `steps` consecutive states that follow the burn-in, (chains, steps, d)."""
    first = next(islice(chain, burn_in, None))
    states = first.new_empty(len(first), steps, first.shape[1])
    states[:, 0] = first
    for step in range(1, steps):
        states[:, step] = next(chain)
    return states
