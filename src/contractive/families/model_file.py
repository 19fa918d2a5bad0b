"""Model files: a stack's tensors and a description in JSON, in safetensors, which runs no code."""

import json
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from contractive.errors import UserError
from contractive.models.stack import Stack

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Model:
    """A stack with all that is needed to use it."""

    stack: Stack
    settings: list[dict[str, Any]] = field(default_factory=list)  # of each training, in order
    image_shape: list[int] | None = None
    scaling: dict[str, Any] = field(default_factory=dict)
    chain: str = "jacobian"
    step_size: float | None = None

    def save(self, path: Path | str) -> None:
        described = {name: value for name, value in vars(self).items() if name != "stack"}
        described |= {"format_version": FORMAT_VERSION, "least_step": self.stack.least_step}
        tensors = {name: tensor.contiguous() for name, tensor in self.stack.tensors().items()}
        Path(path).write_bytes(
            save(tensors, {k: json.dumps(value) for k, value in described.items()})
        )

    @classmethod
    def load(cls, path: Path | str, device: str = "cpu") -> Self:
        try:
            with safe_open(path, "pt", device) as file:
                metadata = file.metadata()
                if (version := json.loads(metadata["format_version"])) != FORMAT_VERSION:
                    raise UserError(f"{path} has format {version}: upgrade contractive to read it")
                stack = Stack.from_tensors({name: file.get_tensor(name) for name in file.keys()})  # noqa: SIM118
                stack = replace(stack, least_step=float(metadata.get("least_step", 0)))
                return cls(stack, *(json.loads(metadata[key.name]) for key in fields(cls)[1:]))
        except (SafetensorError, KeyError, TypeError, ValueError):
            raise UserError(f"{path} is damaged, or is not a model saved by contractive") from None
