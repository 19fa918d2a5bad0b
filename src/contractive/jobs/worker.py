"""Compute one job into the store, in a process of its own."""

import importlib
import json
import logging
import os
import resource
import sys
import time
from pathlib import Path

from pydantic import validate_call
from safetensors import SafetensorError
from threadpoolctl import threadpool_limits

from contractive.errors import UserError
from contractive.jobs import hardware, store
from contractive.jobs.identity import Call, file_digest, source_digest
from contractive.jobs.job import Job


def work(call: Call, key: str, read: dict[Path, str], gpus: int, threads: int, log: Path) -> None:
    """`read` has the digests from which `key` was made."""
    with log.open("w") as file:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(file.fileno(), stream.fileno())
    logging.basicConfig(format="%(message)s")
    logging.getLogger("contractive").setLevel(logging.INFO)
    torch = importlib.import_module("torch")
    threadpool_limits(threads)
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)  # saturated units make these, and a CPU is slow on them
    try:
        if gpus and (fault := hardware.cuda_fault()):
            raise UserError(f"device: CUDA was asked for, and {fault}. Use auto or cpu.")
        with store.claim(key) as scratch:
            # Another study, or the orphan of a killed run, may have made it meanwhile.
            if (record := store.find(key)) and record.is_stored():
                return
            job, started = Job("cuda" if gpus else "cpu", scratch), time.perf_counter()
            drafts = call_stage(call, job)
            if changed := [path for path in read if source_digest(path) != read[path]]:
                raise UserError(f"{changed[0]} changed while the job ran: run again")
            record = store.Record(
                outputs={name: file_digest(path) for name, path in drafts.items()},
                seconds=round(time.perf_counter() - started, 2),
                cpu_seconds=round(sum(os.times()[:4]), 2),
                peak_mb=_peak_megabytes(),
                device=job.device,
                log=log.read_text(errors="replace"),
            )
            store.keep(key, record, drafts)
    except (UserError, OSError, SafetensorError) as error:
        sys.exit(f"error: {error}")


def call_stage(call: Call, job: Job) -> dict[str, Path]:
    """The stage writes into its scratch folder, so an output either is whole or does not exist."""
    stage = getattr(importlib.import_module(call.stage), call.stage.rpartition(".")[2])
    drafts = {
        name: job.scratch / f"output-{name}{own.suffix}" for name, own in call.outputs.items()
    }
    validate_call(stage)(job, **call.inputs, **drafts, **json.loads(call.encoded_params))
    return drafts


def _peak_megabytes() -> int:
    users = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN
    peak = max(resource.getrusage(who).ru_maxrss for who in users)
    return round(peak / 2 ** (20 if sys.platform == "darwin" else 10))
