"""Set a study up in the current folder, and give the command that runs the packaged workflow."""

import json
import os
import re
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import yaml

from contractive.errors import UserError
from contractive.study.checks import RESERVED
from contractive.study.config import merge, refuse_repeated_keys
from contractive.study.files import atomic
from contractive.study.fingerprint import digest
from contractive.study.plan import Plan

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the workflow inside the package, and a checkout has it at its root.
HOME = _PACKAGE / "packaged" if (_PACKAGE / "packaged").is_dir() else _PACKAGE.parents[1]


def prepare_run(
    demo: bool, data: Path | None, overlay: Path | None, name: str | None
) -> tuple[list[str], Path]:
    """The Snakemake command, and the study's folder."""
    base = _read(HOME / "config.yaml")
    changes = _read(HOME / "workflow/demo.yaml") if demo else {}
    own = _read(overlay) if overlay else {}
    if data:
        dataset = _stem(data)
        if dataset.lower() in {*base["definitions"], *RESERVED["definitions"]}:
            dataset += "-data"
        definition = {
            "title": data.absolute().name,
            "data": {"reader": "own", "path": _relative(data)},
        }
        own = merge({"definitions": {dataset: definition}}, own) | {"datasets": [dataset]}

    owner = {
        "demo": demo,
        "data": data and _relative(data),
        "overlay": overlay and _relative(overlay),
    }
    changes = merge(changes, own) | {
        "study": _name(owner, name or own.get("study"), data or overlay)
    }
    plan = Plan(merge(base, changes))
    for run in plan.paper:  # so that a faulty file gives its message alone, and leaves no folder
        if run.settings.data.reader == "own" and not run.data.exists():
            import_module("contractive.data.own.reader").read(run.settings.data)

    for file, text in {
        ".owner.json": json.dumps(owner),
        "overlay.yaml": yaml.safe_dump(changes),
    }.items():
        with atomic(plan.root / file) as partial:
            partial.write_text(text)
    options = [
        "--configfile",
        str(plan.root / "overlay.yaml"),
        "--snakefile",
        str(HOME / "Snakefile"),
    ]
    return [sys.executable, "-m", "snakemake", *options], plan.root


def _name(owner: dict[str, Any], asked: str | None, source: Path | None) -> str:
    """The name asked for, or else the source's stem, with a suffix if another study has that."""
    if not asked and not source:
        return "demo" if owner["demo"] else "paper"
    name = str(asked) if asked else _stem(source or Path())
    if _is_free(name, owner):
        return name
    if asked:
        raise UserError(f"results/{name} belongs to another study: choose another name")
    return f"{name}-{digest(json.dumps(owner))[:6]}"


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


def _read(path: Path) -> dict[str, Any]:
    try:
        tree = yaml.safe_load(path.read_bytes()) or {}
    except yaml.YAMLError as fault:
        raise UserError(f"{path} is not valid YAML: {' '.join(str(fault).split())}") from None
    if not isinstance(tree, dict):
        raise UserError(f"{path} should hold keys and values, as config.yaml does")
    refuse_repeated_keys(path)
    return tree
