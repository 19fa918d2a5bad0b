"""What the estimators have in common: every method, since they differ only in their layers."""
# ruff: noqa: N803, N806 (scikit-learn calls the examples X)

from abc import ABC, abstractmethod
from numbers import Integral
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_array, check_random_state
from torch import Tensor, nn

from contractive import api
from contractive.api.inputs import InputError, check_device, check_whole, is_frame
from contractive.settings.family import Family

Seed = int | np.random.RandomState | None
_CHAINS = 100
_OWN_PARAMETERS = {"random_state", "device"}  # the rest are settings of layers


class UnfittedError(InputError, NotFittedError):  # type: ignore[misc]
    """The estimator has no model yet."""


class StackEstimator(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """X holds examples (n, d) or images (n, height, width[, 3]), in the data's own units.

    After `fit` or `load`, `model_` is the `api.Model`.
    """

    model_: api.Model
    random_state: Seed
    device: str
    _kind: ClassVar[str]  # of its layers, as the config names it

    @abstractmethod
    def _layers(self, settings: list[dict[str, Any]], X: ArrayLike) -> list[Family]:
        """From each layer's share of the parameters, with "auto" settled by the data."""

    @classmethod
    def _parameters(cls, settings: dict[str, Any]) -> dict[str, Any]:
        """The reverse, for one layer's settings in a file."""
        return settings

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Train the layers one after another. `y` is ignored."""
        X = _checked(X)
        layers = self._layers(self._settings_by_layer(), X)
        return self._adopt(api.train(X, layers, seed=_seed(self.random_state), device=self.device))

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The codes f(x), (n, k), each in [0, 1]."""
        return api.encode(self._model(), self._examples(X))

    def inverse_transform(self, X: ArrayLike) -> np.ndarray:
        """g(h): from codes (n, k) to examples (n, d)."""
        return api.decode(self._model(), _checked(X))

    def score_samples(self, X: ArrayLike) -> np.ndarray:
        """-‖x - g(f(x))‖² in the scaled space, (n,): the lower, the more anomalous."""
        return -api.reconstruction_error(self._model(), self._examples(X))

    def score(self, X: ArrayLike, y: object = None) -> float:
        """The mean of `score_samples`, which a grid search maximises unless it is given another."""
        return float(self.score_samples(X).mean(dtype=np.float64))

    def sample(
        self,
        n_samples: int = 1,
        *,
        step_size: float | None = None,
        chains: int | None = None,
        burn_in: int = 500,
        random_state: Seed = None,
    ) -> np.ndarray:
        """(n_samples, d) from up to 100 chains. `random_state` defaults to the estimator's."""
        check_whole("n_samples", n_samples, 1)
        return api.sample(
            self._model(),
            n_samples,
            step_size=step_size,
            chains=min(n_samples, _CHAINS) if chains is None else chains,
            burn_in=burn_in,
            seed=_seed(self.random_state if random_state is None else random_state),
        )

    def tangents(self, X: ArrayLike, count: int = 10) -> tuple[np.ndarray, np.ndarray]:
        """Unit tangents (n, count, d) in the scaled space, and their singular values (n, count)."""
        return api.tangents(self._model(), self._examples(X), count)

    def to_torch(self) -> nn.Module:
        """A module that encodes X as `transform` does, with its own copy of the weights."""
        return api.to_torch(self._model())

    def save(self, path: Path | str) -> None:
        self._model().save(path)

    @classmethod
    def load(cls, path: Path | str, device: str = "cpu") -> Self:
        """From a file of `save` or of a study, with the parameters that it was trained with."""
        check_device(device)
        if not Path(path).is_file():
            raise InputError(f"{path} does not exist, or is not a file")
        model = api.Model.load(path, device)
        kinds = [own.get("kind", "cae") for own in model.settings] or ["cae"]
        if kinds[0] != cls._kind:
            others = {own._kind: f"{own.__name__}.load" for own in StackEstimator.__subclasses__()}
            raise InputError(
                f"{path} holds a model of kind {kinds[0]}, which is no {cls.__name__}: "
                f"open it with {others.get(kinds[0], 'api.Model.load')}"
            )
        # A calibration follows the layers, and adds none.
        layers = [cls._parameters(own) for own in model.settings[: len(model.network.layers)]]
        estimator = cls()
        parameters = {"device": device, "random_state": layers[0].get("seed") if layers else None}
        for name in estimator.get_params().keys() - _OWN_PARAMETERS:
            if layers and all(name in own for own in layers):
                values = tuple(own[name] for own in layers)
                parameters[name] = values[0] if values.count(values[0]) == len(values) else values
        parameters["units"] = tuple(len(layer.weight) for layer in model.network.layers)
        return estimator.set_params(**parameters)._adopt(model)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def _adopt(self, model: api.Model) -> Self:
        self.model_, self.n_features_in_ = model, model.network.width
        self._n_features_out = len(model.network.layers[-1].weight)
        self.__dict__.pop("feature_names_in_", None)
        if columns := model.scaling.get("columns"):
            self.feature_names_in_ = np.array(columns, dtype=object)
        return self

    def _model(self) -> api.Model:
        if not hasattr(self, "model_"):
            raise UnfittedError(f"this {type(self).__name__} is not fitted: call fit or load first")
        return self.model_

    def _examples(self, X: ArrayLike) -> ArrayLike:
        X = _checked(X)
        if isinstance(X, np.ndarray) and X[0].size != self.n_features_in_:
            raise InputError(
                f"X has {X[0].size} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input"
            )
        return X

    def _settings_by_layer(self) -> list[dict[str, Any]]:
        """`units` sets the depth. Any other parameter has one value, or one for each layer."""
        given = self.get_params(deep=False)
        listed = {k: v for k, v in given.items() if isinstance(v, list | tuple | np.ndarray)}
        depth = len(listed.get("units", [None]))
        for name, values in listed.items():
            if len(values) != depth:
                raise InputError(f"{name} has {len(values)} values, and units has {depth} layers")
        shared = {name: given[name] for name in given.keys() - _OWN_PARAMETERS}
        return [shared | {name: own[n] for name, own in listed.items()} for n in range(depth)]


def _checked(X: ArrayLike) -> ArrayLike:
    """Arrays get scikit-learn's usual messages. Its check would drop a data frame's names."""
    if is_frame(X) or isinstance(X, Tensor) or np.ma.is_masked(X):
        return X
    try:
        return check_array(X, allow_nd=True, input_name="X")
    except (TypeError, ValueError) as error:
        raise InputError(str(error)) from None


def _seed(random_state: Seed) -> int:
    if isinstance(random_state, Integral):
        return int(random_state)
    try:
        return int(check_random_state(random_state).randint(2**31 - 1))
    except ValueError as error:
        raise InputError(f"random_state: {error}") from None
