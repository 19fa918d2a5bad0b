"""The contractive auto-encoder's objective, and CAE-2p's invariance term."""

from dataclasses import dataclass

from torch import Generator, Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from contractive.models.stack import Layer, Stack, slope
from contractive.models.training import Checkpoints, Curve, Objective, Tensors, product_type, train
from contractive.settings import CAE
from contractive.tensors import normal


def cross_entropy(visible: Tensor, logits: Tensor) -> Tensor:
    """L(x, r) = -Σᵢ xᵢ log rᵢ + (1-xᵢ) log(1-rᵢ), where r = s(logits); (n, d) to (n,)."""
    return binary_cross_entropy_with_logits(logits, visible, reduction="none").sum(1)


def reconstruction_error(stack: Stack, rows: Tensor) -> Tensor:
    """L(x, g(f(x))) through the whole stack; (n, d) to (n,)."""
    bottom, *upper = stack.layers
    return cross_entropy(rows, bottom.visible_logits(Stack(upper).decode(stack.encode(rows))))


def contraction(layer: Layer, code: Tensor) -> Tensor:
    """‖J(x)‖² = Σⱼ hⱼ²(1-hⱼ)² ‖Wⱼ‖², from h = f(x); (n, k) to (n,)."""
    return slope(code).square() @ layer.weight.square().sum(1).to(code.dtype)


def invariance(layer: Layer, below: Stack, visible: Tensor, code: Tensor, noise: Tensor) -> Tensor:
    """‖f'(h + JJᵀε) - f'(h)‖², where h is `visible` and J belongs to the one layer `below`."""
    moved = visible + below.shape_noise([visible], noise)
    return (layer.encode(moved) - code).square().sum(1)


@dataclass(kw_only=True)
class ContractiveObjective(Objective):
    """L(x, g(f(x))) + λ‖J(x)‖², plus λp times the invariance term for CAE-2p."""

    settings: CAE
    held_out: Tensor
    below: Stack

    def loss(self, parameters: Tensors, batch: Tensor, generator: Generator) -> Tensor:
        layer, visible = Layer(**parameters), self.rows[batch]
        code = layer.encode(visible)
        loss = cross_entropy(visible, layer.visible_logits(code))
        loss = loss + self.settings.contraction * contraction(layer, code)
        if term := self.settings.invariance:
            noise = term.step_size * normal(visible.shape, generator)
            loss = loss + term.weight * invariance(layer, self.below, visible, code, noise)
        return loss.mean()

    def validation_error(self) -> float:
        return float(reconstruction_error(Stack([Layer(**self.parameters)]), self.held_out).mean())


def fit(
    below: Stack,
    rows: Tensor,
    held_out: Tensor,
    settings: CAE,
    generator: Generator,
    checkpoints: Checkpoints | None = None,
) -> tuple[Stack, Curve]:
    """Put one more CAE layer on `below`, which stays as it is."""
    inputs = below.encode(rows)
    layer = Layer.initial(inputs, settings.units, generator)
    objective = ContractiveObjective(
        rows=inputs,
        parameters=layer.tensors(),
        settings=settings,
        held_out=below.encode(held_out),
        below=Stack(below.layers[-1:]).with_weight_type(product_type(settings, rows.device)),
    )
    return Stack([*below.layers, layer]), train(objective, settings, generator, checkpoints)
