"""The training loop, its checkpoints, and classifiers."""

import copy
from dataclasses import replace

import pytest
import torch
from support import random_stack

from contractive.errors import UserError
from contractive.jobs.job import Job
from contractive.models import cae, classifier, dae, rbm
from contractive.models.adam import Adam
from contractive.models.classifier import Classifier
from contractive.models.labelled import Labelled
from contractive.models.stack import Stack
from contractive.models.training import Checkpoints
from contractive.numerics.random import random_generator
from contractive.sampling import calibration
from contractive.settings.stacks import CAE, DAE, RBM, Calibration, Invariance
from contractive.settings.training import Network
from contractive.stages.helpers.checkpoints import checkpoints

SCHEDULE = {"updates": 23, "batch_size": 10, "learning_rate": 0.02}
LEARNERS = [
    (
        cae,
        CAE(
            units=5,
            contraction=0.1,
            centre=0.3,
            invariance=Invariance(weight=1, step_size=1),
            **SCHEDULE,
        ),
    ),
    (rbm, RBM(units=5, weight_decay=0.01, **SCHEDULE)),
    (dae, DAE(units=5, corruption={"kind": "masking", "level": 0.3}, walkback=2, **SCHEDULE)),
    (calibration, Calibration(below="cae", step_length=0.1, **SCHEDULE)),
]
DEVICES = [
    "cpu",
    pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")),
]


def fit(learner, settings, saving=None, seed=0, device="cpu"):
    generator = random_generator(0, "data")
    tensors = random_stack([6, 7], generator, torch.float32).state_dict()
    below = Stack.from_tensors({name: tensor.to(device) for name, tensor in tensors.items()})
    rows = torch.rand(50, 6, generator=generator).to(device)
    stack, curve = learner.fit(
        below, rows, rows, settings, random_generator(seed, "layer", device), saving
    )
    return {name: tensor.tolist() for name, tensor in stack.state_dict().items()}, curve


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(("learner", "settings"), LEARNERS)
def test_resuming_from_any_epoch_gives_the_same_result(learner, settings, device, tmp_path):
    states = []
    undisturbed = fit(
        learner,
        settings,
        Checkpoints(lambda state: states.append(copy.deepcopy(state))),
        device=device,
    )
    assert [state["curve"][-1]["update"] for state in states] == [5, 10, 15, 20, 23]
    for state in states:
        checkpoints(Job(device, tmp_path)).save(state)
        resumed = checkpoints(Job(device, tmp_path))
        assert resumed.latest["curve"] == state["curve"]
        assert fit(learner, settings, resumed, device=device) == undisturbed


@pytest.mark.parametrize(("learner", "settings"), LEARNERS)
def test_the_seed_decides_the_result(learner, settings):
    assert fit(learner, settings) == fit(learner, settings) != fit(learner, settings, seed=1)


def test_a_damaged_checkpoint_never_changes_the_result(tmp_path):
    job = Job("cpu", tmp_path)
    expected = fit(*LEARNERS[0], checkpoints(job))
    (path,) = tmp_path.iterdir()
    whole = path.read_bytes()
    flipped = [
        whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :] for at in range(0, len(whole), 97)
    ]
    for damaged in [b"", whole[: len(whole) // 2], *flipped]:
        path.write_bytes(damaged)
        assert fit(*LEARNERS[0], checkpoints(job)) == expected


def test_divergence_stops_and_names_the_setting():
    with pytest.raises(UserError, match="learning_rate"):
        fit(cae, CAE(units=5, contraction=1, updates=20, learning_rate=1e30))


def test_adam_is_pytorchs(generator):
    ours = {
        "weight": torch.randn(3, 4, generator=generator),
        "bias": torch.randn(3, generator=generator),
    }
    theirs = copy.deepcopy(ours)
    groups = [{"params": [theirs["weight"]], "weight_decay": 0.1}, {"params": [theirs["bias"]]}]
    adam, reference = Adam(ours, 0.1, 1e-8), torch.optim.Adam(groups, lr=0.05)
    for _ in range(5):
        gradients = {
            "weight": torch.randn(4, 3, generator=generator).T,
            "bias": torch.randn(3, generator=generator),
        }
        adam.step(gradients, 0.05)
        for name, gradient in gradients.items():
            theirs[name].grad = gradient.contiguous()
        reference.step()
    torch.testing.assert_close(ours, theirs)


def test_a_pretrained_classifier_starts_as_its_encoder(generator):
    stack, rows = (
        random_stack([6, 5, 4], generator, torch.float32),
        torch.rand(9, 6, generator=generator),
    )
    network = Classifier.initial(rows, [5, 4], 3, generator, stack)
    torch.testing.assert_close(network.features(rows), stack.encode(rows))


@pytest.mark.parametrize("agreeing", [True, False])
def test_a_classifier_learns_and_stops_at_its_best_epoch(agreeing, generator):
    rows = torch.rand(200, 4, generator=generator)
    examples = Labelled(rows, (rows[:, 0] > rows[:, 1]).long())
    held_out = examples if agreeing else Labelled(rows, 1 - examples.labels)
    network = replace(Classifier.initial(rows, [8], 2, generator), activation=torch.relu)
    errors = []
    saving = Checkpoints(lambda state: errors.append(state["curve"][-1]["validation_error"]))
    settings = Network(units=[8], updates=200, batch_size=50, learning_rate=0.05, dropout=0.05)
    classifier.fit(network, examples, held_out, settings, generator, saving)
    assert network.error(held_out) == min(errors)
    assert errors[-1] < 5 if agreeing else errors[-1] > max(95, min(errors))
