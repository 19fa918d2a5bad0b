"""Read a job's inputs as tensors on its device."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from torch import Tensor

from contractive.data.dataset import Description
from contractive.evaluation.distances import k_means, nearest
from contractive.models.labelled import Labelled
from contractive.numerics.random import random_generator, subsample

_CLUSTERS = 10


@dataclass(frozen=True)
class Examples:
    """A prepared data set. Each array is read when it is asked for, by its name in `Dataset`."""

    path: Path
    device: str

    def __getitem__(self, name: str) -> Tensor:
        with safe_open(self.path, "pt", self.device) as file:
            return file.get_tensor(name)

    def __contains__(self, name: str) -> bool:
        with safe_open(self.path, "pt") as file:
            return name in file.keys()  # noqa: SIM118

    @property
    def description(self) -> Description:
        return Description.load(self.path)

    def classes(self, part: str) -> Tensor:
        """The labels of `part` or, where the training examples have none, its k-means clusters."""
        if "train_labels" in self:
            return self[f"{part}_labels"].long()
        # On the CPU, or jobs on different devices would disagree about the classes.
        return nearest(self[part].cpu(), self._clusters).to(self.device)

    def labelled(self, part: str) -> Labelled:
        return Labelled(self[part], self.classes(part))

    @cached_property
    def _clusters(self) -> Tensor:
        fitted = subsample(self["train"], 10_000).cpu()
        return k_means(fitted, _CLUSTERS, random_generator(0, "classes"), iterations=20)


def load_samples(path: Path, device: str) -> Tensor:
    return torch.from_numpy(np.load(path)).to(device)
