"""The paper's eight claims, each as a test on the result tables."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import pandas as pd

from contractive.evaluation.uncertainty import Estimate
from contractive.evaluation.verdicts import Finding, Interval, Verdict, all_of
from contractive.names import display_name
from contractive.settings import Verdicts


class NotRunError(Exception):
    """The study lacks a result that the claim needs."""


@dataclass(frozen=True)
class Evidence:
    """The result tables, read for one data set."""

    tables: Mapping[str, pd.DataFrame]
    dataset: str
    rules: Verdicts

    def rows(self, table: str, **wanted: object) -> pd.DataFrame:
        rows = self.tables[table]
        for column, value in {"dataset": self.dataset, **wanted}.items():
            rows = rows[rows[column] == value]
            if rows.empty:
                raise NotRunError(
                    f"The study has no {table} result for {display_name(str(value))}."
                )
        return rows if "seed" in rows else rows.assign(seed=0)

    def parzen(self, sampler: str) -> pd.Series:
        rows = self.rows("chains", sampler=sampler, protocol="one chain")
        return rows.set_index(["seed", "chain"])["log_likelihood"]

    def classes(self, sampler: str) -> pd.Series:
        rows = self.rows("mixing", sampler=sampler, length=self.rules.window)
        return rows.set_index(["seed", "chain"])["classes"]

    def error(self, model: str) -> pd.Series:
        return self.rows("classification", model=model).set_index(["seed", "fold"])["error"]

    def gaps(
        self, measure: Callable[[str], pd.Series], pairs: list[tuple[str, str]], units: str
    ) -> dict[tuple[str, str], Interval]:
        confidence = self.rules.confidence
        return {(a, b): Interval.over(measure(a) - measure(b), units, confidence) for a, b in pairs}


def _finding(
    quantity: str, gaps: Mapping[tuple[str, str], Interval], low: float = 0, high: float = math.inf
) -> Finding:
    """Whether every gap lies between `low` and `high`: by default, whether each is positive."""
    listed = "; ".join(
        f"{display_name(a)} − {display_name(b)} = {gap}" for (a, b), gap in gaps.items()
    )
    verdict = all_of(gap.within(low, high) for gap in gaps.values())
    return Finding(verdict, f"{quantity}: {listed} ({next(iter(gaps.values())).units}).")


def converges_quickly(evidence: Evidence) -> Finding:
    rows = evidence.rows("arrivals", sampler="cae2").set_index(["seed", "chain"])
    steps = Interval.over(rows["steps"], "chains", evidence.rules.confidence)
    verdict = steps.within(-math.inf, evidence.rules.quickly)
    text = f"Steps from noise to the band: {steps} ({steps.units})."
    if unfinished := int((rows["steps"] > rows["followed"]).sum()):
        # Their steps are only lower bounds, which can refute the claim and cannot support it.
        verdict = all_of([verdict, Verdict.INCONCLUSIVE])
        text += f" {unfinished} had not arrived after {rows['followed'].max()} steps."
    return Finding(verdict, text)


def needs_jacobian(evidence: Evidence) -> Finding:
    return _finding(
        "Parzen", evidence.gaps(evidence.parzen, [("cae2", "cae2_isotropic")], "chains")
    )


def mixes_better(evidence: Evidence) -> Finding:
    gaps = evidence.gaps(evidence.classes, [("cae2", "rbm"), ("cae2", "dbn2")], "chains")
    return _finding(f"Classes visited in {evidence.rules.window} steps", gaps)


def rivals_dbn(evidence: Evidence) -> Finding:
    gaps = evidence.gaps(evidence.parzen, [("cae2", "dbn2")], "chains")
    if evidence.rows("datasets")["faces"].all():
        return _finding("Parzen, claimed to be higher", gaps)
    near = evidence.rules.near
    return _finding(f"Parzen, claimed to be within {near:g}", gaps, -near, near)


def depth_helps(evidence: Evidence) -> Finding:
    return _finding("Parzen", evidence.gaps(evidence.parzen, [("cae2", "cae1")], "chains"))


def least_sensitive(evidence: Evidence) -> Finding:
    pooling = evidence.rows("sensitivity", model="cae2p").set_index("seed")
    if pooling["difference"].any():
        raise NotRunError("The study's sensitivities are not paired with CAE-2p's.")
    gaps = {}
    for model in ("cae1", "cae2", "dbn2"):
        rows = evidence.rows("sensitivity", model=model).set_index("seed")
        if len(rows) > 1:
            estimate, units = Estimate.of(rows["difference"]), "seeds"
        else:
            mean, error, size = rows[["difference", "standard_error", "rows"]].iloc[0]
            estimate, units = Estimate(mean, error, int(size)), "test images, one seed"
        gaps[model, "cae2p"] = Interval.around(estimate, units, evidence.rules.confidence)
    return _finding("Sensitivity", gaps)


def pretraining_helps(evidence: Evidence) -> Finding:
    pairs = [("mlp", model) for model in ("cae1", "cae2", "cae2p")]
    pairs += [(model, "cae2p") for model in ("cae1", "cae2")]
    return _finding("Error, in points", evidence.gaps(evidence.error, pairs, "folds"))


def full_rank(evidence: Evidence) -> Finding:
    rows = evidence.rows("ranks", sampler="cae2")
    full = (rows["rank"] == rows["units"]).all()
    seeds = rows["seed"].nunique()
    return Finding(
        Verdict.SUPPORTED if full else Verdict.CONTRADICTED,
        f"Rank from {rows['rank'].min():,} to {rows['rank'].max():,}, of {rows['units'].max():,} "
        f"({len(rows)} points, {'one seed' if seeds == 1 else f'{seeds} seeds'}).",
    )


CLAIMS: dict[str, Callable[[Evidence], Finding]] = {
    "Algorithm 1 converges quickly from noise.": converges_quickly,
    "Jacobian-shaped noise is essential; isotropic noise does worse.": needs_jacobian,
    "CAE-2 mixes between modes better than the RBM and the DBN.": mixes_better,
    "CAE-2's Parzen score is near DBN-2's, and above it on faces.": rivals_dbn,
    "Two layers sample better than one.": depth_helps,
    "CAE-2p's features are the least sensitive.": least_sensitive,
    "Pre-training lowers classification error, and CAE-2p lowers it most.": pretraining_helps,
    "The ergodicity theorem's premise holds: JJᵀ has full rank.": full_rank,
}


def judge(tables: Mapping[str, pd.DataFrame], rules: Verdicts) -> pd.DataFrame:
    """A verdict on each claim for each data set, and for TFD whether or not the study has it."""
    rows = []
    for number, (statement, test) in enumerate(CLAIMS.items(), 1):
        for dataset in dict.fromkeys([*tables["datasets"]["dataset"], "tfd"]):
            try:
                finding = test(Evidence(tables, dataset, rules))
            except NotRunError as missing:
                finding = Finding(Verdict.NOT_TESTED, str(missing))
            rows.append(
                {"claim": number, "dataset": dataset, **finding._asdict(), "statement": statement}
            )
    return pd.DataFrame(rows)
