"""Restricted Boltzmann machines, trained by contrastive divergence (CD-k) or persistent CD."""

from dataclasses import dataclass, replace

from torch import Generator, Tensor
from torch.nn.functional import softplus

from contractive.models.stack import Layer, Stack
from contractive.models.training import Checkpoints, Curve, Objective, Tensors, train
from contractive.numerics.random import bernoulli, normal
from contractive.settings.stacks import RBM


def sample_hidden(layer: Layer, visible: Tensor, generator: Generator) -> Tensor:
    return bernoulli(layer.encode(visible), generator)


def sample_visible(layer: Layer, means: Tensor, generator: Generator) -> Tensor:
    """Draw visible units around their conditional `means`."""
    if layer.visible_variance is None:
        return bernoulli(means, generator)
    return means + layer.visible_variance.sqrt() * normal(means.shape, generator)


def free_energy(layer: Layer, visible: Tensor, hidden_logits: Tensor) -> Tensor:
    """F(x) = E(x) - Σⱼ log(1 + exp(Wx + b)ⱼ), where E is -cᵀx, or ‖x - c‖²/2v if Gaussian."""
    if layer.visible_variance is None:
        energy = -visible @ layer.visible_bias
    else:
        energy = ((visible - layer.visible_bias).square() / (2 * layer.visible_variance)).sum(1)
    return energy - softplus(hidden_logits).sum(1)


@dataclass(kw_only=True)
class DivergenceObjective(Objective):
    """F(data) - F(the chain's states), whose gradient estimates that of -log p."""

    settings: RBM
    held_out: Tensor
    variance: Tensor | None = None

    def loss(self, parameters: Tensors, batch: Tensor, generator: Generator) -> Tensor:
        layer, data = (
            Layer(**parameters, visible_variance=self.variance),
            self.examples.index_select(0, batch),
        )
        data_logits = layer.hidden_logits(data)
        logits = self.state.get("chain", data_logits)
        for _ in range(self.settings.gibbs_steps):
            hidden = bernoulli(logits.detach().sigmoid(), generator)
            fantasy = sample_visible(layer, layer.decode(hidden).detach(), generator)
            logits = layer.hidden_logits(fantasy)
        if self.settings.persistent:
            self.state["chain"] = logits.detach()
        return (free_energy(layer, data, data_logits) - free_energy(layer, fantasy, logits)).mean()

    def validation_error(self) -> float:
        """The squared reconstruction error: the likelihood itself is intractable."""
        layer = Layer(**self.parameters, visible_variance=self.variance)
        return float(
            (layer.decode(layer.encode(self.held_out)) - self.held_out).square().sum(1).mean()
        )


def fit(
    below: Stack,
    examples: Tensor,
    held_out: Tensor,
    settings: RBM,
    generator: Generator,
    checkpoints: Checkpoints | None = None,
) -> tuple[Stack, Curve]:
    """Put one more RBM on `below`, trained on the means of its hidden units."""
    inputs, held_out = below.encode(examples), below.encode(held_out)
    layer = Layer.initial(inputs, settings.units, generator)
    mean, noise = inputs.mean(0), settings.visible_noise
    if noise:  # Gaussian units train stably once centred and measured in units of their noise.
        inputs, held_out = (inputs - mean).div_(noise), (held_out - mean) / noise
        layer = Layer(layer.weight / 10, layer.hidden_bias, 0 * mean, mean.new_ones(()))
    objective = DivergenceObjective(
        examples=inputs,
        parameters=replace(layer, visible_variance=None).tensors(),
        settings=settings,
        held_out=held_out,
        variance=layer.visible_variance,
    )
    curve = train(objective, settings, generator, checkpoints)
    return Stack([*below.layers, in_data_units(layer, mean, noise) if noise else layer]), curve


def in_data_units(layer: Layer, mean: Tensor, noise: float) -> Layer:
    """The RBM over x that equals a unit-variance `layer` over (x - mean) / noise."""
    weight = layer.weight / noise
    visible_bias = mean + noise * layer.visible_bias
    return Layer(weight, layer.hidden_bias - weight @ mean, visible_bias, mean.new_tensor(noise**2))
