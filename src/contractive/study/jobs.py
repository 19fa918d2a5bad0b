"""Job files: the one mechanism that decides what reruns.

A job file holds a stage's arguments, and is named after a fingerprint of them and of the stage's
code. It is an input of the job, written when it does not exist; a job that runs deletes its
others. So a file is newer than the outputs exactly when they came from another fingerprint.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from contractive.study.files import atomic
from contractive.study.fingerprint import code_digest, digest, file_digest


@dataclass(frozen=True)
class Module:
    """An argument that names a module, whose code then counts as the stage's."""

    name: str


@dataclass(frozen=True)
class Source:
    """An argument that names a file which no job makes. Its content counts, and its date does not."""

    path: Path


def job_inputs(
    stage: str, folder: Path, keys: list[str], name: str, arguments: dict[str, Any]
) -> dict[str, str | list[str]]:
    """The `job` file for calling `stage` with `arguments`, and the `files`: each Path among them."""
    inputs, modules, contents = [], [f"contractive.stages.{stage}"], []

    def encode(value: object) -> object:
        match value:
            case Path():
                inputs.append(str(value))
                return str(value)
            case Module(module):
                modules.append(module)
                return module
            case Source(path):
                contents.append(file_digest(path))
                return str(path)
            case BaseModel():
                return value.model_dump(mode="json")
        raise TypeError(f"a stage cannot take {value!r}")

    encoded = json.dumps(arguments, sort_keys=True, default=encode)
    fingerprint = digest(str([encoded, contents, code_digest(modules)]))
    path = folder.joinpath(".jobs", stage, *keys, f"{fingerprint}.json")
    if not path.exists():
        call = {"stage": stage, "name": name, "inputs": inputs, "arguments": json.loads(encoded)}
        with atomic(path) as partial:
            partial.write_text(json.dumps(call, indent=1))
    return {"job": str(path), "files": list(dict.fromkeys(inputs))}
