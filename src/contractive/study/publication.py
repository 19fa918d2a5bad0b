"""Copy a finished run to results/published/, with a record of what made it."""

import hashlib
import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from datetime import UTC, datetime
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from contractive.errors import UserError
from contractive.jobs.hardware import processor
from contractive.study import overlays
from contractive.study.plan import Plan

PUBLISHED = Path("results/published")
MOST_BYTES = 15_000_000


def publish() -> None:
    """From the root of a checkout, for the study of its config.yaml."""
    plan = Plan(overlays.read(*overlays.DEFAULTS))
    _refuse_stale_results()
    extended = plan.root / "extended"
    with tempfile.TemporaryDirectory(dir=PUBLISHED.parent) as folder:
        draft = Path(folder, "draft")
        shutil.copytree(plan.root / "tables", draft / "tables")
        shutil.copytree(extended / "tables", draft / "extended/tables")
        for name in ("report.html", "samples.png"):
            shutil.copy(extended / name, draft)
        (draft / "provenance.json").write_text(json.dumps(_provenance(plan), indent=1) + "\n")
        size = sum(path.stat().st_size for path in draft.rglob("*"))
        if size > MOST_BYTES:
            raise UserError(f"the files come to {size:,} bytes, over the limit of {MOST_BYTES:,}")
        shutil.rmtree(PUBLISHED, ignore_errors=True)
        draft.replace(PUBLISHED)


def _refuse_stale_results() -> None:
    if changed := _git("status", "--porcelain", "--", ".", f":!{PUBLISHED}"):
        raise UserError(f"commit first, so that the record names the code that ran:\n{changed}")
    command = [sys.executable, "-m", "snakemake", "--dry-run", "paper", "extended"]
    dry_run = subprocess.run(command, capture_output=True, text=True, check=False)
    if "Nothing to be done" not in dry_run.stdout + dry_run.stderr:
        raise UserError("some jobs are out of date: run `snakemake --cores all paper extended`")


def _provenance(plan: Plan) -> dict[str, Any]:
    prepared = {run.dataset: run.data for run in [*plan.paper, plan.repeated, *plan.lecture]}
    finished = datetime.fromtimestamp((plan.root / "extended/report.html").stat().st_mtime, UTC)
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
        "config": plan.study.model_dump(mode="json"),
    }


def _git(*arguments: str) -> str:
    result = subprocess.run(["git", *arguments], capture_output=True, text=True, check=False)
    if result.returncode:
        raise UserError(f"publishing needs a git checkout: {result.stderr.strip()}")
    return result.stdout.rstrip()
