"""The denoising auto-encoder, whose decoder is a product of Bernoulli distributions P(x | x̃)."""

from dataclasses import dataclass

from torch import Generator, Tensor

from contractive.models.cae import cross_entropy
from contractive.models.corruption import corrupt
from contractive.models.stack import Layer, Stack
from contractive.models.training import Checkpoints, Curve, Objective, Tensors, train
from contractive.numerics.random import bernoulli, random_generator
from contractive.settings.stacks import DAE


@dataclass(kw_only=True)
class DenoisingObjective(Objective):
    """-log P(x | x̃), averaged over the first `walkback` corrupted states of a chain from x.

    One state is plain denoising. More teach the model to return from where its own chain strays.
    """

    settings: DAE
    held_out: Tensor

    def loss(self, parameters: Tensors, batch: Tensor, generator: Generator) -> Tensor:
        return self._error(Layer(**parameters), self.examples.index_select(0, batch), generator)

    def validation_error(self) -> float:
        same_noise = random_generator(0, "validation", self.examples.device)
        return float(self._error(Layer(**self.parameters), self.held_out, same_noise))

    def _error(self, layer: Layer, clean: Tensor, generator: Generator) -> Tensor:
        noise, steps = self.settings.corruption, self.settings.walkback
        state, total = clean, clean.new_zeros(())
        for _ in range(steps):
            corrupted = corrupt(state, noise.kind, noise.level, generator)
            logits = layer.visible_logits(layer.encode(corrupted))
            total = total + cross_entropy(clean, logits).mean()
            state = bernoulli(logits.sigmoid(), generator)
        return total / steps


def fit(
    below: Stack,
    examples: Tensor,
    held_out: Tensor,
    settings: DAE,
    generator: Generator,
    checkpoints: Checkpoints | None = None,
) -> tuple[Stack, Curve]:
    """Put a denoising layer on `below`."""
    inputs, held_out = below.encode(examples), below.encode(held_out)
    if settings.binary:
        inputs, held_out = inputs.round(), held_out.round()
    layer = Layer.initial(inputs, settings.units, generator)
    objective = DenoisingObjective(
        examples=inputs, parameters=layer.tensors(), settings=settings, held_out=held_out
    )
    return Stack([*below.layers, layer]), train(objective, settings, generator, checkpoints)
