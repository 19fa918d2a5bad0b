"""Copy a finished run to results/published/, with a record of what made it."""

import hashlib
import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import yaml

from contractive.errors import UserError
from contractive.jobs.hardware import processor
from contractive.study import overlays
from contractive.study.config import merge
from contractive.study.plan import Plan

PUBLISHED = Path("results/published")
MOST_BYTES = 15_000_000


def publish(assignments: Sequence[str] = ()) -> None:
    """From the root of a checkout, for the study of its config with these `--set` options."""
    if changed := _git("status", "--porcelain", "--", ".", f":!{PUBLISHED}"):
        raise UserError(f"commit first, so that the record names the code that ran:\n{changed}")
    changes = overlays.parse(assignments)
    plan = Plan(merge(overlays.read(*overlays.DEFAULTS), changes))
    with tempfile.TemporaryDirectory(dir=PUBLISHED.parent) as folder:
        overlay, draft = Path(folder, "overlay.yaml"), Path(folder, "draft")
        overlay.write_text(yaml.safe_dump(changes))
        if not _is_current("paper", overlay):
            raise UserError("some jobs are out of date: run `snakemake --cores all paper extended`")
        scope = "extended/" if _is_current("extended", overlay) else ""
        for own in {"", scope}:
            shutil.copytree(plan.root / own / "tables", draft / own / "tables")
        for name in (f"{scope}report.html", f"{scope}samples.png", "settings.json"):
            shutil.copy(plan.root / name, draft)
        record = _provenance(plan, scope) | {"set": list(assignments)}
        (draft / "provenance.json").write_text(json.dumps(record, indent=1) + "\n")
        size = sum(path.stat().st_size for path in draft.rglob("*"))
        if size > MOST_BYTES:
            raise UserError(f"the files come to {size:,} bytes, over the limit of {MOST_BYTES:,}")
        shutil.rmtree(PUBLISHED, ignore_errors=True)
        draft.replace(PUBLISHED)


def _is_current(target: str, overlay: Path) -> bool:
    command = [sys.executable, "-m", "snakemake", target, "--dry-run", "--configfile", str(overlay)]
    dry_run = subprocess.run(command, capture_output=True, text=True, check=False)
    return "Nothing to be done" in dry_run.stdout + dry_run.stderr


def _provenance(plan: Plan, scope: str) -> dict[str, Any]:
    prepared = {run.dataset: run.data for run in [*plan.paper, *plan.scope(scope)]}
    finished = datetime.fromtimestamp((plan.root / scope / "report.html").stat().st_mtime, UTC)
    return {
        "commit": _git("rev-parse", "HEAD"),
        "finished": finished.isoformat(timespec="seconds"),
        "hardware": {
            "processor": processor(),
            "cores": os.cpu_count(),
            "system": f"{platform.system()} {platform.machine()}",
        },
        "prepared_data_sha256": {
            name: hashlib.sha256(path.read_bytes()).hexdigest() for name, path in prepared.items()
        },
        "python": platform.python_version(),
        "packages": dict(sorted((own.name.lower(), own.version) for own in distributions())),
    }


def _git(*arguments: str) -> str:
    result = subprocess.run(["git", *arguments], capture_output=True, text=True, check=False)
    if result.returncode:
        raise UserError(f"publishing needs a git checkout: {result.stderr.strip()}")
    return result.stdout.rstrip()
