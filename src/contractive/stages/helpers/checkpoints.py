"""Keep a training's state in the job's scratch folder."""

import json
import logging
import time
from collections.abc import Callable
from io import BytesIO
from typing import Any, TypeVar

import torch
from xxhash import xxh3_128_digest

from contractive.jobs.files import atomic
from contractive.jobs.job import Job
from contractive.models.training import Checkpoints

log = logging.getLogger(__name__)

_CHECKSUM = 16  # bytes
Result = TypeVar("Result")


def checkpoints(job: Job, name: str = "training") -> Checkpoints:
    # One kind of device cannot take up another's random generator.
    path = job.scratch / f"{name}.{job.device}.pt"

    next_save = 0.0

    def save(state: dict[str, Any]) -> None:
        nonlocal next_save
        if (started := time.monotonic()) < next_save:
            return
        buffer = BytesIO()  # torch.save would report a full disk as a RuntimeError with no cause
        torch.save(state, buffer)
        with atomic(path) as partial:
            partial.write_bytes(xxh3_128_digest(buffer.getbuffer()) + buffer.getbuffer())
        # Where an epoch takes a fraction of a second, saving each one would dominate the time.
        next_save = started + min(1, 10 * (time.monotonic() - started))

    if not path.exists():
        return Checkpoints(save)
    content = path.read_bytes()
    if xxh3_128_digest(content[_CHECKSUM:]) == content[:_CHECKSUM]:  # torch.load checks nothing
        return Checkpoints(save, torch.load(BytesIO(content[_CHECKSUM:]), weights_only=True))
    log.warning("%s is damaged, so training starts again", path)
    return Checkpoints(save)


def remembered(job: Job, name: str, compute: Callable[[], Result]) -> Result:
    """One part of a job, kept as JSON. It replaces the checkpoints whose names start with `name-`."""
    path = job.scratch / f"{name}.json"
    if not path.exists():
        with atomic(path) as partial:
            partial.write_text(json.dumps(compute()))
        log.info("%s done", name)
    for checkpoint in job.scratch.glob(f"{name}-*"):
        checkpoint.unlink()
    return json.loads(path.read_text())
