"""The matrix product that every model and measure uses, and its gradient in training."""

from typing import Any

import torch
from torch import Tensor
from torch.autograd import Function
from torch.backends.cpu import get_cpu_capability
from torch.nn import functional

LARGE = 2**16  # entries of a matrix, under which a call costs more than its arithmetic
# PyTorch sends float32 to MKL, which on AMD's processors stops at AVX2 and so runs at half speed.
# Where there is nothing wider, and on Intel's, MKL is the faster by a tenth or more.
_ONEDNN = (
    torch.backends.mkldnn.is_available()
    and get_cpu_capability() == "AVX512"
    and "Intel" not in str(torch.cpu.get_capabilities().get("cpu_name"))
)


def product(rows: Tensor, matrix: Tensor) -> Tensor:
    """rows · matrixᵀ, (n, d) by (k, d), computed in the matrix's type and returned in the rows'."""
    if matrix.requires_grad and (weight := TrainedWeight.behind(matrix)):
        return _Product.apply(rows, matrix, weight)
    return _multiply(rows.to(matrix.dtype), matrix).to(rows.dtype)


def squared_norms(matrix: Tensor) -> Tensor:
    """Of each row, (k, d) to (k,)."""
    if matrix.requires_grad and (weight := getattr(matrix, "trained", None)):
        return _SquaredNorms.apply(matrix, weight)
    return matrix.square().sum(1)


def fastest_type(device: torch.device) -> torch.dtype:
    """bfloat16 where the processor multiplies it natively; elsewhere it is many times slower."""
    native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def _multiply(rows: Tensor, matrix: Tensor) -> Tensor:
    if (
        _ONEDNN
        and matrix.is_cpu
        and matrix.dtype == torch.float32
        and len(rows) > 1
        and matrix.numel() >= LARGE
        and not (torch.is_grad_enabled() and (rows.requires_grad or matrix.requires_grad))
    ):  # oneDNN's operator has no gradient
        return torch.ops.mkldnn._linear_pointwise(rows, matrix, None, "none", [], "")
    return functional.linear(rows, matrix)


class TrainedWeight:
    """A matrix W whose gradient is formed once per update, as AᵀB + diag(s) W.

    Autograd would build a matrix of W's size for each use of W, and add them up, which takes
    as long as the products. Here each product only notes its rows of A and B, and each norm its s.
    Any other use of W, such as `x @ W.T`, is left to autograd.
    """

    def __init__(self, master: Tensor, dtype: torch.dtype) -> None:
        self.master, self._gradient = master, torch.empty_like(master)
        self.working = master.detach().requires_grad_()  # what losses are given
        self.cast = master.to(dtype)  # what `product` multiplies by
        vars(self.working)["trained"] = self
        self.factors: list[tuple[Tensor, Tensor]] = []
        self.scales: list[Tensor] = []

    @staticmethod
    def behind(matrix: Tensor) -> "TrainedWeight | None":
        """The one whose working copy this is, or is the transpose of."""
        if (base := matrix._base) is None:
            return getattr(matrix, "trained", None)
        transposed = (matrix.shape, matrix.stride()) == (base.shape[::-1], base.stride()[::-1])
        return getattr(base, "trained", None) if transposed else None

    def refresh(self) -> None:
        if self.cast is not self.master:
            self.cast.copy_(self.master)

    def gradient(self, rest: Tensor | None) -> Tensor:
        """`rest` is autograd's gradient, from any other use of the working copy."""
        if self.factors:
            left, right = (torch.cat(side) for side in zip(*self.factors, strict=True))
            total = _multiply(left.T, right.T)
        else:
            total = self._gradient.zero_()
        if total.dtype != self.master.dtype:
            total = self._gradient.copy_(total)
        if self.scales:
            total.addcmul_(self.master, torch.stack(self.scales).sum(0)[:, None])
        self.factors, self.scales = [], []
        return total if rest is None else total.add_(rest)


class _Product(Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, matrix: Tensor, weight: TrainedWeight) -> Tensor:
        transposed = matrix is not weight.working
        matrix = weight.cast.T if transposed else weight.cast
        context.saved = (cast := rows.detach().to(matrix.dtype)), matrix, weight, transposed
        return _multiply(cast, matrix).to(rows.dtype)

    @staticmethod
    def backward(context: Any, change: Tensor) -> tuple[Tensor | None, None, None]:
        rows, matrix, weight, transposed = context.saved
        cast = change.to(matrix.dtype)
        weight.factors.append((rows, cast) if transposed else (cast, rows))
        needed = context.needs_input_grad[0]
        return _multiply(cast, matrix.T).to(change.dtype) if needed else None, None, None


class _SquaredNorms(Function):
    @staticmethod
    def forward(context: Any, matrix: Tensor, weight: TrainedWeight) -> Tensor:
        context.weight = weight
        return torch.linalg.vector_norm(weight.master, dim=1).square_()

    @staticmethod
    def backward(context: Any, change: Tensor) -> tuple[None, None]:
        context.weight.scales.append(2 * change)
        return None, None
