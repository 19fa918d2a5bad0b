"""Run one job: `python -m contractive.stages JOB_FILE GPUS OUTPUT...`."""

import gc
import hashlib
import importlib
import json
import logging
import resource
import shutil
import sys
import time
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from pydantic import validate_call
from safetensors import SafetensorError

from contractive.errors import UserError
from contractive.stages.job import Job, atomic


def run(job_file: Path, device: str, outputs: list[Path]) -> None:
    started = time.perf_counter()
    call = json.loads(job_file.read_bytes())
    logging.basicConfig(format=f"{call['stage']} {call['name'].replace('%', '%%')}: %(message)s")
    log = logging.getLogger("contractive")
    log.setLevel(logging.INFO)

    folder = job_file.parent
    scratch = folder / f"{job_file.stem}-{_stamp(call['inputs'])}"
    _keep_only(folder, {job_file, scratch})
    scratch.mkdir(exist_ok=True)
    gc.disable()  # Imports make a million lasting objects, and collecting among them is wasted.
    stage = getattr(importlib.import_module(f"contractive.stages.{call['stage']}"), call["stage"])
    gc.freeze()
    gc.enable()
    with ExitStack() as stack:
        partial = [stack.enter_context(atomic(path)) for path in outputs]
        validate_call(stage)(Job(device, scratch), *partial, **call["arguments"])
        _keep_only(folder, {job_file})

    peak = max(
        resource.getrusage(who).ru_maxrss
        for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    cost = {
        "rule": call["stage"],
        "job": call["name"],
        "seconds": round(time.perf_counter() - started, 2),
        "peak_mb": round(peak / 2 ** (20 if sys.platform == "darwin" else 10)),
        "device": device,
        "inputs": call["inputs"],
        "outputs": list(map(str, outputs)),
    }
    with atomic(folder / "cost.json") as path:
        path.write_text(json.dumps(cost))
    log.info("done in %.1f s", cost["seconds"])


def _device(gpus: int) -> str:
    if gpus and not importlib.import_module("torch").cuda.is_available():
        raise UserError("device: CUDA was asked for, and PyTorch finds none here. Use auto or cpu.")
    return "cuda" if gpus else "cpu"


def _stamp(inputs: Iterable[str]) -> str:
    """Changes whenever an input is made again, so that no checkpoint outlives its inputs."""
    times = [Path(path).stat().st_mtime_ns for path in inputs]
    return hashlib.sha256(str(times).encode()).hexdigest()[:8]


def _keep_only(folder: Path, kept: set[Path]) -> None:
    """Forget other fingerprints: if one comes back, its job file is new, and the job reruns."""
    for path in set(folder.iterdir()) - kept:
        shutil.rmtree(path) if path.is_dir() else path.unlink()


if __name__ == "__main__":
    job_file, gpus, *outputs = sys.argv[1:]
    try:
        run(Path(job_file), _device(int(gpus)), list(map(Path, outputs)))
    except (UserError, OSError, SafetensorError) as error:
        sys.exit(f"error: {error}")
