"""The paper's eight claims, each as a test on the result tables."""

from functools import partial

import numpy as np
import pandas as pd

from contractive.evaluation.claims.evidence import (
    Evidence,
    NotRunError,
    Pairs,
    Tables,
    Test,
    finding,
    gap_name,
    joined,
    verdict_rows,
)
from contractive.evaluation.claims.verdicts import Finding, Interval, Verdict, agreed, all_of
from contractive.report.names import display_name
from contractive.settings.study import Verdicts

_CEILING = 0.8  # of the classes: nearer to them all, every chain would score alike
_STRENGTHS = (0.05, 0.4)


def _holds(condition: object) -> Verdict:
    return Verdict.SUPPORTED if condition else Verdict.CONTRADICTED


def converges_quickly(evidence: Evidence) -> Finding:
    seeds = evidence.rows("convergence", sampler="cae2").drop_duplicates("seed")
    steps = ", ".join("never" if pd.isna(n) else f"{n:.0f}" for n in seeds["converged_at"])
    text = (
        f"Steps until {seeds['chains'].min()} chains from noise match the long run, by seed: {steps}. "
        f"R-hat, with chains from data: {', '.join(f'{own:.2f}' for own in seeds['r_hat'])}."
    )
    verdict = agreed(map(_holds, seeds["converged_at"] <= evidence.rules.quickly))
    return evidence.on_samples(Finding(verdict, text, len(seeds)), "cae2")


def samples_better(ours: str, rival: str, evidence: Evidence) -> Finding:
    parzen = finding("Parzen", evidence.gaps(evidence.parzen, [(ours, rival)], "chains"))
    distance = finding("Mean distance", evidence.gaps(evidence.distance, [(rival, ours)], "chains"))
    return evidence.on_samples(joined([parzen, distance]), ours, rival)


def _against_baseline(found: Finding, baseline: str, evidence: Evidence) -> Finding:
    """A baseline that fails where the CAE does not may be badly tuned, so a win proves nothing."""
    failing = evidence.no_better_than_gaussian("cae2", baseline)
    if found.verdict == Verdict.SUPPORTED and failing == [baseline]:
        note = f" That win does not count, since {display_name(baseline)} may be badly tuned."
        return Finding(Verdict.INCONCLUSIVE, found.evidence + note, found.seeds)
    return found


def mixes_better(evidence: Evidence) -> Finding:
    def classes(length: int, sampler: str) -> pd.Series:
        return evidence.chains("mixing", "classes", sampler, length=length)

    def log_time(sampler: str) -> pd.Series:
        return np.log2(evidence.chains("quality", "autocorrelation_time", sampler))

    samplers = ["cae2", "rbm", "dbn2"]
    lengths = sorted(set(evidence.rows("mixing")["length"]) - {1})
    ceiling = _CEILING * evidence.rows("judges")["classes"].max()
    short = [n for n in lengths if max(classes(n, own).mean() for own in samplers) <= ceiling]
    window = max((n for n in short if n <= evidence.rules.window), default=lengths[0])
    findings = []
    for rival in samplers[1:]:
        visits = evidence.gaps(partial(classes, window), [("cae2", rival)], "chains")
        times = evidence.gaps(log_time, [(rival, "cae2")], "chains")
        both = [
            finding(f"Classes visited in {window} steps", visits),
            finding("log₂ of the autocorrelation time", times),
        ]
        findings.append(_against_baseline(joined(both), rival, evidence))
    return evidence.on_samples(joined(findings, all_of), *samplers)


def rivals_dbn(evidence: Evidence) -> Finding:
    facts = evidence.rows("datasets").iloc[0]
    if facts["reader"] == "silhouettes":
        raise NotRunError("The paper makes no such claim on the silhouettes.")
    low = 0 if facts["faces"] else -evidence.rules.near
    gaps = evidence.gaps(evidence.parzen, [("cae2", "dbn2")], "chains")
    found = finding(f"Parzen, claimed to be over {low:g}".replace("-", "−"), gaps, low)
    return evidence.on_samples(_against_baseline(found, "dbn2", evidence), "cae2", "dbn2")


def least_sensitive(evidence: Evidence) -> Finding:
    def gap(model: str, strength: float) -> Interval:
        rows = evidence.rows("deformations", model=model, strength=strength)
        return evidence.paired(rows, "difference", "rows", "test images")

    ours, rivals = evidence.rows("deformations", model="cae2p"), ["cae1", "cae2", "dbn2"]
    strengths = sorted(set(ours.loc[ours["strength"].between(*_STRENGTHS), "strength"]))
    if ours["difference"].any() or not strengths:
        raise NotRunError(
            "The study has no sensitivities from 0.05 to 0.4 that are paired with CAE-2p's."
        )
    # At each strength, the rival that is most clearly ahead, or else the nearest, decides.
    nearest = {}
    for strength in strengths:
        gaps = {model: gap(model, strength) for model in rivals}
        model = min(gaps, key=lambda own: (gaps[own].high >= 0, gaps[own].low))
        nearest[f"at {strength:g}, {gap_name(model, 'cae2p')}"] = gaps[model]
    found = finding("Sensitivity, against the nearest rival", nearest)
    errors = {
        own: evidence.rows("sensitivity", model=own)["probe_error"] for own in ["cae2p", *rivals]
    }
    probes = ", ".join(f"{display_name(own)} {errors[own].mean():.1f}%" for own in errors)
    return found._replace(evidence=f"{found.evidence} The probe's error: {probes}.")


def errs_more(pairs: Pairs, evidence: Evidence) -> Finding:
    def error(model: str) -> pd.Series:
        return evidence.rows("classification", model=model).set_index(["seed", "fold"])["error"]

    return finding("Error, in points", evidence.gaps(error, pairs, "folds"))


def full_rank(evidence: Evidence) -> Finding:
    rows = evidence.rows("ranks", sampler="cae2")
    units, narrowest = rows["units"].max(), rows["narrowest"].max()
    if units > narrowest:
        raise NotRunError(
            f"Ruled out by construction, which is no failure of the chain: {units:,} units stand "
            f"on {narrowest:,} inputs, so the rank is at most {narrowest:,}."
        )
    full = (rows["rank"] == units).groupby(rows["seed"]).all()
    text = f"The rank of J is from {rows['rank'].min():,} to {rows['rank'].max():,}, of {units:,} ({len(rows)} points)."
    return Finding(agreed(map(_holds, full)), text, len(full))


_CAES = ["cae1", "cae2", "cae2p"]
# By number and part, where a claim is two findings.
CLAIMS: dict[tuple[int, str], tuple[str, Test]] = {
    (1, ""): ("Algorithm 1 converges quickly from noise.", converges_quickly),
    (2, ""): (
        "Jacobian-shaped noise is essential; isotropic noise does worse.",
        partial(samples_better, "cae2", "cae2_isotropic"),
    ),
    (3, ""): ("CAE-2 mixes between modes better than the RBM and the DBN.", mixes_better),
    (4, ""): ("CAE-2's Parzen score is little below DBN-2's, and above it on faces.", rivals_dbn),
    (5, ""): ("Two layers sample better than one.", partial(samples_better, "cae2", "cae1")),
    (6, ""): ("CAE-2p's features are the least sensitive.", least_sensitive),
    (7, "a"): (
        "Pre-training lowers classification error.",
        partial(errs_more, [("mlp", own) for own in _CAES]),
    ),
    (7, "b"): (
        "CAE-2p lowers it more than the other CAEs.",
        partial(errs_more, [(own, "cae2p") for own in _CAES[:2]]),
    ),
    (8, ""): ("The ergodicity theorem's premise holds: JJᵀ has full rank.", full_rank),
}


def judge(tables: Tables, rules: Verdicts) -> pd.DataFrame:
    """A verdict on each claim for each data set. TFD is listed too, unless all are users' own."""
    facts = tables["datasets"]
    facts = facts[facts["dataset"].isin(tables["judges"]["dataset"])]  # not the lecture's own
    datasets = [*facts["dataset"], *(["tfd"] if (facts["reader"] != "own").any() else [])]
    return pd.DataFrame(
        {"claim": number, **row, "part": part, "statement": statement, "chapter": "paper"}
        for (number, part), (statement, test) in CLAIMS.items()
        for row in verdict_rows(test, tables, datasets, rules)
    )
