"""Classifiers that learn no features. Each maps a setting to a function from examples to classes."""

import torch
from sklearn.svm import SVC
from torch import Tensor
from torch.nn.functional import one_hot

from contractive.evaluation.distances import nearest_few
from contractive.evaluation.model_selection import Predictor
from contractive.evaluation.pca import components
from contractive.models.labelled import Labelled
from contractive.numerics.products import product

_KEPT_VARIANCE = 0.9


def knn(labelled: Labelled, neighbours: int) -> Predictor:
    """The vote of the nearest examples. The nearest of all breaks a tie."""

    def predict(examples: Tensor) -> Tensor:
        votes = one_hot(labelled.labels[nearest_few(examples, labelled.examples, neighbours)])
        return (2 * votes.sum(1) + votes[:, 0]).argmax(1)

    return predict


def svm(labelled: Labelled, cost: float) -> Predictor:
    """A Gaussian kernel on the leading principal components, which takes a tenth of the time."""
    basis = components(labelled.examples, _KEPT_VARIANCE)
    machine = SVC(C=cost, cache_size=1000)
    machine.fit(product(labelled.examples, basis).cpu(), labelled.labels.cpu())
    return lambda x: torch.from_numpy(machine.predict(product(x, basis).cpu())).to(x.device)
