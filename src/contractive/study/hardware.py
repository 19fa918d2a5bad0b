"""What the machine offers to jobs."""

import platform
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

_MOST_THREADS = 4  # matrices of this size gain more from jobs side by side


@cache
def gpus(device: str) -> int:
    """How many GPUs a job that can use one asks for."""
    if device != "auto":
        return int(device == "cuda")
    if not shutil.which("nvidia-smi"):
        return 0
    probe = "import torch; raise SystemExit(not torch.cuda.is_available())"
    return int(subprocess.run([sys.executable, "-c", probe], check=False).returncode == 0)


def threads(cores: int) -> int:
    """Of one job, so that two or more share the cores."""
    return min(_MOST_THREADS, max(1, cores // 2))


def processor() -> str:
    """Its name on Linux, and elsewhere its architecture."""
    described = Path("/proc/cpuinfo")
    named = described.exists() and re.search(r"model name\s*: (.+)", described.read_text())
    return named[1] if named else platform.machine()
