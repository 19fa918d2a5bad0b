"""Set a study up in the current folder, and run the packaged workflow on it."""

import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import yaml

from contractive.data.own.summary import what_was_read
from contractive.errors import UserError
from contractive.home import HOME
from contractive.jobs.files import atomic
from contractive.study import overlays
from contractive.study.checks import RESERVED
from contractive.study.config import Tree, merge
from contractive.study.plan import Plan


@dataclass(frozen=True)
class Launch:
    plan: Plan
    owner: dict[str, Any]  # the options that this study's folder belongs to
    changes: dict[str, Any]

    @classmethod
    def of(
        cls,
        demo: bool = False,
        data: Path | None = None,
        overlay: Path | None = None,
        name: str | None = None,
        assignments: Sequence[str] = (),
        reading: Tree | None = None,
    ) -> "Launch":
        """Everything is checked here, so that a fault gives its message alone and leaves no folder."""
        defaults = overlays.read(*overlays.DEFAULTS)
        files = [*[overlays.DEMO] * demo, *filter(None, [overlay])]
        typed = overlays.parse(assignments)
        changes = merge(overlays.read(*files[demo:]), typed)
        if (reading := reading or {}) and not data:
            raise UserError("--label and --ignore go with --data")
        if data:
            dataset = _stem(data)
            if dataset.lower() in {*defaults["definitions"], *RESERVED["definitions"]}:
                dataset += "-data"
            own = {
                "title": data.absolute().name,
                "data": {"reader": "own", "path": _relative(data), **reading},
            }
            changes = merge({"definitions": {dataset: own}}, changes) | {"datasets": [dataset]}
            typed = merge({"definitions": {dataset: own}}, typed) | {"datasets": [dataset]}
        overlays.refuse_slips(files, typed)
        owner = {
            "demo": demo,
            "data": data and _relative(data),
            "overlay": overlay and _relative(overlay),
        }
        changes["study"] = _name(owner, name or changes.get("study"), data or overlay)
        plan = Plan(
            merge(merge(defaults, overlays.read(*files[:demo])), changes)
            | overlays.implied(files, typed)
        )
        for run in plan.paper:
            if run.settings.data.reader == "own":
                found = import_module(run.reader).check(run.settings.data)
                print(f"{run.settings.title}: {what_was_read(found)}", file=sys.stderr)
        return cls(plan, owner, changes)

    def claim_folder(self) -> None:
        record = {".owner.json": json.dumps(self.owner), "overlay.yaml": self._overlay()}
        for file, text in record.items():
            with atomic(self.plan.root / file) as partial:
                partial.write_text(text)

    def run(self, options: Sequence[str]) -> int:
        """Snakemake's exit status."""
        if any(option.startswith("--configfile") for option in options):
            raise UserError(
                "give settings with --overlay, since --configfile would replace this study's"
            )
        dry = any(re.fullmatch(r"-[pkqfF]*n[pkqfF]*|--dry-?run", option) for option in options)
        with tempfile.TemporaryDirectory() as temporary:
            overlay = (Path(temporary) if dry else self.plan.root) / "overlay.yaml"
            overlay.write_text(self._overlay()) if dry else self.claim_folder()
            files = [*[overlays.DEMO] * self.owner["demo"], overlay]
            own = ["--configfile", *files, "--snakefile", HOME / "Snakefile"]
            command = [sys.executable, "-m", "snakemake", *own, "--cores", "all", *options]
            return subprocess.run(list(map(str, command)), check=False).returncode

    def _overlay(self) -> str:
        return yaml.safe_dump(self.changes)


def _name(owner: dict[str, Any], asked: str | None, source: Path | None) -> str:
    """The name asked for, or else the source's stem, with a suffix if another study has that."""
    if not asked and not source:
        return "demo" if owner["demo"] else "paper"
    name = str(asked) if asked else _stem(source or Path())
    if _is_free(name, owner):
        return name
    if asked:
        raise UserError(f"results/{name} belongs to another study: choose another name")
    return f"{name}-{hashlib.sha256(json.dumps(owner).encode()).hexdigest()[:6]}"


def _is_free(name: str, owner: dict[str, Any]) -> bool:
    record = Path("results", name, ".owner.json")
    if name.lower() in {"paper", "demo", *RESERVED["study"]}:
        return name == _name(owner, None, None) and not (owner["data"] or owner["overlay"])
    return (
        json.loads(record.read_bytes()) == owner if record.exists() else not record.parent.exists()
    )


def _stem(path: Path) -> str:
    path = Path(os.path.normpath(path.absolute()))
    stem = re.sub(r"[\\{}<>\n\r]", "_", path.name if path.is_dir() else path.stem)
    return stem.lstrip(". =+-@\t").rstrip(". ") or "data"


def _relative(path: Path) -> str:
    """One spelling for each file, which stays true if the working folder moves with it inside."""
    full = path.resolve()
    return str(full.relative_to(Path.cwd()) if full.is_relative_to(Path.cwd()) else full)
