"""Assemble the executed chapters into one page, with what everything before it cost."""

import json
import subprocess
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from contractive.jobs.hardware import processor
from contractive.jobs.job import Job
from contractive.report.page import render


def report(
    job: Job,
    *,
    chapters: list[Path],
    template: list[Path],
    settings: Path,
    page: Path,
    cost: Path,
    subject: str,
    history: list[dict[str, Any]],
) -> None:
    needs = {"report": {"chapter"}}
    for earlier in history:
        needs.setdefault(earlier["rule"], set()).update(earlier["needs"])
    columns = ["rule", "job", "seconds", "peak_mb", "device", "cpu_seconds"]
    costs = pd.DataFrame(history, columns=columns)
    costs.to_csv(cost, index=False)
    config = json.loads(settings.read_bytes())
    for own in config[
        "definitions"
    ].values():  # a report is passed around, and a path says whose it is
        own["data"]["path"] = own["data"]["path"] and Path(own["data"]["path"]).name
    folder = template[0].parent
    run = {"Release": version("contractive"), "Commit": _commit(folder), "Processor": processor()}
    html = render(chapters, costs, needs, folder, subject=subject, config=config, run=run)
    page.write_text(html, encoding="utf-8")


def _commit(folder: Path) -> str:
    """Only of a checkout: an installed copy may lie inside someone else's repository."""
    root = folder.parents[1]
    if not (root / ".git").exists():
        return "not a checkout"
    command = ["git", "describe", "--always", "--dirty= with changes", "--exclude=*", "--abbrev=12"]
    return subprocess.run(
        command, cwd=root, capture_output=True, text=True, check=False
    ).stdout.strip()
