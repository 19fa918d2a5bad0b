"""What a researcher would write without this package, each as plainly and fairly as we could."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional


class CAE(nn.Module):
    """Tied weights, the closed-form penalty, and autograd."""

    def __init__(self, inputs: int, units: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(nn.init.xavier_uniform_(torch.empty(units, inputs)))
        self.hidden_bias = nn.Parameter(torch.zeros(units))
        self.visible_bias = nn.Parameter(torch.zeros(inputs))

    def forward(self, rows: Tensor, contraction: float) -> Tensor:
        code = torch.sigmoid(functional.linear(rows, self.weight, self.hidden_bias))
        logits = functional.linear(code, self.weight.T, self.visible_bias)
        error = functional.binary_cross_entropy_with_logits(logits, rows, reduction="sum")
        penalty = ((code * (1 - code)) ** 2 @ (self.weight**2).sum(1)).sum()
        return (error + contraction * penalty) / len(rows)


def train(
    model: CAE,
    optimiser: torch.optim.Optimizer,
    rows: Tensor,
    contraction: float,
    batch_size: int,
    epochs: int = 1,
    dtype: torch.dtype = torch.float32,
) -> None:
    for _ in range(epochs):
        for batch in torch.randperm(len(rows), device=rows.device).split(batch_size):
            optimiser.zero_grad()
            with torch.autocast(rows.device.type, torch.bfloat16, enabled=dtype != torch.float32):
                loss = model(rows[batch], contraction)
            loss.backward()
            optimiser.step()


def encode(layers: list, rows: Tensor) -> Tensor:
    for layer in layers:
        rows = torch.sigmoid(functional.linear(rows, layer.weight, layer.hidden_bias))
    return rows


def sample(layers: list, state: Tensor, step_size: float, steps: int) -> Tensor:
    """Algorithm 1, with JJᵀε as a vector-Jacobian and then a Jacobian-vector product."""
    for _ in range(steps):
        code, pull = torch.func.vjp(lambda rows: encode(layers, rows), state)
        (direction,) = pull(step_size * torch.randn_like(code))
        _, move = torch.func.jvp(lambda rows: encode(layers, rows), (state,), (direction,))
        state = code + move
        for layer in reversed(layers):
            state = torch.sigmoid(functional.linear(state, layer.weight.T, layer.visible_bias))
    return state


def parzen(samples: Tensor, points: Tensor, bandwidth: float) -> float:
    total = 0.0
    for block in points.split(1000):
        exponents = -torch.cdist(block, samples).square() / (2 * bandwidth**2)
        total += float(exponents.logsumexp(1).sum())
    normaliser = points.shape[1] / 2 * math.log(2 * math.pi * bandwidth**2)
    return total / len(points) - math.log(len(samples)) - normaliser


def tangents(layers: list, points: Tensor, count: int) -> Tensor:
    jacobians = torch.func.vmap(torch.func.jacrev(lambda row: encode(layers, row)))(points)
    return torch.linalg.svd(jacobians, full_matrices=False).Vh[:, :count]
