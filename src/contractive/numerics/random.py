"""Random draws, and even subsets of examples."""

import hashlib

import torch
from torch import Generator, Tensor


def random_generator(seed: int, purpose: str, device: torch.device | str = "cpu") -> Generator:
    """Random numbers for one purpose, independent of those for any other."""
    digest = hashlib.sha256(f"{seed} {purpose}".encode()).digest()
    return Generator(device).manual_seed(int.from_bytes(digest[:7]))


def subsample(examples: Tensor, most: int) -> Tensor:
    """At most `most` examples, evenly spaced."""
    count = min(most, len(examples))
    return examples[torch.arange(count, device=examples.device) * len(examples) // count]


def uniform(shape: tuple[int, ...], generator: Generator) -> Tensor:
    return torch.rand(shape, generator=generator, device=generator.device)


def normal(shape: tuple[int, ...], generator: Generator) -> Tensor:
    return torch.randn(shape, generator=generator, device=generator.device)


def bernoulli(means: Tensor, generator: Generator) -> Tensor:
    # Five times as fast as torch.bernoulli on a CPU.
    return uniform(means.shape, generator).lt_(means.detach())


def shuffled(count: int, generator: Generator) -> Tensor:
    return torch.randperm(count, generator=generator, device=generator.device)
