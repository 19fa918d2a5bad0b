"""A family of generators in ordinary PyTorch: an untied denoiser. test_families.py registers it."""

from dataclasses import dataclass

import torch
from torch import nn

from contractive.models.training import Objective, train
from contractive.settings.family import Family


class Toy(Family):
    hidden: int
    noise: float


class Network(nn.Module):
    def __init__(self, width, hidden):
        super().__init__()
        self.width = width
        self.encoder = nn.Parameter(torch.zeros(width, hidden))
        self.decoder = nn.Linear(hidden, width)
        self.register_buffer("noise", torch.zeros(()))

    def encode(self, x):
        return torch.tanh(x @ self.encoder)

    def forward(self, x, generator):
        noisy = x + self.noise * torch.randn(x.shape, generator=generator)
        return self.decoder(self.encode(noisy)).sigmoid()


@dataclass(kw_only=True)
class Denoising(Objective):
    network: Network

    def loss(self, parameters, batch, generator):
        x = self.examples[batch]
        restored = torch.func.functional_call(self.network, parameters, (x, generator))
        return (restored - x).square().sum(1).mean()

    def validation_error(self):
        return float(self.loss(self.parameters, slice(100), torch.Generator().manual_seed(0)))


def fit(below, x, held_out, settings, generator, checkpoints):
    network = Network(x.shape[1], settings.hidden).requires_grad_(False)
    network.noise.fill_(settings.noise)
    for parameter in network.parameters():
        parameter.normal_(0, 0.02, generator=generator)
    objective = Denoising(examples=x, parameters=dict(network.named_parameters()), network=network)
    return network, train(objective, settings, generator, checkpoints)


def load(tensors, metadata):
    network = Network(*tensors["encoder"].shape)
    network.load_state_dict(tensors)
    return network.requires_grad_(False)


def start(chain, network, states, step_size, generator):
    while True:
        yield (states := network(states, generator))
