"""Beyond the paper: refit a CAE so that Algorithm 1's states have the data's moments.

Nothing in the CAE's loss says where its chain should spend its time, and on MNIST it drifts to
ones. This borrows the update of persistent contrastive divergence, with Algorithm 1 in place of
Gibbs sampling: in each layer, the means of the inputs, of the units and of their products are
raised where the data's exceed those of running chains, and lowered where they fall short.

The chain also sticks where J is small, at times for thousands of steps. A least step frees it. Long
steps stay long: with one length for all, the chain strays far more.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import torch
from torch import Generator, Tensor
from torch.nn.functional import softplus

from contractive.models.stack import Layer, Stack
from contractive.models.training import Checkpoints, Curve, Objective, Tensors, product_type, train
from contractive.numerics.random import subsample
from contractive.sampling.chains import jacobian_chain, step_size_for
from contractive.settings.stacks import Calibration


class _OneStepStack(Stack):
    """A stack whose weights last one step, which is too few to repay forming W₁W₁ᵀ."""

    @cached_property
    def _bottom_gram(self) -> list[Tensor]:
        return [self.layers[0].weight.T, self.layers[0].weight]


def _means(stack: Stack, x: Tensor) -> list[Tensor]:
    """Of the inputs, and of each layer's units."""
    return [units.mean(0) for units in (x, *stack.codes(x))]


def _shifted(stack: Stack, means: list[Tensor], sign: int) -> list[Layer]:
    """The same layers for inputs and units less their `means` (+1), or back again (-1)."""
    return [
        Layer(
            layer.weight,
            layer.hidden_bias + sign * (layer.weight @ below),
            layer.visible_bias + sign * (above @ layer.weight),
        )
        for layer, below, above in zip(stack.layers, means, means[1:], strict=False)
    ]


@dataclass(kw_only=True)
class CalibrationObjective(Objective):
    """Σ F(data) - F(chains) over layers, with F(v) = μₕᵀa - Σⱼ log(1 + exp aⱼ) - cᵀv.

    Here a = W(v - μᵥ) + b, for a layer's inputs v. So W's gradient is the gap in (h - μₕ)(v - μᵥ)ᵀ.
    Without the data's means μ, it would mostly repeat the biases' gradients, many times as strongly.
    """

    means: list[Tensor]
    step_size: float
    least_step: float
    dtype: torch.dtype
    # Plain momentum: rescaling would drive the parameters of rarely active units without bound.
    adam_epsilon = 1.0

    def loss(self, parameters: Tensors, batch: Tensor, generator: Generator) -> Tensor:
        data = self.examples.index_select(0, batch)
        stack = _OneStepStack(self.stack().layers, self.least_step).with_weight_type(self.dtype)
        chains = jacobian_chain(stack, self.state.get("chains", data), self.step_size, generator)
        self.state["chains"] = next(chains)

        inputs, energies = torch.cat([data, self.state["chains"]]), []
        layers = Stack.from_tensors(parameters).layers
        for layer, below, above in zip(layers, self.means, self.means[1:], strict=False):
            logits = layer.hidden_logits(inputs - below)
            energies.append(logits @ above - softplus(logits).sum(1) - inputs @ layer.visible_bias)
            inputs = logits.detach().sigmoid()
        of_data, of_chains = torch.stack(energies).sum(0).chunk(2)
        return (of_data - of_chains).mean()

    def stack(self) -> Stack:
        """The present parameters, with the means folded into the biases."""
        return Stack(_shifted(Stack.from_tensors(self.parameters), self.means, -1), self.least_step)

    def validation_error(self) -> float:
        """The squared gap between the chains' mean and the data's."""
        return float((self.state["chains"].mean(0) - self.means[0]).square().sum())


def fit(
    below: Stack,
    examples: Tensor,
    held_out: Tensor,
    settings: Calibration,
    generator: Generator,
    checkpoints: Checkpoints | None = None,
) -> tuple[Stack, Curve]:
    """A copy of `below` with a least step, and its parameters refitted under it."""
    means = _means(below, subsample(examples, 20_000))
    layers = [replace(own, weight=own.weight.clone()) for own in _shifted(below, means, 1)]
    objective = CalibrationObjective(
        examples=examples,
        parameters=Stack(layers).state_dict(),
        means=means,
        step_size=step_size_for(settings.step_length, "jacobian", below, held_out),
        least_step=settings.least_step,
        dtype=product_type(settings.precision, examples.device),
    )
    curve = train(objective, settings, generator, checkpoints)
    return objective.stack(), curve
