"""The one interface for generative models, and the register of their families.

A family is a module with a subclass of `Family`, which holds its settings, and three functions:

    fit(below, x, held_out, settings, generator, checkpoints) -> (network, training curve)
    load(tensors, metadata) -> network
    start(chain, network, states, step_size, generator) -> an endless iterator of states (chains, d)

The network is any object with `width`, `encode(x)` and `state_dict()`, such as an `nn.Module`.
"""

from collections.abc import Callable, Mapping
from pkgutil import resolve_name
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, SerializeAsAny

from contractive.settings.base import Count
from contractive.settings.training import Training

FAMILIES = {
    "cae": "contractive.settings.stacks:CAE",
    "dae": "contractive.settings.stacks:DAE",
    "rbm": "contractive.settings.stacks:RBM",
    "calibration": "contractive.settings.stacks:Calibration",
    "vae": "contractive.settings.successors:VAE",
    "diffusion": "contractive.settings.successors:Diffusion",
}


class Family(Training):
    kind: str
    below: str | None = None

    stands_on: ClassVar[str | None] = None  # the kind of model that may be `below` it
    independent: ClassVar[bool] = False  # each state is a fresh draw, so no burn-in is needed
    modules: ClassVar[Mapping[str, str]] = {}  # for any of its functions that live elsewhere

    @classmethod
    def module(cls, function: str) -> str:
        return cls.modules.get(function, cls.__module__)

    @classmethod
    def function(cls, name: str) -> Callable[..., Any]:
        return resolve_name(f"{cls.module(name)}:{name}")

    @property
    def chains(self) -> list[str]:
        """The names of the chains that can sample it, its own first."""
        return [self.kind]

    @property
    def step_size(self) -> float | None:
        """Of its own chain, if training fixes one."""
        return None

    @property
    def products(self) -> float:
        """With its weights in one update, from which its time is estimated."""
        return 5

    def misplaced(self) -> tuple[str, str] | None:
        """A key that does not suit this layer's place in its stack, and why."""
        return None


class Layered(Family):
    """A family that adds one tied sigmoid layer to a `Stack`."""

    units: Count


def family(kind: object) -> type[Family]:
    if not isinstance(kind, str) or kind not in FAMILIES:
        raise ValueError(f"its kind should be one of {', '.join(FAMILIES)}")
    return resolve_name(FAMILIES[kind])


def _as_its_family(entry: object) -> object:
    return family(entry.get("kind")).model_validate(entry) if isinstance(entry, dict) else entry


ModelSettings = Annotated[SerializeAsAny[Family], BeforeValidator(_as_its_family)]
