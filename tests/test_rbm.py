"""RBMs and DBNs small enough to enumerate."""

from dataclasses import replace
from itertools import product

import pytest
import torch
from support import random_stack

from contractive.models import rbm
from contractive.models.stack import Layer, Stack
from contractive.sampling.chains import collect, gibbs_chain
from contractive.settings.stacks import RBM


def states(units):
    return torch.tensor(list(product([0.0, 1.0], repeat=units)))


def joint(layer):
    """p(v, h) from the energy, (visible states, hidden states)."""
    hidden, visible = map(states, layer.weight.shape)
    logits = (
        visible @ layer.weight.T @ hidden.T
        + (visible @ layer.visible_bias)[:, None]
        + hidden @ layer.hidden_bias
    )
    return logits.flatten().softmax(0).view_as(logits)


def shares(samples, candidates):
    distances, nearest = torch.cdist(samples, candidates).min(1)
    assert distances.max() < 2e-3
    return nearest.bincount(minlength=len(candidates)) / len(samples)


def test_free_energy_gives_the_marginal(generator):
    (layer,) = random_stack([4, 3], generator, torch.float32).layers
    energy = rbm.free_energy(layer, states(4), layer.hidden_logits(states(4)))
    torch.testing.assert_close((-energy).softmax(0), joint(layer).sum(1))


@pytest.mark.parametrize("sizes", [[4, 3], [4, 3, 2]])
def test_gibbs_chain_matches_the_enumerated_distribution(sizes, generator):
    stack = random_stack(sizes, generator, torch.float32)
    drawn = collect(gibbs_chain(stack, torch.rand(500, 4, generator=generator), generator), 100, 50)
    # A sample is the pixel means of a state of the first hidden layer.
    expected = joint(stack.layers[-1]).sum(0 if len(sizes) == 2 else 1)
    found = shares(drawn.flatten(0, 1), stack.layers[0].decode(states(3)))
    torch.testing.assert_close(found, expected, atol=0.012, rtol=0)


def test_gaussian_chain_matches_its_mixture(generator):
    (layer,) = random_stack([3, 2], generator, torch.float32).layers
    layer, hidden = replace(layer, visible_variance=torch.tensor(0.3)), states(2)
    means = layer.visible_bias + 0.3 * hidden @ layer.weight
    expected = (hidden @ layer.hidden_bias + means.square().sum(1) / (2 * 0.3)).softmax(0)
    drawn = collect(gibbs_chain(Stack([layer]), torch.zeros(500, 3), generator), 100, 50)
    torch.testing.assert_close(shares(drawn.flatten(0, 1), means), expected, atol=0.012, rtol=0)


@pytest.mark.parametrize("persistent", [False, True])
def test_the_update_estimates_the_likelihood_gradient(persistent, generator):
    (layer,) = random_stack([4, 3], generator, torch.float32).layers
    parameters = {name: tensor.requires_grad_() for name, tensor in layer.tensors().items()}
    rows, leaves = states(4)[[3, 9]].repeat(20_000, 1), list(parameters.values())
    steps, calls = (1, 40) if persistent else (40, 1)
    settings = RBM(units=3, updates=1, learning_rate=1, gibbs_steps=steps, persistent=persistent)
    objective = rbm.DivergenceObjective(
        examples=rows, parameters=parameters, settings=settings, held_out=rows
    )
    for _ in range(calls):
        loss = objective.loss(parameters, torch.arange(len(rows)), generator)
    exact = -joint(Layer(**parameters)).sum(1)[[3, 9]].log().mean()
    torch.testing.assert_close(
        torch.autograd.grad(loss, leaves), torch.autograd.grad(exact, leaves), atol=0.012, rtol=0
    )


def test_gaussian_rbm_trains_stably_and_samples_in_the_datas_units(generator):
    modes = torch.tensor([[0.2, 0.7, 0.2, 0.7], [0.35, 0.55, 0.35, 0.55]])
    rows = modes.repeat(500, 1) + 0.05 * torch.randn(1000, 4, generator=generator)
    settings = RBM(
        units=4,
        updates=1500,
        learning_rate=0.03,
        visible_noise=0.05,
        gibbs_steps=3,
        persistent=False,
    )
    stack, curve = rbm.fit(Stack([]), rows, rows, settings, generator)
    drawn = collect(gibbs_chain(stack, rows, generator), 1, 20)[:, 0]
    assert curve[-1]["validation_error"] < curve[0]["validation_error"] / 2
    torch.testing.assert_close(drawn.mean(0), rows.mean(0), atol=0.02, rtol=0)
    assert torch.cdist(drawn, modes).amin(1).median() < 0.05
