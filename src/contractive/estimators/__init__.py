"""scikit-learn estimators, as thin faces on `contractive.api`."""

from contractive.estimators.families import (
    ContractiveAutoencoder,
    DeepBeliefNetwork,
    DenoisingAutoencoder,
)

__all__ = ["ContractiveAutoencoder", "DeepBeliefNetwork", "DenoisingAutoencoder"]
