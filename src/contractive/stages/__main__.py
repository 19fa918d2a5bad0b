"""Run one job: `python -m contractive.stages JOB_FILE GPUS OUTPUT...`."""

import fcntl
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
from pathlib import Path
from typing import Any

from pydantic import validate_call
from safetensors import SafetensorError

from contractive.errors import UserError
from contractive.stages.job import Job
from contractive.study.files import atomic

log = logging.getLogger("contractive")


def main(job_file: Path, gpus: int, outputs: list[Path]) -> None:
    call, folder = json.loads(job_file.read_bytes()), job_file.parent
    logging.basicConfig(format=f"{call['stage']} {call['name'].replace('%', '%%')}: %(message)s")
    log.setLevel(logging.INFO)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # a killed Snakemake may have left this very job running
        started = time.perf_counter()
        job = Job(_device(gpus), folder / f"{job_file.stem}-{_stamp(call['inputs'])}")
        _run(call, job, outputs, kept={job_file, Path(lock.name)})
        cost = {
            "rule": call["stage"],
            "job": call["name"],
            "seconds": round(time.perf_counter() - started, 2),
            "peak_mb": _peak_megabytes(),
            "device": job.device,
            "inputs": call["inputs"],
            "outputs": list(map(str, outputs)),
        }
        with atomic(folder / "cost.json") as path:
            path.write_text(json.dumps(cost))
    log.info("done in %.1f s", cost["seconds"])


def _run(call: dict[str, Any], job: Job, outputs: list[Path], kept: set[Path]) -> None:
    """The stage writes into its scratch folder, so an output either is whole or does not exist."""
    _keep_only(job.scratch.parent, kept | {job.scratch})
    job.scratch.mkdir(exist_ok=True)
    gc.disable()  # Imports make a million lasting objects, and collecting among them is wasted.
    stage = getattr(importlib.import_module(f"contractive.stages.{call['stage']}"), call["stage"])
    gc.freeze()
    gc.enable()
    drafts = [job.scratch / f"output-{number}{path.suffix}" for number, path in enumerate(outputs)]
    validate_call(stage)(job, *drafts, **call["arguments"])
    for draft, path in zip(drafts, outputs, strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.replace(path)
    _keep_only(job.scratch.parent, kept)


def _peak_megabytes() -> int:
    peak = max(
        resource.getrusage(who).ru_maxrss
        for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    return round(peak / 2 ** (20 if sys.platform == "darwin" else 10))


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
        main(Path(job_file), int(gpus), list(map(Path, outputs)))
    except (UserError, OSError, SafetensorError) as error:
        sys.exit(f"error: {error}")
