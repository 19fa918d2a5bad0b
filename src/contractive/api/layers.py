"""The config's settings of a layer, which here refuse a bad value with a `UserError`."""

from typing import Any

from pydantic import ValidationError

from contractive.api.inputs import InputError
from contractive.settings import stacks
from contractive.settings.base import Settings


class _Checked(Settings):
    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, own['loc']))}: {own['msg']}" for own in error.errors())
            raise InputError("; ".join(faults)) from None


class CAE(_Checked, stacks.CAE):
    """A layer of a contractive auto-encoder."""


class DAE(_Checked, stacks.DAE):
    """A layer of a denoising auto-encoder."""


class RBM(_Checked, stacks.RBM):
    """A restricted Boltzmann machine. A stack of them is a deep belief network."""


class Corruption(_Checked, stacks.Corruption):
    """The noise that a DAE learns to undo."""


class Curvature(_Checked, stacks.Curvature):
    """The extra term of CAE+H."""


class Invariance(_Checked, stacks.Invariance):
    """The extra term of CAE-2p."""


class Sparsity(_Checked, stacks.Sparsity):
    """A penalty on each unit's mean."""
