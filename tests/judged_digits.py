"""scikit-learn's digits with a small judge, for the tests of everything that needs a scorer."""

from functools import cache

import torch
from sklearn.datasets import load_digits

from contractive.evaluation.quality import Scorer
from contractive.evaluation.strays import Reference
from contractive.models import judge
from contractive.models.labelled import Labelled
from contractive.numerics.random import random_generator, shuffled
from contractive.settings.judge import JudgeNetwork

IMAGE = (8, 8)


@cache
def digits():
    """Training, validation and test examples."""
    pixels, labels = map(torch.tensor, load_digits(return_X_y=True))
    everything = Labelled(pixels.float() / 16, labels)
    parts = shuffled(len(labels), random_generator(0, "split")).tensor_split([800, 1300])
    return [everything.where(part) for part in parts]


def scorer_of(train, valid, image_shape, updates):
    settings = JudgeNetwork(units=[64, 32], updates=updates, learning_rate=0.01, batch_size=64)
    trained = judge.fit(train, valid, image_shape, settings, random_generator(0, "judge"))
    return Scorer(trained, Reference(*train, valid.examples), train.examples, *valid)


@cache
def digits_scorer(image_shape=IMAGE):
    return scorer_of(*digits()[:2], image_shape, updates=150)
