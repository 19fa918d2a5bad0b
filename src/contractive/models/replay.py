"""Replay an update as a CUDA graph. Launching its few dozen kernels takes longer than they run."""

from collections.abc import Callable

import torch
from torch import Generator, Tensor

Update = Callable[[Tensor, float | Tensor], Tensor]  # from a batch and a learning rate to the loss


class Replay:
    """It runs `update` once as it is, records it the second time, and replays it from then on.

    A graph holds addresses, so the batch, the rate and the `state` each stay in one place.
    """

    def __init__(self, update: Update, state: dict[str, Tensor], generator: Generator) -> None:
        self._update, self._state, self._generator = update, state, generator
        self._rate = torch.zeros((), device=generator.device)
        self._batch: Tensor | None = None
        self._graph: torch.cuda.CUDAGraph | None = None

    def __call__(self, batch: Tensor, learning_rate: float | Tensor) -> Tensor:
        self._rate.fill_(learning_rate)
        if self._batch is None:  # the libraries set themselves up, which cannot be recorded
            self._batch = batch.clone()
            return self._update(self._batch, self._rate)
        self._batch.copy_(batch)
        if self._graph is None:
            self._graph, places = torch.cuda.CUDAGraph(), dict(self._state)
            self._graph.register_generator_state(self._generator)
            with torch.cuda.graph(self._graph):
                self._loss = self._update(self._batch, self._rate)
                for name, place in places.items():
                    self._state[name] = place.copy_(self._state[name])
        self._graph.replay()
        return self._loss.clone()
