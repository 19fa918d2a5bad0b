"""The lecture's claims, each as a test on the result tables."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import pandas as pd

from contractive.evaluation.claims import plane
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
from contractive.evaluation.claims.paper import samples_better
from contractive.evaluation.claims.verdicts import Finding, Interval, Verdict
from contractive.report.names import display_name
from contractive.settings.study import Verdicts

_CONTRACTIVE = ("cae1", "caeh1")


def _feature(evidence: Evidence, column: str, model: str) -> pd.Series:
    rows = evidence.rows("features", model=model).set_index(["seed", "point"])
    if column not in rows or rows[column].isna().all():
        raise NotRunError("This is not measured on these data.")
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


def beats_local_pca(measure: str, evidence: Evidence) -> Finding:
    """`captured` is for images, and `topical` for text."""
    present = set(evidence.rows("features")["model"])
    models = [own for own in _CONTRACTIVE if own in present] or _CONTRACTIVE
    rivals = ["local_pca", *(["random"] if measure == "topical" else [])]
    pairs = [(model, rival) for model in models for rival in rivals]
    gaps = evidence.gaps(partial(_feature, evidence, measure), pairs, "test examples")
    quantity = {
        "captured": "Share of a small deformation along the tangents",
        "topical": "Chance that an article with a tangent's word has the same topic",
    }
    return finding(quantity[measure], gaps)


def _error_gap(evidence: Evidence, labels: str, worse: str, better: str) -> Interval:
    rows = evidence.rows("paired", labels=labels, model=worse, reference=better)
    return evidence.paired(rows, "mean", "size", rows["units"].iloc[0])


def errs_more(pairs: Pairs, evidence: Evidence) -> Finding:
    gaps = {gap_name(*pair): _error_gap(evidence, "all", *pair) for pair in pairs}
    return finding("Error, in points", gaps)


def errs_more_with_few_labels(worse: str, better: str, evidence: Evidence) -> Finding:
    counts = sorted(set(evidence.rows("paired")["labels"]) - {"all"}, key=int)
    if not counts:
        raise NotRunError("The study has no task with few labels.")
    gaps = {f"{int(n):,} labels": _error_gap(evidence, n, worse, better) for n in counts}
    return finding(f"{gap_name(worse, better)}, in points of error", gaps)


def denoising_pretrains(evidence: Evidence) -> Finding:
    gap = {gap_name("rbm", "dae"): _error_gap(evidence, "all", "rbm", "dae")}
    slack = evidence.rules.approximately
    return finding(f"Error, in points, claimed to be over −{slack:g}", gap, -slack)


def _least_noise(rows: pd.DataFrame, unit: str) -> pd.DataFrame:
    return rows[rows["noise"] == rows["noise"].min()].set_index(["seed", unit])


def noise_contracts(evidence: Evidence) -> Finding:
    rows = evidence.rows("expansions", corruption="gaussian")
    rows = _least_noise(rows[rows["noise"] == rows["level"]], "point")  # probed as it was trained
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
    def gap(measure: Callable[[str], pd.Series], sign: int, name: str) -> dict[str, Interval]:
        gaussian = measure("gaussian").groupby("seed").mean()
        gaps = sign * measure("dae_walkback").sub(gaussian, level="seed")
        return {name: evidence.mean(gaps.dropna(), "chains")}

    parzen = finding("Parzen", gap(evidence.parzen, 1, gap_name("dae_walkback", "gaussian")))
    distance = gap(evidence.distance, -1, gap_name("gaussian", "dae_walkback"))
    return evidence.on_samples(joined([parzen, finding("Mean distance", distance)]), "dae_walkback")


def is_cheaper(evidence: Evidence) -> Finding:
    rows = evidence.rows("invariance_costs")
    costs = rows.assign(total=rows["seconds"] * rows["examples"]).pivot_table(
        "total", "seed", "part"
    )
    gap = costs["tangents"] + costs["propagation"] - costs["invariance"]
    return finding("Seconds added", {"tangent propagation − CAE-2p": evidence.mean(gap, "seeds")})


def _all_labels(*pairs: tuple[str, str]) -> Test:
    return partial(errs_more, list(pairs))


def _few_labels(worse: str, better: str) -> Test:
    return partial(errs_more_with_few_labels, worse, better)


class Claim(NamedTuple):
    chapter: str
    statement: str
    test: Test
    datasets: Sequence[str] = ()  # by default, any of the lecture's that has the results


_SHARE, _TOPIC = partial(beats_local_pca, "captured"), partial(beats_local_pca, "topical")
_BASELINES = [(name, "mtc") for name in ("knn", "svm", "mlp", "dbn2")]
_F, _T, _D, _S = "features", "tangent_classifier", "denoising", "stationary"
_PLANE = ["spiral", "ring", "clusters"]

# fmt: off
CLAIMS = {
    9: Claim(_F, "Most of a CAE's hidden units saturate.", saturates),
    10: Claim(_F, "A CAE responds to fewer directions than a plain auto-encoder or PCA.", few_directions),
    11: Claim(_F, "A CAE's tangents follow the manifold better than local PCA's.", _SHARE),
    12: Claim(_F, "On photographs too, its tangents follow the manifold better.", _SHARE, ["cifar10"]),
    13: Claim(_F, "On text, its tangents keep to the topic better than local PCA's.", _TOPIC, ["reuters"]),
    14: Claim(_T, "With all labels, CAE pre-training beats the MLP.", _all_labels(("mlp", "cae"))),
    15: Claim(_T, "With all labels, the MTC beats the CAE.", _all_labels(("cae", "mtc"))),
    16: Claim(_T, "With all labels, the MTC beats k-NN, the SVM, the MLP and the DBN.", _all_labels(*_BASELINES)),
    17: Claim(_T, "With few labels, CAE pre-training beats the MLP.", _few_labels("mlp", "cae")),
    18: Claim(_T, "With few labels, the MTC beats the CAE.", _few_labels("cae", "mtc")),
    19: Claim(_D, "Small Gaussian noise acts as a contractive penalty on the reconstruction.", noise_contracts),
    20: Claim(_D, "(r(x) − x)/σ² estimates the score.", estimates_score, ["spiral"]),
    21: Claim(_D, "Corrected Langevin steps keep as near to the manifold as the data.", langevin_stays, ["spiral"]),
    22: Claim(_D, "Those steps mix poorly.", langevin_crawls, ["spiral"]),
    23: Claim(_D, "The denoising chain samples the data better than a fitted Gaussian.", chain_samples),
    24: Claim(_D, "Walkback improves the denoising chain.", partial(samples_better, "dae_walkback", "dae_chain")),
    25: Claim(_T, "Denoising pre-trains as well as an RBM, or better.", denoising_pretrains),
    26: Claim(_T, "With all labels, tangent steps beat isotropic ones.", _all_labels(("cae_isotropic", "mtc_steps"))),
    27: Claim(_T, "With few labels, tangent steps beat isotropic ones.", _few_labels("cae_isotropic", "mtc_steps")),
    28: Claim("sweep", "CAE-2p is cheaper than tangent propagation.", is_cheaper),
    29: Claim(_S, "Algorithm 1 walks on the manifold.", plane.walks_on_manifold, _PLANE),
    30: Claim(_S, "Its stationary distribution is the data's.", plane.samples_the_data, _PLANE),
    31: Claim(_S, "The denoising chain nears the data as its denoiser improves.", plane.is_consistent, _PLANE),
    32: Claim(_S, "Corrected Langevin keeps the density along the manifold.", plane.keeps_the_density, _PLANE),
    33: Claim(_S, "The reconstruction error is small at the density's minima too.", plane.small_at_extrema, _PLANE),
}
# fmt: on


def judge(tables: Tables, rules: Verdicts) -> pd.DataFrame:
    """A verdict on each claim for each data set that tests it, or one row to say that none does."""
    reserved, rows = {name for claim in CLAIMS.values() for name in claim.datasets}, []
    others = [name for name in tables["datasets"]["dataset"] if name not in reserved]
    for number, (chapter, statement, test, own) in CLAIMS.items():
        found = list(verdict_rows(test, tables, own or others, rules))
        tested = [row for row in found if row["verdict"] != Verdict.NOT_TESTED] or found[:1]
        rows += [
            {"claim": number, **row, "statement": statement, "chapter": chapter} for row in tested
        ]
    return pd.DataFrame(rows)
