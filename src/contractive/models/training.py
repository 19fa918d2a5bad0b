"""The one training loop: Adam on shuffled batches, resumable after any epoch."""

import logging
import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ClassVar

import torch
from torch import Generator, Tensor

from contractive.errors import UserError
from contractive.models.adam import Adam
from contractive.models.replay import Replay
from contractive.numerics.products import LARGE, TrainedWeight, fastest_type
from contractive.numerics.random import random_generator, shuffled
from contractive.settings.training import Precision, Training

log = logging.getLogger(__name__)

Tensors = dict[str, Tensor]
Curve = list[dict[str, float]]
CURVE_EXAMPLES = 500  # held-out examples enough for a curve that decides nothing
_WARM_UP_SHARE = 0.05
_SECONDS_BETWEEN_REPORTS = 5


@dataclass(kw_only=True)
class Objective(ABC):
    """What to minimise, over `examples`."""

    examples: Tensor
    parameters: Tensors
    state: Tensors = field(default_factory=dict)  # what else a batch hands to the next
    gains: dict[str, float] = field(default_factory=dict)  # on some parameters' learning rates
    adam_epsilon: ClassVar[float] = 1e-8

    @abstractmethod
    def loss(self, parameters: Tensors, batch: Tensor, generator: Generator) -> Tensor:
        """The mean loss over the examples whose indices are in `batch`.

        A GPU records it once and replays it, so it must not turn a tensor into a Python number.
        """

    @abstractmethod
    def validation_error(self) -> float:
        """How badly the present parameters do on held-out examples."""


@dataclass(frozen=True)
class Checkpoints:
    """Where the loop hands its state after each epoch, and the state to start from."""

    save: Callable[[dict[str, Any]], None]
    latest: dict[str, Any] | None = None


def train(
    objective: Objective,
    settings: Training,
    generator: Generator,
    checkpoints: Checkpoints | None = None,
    *,
    keep_best: bool = False,
    patience: int | None = None,
) -> Curve:
    """Minimise `objective` in place, and return the training curve, a point per epoch.

    `keep_best` stops early: it ends at the epoch with the lowest validation error. With
    `patience`, training stops once that epoch lies this many updates back.
    """
    parameters = objective.parameters
    optimiser = Adam(parameters, settings.weight_decay, objective.adam_epsilon, objective.gains)
    dtype = product_type(settings.precision, generator.device)
    large = {
        name: own for name, own in parameters.items() if own.ndim == 2 and own.numel() >= LARGE
    }
    weights = {name: TrainedWeight(own, dtype) for name, own in large.items()}
    curve: Curve = []
    best: Tensors = {}
    if checkpoints and (saved := checkpoints.latest):
        _assign(parameters, saved["parameters"])
        optimiser.state = saved["optimiser"]
        generator.set_state(saved["generator"].cpu())
        objective.state, curve, best = saved["state"], saved["curve"], saved["best"]
        log.info("resuming after update %d", curve[-1]["update"])

    def descend(batch: Tensor, learning_rate: float | Tensor) -> Tensor:
        loss, gradients = differentiate(objective, weights, batch, generator)
        optimiser.step(gradients, learning_rate)
        return loss

    on_gpu = generator.device.type == "cuda"
    step = Replay(descend, objective.state, generator) if on_gpu else descend
    update = int(curve[-1]["update"]) if curve else 0
    reported = time.monotonic()
    while update < settings.updates and not (patience and _since_best(curve) >= patience):
        batches = _epoch(len(objective.examples), settings.batch_size, generator, len(curve))
        losses = []
        for batch in batches[: settings.updates - update]:
            losses.append(step(batch, _learning_rate(settings, update)))
            update += 1

        loss, error = float(torch.stack(losses).mean()), objective.validation_error()
        if not math.isfinite(loss + error):
            raise UserError(
                f"the loss is not finite after update {update}: "
                f"lower learning_rate, which is {settings.learning_rate:g}"
            )
        if keep_best and all(error < point["validation_error"] for point in curve):
            best = {name: tensor.clone() for name, tensor in parameters.items()}
        curve.append({"update": update, "loss": loss, "validation_error": error})
        if checkpoints:
            checkpoints.save(
                {
                    "parameters": parameters,
                    "optimiser": optimiser.state,
                    "generator": generator.get_state(),
                    "state": objective.state,
                    "curve": curve,
                    "best": best,
                }
            )
        if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            log.info(
                "update %d/%d: loss %.4g, validation %.4g", update, settings.updates, loss, error
            )
    _assign(parameters, best)
    return curve


def _since_best(curve: Curve) -> float:
    best = min(curve, key=lambda point: point["validation_error"], default=None)
    return curve[-1]["update"] - best["update"] if best else 0


def _epoch(count: int, batch_size: int, generator: Generator, number: int) -> Tensor:
    """Indices, (batches, batch size). The few examples left over wait for another shuffle."""
    # A stream of its own, so that objectives which draw different noise see the same batches.
    order = random_generator(generator.initial_seed(), f"epoch {number}", generator.device)
    return shuffled(count, order).unfold(0, min(batch_size, count), batch_size)


def _learning_rate(settings: Training, update: int) -> float:
    """A linear warm-up, then a linear decay to zero."""
    rising = (update + 1) / (_WARM_UP_SHARE * settings.updates)
    falling = (1 - update / settings.updates) / (1 - _WARM_UP_SHARE)
    return settings.learning_rate * min(rising, falling, 1)


def differentiate(
    objective: Objective, weights: dict[str, TrainedWeight], batch: Tensor, generator: Generator
) -> tuple[Tensor, Tensors]:
    """The loss and its gradients. `weights` stand in for the parameters of their names."""
    working = {name: own.detach().requires_grad_() for name, own in objective.parameters.items()}
    for name, weight in weights.items():
        weight.refresh()
        working[name] = weight.working
    loss = objective.loss(working, batch, generator)
    found = torch.autograd.grad(loss, list(working.values()), allow_unused=True)
    return loss.detach(), {
        name: weights[name].gradient(own) if name in weights else _or_zero(own, working[name])
        for name, own in zip(working, found, strict=True)
    }


def _or_zero(gradient: Tensor | None, parameter: Tensor) -> Tensor:
    return torch.zeros_like(parameter) if gradient is None else gradient


def product_type(precision: Precision, device: torch.device) -> torch.dtype:
    return fastest_type(device) if precision == "auto" else torch.float32


def _assign(parameters: Tensors, values: Tensors) -> None:
    for name, value in values.items():
        parameters[name].copy_(value)
