"""What the machine offers to jobs."""

import importlib
import platform
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import psutil

_MOST_THREADS = 4  # matrices of this size gain more from jobs side by side


@cache
def gpus(device: str) -> int:
    """How many GPUs a job that can use one asks for."""
    if device != "auto":
        return int(device == "cuda")
    if not shutil.which("nvidia-smi"):
        return 0
    probe = f"from {__name__} import cuda_fault; print(cuda_fault())"  # so the DAG needs no torch
    result = subprocess.run([sys.executable, "-c", probe], capture_output=True, check=False)
    if fault := "PyTorch crashes on it" if result.returncode else result.stdout.decode().strip():
        print(f"Running on the CPU: there is a GPU, but {fault}.", file=sys.stderr)
    return int(not fault)


def cuda_fault() -> str:
    """Why CUDA cannot be used, if it cannot. PyTorch finds even cards that it has no kernels for."""
    try:
        ones = importlib.import_module("torch").ones(2, 2, device="cuda")
        (ones @ ones).sum().item()
    except (AssertionError, RuntimeError) as error:
        return f"PyTorch cannot run on it ({str(error).strip().splitlines()[0]})"
    return ""


def threads(cores: int) -> int:
    """Of one job, so that two or more share the cores."""
    return min(_MOST_THREADS, max(1, cores // 2))


@cache
def memory() -> int:
    """In bytes, within any container's limit."""
    path = Path("/sys/fs/cgroup/memory.max")
    limits = re.findall(r"\d+", path.read_text()) if path.exists() else []
    return min([psutil.virtual_memory().total, *map(int, limits)])


def processor() -> str:
    """Its name on Linux, and elsewhere its architecture."""
    described = Path("/proc/cpuinfo")
    named = described.exists() and re.search(r"model name\s*: (.+)", described.read_text())
    return named[1] if named else platform.machine()
