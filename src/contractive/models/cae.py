"""The contractive auto-encoder's objective. With λ = 0 it is a plain auto-encoder's."""

from dataclasses import dataclass

from torch import Generator, Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from contractive.models.stack import Layer, Stack, slope
from contractive.models.training import Checkpoints, Curve, Objective, Tensors, product_type, train
from contractive.numerics.products import squared_norms
from contractive.numerics.random import normal
from contractive.settings.stacks import CAE


def cross_entropy(visible: Tensor, logits: Tensor) -> Tensor:
    """L(x, r) = -Σᵢ xᵢ log rᵢ + (1-xᵢ) log(1-rᵢ), where r = s(logits); (n, d) to (n,)."""
    return binary_cross_entropy_with_logits(logits, visible, reduction="none").sum(1)


def reconstruction_error(stack: Stack, examples: Tensor) -> Tensor:
    """L(x, g(f(x))) through the whole stack; (n, d) to (n,)."""
    bottom, *upper = stack.layers
    return cross_entropy(
        examples, bottom.visible_logits(Stack(upper).decode(stack.encode(examples)))
    )


@dataclass(kw_only=True)
class ContractiveObjective(Objective):
    """L(x, g(f(x))) + λ‖J(x)‖², and any of three more terms.

    Curvature (CAE+H): γ ‖J(x) - J(x + ε)‖².
    Sparsity: β L(ρ, each unit's mean over the batch), which is least when that mean is ρ.
    Invariance (CAE-2p): λp ‖f(x + KKᵀε) - f(x)‖², with K the Jacobian `below`.

    The parameters are those of a layer that sees its inputs and its codes less their centres.
    That only shifts the biases, so the loss is the same; but it decides which minimum Adam finds.
    """

    settings: CAE
    held_out: Tensor
    below: Stack
    input_centre: Tensor
    code_centre: float
    step_size: float = 0  # the σ of the invariance term

    def loss(self, parameters: Tensors, batch: Tensor, generator: Generator) -> Tensor:
        layer, visible = Layer(**parameters), self.examples.index_select(0, batch)
        centred = visible - self.input_centre if self.code_centre else visible
        code = layer.encode(centred)
        logits = layer.visible_logits(code - self.code_centre if self.code_centre else code)
        # J = diag(h(1-h)) W, so each penalty on J is a weighted sum of the ‖Wⱼ‖².
        slopes, norms = slope(code), squared_norms(layer.weight)
        loss = cross_entropy(visible, logits) + self.settings.contraction * (
            (slopes * slopes) @ norms
        )
        if curvature := self.settings.curvature:
            nearby = layer.encode(centred + curvature.noise * normal(visible.shape, generator))
            loss = loss + curvature.weight * ((slopes - slope(nearby)).square() @ norms)
        if sparsity := self.settings.sparsity:
            usage = code.mean(0, keepdim=True).logit(1e-6)
            target = usage.new_full(usage.shape, sparsity.target)
            loss = loss + sparsity.weight * cross_entropy(target, usage)
        if term := self.settings.invariance:
            noise = self.step_size * normal(visible.shape, generator)
            moved = layer.encode(centred + self.below.jacobian_noise([visible], noise))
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
    examples: Tensor,
    held_out: Tensor,
    settings: CAE,
    generator: Generator,
    checkpoints: Checkpoints | None = None,
) -> tuple[Stack, Curve]:
    """Put one more CAE layer on `below`, which stays as it is."""
    inputs, centre = below.encode(examples), settings.centre
    initial = Layer.initial(inputs, settings.units, generator)
    if centre:
        initial.hidden_bias.fill_(centre).logit_()
    objective = ContractiveObjective(
        examples=inputs,
        parameters=initial.tensors(),
        settings=settings,
        held_out=below.encode(held_out),
        below=Stack(below.layers[-1:]).with_weight_type(
            product_type(settings.precision, examples.device)
        ),
        input_centre=inputs.mean(0) if centre else inputs.new_zeros(inputs.shape[1]),
        code_centre=centre or 0,
    )
    if term := settings.invariance:
        unit = objective.below.unit_step(Stack(below.layers[:-1]).encode(held_out))
        objective.step_size = term.step_size or unit * (term.step_length or 0)
    curve = train(objective, settings, generator, checkpoints)
    return Stack([*below.layers, objective.layer()]), curve
