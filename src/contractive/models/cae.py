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


@dataclass(kw_only=True)
class ContractiveObjective(Objective):
    """L(x, g(f(x))) + λ‖J(x)‖², plus λp ‖f(x + KKᵀε) - f(x)‖² with K the Jacobian `below`.

    The parameters are those of a layer that sees its inputs and its codes less their centres.
    That only shifts the biases, so the loss is the same; but it decides which minimum Adam finds.
    """

    settings: CAE
    held_out: Tensor
    below: Stack
    input_centre: Tensor
    code_centre: float

    def loss(self, parameters: Tensors, batch: Tensor, generator: Generator) -> Tensor:
        layer, visible = Layer(**parameters), self.rows[batch]
        centred = visible - self.input_centre
        code = layer.encode(centred)
        loss = cross_entropy(visible, layer.visible_logits(code - self.code_centre))
        loss = loss + self.settings.contraction * contraction(layer, code)
        if term := self.settings.invariance:
            noise = term.step_size * normal(visible.shape, generator)
            moved = layer.encode(centred + self.below.shape_noise([visible], noise))
            loss = loss + term.weight * (moved - code).square().sum(1)
        return loss.mean()

    def layer(self) -> Layer:
        """The present parameters, with the centres folded into the biases."""
        centred = Layer(**self.parameters)
        return Layer(
            centred.weight,
            centred.hidden_bias - centred.weight @ self.input_centre,
            centred.visible_bias - centred.weight.sum(0) * self.code_centre,
        )

    def validation_error(self) -> float:
        return float(reconstruction_error(Stack([self.layer()]), self.held_out).mean())


def fit(
    below: Stack,
    rows: Tensor,
    held_out: Tensor,
    settings: CAE,
    generator: Generator,
    checkpoints: Checkpoints | None = None,
) -> tuple[Stack, Curve]:
    """Put one more CAE layer on `below`, which stays as it is."""
    inputs, centre = below.encode(rows), settings.centre
    initial = Layer.initial(inputs, settings.units, generator)
    if centre:
        initial.hidden_bias.fill_(centre).logit_()
    objective = ContractiveObjective(
        rows=inputs,
        parameters=initial.tensors(),
        settings=settings,
        held_out=below.encode(held_out),
        below=Stack(below.layers[-1:]).with_weight_type(product_type(settings, rows.device)),
        input_centre=inputs.mean(0) if centre else inputs.new_zeros(inputs.shape[1]),
        code_centre=centre or 0,
    )
    curve = train(objective, settings, generator, checkpoints)
    return Stack([*below.layers, objective.layer()]), curve
