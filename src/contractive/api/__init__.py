"""The library as functions, under the estimators and the commands. docs/api.md is its manual.

Examples go in and come out as arrays in the data's own units. A model keeps the map into [0, 1].
"""

from contractive.api.layers import CAE, DAE, RBM, Corruption, Curvature, Invariance, Sparsity
from contractive.api.modelling import (
    decode,
    encode,
    reconstruction_error,
    sample,
    tangents,
    total_variance,
    train,
)
from contractive.api.parzen_score import Score, parzen
from contractive.api.scoring import evaluate, score
from contractive.api.torch_encoder import to_torch
from contractive.errors import UserError
from contractive.models.file import Model

__all__ = [
    "CAE",
    "DAE",
    "RBM",
    "Corruption",
    "Curvature",
    "Invariance",
    "Model",
    "Score",
    "Sparsity",
    "UserError",
    "decode",
    "encode",
    "evaluate",
    "parzen",
    "reconstruction_error",
    "sample",
    "score",
    "tangents",
    "to_torch",
    "total_variance",
    "train",
]
