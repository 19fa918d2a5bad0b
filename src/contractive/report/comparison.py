"""Whether a study's tables agree with the published ones, within the spread between seeds."""

from pathlib import Path

import pandas as pd

from contractive.errors import UserError
from contractive.report.results import read_table

DEVIATIONS = 3
# Each table's measure, and the columns that name a row of it.
_MEASURES = {
    "parzen": ("log_likelihood", ["sampler"]),
    "sensitivity": ("sensitivity", ["model"]),
    "classification": ("error", ["model"]),
    "tangent_classifier": ("error", ["model", "labels"]),
}


def compare(study: Path, published: Path) -> pd.DataFrame:
    """A row for each result that both have, with a verdict: `agrees`, `differs` or `one seed`."""
    theirs = _by_seed(published).agg(published="mean", deviation="std")
    # Three seeds can agree by chance, so no row's deviation counts as less than its table's usual one.
    usual = theirs["deviation"].groupby(["table", "dataset"]).transform("median")
    theirs["allowed"] = DEVIATIONS * theirs.pop("deviation").clip(lower=usual)
    rows = _by_seed(study).agg(yours="mean").join(theirs, how="inner")
    if rows.empty:
        raise UserError(f"{study} has no data set in common with {published}")
    gaps = (rows["yours"] - rows["published"]).abs()
    rows["verdict"] = pd.Series("differs", rows.index).case_when(
        [(gaps <= rows["allowed"].fillna(1e-6), "agrees"), (rows["allowed"].isna(), "one seed")]
    )
    return rows.reset_index()


def _by_seed(study: Path) -> "pd.api.typing.SeriesGroupBy":
    if not (study / "tables/parzen.csv").exists():
        raise UserError(f"{study} has no tables: run the study first")
    found = []
    for table, (measure, names) in _MEASURES.items():
        seen: set[str] = set()
        for path in (study / scope / f"{table}.csv" for scope in ("extended/tables", "tables")):
            if not path.exists() or (rows := read_table(path)).empty:
                continue
            rows = rows.assign(
                table=table, row=rows[names].agg(" ".join, axis=1), value=rows[measure]
            )
            found.append(rows[~rows["dataset"].isin(seen)].assign(seed=rows.get("seed", 0)))
            seen = set(rows["dataset"])
    key = ["table", "dataset", "row"]
    return pd.concat(found).groupby([*key, "seed"])["value"].mean().groupby(key)
