"""What each way of learning invariance costs, timed side by side."""

import time
from collections.abc import Callable
from functools import partial

import torch
from torch import Generator

from contractive.evaluation.tangents import stored_tangents
from contractive.models import cae
from contractive.models.classifier import Classifier
from contractive.models.file import Model
from contractive.models.labelled import Labelled
from contractive.models.stack import Stack
from contractive.models.tangent_classifier import fine_tune
from contractive.settings.lecture import FineTuning, Schedule, Tangents
from contractive.settings.stacks import CAE

_UPDATES, _POINTS = 100, 256


def seconds(work: Callable[[], object]) -> float:
    """Of this process's time on the processor, which other jobs on the machine do not lengthen."""
    started = time.process_time()
    work()
    return time.process_time() - started


def invariance_costs(
    model: Model, settings: CAE, labelled: Labelled, tangents: Tangents, generator: Generator
) -> dict[str, float]:
    """The seconds that each part adds for one example, with the stack of CAE-2p's `model`."""
    x, units = labelled.examples, [len(own.weight) for own in model.network.layers]
    below, some = (
        Stack(model.network.layers[:-1]),
        labelled.where(torch.arange(min(_POINTS, len(x)))),
    )
    bases = stored_tangents(model, some.examples, tangents, 0)
    schedule = Schedule(updates=_UPDATES, batch_size=settings.batch_size, validation_labels=1)
    tuning = FineTuning(model="", learning_rates=[settings.learning_rate], tangent_weights=[1])

    def pretrain(**changes: object) -> None:
        short = settings.model_copy(update={"updates": _UPDATES, **changes})
        cae.fit(below, x, x[:1], short, generator)

    def tune(own: torch.Tensor | None) -> None:
        network = Classifier.initial(x, units, int(labelled.labels.max()) + 1, generator)
        places, one = torch.arange(len(bases)), some.where(torch.arange(1))
        fine_tune(network, some, own, places, one, tuning, tuning.trials[0], schedule, generator)

    pretrain(updates=1)  # the first update of a process is slow
    seen = _UPDATES * settings.batch_size
    decomposition = partial(stored_tangents, model, some.examples, tangents, 0)
    return {
        "invariance": (seconds(pretrain) - seconds(partial(pretrain, invariance=None))) / seen,
        "propagation": (seconds(partial(tune, bases)) - seconds(partial(tune, None))) / seen,
        "tangents": seconds(decomposition) / len(bases),
    }
