"""Adam, on PyTorch's fused kernel. `torch.optim.Adam` would spend a second importing the compiler."""

import torch
from torch import Tensor
from torch.optim.adam import adam


class Adam:
    def __init__(self, parameters: dict[str, Tensor], weight_decay: float, epsilon: float) -> None:
        """`weight_decay` adds its half of ‖W‖² to the loss, for matrices and not for biases."""
        self._parameters, self._weight_decay, self._epsilon = parameters, weight_decay, epsilon
        self._gradients = {name: torch.empty_like(tensor) for name, tensor in parameters.items()}
        self.state = {
            name: [torch.zeros_like(tensor), torch.zeros_like(tensor), tensor.new_zeros(())]
            for name, tensor in parameters.items()
        }

    def step(self, gradients: dict[str, Tensor], learning_rate: float) -> None:
        for name, tensor in self._parameters.items():
            # The kernel reads raw memory, so the gradient needs its parameter's type and layout.
            gradient = self._gradients[name].copy_(gradients[name])
            mean, mean_square, steps = self.state[name]
            adam(
                [tensor],
                [gradient],
                [mean],
                [mean_square],
                [],
                [steps],
                fused=True,
                amsgrad=False,
                maximize=False,
                beta1=0.9,
                beta2=0.999,
                lr=learning_rate,
                weight_decay=self._weight_decay if tensor.ndim > 1 else 0,
                eps=self._epsilon,
            )
