"""List the tuning trials, and write each sampler's best as a config overlay."""

from pathlib import Path
from typing import Any

import yaml

from contractive.evaluation.step_search import Trial, choose
from contractive.jobs.job import Job
from contractive.stages.helpers.tables import chosen_row, write_rows
from contractive.study.config import nest

Changes = dict[str, Any]


def pick_best(
    job: Job,
    *,
    table: Path,
    overlay: Path,
    dataset: str,
    searches: list[Path],
    trials: list[dict[str, Any]],
    max_strays: float,
) -> None:
    rows = []
    best_changes: Changes = {}
    for sampler in sorted({trial["sampler"] for trial in trials}):
        tried = [
            (own["changes"], path)
            for own, path in zip(trials, searches, strict=True)
            if own["sampler"] == sampler
        ]
        scores = [_score(chosen_row(steps)) for _, steps in tried]
        best = choose(scores, max_strays)
        for (changes, _), score in zip(tried, scores, strict=True):
            rows.append(
                {"dataset": dataset, "sampler": sampler, **vars(score), "best": score is best}
                | changes
            )
            best_changes |= changes if score is best else {}
    write_rows(table, rows)
    heading = (
        "# The best trials on validation data. To use them: snakemake --configfile THIS_FILE\n"
    )
    overlay.write_text(heading + yaml.safe_dump({"definitions": {dataset: nest(best_changes)}}))


def _score(row: dict[str, str]) -> Trial:
    measures = (float(row[key]) for key in ("log_likelihood", "strays", "imbalance"))
    return Trial(
        float(row["step_size"]) if row["step_size"] else None, int(row["samples"]), *measures
    )
