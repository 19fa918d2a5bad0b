"""The CAE's mathematics, against autograd through explicit Jacobians."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from support import explicit_jacobian, random_stack

from contractive.evaluation.spectrum import jacobian, numerical_rank
from contractive.evaluation.tangents import tangents
from contractive.models import cae
from contractive.models.stack import Stack
from contractive.numerics.random import normal, random_generator
from contractive.settings.stacks import CAE, Invariance

sizes = st.lists(st.integers(1, 9), min_size=2, max_size=4)


def settings(**changes):
    return CAE(**{"units": 6, "contraction": 0.7, "updates": 30, "learning_rate": 0.01} | changes)


@pytest.mark.parametrize("centre", [0, 0.3])
@pytest.mark.parametrize("term", [None, Invariance(weight=3, step_size=0.5)])
def test_loss_and_gradients_are_the_papers(term, centre, generator):
    first, second = random_stack([4, 5, 3], generator).layers
    points = torch.rand(6, 4, generator=generator, dtype=torch.float64)
    rows = first.encode(points)
    parameters = {name: tensor.requires_grad_() for name, tensor in second.tensors().items()}
    objective = cae.ContractiveObjective(
        examples=rows,
        parameters=parameters,
        settings=settings(invariance=term),
        held_out=rows,
        below=Stack([first]),
        input_centre=rows.mean(0) * bool(centre),
        code_centre=centre,
        step_size=0.5,
    )
    loss = objective.loss(parameters, torch.arange(6), random_generator(0, "noise"))

    layer, expected = objective.layer(), 0
    for x, h, noise in zip(
        points, rows, normal(rows.shape, random_generator(0, "noise")), strict=True
    ):
        code = torch.sigmoid(layer.weight @ h + layer.hidden_bias)
        r = torch.sigmoid(layer.weight.T @ code + layer.visible_bias)
        expected += -(h * r.log() + (1 - h) * (1 - r).log()).sum()
        expected += 0.7 * explicit_jacobian(layer.encode, h).square().sum()
        if term:
            below = explicit_jacobian(first.encode, x)
            moved = layer.encode((h + below @ below.T @ (0.5 * noise.double()))[None])[0]
            expected += 3 * (moved - code).square().sum()

    torch.testing.assert_close(loss, expected / 6)
    leaves = list(parameters.values())
    torch.testing.assert_close(
        torch.autograd.grad(loss, leaves), torch.autograd.grad(expected / 6, leaves)
    )


@given(sizes, st.integers(0, 99))
def test_shaped_noise_is_j_j_transpose_epsilon(sizes, seed):
    generator = random_generator(seed, "test")
    stack = random_stack(sizes, generator)
    points, noise = (
        normal((3, sizes[0]), generator).double(),
        normal((3, sizes[-1]), generator).double(),
    )
    shaped = stack.jacobian_noise(stack.codes(points), noise)
    for point, epsilon, found in zip(points, noise, shaped, strict=True):
        matrix = explicit_jacobian(stack.encode, point)
        torch.testing.assert_close(found, matrix @ matrix.T @ epsilon)
        torch.testing.assert_close(jacobian(stack, point), matrix)


@pytest.mark.parametrize(("sizes", "rank"), [([9, 5], 5), ([4, 9], 4), ([9, 3, 7], 3)])
def test_rank_is_that_of_the_narrowest_layer(sizes, rank, generator):
    matrix = jacobian(random_stack(sizes, generator), torch.zeros(sizes[0]))
    assert numerical_rank(matrix, [torch.float64]) == [rank]


def test_rank_counts_singular_values_and_not_their_squares():
    matrix = torch.tensor([1, 1e-10, 1e-17], dtype=torch.float64).diag()
    assert numerical_rank(matrix, [torch.float64, torch.float32]) == [2, 1]


@pytest.mark.parametrize("sizes", [[60, 80, 70], [6, 40], [40, 5]])
def test_tangents_match_a_full_svd(sizes, generator):
    stack, points = (
        random_stack(sizes, generator, torch.float32),
        torch.rand(3, sizes[0], generator=generator),
    )
    for point, directions, values in zip(
        points, *tangents(stack, points, 3, generator), strict=True
    ):
        _, expected, vectors = torch.linalg.svd(jacobian(stack, point).float())
        torch.testing.assert_close(values, expected[:3], rtol=1e-3, atol=1e-5)
        assert ((directions * vectors[:3]).sum(1).abs() > 0.999).all()


def test_cae2p_differs_from_cae2_by_its_invariance_term_alone(generator):
    below, rows = (
        random_stack([5, 8], generator, torch.float32),
        torch.rand(50, 5, generator=generator),
    )

    def weights(term):
        stack, _ = cae.fit(
            below,
            rows,
            rows,
            settings(invariance=term, batch_size=10),
            random_generator(0, "layer"),
        )
        assert stack.layers[0] is below.layers[0]
        return stack.layers[1].weight

    torch.testing.assert_close(weights(Invariance(weight=0, step_size=1)), weights(None))
    assert not torch.allclose(weights(Invariance(weight=5, step_size=1)), weights(None), atol=1e-3)


def test_a_stronger_penalty_contracts_more(generator):
    rows = torch.rand(200, 8, generator=generator).round()

    def penalty(weight):
        trained = settings(contraction=weight, updates=200, learning_rate=0.05)
        (layer,) = cae.fit(Stack([]), rows, rows, trained, random_generator(0, "layer"))[0].layers
        return sum(explicit_jacobian(layer.encode, row).square().sum() for row in rows[:20])

    assert penalty(1) < penalty(0.01) / 2


def test_curvature_and_sparsity_add_their_terms(generator):
    (layer,) = random_stack([4, 5], generator).layers
    rows = torch.rand(6, 4, generator=generator, dtype=torch.float64)
    leaves = [layer.weight.requires_grad_(), layer.hidden_bias.requires_grad_()]

    def loss(**terms):
        objective = cae.ContractiveObjective(
            examples=rows,
            parameters=layer.tensors(),
            settings=settings(**terms),
            held_out=rows,
            below=Stack([]),
            input_centre=torch.zeros(4),
            code_centre=0,
        )
        return objective.loss(layer.tensors(), torch.arange(6), random_generator(0, "noise"))

    added = (
        loss(curvature={"weight": 3, "noise": 0.5}, sparsity={"weight": 2, "target": 0.1}) - loss()
    )
    nearby = rows + 0.5 * normal(rows.shape, random_generator(0, "noise"))
    here, there = (
        torch.stack([explicit_jacobian(layer.encode, x) for x in own]) for own in (rows, nearby)
    )
    usage = layer.encode(rows).mean(0)
    expected = (
        3 * (here - there).square().sum() / 6
        - 2 * (0.1 * usage.log() + 0.9 * (1 - usage).log()).sum()
    )
    torch.testing.assert_close(added, expected)
    torch.testing.assert_close(
        torch.autograd.grad(added, leaves), torch.autograd.grad(expected, leaves)
    )


def test_a_step_length_sets_the_invariance_terms_noise_by_the_move_that_it_makes(generator):
    below, x = (
        random_stack([6, 9], generator, torch.float32),
        torch.rand(400, 6, generator=generator),
    )
    size = 0.2 * below.unit_step(x)
    moves = below.jacobian_noise(below.codes(x), size * torch.randn(400, 9, generator=generator))
    assert moves.square().mean(1).sqrt().mean() == pytest.approx(0.2, rel=0.1)

    def weights(**step):
        term = {"weight": 1, **step}
        settings = CAE(units=4, contraction=0.1, updates=5, learning_rate=0.01, invariance=term)
        return cae.fit(below, x, x, settings, torch.Generator().manual_seed(0))[0].layers[1].weight

    torch.testing.assert_close(weights(step_length=0.2), weights(step_size=size))
