"""The lecture's claims, each as a test on the result tables."""

import math
from functools import partial

import pandas as pd

from contractive.evaluation.claims.evidence import (
    Evidence,
    NotRunError,
    Pairs,
    Tables,
    Test,
    finding,
    gap_name,
    verdict_rows,
)
from contractive.evaluation.claims.verdicts import Finding, Interval, Verdict
from contractive.evaluation.uncertainty import Estimate
from contractive.report.names import display_name
from contractive.settings.study import Verdicts

_CONTRACTIVE = ("cae1", "caeh1")


def _feature(evidence: Evidence, column: str, model: str) -> pd.Series:
    rows = evidence.rows("features", model=model).set_index(["seed", "point"])
    if column not in rows:
        raise NotRunError("The examples are not images.")
    return rows[column]


def saturates(evidence: Evidence) -> Finding:
    shares = {
        display_name(model): evidence.mean(_feature(evidence, "saturated", model), "test examples")
        for model in _CONTRACTIVE
    }
    return finding("Saturated share, claimed to be over a half", shares, 0.5)


def few_directions(evidence: Evidence) -> Finding:
    pairs = [(other, model) for model in _CONTRACTIVE for other in ("plain", "pca")]
    gaps = evidence.gaps(partial(_feature, evidence, "dimension"), pairs, "test examples")
    return finding("Effective dimension", gaps)


def beats_local_pca(evidence: Evidence) -> Finding:
    pairs = [(model, "local_pca") for model in _CONTRACTIVE]
    gaps = evidence.gaps(partial(_feature, evidence, "captured"), pairs, "test examples")
    return finding("Share of a small deformation along the tangents", gaps)


def no_data(evidence: Evidence) -> Finding:
    raise NotRunError(f"The study has no copy of {display_name(evidence.dataset)}.")


def _error_gap(evidence: Evidence, labels: str, worse: str, better: str) -> Interval:
    row = evidence.rows("paired", labels=labels, model=worse, reference=better).iloc[0]
    estimate = Estimate(row["mean"], row["standard_error"], int(row["size"]))
    return Interval.around(estimate, row["units"], evidence.rules.confidence)


def errs_more(pairs: Pairs, evidence: Evidence) -> Finding:
    gaps = {gap_name(*pair): _error_gap(evidence, "all", *pair) for pair in pairs}
    return finding("Error, in points", gaps)


def errs_more_with_few_labels(worse: str, better: str, evidence: Evidence) -> Finding:
    counts = sorted(set(evidence.rows("paired")["labels"]) - {"all"}, key=int)
    if not counts:
        raise NotRunError("The study has no task with few labels.")
    gaps = {f"{int(n):,} labels": _error_gap(evidence, n, worse, better) for n in counts}
    return finding(f"{gap_name(worse, better)}, in points of error", gaps)


def _least_noise(rows: pd.DataFrame, unit: str) -> pd.DataFrame:
    return rows[rows["noise"] == rows["noise"].min()].set_index(["seed", unit])


def noise_contracts(evidence: Evidence) -> Finding:
    rows = _least_noise(evidence.rows("expansions", corruption="gaussian"), "point")
    ratio = {"ratio": evidence.mean(rows["added"] / rows["penalty"], "test examples")}
    slack = evidence.rules.approximately
    quantity = f"Added error over the penalty, claimed to be within {slack:.0%} of one"
    return finding(quantity, ratio, 1 - slack, 1 + slack)


def estimates_score(evidence: Evidence) -> Finding:
    rows = _least_noise(evidence.rows("scores"), "point")
    error = {"error": evidence.mean(rows["error"], "points")}
    slack = evidence.rules.approximately
    return finding(
        f"Relative squared error, claimed to be under {slack:g}", error, -math.inf, slack
    )


def langevin_stays(evidence: Evidence) -> Finding:
    rows = _least_noise(evidence.rows("langevin", score="learned"), "chain")
    spread = {"ratio": evidence.mean(rows["spread"], "chains")}
    slack = evidence.rules.approximately
    quantity = (
        f"Distance from the spiral over the noisy data's, claimed to be within {slack:.0%} of one"
    )
    return finding(quantity, spread, 1 - slack, 1 + slack)


def langevin_crawls(evidence: Evidence) -> Finding:
    rows = _least_noise(evidence.rows("langevin", score="learned"), "chain")
    steps = {"steps": evidence.mean(rows["autocorrelation_time"], "chains")}
    quickly = evidence.rules.quickly
    return finding(f"Autocorrelation time, claimed to be over {quickly}", steps, quickly)


def chain_samples(evidence: Evidence) -> Finding:
    (gaussian, *_) = evidence.parzen("gaussian")
    gap = evidence.mean(evidence.parzen("dae_walkback") - gaussian, "chains")
    return evidence.on_samples(
        finding("Parzen", {gap_name("dae_walkback", "gaussian"): gap}), "dae_walkback"
    )


def walkback_helps(evidence: Evidence) -> Finding:
    pair = "dae_walkback", "dae_chain"
    return evidence.on_samples(
        finding("Parzen", evidence.gaps(evidence.parzen, [pair], "chains")), *pair
    )


_BASELINES = [(name, "mtc") for name in ("knn", "svm", "mlp", "dbn2")]

# By chapter: the statement, its test, and its data set if that is not one of the study's.
CLAIMS: dict[str, list[tuple[str, Test, str | None]]] = {
    "features": [
        ("Most of a CAE's hidden units saturate.", saturates, None),
        (
            "A CAE responds to fewer directions than a plain auto-encoder or PCA.",
            few_directions,
            None,
        ),
        ("A CAE's tangents follow the manifold better than local PCA's.", beats_local_pca, None),
        (
            "On photographs, its tangents are meaningful where local PCA's are not.",
            no_data,
            "cifar10",
        ),
        ("On text, its tangents exchange related words.", no_data, "rcv1"),
    ],
    "tangent_classifier": [
        (
            "With all labels, CAE pre-training beats the MLP.",
            partial(errs_more, [("mlp", "cae")]),
            None,
        ),
        ("With all labels, the MTC beats the CAE.", partial(errs_more, [("cae", "mtc")]), None),
        (
            "With all labels, the MTC beats k-NN, the SVM, the MLP and the DBN.",
            partial(errs_more, _BASELINES),
            None,
        ),
        (
            "With few labels, CAE pre-training beats the MLP.",
            partial(errs_more_with_few_labels, "mlp", "cae"),
            None,
        ),
        (
            "With few labels, the MTC beats the CAE.",
            partial(errs_more_with_few_labels, "cae", "mtc"),
            None,
        ),
    ],
    "denoising": [
        (
            "Small Gaussian noise acts as a contractive penalty on the reconstruction.",
            noise_contracts,
            None,
        ),
        ("(r(x) − x)/σ² estimates the score.", estimates_score, "spiral"),
        (
            "Langevin steps with a Metropolis-Hastings correction keep to the density.",
            langevin_stays,
            "spiral",
        ),
        ("Those steps mix poorly.", langevin_crawls, "spiral"),
        (
            "The denoising chain samples the data better than a fitted Gaussian.",
            chain_samples,
            None,
        ),
        ("Walkback improves the denoising chain.", walkback_helps, None),
    ],
}


def judge(tables: Tables, rules: Verdicts, first_number: int) -> pd.DataFrame:
    """A verdict on each claim for each data set that tests it, or one row to say that none does."""
    listed = [(chapter, *claim) for chapter, claims in CLAIMS.items() for claim in claims]
    rows = []
    for number, (chapter, statement, test, own) in enumerate(listed, first_number):
        found = list(
            verdict_rows(test, tables, [own] if own else tables["datasets"]["dataset"], rules)
        )
        tested = [row for row in found if row["verdict"] != Verdict.NOT_TESTED] or found[:1]
        rows += [
            {"claim": number, **row, "statement": statement, "chapter": chapter} for row in tested
        ]
    return pd.DataFrame(rows)
