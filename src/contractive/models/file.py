"""Model files: a network's tensors and a description in JSON, in safetensors, which runs no code."""

import hashlib
import json
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Generator, Tensor

from contractive.errors import UserError
from contractive.models.training import product_type
from contractive.settings.family import Family, family

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Model:
    """A network of any family, with all that is needed to use it."""

    network: Any
    settings: list[dict[str, Any]] = field(default_factory=list)  # of each training, in order
    image_shape: list[int] | None = None
    scaling: dict[str, Any] = field(default_factory=dict)
    chain: str = "jacobian"
    step_size: float | None = None

    def start(
        self, chain: str, states: Tensor, step_size: float | Tensor | None, generator: Generator
    ) -> Iterator[Tensor]:
        """The successive states (chains, d) of one of its family's chains."""
        begin = _family(self.settings).function("start")
        return begin(chain, self.as_trained(states.device), states, step_size, generator)

    def as_trained(self, device: torch.device) -> Any:
        """The network, multiplying in the precision that its training has on this `device`."""
        if not (self.settings and hasattr(self.network, "with_weight_type")):
            return self.network
        precision = self.settings[-1].get("precision", "auto")
        return self.network.with_weight_type(product_type(precision, device))

    def save(self, path: Path | str) -> None:
        described = {name: value for name, value in vars(self).items() if name != "network"}
        described["least_step"] = float(getattr(self.network, "least_step", 0))
        described["format_version"] = FORMAT_VERSION
        tensors = {name: own.contiguous() for name, own in self.network.state_dict().items()}
        metadata = {key: json.dumps(value) for key, value in described.items()}
        content = save(tensors, metadata | {"checksum": json.dumps(_checksum(tensors, metadata))})
        # safetensors lists the metadata in a random order, and equal models must be equal files.
        end = 8 + int.from_bytes(content[:8], "little")
        header = json.dumps(json.loads(content[8:end]), sort_keys=True, separators=(",", ":"))
        Path(path).write_bytes(content[:8] + header.encode().ljust(end - 8) + content[end:])

    @classmethod
    def load(cls, path: Path | str, device: str = "cpu") -> Self:
        try:
            with safe_open(path, "pt", device) as file:
                texts = file.metadata()
                tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            metadata = {key: json.loads(value) for key, value in texts.items()}
            if (version := metadata["format_version"]) != FORMAT_VERSION:
                raise UserError(f"has format {version}: upgrade contractive to read it")
            if texts.pop("checksum", None) and metadata["checksum"] != _checksum(tensors, texts):
                raise UserError("is damaged: its content does not match its checksum")
            if faulty := [name for name, own in tensors.items() if not own.isfinite().all()]:
                raise UserError(f"is damaged: {faulty[0]} holds NaN or infinity")
            network = _family(metadata["settings"]).function("load")(tensors, metadata)
            model = cls(network, *(metadata[key.name] for key in fields(cls)[1:]))
            widths = [len(own) for own in model.scaling.values() if isinstance(own, list)]
            if {*widths, math.prod(model.image_shape or [network.width])} != {network.width}:
                raise UserError(
                    f"is damaged: its scaling or image shape does not fit {network.width} inputs"
                )
            return model
        except UserError as fault:
            raise UserError(f"{path} {fault}") from None
        except (SafetensorError, AttributeError, LookupError, TypeError, ValueError):
            raise UserError(f"{path} is damaged, or is not a model saved by contractive") from None


def _checksum(tensors: dict[str, Tensor], metadata: dict[str, str]) -> str:
    """The SHA-256 of the tensors as a file without metadata, and then of the metadata, sorted."""
    return hashlib.sha256(save(tensors) + json.dumps(metadata, sort_keys=True).encode()).hexdigest()


def _family(settings: list[dict[str, Any]]) -> type[Family]:
    return family(settings[-1].get("kind", "cae") if settings else "cae")
