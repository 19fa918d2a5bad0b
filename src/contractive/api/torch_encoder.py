"""A model's encoder as an ordinary PyTorch module, to fine-tune or to build on."""

import torch
from torch import Tensor, nn

from contractive.api.modelling import as_stack
from contractive.data.scaling import Scaling
from contractive.models.file import Model


class Scale(nn.Module):
    """`to_unit_range` with a gradient: examples or images in the data's units, to (n, d)."""

    low: Tensor
    span: Tensor

    def __init__(self, scaling: Scaling) -> None:
        super().__init__()
        for name in ("low", "span"):  # float64 keeps a small spread of large values
            self.register_buffer(name, torch.tensor(scaling[name], dtype=torch.float64))
        self.preprocessing, self.gain = scaling.get("preprocessing"), scaling.get("gain", 1.0)

    def forward(self, x: Tensor) -> Tensor:
        if x.ndim == 4 and x.shape[3] not in {1, 3}:  # channels first
            x = x.movedim(1, 3)
        x = ((x.flatten(1).to(self.low.dtype) - self.low) / self.span).clamp(0, 1)
        if not self.preprocessing:
            return x
        x = x - x.mean(1, keepdim=True)
        if self.preprocessing == "standardise":
            x = x / x.std(1, correction=0, keepdim=True).clamp(min=1e-6)
        return (0.5 + self.gain * x).clamp(0, 1)


class Encoder(nn.Module):
    """f(x), (n, k): `scale`, which is fixed, and then `layers`, which can be trained."""

    def __init__(self, scale: Scale, layers: nn.Sequential) -> None:
        super().__init__()
        self.scale, self.layers = scale, layers

    def forward(self, x: Tensor) -> Tensor:
        return self.layers(self.scale(x).to(next(self.parameters()).dtype))


def to_torch(model: Model) -> Encoder:
    """A module that computes `encode`, with its own copy of the weights."""
    layers = nn.Sequential()
    for layer in as_stack(model).layers:
        units, inputs = layer.weight.shape
        linear = nn.Linear(inputs, units, device="meta")  # draws no random numbers
        linear.weight = nn.Parameter(layer.weight.clone())
        linear.bias = nn.Parameter(layer.hidden_bias.clone())
        layers.extend([linear, nn.Sigmoid()])
    return Encoder(Scale(model.scaling), layers).to(next(layers.parameters()).device)
