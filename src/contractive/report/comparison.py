"""Two studies side by side: their settings, their results within the spread of seeds, and verdicts."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from contractive.errors import UserError
from contractive.report.results import read_table

# Some thirty results are judged at once, each by a spread that is known from a few seeds. At this
# many standard errors an honest rerun seldom fails, and a test measures how seldom.
STANDARD_ERRORS = 5
# Each table's measures, and the columns that name a row of it.
_MEASURES = {
    "parzen": (["log_likelihood"], ["sampler"]),
    "quality": (["frechet", "strays", "imbalance", "autocorrelation_time"], ["sampler"]),
    "sensitivity": (["sensitivity"], ["model"]),
    "classification": (["error"], ["model"]),
    "tangent_classifier": (["error"], ["model", "labels"]),
}
# The measures that are judged, each with its least spread as a share of the result. A distance has
# more, since all of a study's seeds share one judge. The others jump between seeds, and are listed.
_LEAST_SPREAD = {"log_likelihood": 0.02, "frechet": 0.05, "sensitivity": 0.02, "error": 0.02}
_STUCK = 1000  # an autocorrelation time that leaves 10,000 states with ten independent ones
_ROW = ["dataset", "measure", "row"]


@dataclass(frozen=True)
class Comparison:
    settings: pd.DataFrame  # those that differ
    results: pd.DataFrame  # `outcome` is agrees, differs, listed or one seed
    verdicts: pd.DataFrame  # `outcome` is same, changed or opposite

    @classmethod
    def of(cls, study: Path, published: Path) -> "Comparison":
        for folder in (study, published):
            if not (folder / "tables/parzen.csv").exists():
                raise UserError(f"{folder} has no tables: run the study first")
        if (results := _results(study, published)).empty:
            raise UserError(f"{study} has no data set in common with {published}")
        return cls(
            _settings(study, published, set(results["dataset"])),
            results,
            _verdicts(study, published),
        )

    @property
    def passes(self) -> bool:
        return not {"differs", "opposite"} & {*self.results["outcome"], *self.verdicts["outcome"]}

    def __str__(self) -> str:
        parts = {
            "Settings that differ": self.settings,
            "Results": self.results,
            "Verdicts": self.verdicts,
        }
        style: dict[str, Any] = {"index": False, "float_format": "{:.4g}".format, "na_rep": ""}
        texts = [
            f"{title}\n{rows.to_string(**style) if len(rows) else 'None.'}"
            for title, rows in parts.items()
        ]
        results, verdicts = (rows["outcome"].tolist() for rows in (self.results, self.verdicts))
        summary = (
            f"{results.count('agrees')} results agree, and {results.count('differs')} differ by over "
            f"{STANDARD_ERRORS} standard errors between seeds. {verdicts.count('same')} verdicts are the "
            f"same, {verdicts.count('changed')} changed, and {verdicts.count('opposite')} are opposite."
        )
        if single := results.count("one seed"):
            summary += f" {single} results are not judged, since each study has them for one seed."
        return "\n\n".join([*texts, summary])


def _results(study: Path, published: Path) -> pd.DataFrame:
    ours, theirs = (_by_seed(own).agg(["mean", "var", "size"]) for own in (study, published))
    ours, theirs = ours.align(theirs, join="inner", axis=0)
    squares = sum(own["var"].fillna(0) * (own["size"] - 1) for own in (ours, theirs))
    spread = np.sqrt(squares / (ours["size"] + theirs["size"] - 2))
    # A few seeds can agree by chance, so no spread counts as less than its measure's usual one.
    usual = spread.groupby(["dataset", "measure"]).transform("median")
    least = theirs["mean"].abs().mul(pd.Series(_LEAST_SPREAD), level="measure")
    spread = spread.clip(lower=np.maximum(usual, least))
    allowed = STANDARD_ERRORS * spread * np.sqrt(1 / ours["size"] + 1 / theirs["size"])
    rows = pd.DataFrame(
        {"yours": ours["mean"], "published": theirs["mean"], "allowed": allowed}
    ).reset_index()
    listed = ~rows["measure"].isin(_LEAST_SPREAD) | _stuck_in_both(rows)
    gaps = (rows["yours"] - rows["published"]).abs()
    cases = [listed, gaps <= rows["allowed"].fillna(1e-6), rows["allowed"].isna()]
    outcome = np.select(cases, ["listed", "agrees", "one seed"], "differs")
    return rows.assign(allowed=rows["allowed"].mask(listed), outcome=outcome)


def _stuck_in_both(rows: pd.DataFrame) -> pd.Series:
    """A stuck chain's distance is that of the image where it happened to stop, and does not repeat."""
    slow = (rows[["yours", "published"]] > _STUCK).all(axis=1)
    stuck = slow & (rows["measure"] == "autocorrelation_time")
    of_stuck_chain = stuck.groupby([rows["dataset"], rows["row"]]).transform("any")
    return of_stuck_chain & (rows["measure"] == "frechet")


def _by_seed(study: Path) -> "pd.api.typing.SeriesGroupBy":
    found = []
    for table, (measures, names) in _MEASURES.items():
        seen: set[str] = set()  # a data set is taken from the first table that has it
        for scope in ("tables/seeds", "extended/tables", "tables"):
            if (
                not (path := study / scope / f"{table}.csv").exists()
                or (rows := read_table(path)).empty
            ):
                continue
            if table == "quality":  # release 0.1.0 had another Fréchet distance
                rows = rows[
                    (rows["protocol"] == "one chain")
                    & (rows["chain"] == 0)
                    & ("frechet_class" in rows)
                ]
            rows = rows[~rows["dataset"].isin(seen)]
            seen |= set(rows["dataset"])
            rows = rows.assign(
                row=rows[names[0]].str.cat(rows[names[1:]], " ") if names[1:] else rows[names[0]],
                seed=rows.get("seed", 0),
            )
            found.append(rows.melt(["dataset", "row", "seed"], measures, "measure"))
    values = pd.concat(found)
    # A control is no chain, so it has no autocorrelation time. Any other missing value is a fault.
    values = values[values["value"].notna() | (values["measure"] != "autocorrelation_time")]
    return values.groupby([*_ROW, "seed"])["value"].mean().groupby(_ROW)


def _verdicts(study: Path, published: Path) -> pd.DataFrame:
    """Only verdicts of several seeds can be opposite: the others are provisional."""
    ours, theirs = (read_table(own / "tables/claims.csv") for own in (study, published))
    rows = ours.merge(theirs, on=["claim", "statement", "dataset"], suffixes=("", "_published"))
    rows = rows[(rows[["verdict", "verdict_published"]] != "not tested").all(axis=1)]
    pair = rows[["verdict", "verdict_published"]].set_axis(["yours", "published"], axis=1)
    firm = (rows.reindex(columns=["seeds", "seeds_published"]) > 1).all(axis=1)
    cases = [pair["yours"] == pair["published"], firm & (pair != "inconclusive").all(axis=1)]
    return (
        rows[["dataset", "claim", "statement"]]
        .join(pair)
        .assign(outcome=np.select(cases, ["same", "opposite"], "changed"))
    )


def _settings(study: Path, published: Path, datasets: set[str]) -> pd.DataFrame:
    """Of the data sets that both have, as each definition amends the protocol."""

    def leaves(tree: Any, key: str) -> Iterator[tuple[str, str]]:
        if not isinstance(tree, dict):
            yield key, json.dumps(tree)
        else:
            yield from (leaf for name in tree for leaf in leaves(tree[name], f"{key}.{name}"))

    def read(folder: Path) -> dict[str, str]:
        config = json.loads((folder / "settings.json").read_bytes())
        kept = {name: config["definitions"][name] for name in sorted(datasets)}
        trees = {"seeds": config["seeds"], "verdicts": config["verdicts"], "definitions": kept}
        return dict(leaf for key, tree in trees.items() for leaf in leaves(tree, key))

    if not all((folder / "settings.json").exists() for folder in (study, published)):
        return pd.DataFrame({"setting": ["unknown, since a study has no settings.json"]})
    rows = pd.DataFrame({"yours": read(study), "published": read(published)}).fillna("")
    return rows[rows["yours"] != rows["published"]].reset_index(names="setting")
