"""What a stage knows of the job that runs it."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Job:
    device: str
    scratch: Path  # survives a kill, and is private to this code, these settings and these inputs
