"""The paper's eight claims, each as a test on the result tables."""

import math

import pandas as pd

from contractive.evaluation.claims.evidence import (
    Evidence,
    NotRunError,
    Tables,
    Test,
    finding,
    gap_name,
    verdict_rows,
)
from contractive.evaluation.claims.verdicts import Finding, Interval, Verdict, all_of
from contractive.evaluation.uncertainty import Estimate
from contractive.settings.study import Verdicts


def converges_quickly(evidence: Evidence) -> Finding:
    rows = evidence.rows("arrivals", sampler="cae2").set_index(["seed", "chain"])
    steps = evidence.mean(rows["steps"], "chains")
    verdict = steps.within(-math.inf, evidence.rules.quickly)
    text = f"Steps from noise to the band: {steps} ({steps.units})."
    if unfinished := int((rows["steps"] > rows["followed"]).sum()):
        # Their steps are only lower bounds, which can refute the claim and cannot support it.
        verdict = all_of([verdict, Verdict.INCONCLUSIVE])
        text += f" {unfinished} had not arrived after {rows['followed'].max()} steps."
    return Finding(verdict, text)


def needs_jacobian(evidence: Evidence) -> Finding:
    return finding("Parzen", evidence.gaps(evidence.parzen, [("cae2", "cae2_isotropic")], "chains"))


def mixes_better(evidence: Evidence) -> Finding:
    def classes(sampler: str) -> pd.Series:
        rows = evidence.rows("mixing", sampler=sampler, length=evidence.rules.window)
        return rows.set_index(["seed", "chain"])["classes"]

    gaps = evidence.gaps(classes, [("cae2", "rbm"), ("cae2", "dbn2")], "chains")
    return finding(f"Classes visited in {evidence.rules.window} steps", gaps)


def rivals_dbn(evidence: Evidence) -> Finding:
    gaps = evidence.gaps(evidence.parzen, [("cae2", "dbn2")], "chains")
    if evidence.rows("datasets")["faces"].all():
        return finding("Parzen, claimed to be higher", gaps)
    near = evidence.rules.near
    return finding(f"Parzen, claimed to be within {near:g}", gaps, -near, near)


def depth_helps(evidence: Evidence) -> Finding:
    return finding("Parzen", evidence.gaps(evidence.parzen, [("cae2", "cae1")], "chains"))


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
        gaps[gap_name(model, "cae2p")] = Interval.around(estimate, units, evidence.rules.confidence)
    return finding("Sensitivity", gaps)


def pretraining_helps(evidence: Evidence) -> Finding:
    def error(model: str) -> pd.Series:
        return evidence.rows("classification", model=model).set_index(["seed", "fold"])["error"]

    pairs = [("mlp", model) for model in ("cae1", "cae2", "cae2p")]
    pairs += [(model, "cae2p") for model in ("cae1", "cae2")]
    return finding("Error, in points", evidence.gaps(error, pairs, "folds"))


def full_rank(evidence: Evidence) -> Finding:
    rows = evidence.rows("ranks", sampler="cae2")
    full = (rows["rank"] == rows["units"]).all()
    seeds = rows["seed"].nunique()
    return Finding(
        Verdict.SUPPORTED if full else Verdict.CONTRADICTED,
        f"Rank from {rows['rank'].min():,} to {rows['rank'].max():,}, of {rows['units'].max():,} "
        f"({len(rows)} points, {'one seed' if seeds == 1 else f'{seeds} seeds'}).",
    )


CLAIMS: dict[str, Test] = {
    "Algorithm 1 converges quickly from noise.": converges_quickly,
    "Jacobian-shaped noise is essential; isotropic noise does worse.": needs_jacobian,
    "CAE-2 mixes between modes better than the RBM and the DBN.": mixes_better,
    "CAE-2's Parzen score is near DBN-2's, and above it on faces.": rivals_dbn,
    "Two layers sample better than one.": depth_helps,
    "CAE-2p's features are the least sensitive.": least_sensitive,
    "Pre-training lowers classification error, and CAE-2p lowers it most.": pretraining_helps,
    "The ergodicity theorem's premise holds: JJᵀ has full rank.": full_rank,
}


def judge(tables: Tables, rules: Verdicts) -> pd.DataFrame:
    """A verdict on each claim for each data set, and for TFD whether or not the study has it."""
    return pd.DataFrame(
        {"claim": number, **row, "statement": statement, "chapter": "paper"}
        for number, (statement, test) in enumerate(CLAIMS.items(), 1)
        for row in verdict_rows(test, tables, [*tables["datasets"]["dataset"], "tfd"], rules)
    )
