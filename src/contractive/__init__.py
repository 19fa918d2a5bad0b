"""Contractive auto-encoders as generative models, after Rifai et al. (2012)."""

from importlib import import_module

# Named in strings, so that `import contractive` loads no torch, and so that these modules are no
# part of any job's identity. Type checkers read __init__.pyi.
_MODULES = {
    "ContractiveAutoencoder": "contractive.estimators",
    "DeepBeliefNetwork": "contractive.estimators",
    "DenoisingAutoencoder": "contractive.estimators",
    "UserError": "contractive.errors",
    "evaluate": "contractive.api",
}

__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_MODULES})
