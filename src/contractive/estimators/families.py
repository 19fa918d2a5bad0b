"""The three estimators. Their parameters are the config's settings of a layer.

`units` gives each layer's width, from the bottom. Any other setting has one value for all layers,
or a tuple with one for each.
"""
# ruff: noqa: N803 (scikit-learn calls the examples X)

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias, TypeVar

from numpy.typing import ArrayLike

from contractive import api
from contractive.estimators.base import Seed, StackEstimator
from contractive.settings.family import Family

Value = TypeVar("Value")
ByLayer: TypeAlias = Value | Sequence[Value]
Auto = Literal["auto"]

_CONTRACTION_SHARE = 0.04


class ContractiveAutoencoder(StackEstimator):
    """Each layer minimises L(x, g(f(x))) + λ‖J(x)‖². It samples by x ← g(f(x) + JJᵀε).

    `contraction` is λ, and "auto" takes a share of the scaled data's total variance.
    `invariance` makes a layer above the first that of CAE-2p, and `curvature` that of CAE+H.
    """

    _kind = "cae"

    def __init__(
        self,
        units: ByLayer[int] = (256, 256),
        *,
        contraction: ByLayer[float | Auto] = "auto",
        centre: ByLayer[float | None] = 0.25,
        invariance: ByLayer[api.Invariance | dict[str, float] | None] = None,
        curvature: ByLayer[api.Curvature | dict[str, float] | None] = None,
        sparsity: ByLayer[api.Sparsity | dict[str, float] | None] = None,
        updates: ByLayer[int] = 2000,
        learning_rate: ByLayer[float] = 5e-3,
        batch_size: ByLayer[int] = 128,
        random_state: Seed = None,
        device: str = "cpu",
    ) -> None:
        self.units = units
        self.contraction = contraction
        self.centre = centre
        self.invariance = invariance
        self.curvature = curvature
        self.sparsity = sparsity
        self.updates = updates
        self.learning_rate = learning_rate
        self.batch_size = batch_size
        self.random_state = random_state
        self.device = device

    def _layers(self, settings: list[dict[str, Any]], X: ArrayLike) -> list[Family]:
        if unsettled := [own for own in settings if own["contraction"] == "auto"]:
            contraction = _CONTRACTION_SHARE * api.total_variance(X)
            for own in unsettled:
                own["contraction"] = contraction
        return [api.CAE(**own) for own in settings]


class DenoisingAutoencoder(StackEstimator):
    """Each layer minimises L(x, g(f(x̃))). It samples by corrupting and denoising in turn.

    `corruption` is "gaussian", whose `level` is a standard deviation in [0, 1] units, or "masking"
    or "salt_and_pepper", whose `level` is the share of inputs that are replaced.
    """

    _kind = "dae"

    def __init__(
        self,
        units: ByLayer[int] = (256,),
        *,
        corruption: ByLayer[str] = "gaussian",
        level: ByLayer[float] = 0.3,
        binary: ByLayer[bool] = False,
        walkback: ByLayer[int] = 1,
        updates: ByLayer[int] = 2000,
        learning_rate: ByLayer[float] = 5e-3,
        batch_size: ByLayer[int] = 128,
        random_state: Seed = None,
        device: str = "cpu",
    ) -> None:
        self.units = units
        self.corruption = corruption
        self.level = level
        self.binary = binary
        self.walkback = walkback
        self.updates = updates
        self.learning_rate = learning_rate
        self.batch_size = batch_size
        self.random_state = random_state
        self.device = device

    def _layers(self, settings: list[dict[str, Any]], X: ArrayLike) -> list[Family]:
        for own in settings:
            own["corruption"] = {"kind": own["corruption"], "level": own.pop("level")}
        return [api.DAE(**own) for own in settings]

    @classmethod
    def _parameters(cls, settings: dict[str, Any]) -> dict[str, Any]:
        corruption = settings["corruption"]
        return settings | {"corruption": corruption["kind"], "level": corruption["level"]}


class DeepBeliefNetwork(StackEstimator):
    """RBMs trained by contrastive divergence. It samples by Gibbs steps in the top one.

    `visible_noise` is the standard deviation of Gaussian visible units, in [0, 1] units, and None
    makes them binary. With "auto", the top RBM has persistent chains and a weight decay that lets
    it mix, and those below it are trained to reconstruct.
    """

    _kind = "rbm"

    def __init__(
        self,
        units: ByLayer[int] = (100, 200),
        *,
        visible_noise: ByLayer[float | None] = None,
        gibbs_steps: ByLayer[int] = 1,
        persistent: ByLayer[bool | Auto] = "auto",
        weight_decay: ByLayer[float | Auto] = "auto",
        updates: ByLayer[int] = 2000,
        learning_rate: ByLayer[float] = 1e-2,
        batch_size: ByLayer[int] = 128,
        random_state: Seed = None,
        device: str = "cpu",
    ) -> None:
        self.units = units
        self.visible_noise = visible_noise
        self.gibbs_steps = gibbs_steps
        self.persistent = persistent
        self.weight_decay = weight_decay
        self.updates = updates
        self.learning_rate = learning_rate
        self.batch_size = batch_size
        self.random_state = random_state
        self.device = device

    def _layers(self, settings: list[dict[str, Any]], X: ArrayLike) -> list[Family]:
        for own in settings:
            top = own is settings[-1]
            automatic = {"persistent": top, "weight_decay": 3e-3 if top else 1e-5}
            own |= {name: value for name, value in automatic.items() if own[name] == "auto"}
        return [api.RBM(**own) for own in settings]
