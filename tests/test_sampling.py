"""Algorithm 1, the length of its steps, and calibration."""

from copy import deepcopy
from dataclasses import replace
from itertools import pairwise

import pytest
import torch
from support import explicit_jacobian, random_stack

from contractive.models.file import Model
from contractive.models.stack import Layer, Stack
from contractive.models.training import differentiate
from contractive.numerics.random import normal, random_generator, uniform
from contractive.sampling import calibration
from contractive.sampling.chains import collect, isotropic_chain, jacobian_chain, step_size_for
from contractive.settings.stacks import Calibration


@pytest.mark.parametrize("sizes", [[4, 6], [4, 9, 5], [5, 4, 6, 3]])
@pytest.mark.parametrize("chain", [jacobian_chain, isotropic_chain])
def test_chain_is_algorithm_1(chain, sizes, generator):
    stack = random_stack(sizes, generator)
    x = torch.rand(sizes[0], generator=generator, dtype=torch.float64)
    drawn = collect(chain(stack, x[None], 0.5, random_generator(0, "noise")), 3, burn_in=2)[0]

    expected, noise = [], random_generator(0, "noise")
    for _ in range(5):
        step = 0.5 * normal((1, sizes[-1]), noise)[0].double()
        if chain is jacobian_chain:
            matrix = explicit_jacobian(stack.encode, x)
            step = matrix @ matrix.T @ step
        x = stack.encode(x[None])[0] + step
        for layer in reversed(stack.layers):
            x = torch.sigmoid(layer.weight.T @ x + layer.visible_bias)
        expected.append(x)
    torch.testing.assert_close(drawn, torch.stack(expected[2:]))


def test_a_least_step_lengthens_short_moves_and_leaves_long_ones(generator):
    stack = random_stack([9, 7, 5], generator)
    rows = torch.rand(50, 9, generator=generator, dtype=torch.float64)
    moves = stack.jacobian_noise(stack.codes(rows), normal((50, 5), random_generator(0, "noise")))
    lengths = moves.norm(dim=1, keepdim=True) / 5**0.5
    least = float(lengths.median())
    expected = torch.where(lengths < least, moves / lengths * least, moves)

    chain = jacobian_chain(
        replace(stack, least_step=least), rows, 1.0, random_generator(0, "noise")
    )
    torch.testing.assert_close(next(chain), stack.decode(stack.encode(rows) + expected))


def test_a_model_file_keeps_the_least_step(generator, tmp_path):
    Model(replace(random_stack([3, 2], generator), least_step=0.1)).save(tmp_path / "model")
    assert Model.load(tmp_path / "model").network.least_step == 0.1


def test_chains_and_steps_get_independent_noise(generator):
    stack = random_stack([3, 8], generator, torch.float32)
    first, second = collect(isotropic_chain(stack, torch.zeros(2, 3), 20.0, generator), 3000)[
        ..., 0
    ]
    correlations = torch.stack([first[1:], second[1:], first[:-1]]).corrcoef()
    assert correlations[0, 1:].abs().max() < 0.07


def test_step_size_gives_the_asked_length(generator):
    stack, rows = (
        random_stack([6, 9, 7], generator, torch.float32),
        torch.rand(500, 6, generator=generator),
    )
    noise = step_size_for(0.2, "jacobian", stack, rows) * normal((500, 7), generator)
    assert stack.jacobian_noise(stack.codes(rows), noise).square().mean(
        1
    ).sqrt().mean() == pytest.approx(0.2, rel=0.15)


def test_a_collapsed_model_still_gets_a_step_size(generator):
    stack = random_stack([4, 3], generator, torch.float32)
    stack.layers[0].weight.zero_()
    assert 0 < step_size_for(0.2, "jacobian", stack, torch.zeros(5, 4)) < float("inf")


def test_calibration_matches_the_datas_means_and_leaves_its_input_alone(generator):
    stack = random_stack([5, 4], generator, torch.float32)
    before = deepcopy(stack.state_dict())
    x = 0.3 + 0.4 * torch.rand(500, 5, generator=generator)
    settings = Calibration(below="cae", step_length=0.3, updates=1000, learning_rate=0.2)
    calibrated, _ = calibration.fit(stack, x, x, settings, generator)

    def gap(model):
        chain = jacobian_chain(model, x, step_size_for(0.3, "jacobian", stack, x), generator)
        return (collect(chain, 20, 50).mean((0, 1)) - x.mean(0)).abs().max()

    assert gap(calibrated) < 0.02 < 0.1 < gap(stack)
    torch.testing.assert_close(stack.state_dict(), before, rtol=0, atol=0)


def test_calibration_starts_from_the_same_model(generator):
    stack, x = random_stack([5, 4, 6], generator, torch.float32), uniform((50, 5), generator)
    settings = Calibration(below="cae", step_length=0.3, updates=1, learning_rate=1e-9)
    calibrated, _ = calibration.fit(stack, x, x, settings, generator)
    torch.testing.assert_close(calibrated.state_dict(), stack.state_dict())


def test_calibrations_gradient_is_the_gap_in_centred_moments(generator):
    x = uniform((30, 5), generator).double()
    means = [uniform((size,), generator).double() for size in (5, 4, 6)]
    objective = calibration.CalibrationObjective(
        examples=x,
        parameters=random_stack([5, 4, 6], generator).state_dict(),
        means=means,
        step_size=0.5,
        least_step=0.1,
        dtype=torch.float64,
    )
    _, gradients = differentiate(objective, {}, torch.arange(30), random_generator(0, "noise"))
    stack = objective.stack()
    chains = next(jacobian_chain(stack, x, 0.5, random_generator(0, "noise")))

    def moments(x):
        centred = [own - mean for own, mean in zip([x, *stack.codes(x)], means, strict=True)]
        layers = [Layer(h.T @ v / len(x), h.mean(0), v.mean(0)) for v, h in pairwise(centred)]
        return Stack(layers).state_dict()

    expected = {name: own - moments(x)[name] for name, own in moments(chains).items()}
    torch.testing.assert_close(gradients, expected)
