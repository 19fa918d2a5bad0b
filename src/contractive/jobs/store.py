"""Finished jobs, shared by all the studies in a folder, and out of Snakemake's reach.

`jobs/<key>.json` records what a job made, and `files/<digest>` holds each file once. A study's
arrays are hard links to those. `unfinished/<key>/` holds a job's checkpoints while it runs.
"""

import fcntl
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from contractive.errors import UserError
from contractive.jobs.files import atomic
from contractive.jobs.identity import file_digest

STORE = Path("results/.store")


class Record(BaseModel):
    outputs: dict[str, str]  # the digest of each, by its name in the rule
    seconds: float
    cpu_seconds: float  # which other work on the machine does not lengthen
    peak_mb: int
    device: str
    log: str

    def is_stored(self) -> bool:
        return all(file_digest(STORE / "files" / own) == own for own in self.outputs.values())


def find(key: str) -> Record | None:
    try:
        return Record.model_validate_json((STORE / "jobs" / f"{key}.json").read_bytes())
    except (FileNotFoundError, ValidationError):
        return None


def forget(key: str) -> None:
    (STORE / "jobs" / f"{key}.json").unlink(missing_ok=True)


def keep(key: str, record: Record, drafts: Mapping[str, Path]) -> None:
    (STORE / "files").mkdir(exist_ok=True)
    for name, digest in record.outputs.items():
        if file_digest(stored := STORE / "files" / digest) != digest:
            drafts[name].replace(stored)
    with atomic(STORE / "jobs" / f"{key}.json") as partial:
        partial.write_text(record.model_dump_json())


def restore(digest: str, path: Path) -> None:
    """Tables are copied, since they are small and people edit them. So is what cannot be linked."""
    with atomic(path) as partial:
        if path.suffix != ".csv":
            with suppress(OSError):
                partial.hardlink_to(STORE / "files" / digest)
        if not partial.exists():
            shutil.copyfile(STORE / "files" / digest, partial)


@contextmanager
def claim(key: str) -> Iterator[Path]:
    """A job's scratch folder, once no other process has it. It goes when the job has succeeded."""
    scratch = STORE / "unfinished" / key
    with _lock("all", fcntl.LOCK_SH), _lock(key, fcntl.LOCK_EX):
        scratch.mkdir(parents=True, exist_ok=True)
        yield scratch
        shutil.rmtree(scratch)


def clean() -> int:
    """Delete what no study's folder holds, and link the rest again. Gives the bytes freed."""
    if not STORE.exists():
        return 0
    try:
        with _lock("all", fcntl.LOCK_EX | fcntl.LOCK_NB):
            before, used = _size(), set()
            studies = [
                own for own in STORE.parent.iterdir() if own.name not in {STORE.name, "published"}
            ]
            for path in [path for study in studies for path in study.rglob("*") if path.is_file()]:
                used.add(digest := file_digest(path))
                if file_digest(STORE / "files" / digest) == digest:
                    restore(digest, path)  # `cp -r` turns links into copies
            for path in STORE.glob("files/*"):
                if path.name not in used:
                    path.unlink()
            for path in STORE.glob("jobs/*"):
                if not (record := find(path.stem)) or not used >= {*record.outputs.values()}:
                    path.unlink()
            shutil.rmtree(STORE / "unfinished", ignore_errors=True)
            for path in {*STORE.glob("locks/*")} - {STORE / "locks/all"}:
                path.unlink()
            return before - _size()
    except BlockingIOError:
        raise UserError("a study is running in this folder: clean up when it has ended") from None


def _size() -> int:
    files = [path.stat() for path in STORE.parent.rglob("*") if path.is_file()]
    return sum({status.st_ino: status.st_size for status in files}.values())


@contextmanager
def _lock(name: str, kind: int) -> Iterator[None]:
    (STORE / "locks").mkdir(parents=True, exist_ok=True)
    with (STORE / "locks" / name).open("a+") as file:
        fcntl.flock(file, kind)
        yield
