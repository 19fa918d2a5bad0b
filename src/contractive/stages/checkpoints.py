"""Keep a training's state in the job's scratch folder."""

import logging
import time
import zipfile
from io import BytesIO
from typing import Any

import torch

from contractive.models.training import Checkpoints
from contractive.stages.job import Job, atomic

log = logging.getLogger(__name__)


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
            partial.write_bytes(buffer.getbuffer())
        # Where an epoch takes a fraction of a second, saving each one would dominate the time.
        next_save = started + min(1, 10 * (time.monotonic() - started))

    if not path.exists():
        return Checkpoints(save)
    try:
        with zipfile.ZipFile(path) as archive:  # torch.load does not verify the checksums
            if archive.testzip() is None:
                return Checkpoints(save, torch.load(path, weights_only=True))
    except Exception:  # each kind of damage raises another type
        log.debug("cannot read %s", path, exc_info=True)
    log.warning("%s is damaged, so training starts again", path)
    return Checkpoints(save)
