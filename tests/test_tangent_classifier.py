"""The Manifold Tangent Classifier, its baselines and its linear references."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier
from support import explicit_jacobian, random_stack

from contractive.evaluation import baselines, pca
from contractive.evaluation.spectrum import effective_dimension
from contractive.evaluation.tangents import captured_share, topical_share
from contractive.models.classifier import Classifier, balanced_draw, fit
from contractive.models.labelled import Labelled
from contractive.models.tangent_classifier import StepObjective, TangentObjective, propagate
from contractive.models.training import Checkpoints
from contractive.numerics.random import normal, random_generator
from contractive.settings.training import Network


def network(sizes, rows, generator):
    stack = random_stack([rows.shape[1], *sizes], generator, torch.float32)
    classifier = Classifier.initial(rows, sizes, 3, generator, stack)
    classifier.layers[-1][0].normal_(generator=generator)
    return classifier


@given(st.lists(st.integers(1, 7), max_size=3), st.integers(0, 99))
def test_propagation_is_the_jacobian_of_the_probabilities(sizes, seed):
    generator = random_generator(seed, "test")
    rows, directions = normal((2, 4, 5), generator)
    classifier = network(sizes, rows, generator)
    logits, changes = propagate(classifier, rows, directions)
    torch.testing.assert_close(logits, classifier.outputs(rows))
    for row, direction, change in zip(rows, directions, changes, strict=True):
        matrix = explicit_jacobian(lambda x: classifier.outputs(x).softmax(1), row)
        torch.testing.assert_close(change, matrix @ direction)


@pytest.mark.parametrize("unlabelled", [False, True])
def test_the_expected_loss_and_gradient_penalise_every_tangent(unlabelled, generator):
    points, tangents = normal((4, 5), generator), normal((4, 2, 5), generator)
    classifier, places, labels = (
        network([6], points, generator),
        torch.tensor([3, 1]),
        torch.tensor([0, 2]),
    )
    leaves = [tensor.requires_grad_() for tensor in classifier.parameters.values()]
    objective = TangentObjective(
        examples=points[places],
        labels=labels,
        parameters=classifier.parameters,
        classifier=classifier,
        held_out=None,
        points=points,
        tangents=tangents,
        places=places,
        weight=100,
        unlabelled=unlabelled,
    )
    found = objective.loss(classifier.parameters, torch.arange(2).repeat(50_000), generator)

    jacobians = [explicit_jacobian(lambda x: classifier.outputs(x).softmax(1), x) for x in points]
    penalties = (torch.stack(jacobians) @ tangents.mT).square().sum((1, 2))
    penalty = (
        (penalties[places].mean() + penalties.mean()) / 2
        if unlabelled
        else penalties[places].mean()
    )
    expected = (
        -classifier.outputs(points[places]).log_softmax(1)[[0, 1], labels].mean() + 100 * penalty
    )
    torch.testing.assert_close(found, expected, rtol=0.02, atol=0)
    for ours, theirs in zip(
        *(torch.autograd.grad(own, leaves) for own in (found, expected)), strict=True
    ):
        assert (ours - theirs).norm() < 0.03 * theirs.norm()


@given(st.integers(1, 60), st.integers(0, 99))
def test_a_draw_of_labels_is_even_across_classes_and_has_no_repeats(count, seed):
    labels = torch.tensor([0] * 100 + [1] * 20 + [2] * 30)
    chosen = balanced_draw(labels, count, random_generator(seed, "labels"))
    assert len(chosen.unique()) == count
    assert np.ptp(labels[chosen].bincount(minlength=3).numpy()) <= 1


@pytest.mark.parametrize("neighbours", [1, 3, 5])
def test_knn_is_scikit_learns(neighbours, generator):
    rows, labels = normal((300, 40), generator), torch.arange(200) % 2
    expected = KNeighborsClassifier(neighbours).fit(rows[:200], labels).predict(rows[200:])
    assert baselines.knn(Labelled(rows[:200], labels), neighbours)(rows[200:]).tolist() == list(
        expected
    )


def test_the_svm_reads_digits():
    rows, labels = map(torch.tensor, load_digits(return_X_y=True))
    predict = baselines.svm(Labelled(rows[::2].float(), labels[::2]), 10)
    assert (predict(rows[1::2].float()) == labels[1::2]).float().mean() > 0.97


def test_components_are_scikit_learns(generator):
    rows = normal((200, 8), generator) * torch.arange(1, 9) + 5
    expected = PCA(0.9).fit(rows).components_
    np.testing.assert_allclose(
        np.abs(pca.components(rows, 0.9).numpy() @ expected.T), np.eye(len(expected)), atol=1e-3
    )


def test_local_pca_finds_the_tangents_of_a_circle():
    angles = torch.linspace(0, 6.28, 1000)
    circle, along = (
        torch.stack([angles.cos(), angles.sin()], 1),
        torch.stack([-angles.sin(), angles.cos()], 1),
    )
    found = pca.local_tangents(circle, circle[::100], 1, 11)
    assert captured_share(found, 3 * along[::100]).min() > 0.999
    assert captured_share(found, circle[::100]).max() < 0.001


def test_the_effective_dimension_counts_equal_values():
    assert effective_dimension(torch.tensor([[2.0, 2, 2, 0], [5, 0, 0, 0]])).tolist() == [3, 1]


@pytest.mark.parametrize("along_tangents", [True, False])
def test_a_step_has_its_length_and_keeps_to_its_examples_tangents(along_tangents, generator):
    points, places = normal((4, 9), generator), torch.tensor([3, 1])
    tangents = torch.linalg.qr(normal((4, 9, 2), generator)).Q.mT
    unused = dict.fromkeys(["parameters", "classifier", "labels", "held_out"])
    objective = StepObjective(
        examples=points[places],
        length=3,
        tangents=tangents if along_tangents else None,
        places=places,
        **unused,
    )
    batch = torch.arange(2).repeat(2000)
    moves = objective.inputs(batch, generator) - points[places[batch]]
    np.testing.assert_allclose(moves.norm(dim=1), 3, rtol=1e-4)
    share = captured_share(tangents[places[batch]], moves).mean()
    assert share == pytest.approx(1 if along_tangents else 2 / 9, abs=0.02)


def test_the_output_layer_has_its_own_rate_and_a_stalled_trial_stops(generator):
    labelled = Labelled(normal((40, 5), generator), torch.arange(40) % 3)
    classifier = Classifier.initial(labelled.examples, [6], 3, generator)
    before = {name: own.clone() for name, own in classifier.parameters.items()}
    fit(
        classifier,
        labelled,
        labelled,
        Network(units=[6], updates=1, learning_rate=1e-4),
        generator,
        output_rate=0.1,
    )
    moved = {
        name: float((own - before[name]).abs().max()) for name, own in classifier.parameters.items()
    }
    assert (moved["weight.0"], moved["weight.1"]) == pytest.approx((1e-4, 0.1), rel=0.01)

    saved, still = [], Network(units=[6], updates=1000, learning_rate=1e-12)
    fit(classifier, labelled, labelled, still, generator, Checkpoints(saved.append), patience=7)
    assert len(saved) == 8


def test_the_topical_share_is_the_chance_of_the_topic_given_the_word():
    train = Labelled(torch.tensor([[1.0, 0], [1, 1], [0, 1], [0, 1]]), torch.tensor([0, 0, 1, 1]))
    train = Labelled(
        train.examples.repeat_interleave(10, 1), train.labels
    )  # ten words of each kind
    directions = torch.eye(2).repeat_interleave(10, 1)[[0, 1, 1], None] * -1
    found = topical_share(directions, torch.tensor([0, 0, 1]), train)
    np.testing.assert_allclose(found, [1, 1 / 3, 2 / 3])
