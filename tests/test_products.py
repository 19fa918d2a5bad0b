"""The fast product, and the gradients that training forms by hand, against autograd."""

import pytest
import torch
from support import random_stack

from contractive.models import cae, dae, rbm
from contractive.models.classifier import Classifier, ClassifierObjective
from contractive.models.labelled import Labelled
from contractive.models.stack import Stack
from contractive.models.tangent_classifier import TangentObjective
from contractive.models.training import differentiate
from contractive.numerics.products import TrainedWeight, product
from contractive.numerics.random import normal, random_generator
from contractive.settings.stacks import CAE, DAE, RBM

SCHEDULE = {"units": 300, "updates": 1, "learning_rate": 0.1}


@pytest.mark.parametrize("transposed", [False, True])
def test_the_fast_product_is_the_plain_one(transposed, generator, monkeypatch):
    monkeypatch.setattr(
        "contractive.numerics.products._ONEDNN", torch.backends.mkldnn.is_available()
    )
    rows, matrix = normal((40, 600), generator)[::2, ::2], normal((300, 300), generator)
    matrix = matrix.T if transposed else matrix
    expected = rows.double() @ matrix.double().T
    torch.testing.assert_close(product(rows, matrix).double(), expected, atol=1e-4, rtol=0)


def objective(kind, generator):
    """On square matrices, where a missing transposition would not fail by its shape."""
    below, layer = random_stack([300, 300, 300], generator, torch.float32).layers
    layer.weight.div_(20)
    below.weight.div_(20)
    rows = torch.rand(8, 300, generator=generator)
    shared = {"examples": rows, "parameters": layer.tensors(), "held_out": rows}
    if kind == "cae":
        terms = {
            "invariance": {"weight": 2, "step_size": 1},
            "curvature": {"weight": 3, "noise": 0.3},
            "sparsity": {"weight": 0.1, "target": 0.1},
        }
        settings = CAE(contraction=5, **terms, **SCHEDULE)
        return cae.ContractiveObjective(
            **shared,
            settings=settings,
            below=Stack([below]),
            input_centre=rows.mean(0),
            code_centre=0.3,
        )
    if kind == "dae":
        settings = DAE(corruption={"kind": "masking", "level": 0.3}, walkback=3, **SCHEDULE)
        return dae.DenoisingObjective(**shared, settings=settings)
    if kind == "rbm":
        return rbm.DivergenceObjective(
            **shared, settings=RBM(persistent=False, gibbs_steps=2, **SCHEDULE)
        )
    network, labels = Classifier.initial(rows, [300, 300], 4, generator), torch.arange(8) % 4
    shared |= {"parameters": network.parameters, "held_out": Labelled(rows, labels)}
    if kind == "classifier":
        return ClassifierObjective(**shared, classifier=network, labels=labels, dropout=0.2)
    tangents = {
        "points": rows,
        "tangents": normal((8, 2, 300), generator),
        "places": torch.arange(8),
    }
    return TangentObjective(
        **shared, **tangents, classifier=network, labels=labels, weight=50, unlabelled=True
    )


@pytest.mark.parametrize(
    ("kind", "dtype", "tolerance"),
    [
        *[(kind, torch.float32, 1e-5) for kind in ("cae", "dae", "rbm", "classifier", "mtc")],
        *[(kind, torch.bfloat16, 0.03) for kind in ("cae", "classifier", "mtc")],
    ],
)
def test_gradients_formed_by_hand_are_autograds(kind, dtype, tolerance, generator):
    own, batch = objective(kind, generator), torch.arange(8)
    weights = {name: TrainedWeight(w, dtype) for name, w in own.parameters.items() if w.ndim > 1}
    for _ in range(
        2
    ):  # the second update must see the moved weights, and none of the first's factors
        _, found = differentiate(own, weights, batch, random_generator(0, "noise"))
        leaves = {name: tensor.clone().requires_grad_() for name, tensor in own.parameters.items()}
        own.loss(leaves, batch, random_generator(0, "noise")).backward()
        for name, leaf in leaves.items():
            assert (found[name] - leaf.grad).norm() <= tolerance * leaf.grad.norm(), name
            own.parameters[name] *= 0.7


def test_another_use_of_a_trained_weight_keeps_its_gradient(generator):
    master, rows = normal((3, 4), generator), normal((5, 4), generator)
    weight = TrainedWeight(master, torch.float32)
    loss = product(rows, weight.working).sum() + weight.working.sin().sum()
    (rest,) = torch.autograd.grad(loss, weight.working)
    torch.testing.assert_close(weight.gradient(rest), rows.sum(0) + master.cos())


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_a_trained_weight_may_be_used_in_plain_pytorch_alone(dtype, generator):
    master, x = normal((4, 4), generator), normal((5, 4), generator)
    weight, leaf = TrainedWeight(master, dtype), master.clone().requires_grad_()

    def loss(matrix):
        return (x @ matrix).square().sum() + product(x, matrix[:2]).sum()

    (rest,) = torch.autograd.grad(loss(weight.working), weight.working)
    torch.testing.assert_close(weight.gradient(rest), torch.autograd.grad(loss(leaf), leaf)[0])
