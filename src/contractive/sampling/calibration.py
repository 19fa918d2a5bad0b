"""Beyond the paper: refit a CAE's decoder biases so that Algorithm 1 keeps the data's means.

Nothing in the CAE's loss says where its chain should spend its time, and on MNIST it drifts to
ones. This borrows persistent contrastive divergence's update for the visible biases: raise each
by its unit's mean on the data, less its mean on running chains. The encoder, and so J, is kept.

The chain also sticks where J is small, at times for thousands of steps. A least step frees it. Long
steps stay long: with one length for all, the chain strays far more.
"""

from dataclasses import dataclass, replace

import torch
from torch import Generator, Tensor

from contractive.models.stack import Stack
from contractive.models.training import Checkpoints, Curve, Objective, Tensors, product_type, train
from contractive.numerics.random import subsample
from contractive.sampling.chains import jacobian_chain, step_size_for
from contractive.settings.stacks import Calibration


def visible_means(stack: Stack, examples: Tensor) -> list[Tensor]:
    """The mean input of each layer."""
    return [inputs.mean(0) for inputs in (examples, *Stack(stack.layers[:-1]).codes(examples))]


@dataclass(kw_only=True)
class CalibrationObjective(Objective):
    """Σ cᵀ(the chains' mean - the data's mean), over each layer's visible biases c."""

    stack: Stack
    step_size: float
    targets: list[Tensor]
    # Plain momentum: rescaling would drive the biases of rarely active units without bound.
    adam_epsilon = 1.0

    def loss(self, parameters: Tensors, batch: Tensor, generator: Generator) -> Tensor:
        state = self.state.get("chains", self.examples[batch])
        self.state["chains"] = next(jacobian_chain(self.stack, state, self.step_size, generator))
        return torch.cat(list(parameters.values())) @ self._gaps()

    def validation_error(self) -> float:
        return float(self._gaps().square().sum())

    def _gaps(self) -> Tensor:
        return torch.cat(visible_means(self.stack, self.state["chains"])) - torch.cat(self.targets)


def fit(
    below: Stack,
    examples: Tensor,
    held_out: Tensor,
    settings: Calibration,
    generator: Generator,
    checkpoints: Checkpoints | None = None,
) -> tuple[Stack, Curve]:
    """A copy of `below` with a least step, and visible biases calibrated under it."""
    layers = [replace(old, visible_bias=old.visible_bias.clone()) for old in below.layers]
    stack = Stack(layers, settings.least_step)
    objective = CalibrationObjective(
        examples=examples,
        parameters={str(index): layer.visible_bias for index, layer in enumerate(stack.layers)},
        stack=stack.with_weight_type(product_type(settings.precision, examples.device)),
        step_size=step_size_for(settings.step_length, "jacobian", stack, held_out),
        targets=visible_means(stack, subsample(examples, 20_000)),
    )
    return stack, train(objective, settings, generator, checkpoints)
