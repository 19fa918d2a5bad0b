"""Choose among trained classifiers on validation examples, and score only the winner."""

from collections.abc import Callable, Sequence

from torch import Tensor

from contractive.models.labelled import Labelled

Predictor = Callable[[Tensor], Tensor]  # from examples (n, d) to classes (n,)


def mistakes(predict: Predictor, labelled: Labelled) -> Tensor:
    return predict(labelled.examples) != labelled.labels


def percentage(wrong: Tensor) -> float:
    return 100 * int(wrong.count_nonzero()) / len(wrong)


def best_trial(predictors: Sequence[Predictor], valid: Labelled) -> tuple[int, float]:
    """The index of the first with the fewest mistakes, and its percentage of them."""
    errors = [percentage(mistakes(predict, valid)) for predict in predictors]
    return errors.index(min(errors)), min(errors)
