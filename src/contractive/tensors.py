"""The matrix product and the random draws that every model and measure uses."""

import hashlib

import torch
from torch import Generator, Tensor
from torch.nn import functional

_ONEDNN_MIN_WEIGHTS = 2**16


def product(rows: Tensor, matrix: Tensor) -> Tensor:
    """rows · matrixᵀ, (n, d) by (k, d), computed in the matrix's type and returned in the rows'."""
    cast = rows.to(matrix.dtype)
    if _suits_onednn(cast, matrix):
        return torch.ops.mkldnn._linear_pointwise(cast, matrix, None, "none", [], "")
    return functional.linear(cast, matrix).to(rows.dtype)


def _suits_onednn(rows: Tensor, matrix: Tensor) -> bool:
    # PyTorch sends float32 to MKL, which is half as fast on AMD's processors. oneDNN's operator
    # has no gradient, and its call overhead loses on small products.
    return (
        matrix.is_cpu
        and matrix.dtype == torch.float32
        and len(rows) > 1
        and matrix.numel() >= _ONEDNN_MIN_WEIGHTS
        and not (rows.requires_grad or matrix.requires_grad)
        and torch.backends.mkldnn.is_available()
    )


def stream(seed: int, purpose: str, device: torch.device | str = "cpu") -> Generator:
    """Random numbers for one purpose, independent of those for any other."""
    digest = hashlib.sha256(f"{seed} {purpose}".encode()).digest()
    return Generator(device).manual_seed(int.from_bytes(digest[:7]))


def thin(rows: Tensor, most: int) -> Tensor:
    """At most `most` rows, evenly spaced."""
    count = min(most, len(rows))
    return rows[torch.arange(count, device=rows.device) * len(rows) // count]


def uniform(shape: tuple[int, ...], generator: Generator) -> Tensor:
    return torch.rand(shape, generator=generator, device=generator.device)


def normal(shape: tuple[int, ...], generator: Generator) -> Tensor:
    return torch.randn(shape, generator=generator, device=generator.device)


def bernoulli(means: Tensor, generator: Generator) -> Tensor:
    # Five times as fast as torch.bernoulli on a CPU.
    return uniform(means.shape, generator).lt_(means.detach())


def shuffled(count: int, generator: Generator) -> Tensor:
    return torch.randperm(count, generator=generator, device=generator.device)
