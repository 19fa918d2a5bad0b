"""Read a job's inputs as tensors on its device."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from torch import Tensor

from contractive.evaluation.distances import k_means, nearest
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

    def classes(self, part: str) -> Tensor:
        """The labels of `part` or, where the training examples have none, its k-means clusters."""
        if "train_labels" in self:
            return self[f"{part}_labels"].long()
        # On the CPU, or jobs on different devices would disagree about the classes.
        return nearest(self[part].cpu(), self._clusters).to(self.device)

    def labelled(self, part: str) -> tuple[Tensor, Tensor]:
        return self[part], self.classes(part)

    @cached_property
    def _clusters(self) -> Tensor:
        rows = subsample(self["train"], 10_000).cpu()
        return k_means(rows, _CLUSTERS, random_generator(0, "classes"), iterations=20)


def load_chains(samples: Path, others: Path | None, device: str) -> dict[str, list[Tensor]]:
    """Every set of a sampler's samples by protocol. The first is the one that Table 1 scores."""
    sets = {"one chain": [torch.from_numpy(np.load(samples)).to(device)]}
    if others:
        with safe_open(others, "pt", device) as file:
            sets["one chain"] += list(file.get_tensor("one chain"))
            sets |= {
                name: [file.get_tensor(name)] for name in sorted(file.keys()) if name not in sets
            }
    return sets
