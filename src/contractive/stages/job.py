"""What a stage knows of the job that runs it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4


@dataclass(frozen=True)
class Job:
    device: str
    scratch: Path  # survives a kill, and is private to this code, these settings and these inputs


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """A place to write that becomes `path` only if the block finishes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".partial-{uuid4().hex[:8]}-{path.name}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
