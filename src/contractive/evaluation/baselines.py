"""Classifiers that learn no features. Each maps a setting to a function from rows to classes."""

from collections.abc import Callable

import torch
from sklearn.svm import SVC
from torch import Tensor
from torch.nn.functional import one_hot

from contractive.evaluation.distances import nearest_few
from contractive.evaluation.pca import components
from contractive.models.classifier import Labelled
from contractive.products import product
from contractive.tensors import thin

Predictor = Callable[[Tensor], Tensor]
_KEPT_VARIANCE = 0.9


def knn(examples: Labelled, neighbours: int) -> Predictor:
    """The vote of the nearest rows. The nearest of all breaks a tie."""

    def predict(rows: Tensor) -> Tensor:
        votes = one_hot(examples.labels[nearest_few(rows, examples.rows, neighbours)])
        return (2 * votes.sum(1) + votes[:, 0]).argmax(1)

    return predict


def svm(examples: Labelled, cost: int) -> Predictor:
    """A Gaussian kernel on the leading principal components, which takes a tenth of the time."""
    basis = components(thin(examples.rows, 10_000), _KEPT_VARIANCE)
    machine = SVC(C=cost, cache_size=1000).fit(product(examples.rows, basis), examples.labels)
    return lambda rows: torch.from_numpy(machine.predict(product(rows, basis)))
