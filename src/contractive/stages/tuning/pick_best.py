"""List the tuning trials, and write each sampler's best as a config overlay."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import yaml

from contractive.evaluation.step_search import choose
from contractive.jobs.job import Job
from contractive.stages.helpers.judging import as_trial
from contractive.stages.helpers.tables import chosen_row, write_rows
from contractive.study.config import nest

_HEADING = "# The best trials on validation data. To use them: snakemake --configfile THIS_FILE\n"


def pick_best(
    job: Job,
    *,
    searches: list[Path],
    table: Path,
    overlay: Path,
    trials: list[dict[str, Any]],
    dataset: str,
    max_strays: dict[str, float],
) -> None:
    """Each of the `trials` names its sampler and its changes, and is scored at its chosen step size."""
    chosen = list(map(chosen_row, searches))
    tried = list(zip(trials, map(as_trial, chosen), strict=True))
    gaussian, rows = float(chosen[0]["gaussian"]), []
    winners: dict[str, Any] = {}
    for sampler, limit in max_strays.items():
        own = [(trial["changes"], score) for trial, score in tried if trial["sampler"] == sampler]
        best = choose([score for _, score in own], limit, gaussian)
        for changes, score in own:
            marks = {"gaussian": gaussian, "best": score is best}
            rows.append({"dataset": dataset, "sampler": sampler} | asdict(score) | marks | changes)
            winners |= changes if score is best else {}
    write_rows(table, rows)
    overlay.write_text(_HEADING + yaml.safe_dump({"definitions": {dataset: nest(winners)}}))
