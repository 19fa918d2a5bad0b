"""Adam, on PyTorch's fused kernel. `torch.optim.Adam` would spend a second importing the compiler."""

import torch
from torch import Tensor
from torch.optim.adam import adam


class Adam:
    def __init__(
        self,
        parameters: dict[str, Tensor],
        weight_decay: float,
        epsilon: float,
        gains: dict[str, float] | None = None,
    ) -> None:
        """`weight_decay` adds its half of ‖W‖² to the loss, for matrices and not for biases.

        `gains` multiply the learning rates of the parameters that they name.
        """
        self._parameters, self._epsilon = parameters, epsilon
        self._groups: dict[tuple[float, float], list[str]] = {}
        for name, tensor in parameters.items():
            group = weight_decay if tensor.ndim > 1 else 0, (gains or {}).get(name, 1)
            self._groups.setdefault(group, []).append(name)
        self.state = {
            name: [torch.zeros_like(tensor), torch.zeros_like(tensor), tensor.new_zeros(())]
            for name, tensor in parameters.items()
        }

    def step(self, gradients: dict[str, Tensor], learning_rate: float | Tensor) -> None:
        for (decay, gain), names in self._groups.items():
            means, mean_squares, steps = zip(*(self.state[name] for name in names), strict=True)
            adam(
                [self._parameters[name] for name in names],
                [gradients[name].contiguous() for name in names],  # the kernel reads raw memory
                list(means),
                list(mean_squares),
                [],
                list(steps),
                fused=True,
                amsgrad=False,
                maximize=False,
                beta1=0.9,
                beta2=0.999,
                lr=gain * learning_rate,
                weight_decay=decay,
                eps=self._epsilon,
            )
