"""Each of the lecture's claims, on made-up results that should give each verdict."""

import numpy as np
import pandas as pd
import pytest
from test_claims import RULES, WOBBLE

from contractive.evaluation.claims.lecture import CLAIMS, judge
from contractive.stages.lecture.paired_errors import paired_errors

TABLES = [
    *("features", "paired", "expansions", "scores", "langevin", "chains", "quality"),
    *("invariance_costs", "stationary", "consistency", "extrema"),
]


def around(centre, width):
    """Five values whose interval is about ± `width`."""
    return centre + WOBBLE * width / 2


def features(column, ours, width, **others):
    values = dict.fromkeys(["cae1", "caeh1"], around(ours, width)) | others
    rows = [
        pd.DataFrame({"model": name, "point": range(5), column: own})
        for name, own in values.items()
    ]
    return {"features": pd.concat(rows)}


def paired(worse, better, **gaps):
    rows = [
        {"labels": labels.lstrip("_"), "model": model, "reference": better, "mean": gap}
        for labels, gap in gaps.items()
        for model in worse.split()
    ]
    return {"paired": pd.DataFrame(rows).assign(standard_error=0.1, size=1000, units="rows")}


def at_two_noises(table, column, centre, width, **constant):
    """The larger noise has a result that would change the verdict."""
    rows = pd.DataFrame(
        {"point": range(5), "chain": range(5), column: around(centre, width), **constant}
    )
    rows = rows.assign(**dict.fromkeys({"spread", "autocorrelation_time"} - {column}, 0))
    return {table: pd.concat([rows.assign(noise=0.1), rows.assign(noise=1, **{column: 1e6})])}


def samples(ours, **others):
    """A higher score goes with a lower distance."""
    values = {"dae_walkback": around(ours, 5), "gaussian": [-500]} | others
    rows = [
        pd.DataFrame({"sampler": name, "log_likelihood": own}).rename_axis("chain").reset_index()
        for name, own in values.items()
    ]
    chains = pd.concat(rows).assign(protocol="one chain")
    return {"chains": chains, "quality": chains.assign(frechet=1 - chains["log_likelihood"] / 500)}


def by_seed(table, column, key, values, **constant):
    """`values` has five seeds' values, or one for all, under each name in the column `key`."""
    rows = [
        pd.DataFrame({"seed": range(5), key: name, column: own}) for name, own in values.items()
    ]
    return {table: pd.concat(rows).assign(**constant)}


def best(chain, measure, value):
    others = dict.fromkeys({"off_manifold", "total_variation"} - {measure}, 0)
    values = {True: around(value, 0.02), False: 9}
    return by_seed("stationary", measure, "best", values, chain=chain, **others)


def costs(value):
    parts = {"tangents": 2, "propagation": 3, "invariance": around(value, 1)}
    return by_seed("invariance_costs", "seconds", "part", parts, examples=10)


GAPS, SLIGHT = (0.5, 0.1, -0.5), (0.03, 0.1, 0.5)
NOISY = {"penalty": 2, "corruption": "gaussian", "level": 0.1}
# Results from a value, and values that support the claim, leave it open, and contradict it.
CASES = {
    9: (lambda v: features("saturated", v, 0.05), (0.9, 0.52, 0.2)),
    10: (lambda v: features("dimension", v, 5, plain=200, pca=150), (20, 148, 170)),
    11: (lambda v: features("captured", v, 0.05, local_pca=0.5), (0.6, 0.5, 0.4)),
    12: (lambda v: features("captured", v, 0.05, local_pca=0.5), (0.6, 0.5, 0.4)),
    13: (lambda v: features("topical", v, 0.05, local_pca=0.5, random=0.2), (0.6, 0.5, 0.4)),
    14: (lambda v: paired("mlp", "cae", all=v), GAPS),
    15: (lambda v: paired("cae", "mtc", all=v), GAPS),
    16: (lambda v: paired("knn svm mlp dbn2", "mtc", all=v), GAPS),
    17: (lambda v: paired("mlp", "cae", all=-9, _100=3, _600=v), GAPS),
    18: (lambda v: paired("cae", "mtc", all=-9, _100=v, _600=3), GAPS),
    19: (lambda v: at_two_noises("expansions", "added", v, 0.1, **NOISY), (2, 2.2, 1)),
    20: (lambda v: at_two_noises("scores", "error", v, 0.01), SLIGHT),
    21: (lambda v: at_two_noises("langevin", "spread", v, 0.05, score="learned"), (1, 0.9, 2)),
    22: (
        lambda v: at_two_noises("langevin", "autocorrelation_time", v, 9, score="learned"),
        (900, 100, 20),
    ),
    23: (lambda v: samples(v, gaussian=[100]), (150, 101, 50)),
    24: (lambda v: samples(v, dae_chain=[100] * 5), (150, 101, 50)),
    25: (lambda v: paired("rbm", "dae", all=v), (0.15, -0.1, -0.5)),
    26: (lambda v: paired("cae_isotropic", "mtc_steps", all=v), GAPS),
    27: (lambda v: paired("cae_isotropic", "mtc_steps", _100=v), GAPS),
    28: (costs, (1, 5, 9)),
    29: (lambda v: best("jacobian", "off_manifold", v), SLIGHT),
    30: (lambda v: best("jacobian", "total_variation", v), SLIGHT),
    31: (
        lambda v: by_seed(
            "consistency", "total_variation", "updates", {9: 0.9, 99: 0.5, 999: around(v, 0.05)}
        ),
        (0.1, 0.5, 0.7),
    ),
    32: (lambda v: best("metropolis", "along", v), SLIGHT),
    33: (
        lambda v: by_seed("extrema", "error", "kind", {"maxima": 0.1, "minima": around(v, 0.05)}),
        (0.1, 0.5, 2),
    ),
}


def claims(given, dataset="mnist"):
    tables = dict.fromkeys(TABLES, pd.DataFrame(columns=["dataset"]))
    tables |= {name: rows.assign(dataset=dataset) for name, rows in given.items()}
    tables["datasets"] = pd.DataFrame({"dataset": ["mnist", "covertype"], "reader": "mnist"})
    return judge(tables, RULES).set_index("claim")


@pytest.mark.parametrize("claim", CLAIMS)
def test_each_verdict_is_reached(claim):
    (results, values), (dataset, *_) = CASES[claim], CLAIMS[claim].datasets or ["mnist"]
    found = [claims(results(value), dataset).loc[claim, "verdict"] for value in values]
    assert found == ["supported", "inconclusive", "contradicted"]


def test_without_results_each_claim_has_one_row_that_says_so():
    found = claims({})
    assert found["verdict"].tolist() == ["not tested"] * len(CLAIMS)
    assert found.loc[[12, 13], "dataset"].tolist() == ["cifar10", "reuters"]


def test_with_several_seeds_a_gap_must_repeat_on_them():
    rows = paired("mlp", "cae", all=0)["paired"]
    rows = pd.concat([rows.assign(seed=n, mean=gap) for n, gap in enumerate([1, 2, -0.5])])
    assert claims({"paired": rows}).loc[14, ["verdict", "seeds"]].tolist() == ["inconclusive", 3]


def test_errors_are_paired_over_draws_or_else_over_test_rows(tmp_path):
    wrong = {"a": [[1, 1, 1, 0], [1, 1, 0, 0]], "b": [[1, 0, 0, 0], [1, 0, 0, 0]]}
    files = {}
    for labels, draws in {"all": 1, "100": 2}.items():
        for name, own in wrong.items():
            files[labels, name] = tmp_path / f"{labels}{name}.npy"
            np.save(files[labels, name], np.array(own[:draws], bool))
    paired_errors(None, mistakes=files.values(), paired=tmp_path / "paired.csv", names=[*files])
    rows = pd.read_csv(tmp_path / "paired.csv").query("model == 'a'")
    expected = [[50, np.std([0, 100, 100, 0], ddof=1) / 2, 4], [37.5, 12.5, 2]]
    np.testing.assert_allclose(rows[["mean", "standard_error", "size"]], expected)
