"""Settings of the training loop, and of the plain networks that it trains."""

from typing import Literal

from contractive.settings.base import Count, Dropout, Positive, Settings, Weight

Precision = Literal["auto", "float32"]


class Training(Settings):
    updates: Count
    learning_rate: Positive
    batch_size: Count = 128
    weight_decay: Weight = 0.0
    precision: Precision = "auto"


class Network(Training):
    units: list[Count]
    dropout: Dropout = 0.0
