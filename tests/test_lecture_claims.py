"""Each of the lecture's claims, on made-up results that should give each verdict."""

import numpy as np
import pandas as pd
import pytest
from test_claims import RULES, WOBBLE

from contractive.evaluation.claims.lecture import judge
from contractive.stages.lecture.paired_errors import paired_errors

TABLES = ["features", "paired", "expansions", "scores", "langevin", "chains"]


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


def parzen(ours, **others):
    values = {"dae_walkback": around(ours, 5)} | others
    rows = [
        pd.DataFrame({"sampler": n, "chain": range(5), "log_likelihood": v})
        for n, v in values.items()
    ]
    chains = pd.concat(rows).assign(protocol="one chain")
    quality = pd.concat(
        [chains.assign(frechet=0.1), chains[:1].assign(sampler="gaussian", frechet=1)]
    )
    return {"chains": chains, "quality": quality.drop_duplicates(["sampler", "chain"])}


# Results from a value, and values that support the claim, leave it open, and contradict it.
CASES = {
    1: (lambda v: features("saturated", v, 0.05), (0.9, 0.52, 0.2)),
    2: (lambda v: features("dimension", v, 5, plain=200, pca=150), (20, 148, 170)),
    3: (lambda v: features("captured", v, 0.05, local_pca=0.5), (0.6, 0.5, 0.4)),
    6: (lambda v: paired("mlp", "cae", all=v), (0.5, 0.1, -0.5)),
    7: (lambda v: paired("cae", "mtc", all=v), (0.5, 0.1, -0.5)),
    8: (lambda v: paired("knn svm mlp dbn2", "mtc", all=v), (0.5, 0.1, -0.5)),
    9: (lambda v: paired("mlp", "cae", all=-9, _100=3, _600=v), (0.5, 0.1, -0.5)),
    10: (lambda v: paired("cae", "mtc", all=-9, _100=v, _600=3), (0.5, 0.1, -0.5)),
    11: (
        lambda v: at_two_noises("expansions", "added", v, 0.1, penalty=2, corruption="gaussian"),
        (2, 2.2, 1),
    ),
    12: (lambda v: at_two_noises("scores", "error", v, 0.01), (0.03, 0.1, 0.5)),
    13: (lambda v: at_two_noises("langevin", "spread", v, 0.05, score="learned"), (1, 0.9, 2)),
    14: (
        lambda v: at_two_noises("langevin", "autocorrelation_time", v, 9, score="learned"),
        (900, 100, 20),
    ),
    15: (lambda v: parzen(v, gaussian=100), (150, 101, 50)),
    16: (lambda v: parzen(v, dae_chain=100), (150, 101, 50)),
}


def claims(given):
    tables = dict.fromkeys(TABLES, pd.DataFrame(columns=["dataset"]))
    for name, rows in given.items():
        tables[name] = rows.assign(dataset="spiral" if name in {"scores", "langevin"} else "mnist")
    tables["datasets"] = pd.DataFrame({"dataset": ["mnist", "covertype"], "reader": "mnist"})
    return judge(tables, RULES, 1).set_index("claim")


@pytest.mark.parametrize("claim", CASES)
def test_each_verdict_is_reached(claim):
    results, values = CASES[claim]
    found = [claims(results(value)).loc[claim, "verdict"] for value in values]
    assert found == ["supported", "inconclusive", "contradicted"]


def test_without_results_each_claim_has_one_row_that_says_so():
    found = claims({})
    assert found["verdict"].tolist() == ["not tested"] * 16
    assert found.loc[[4, 5], "dataset"].tolist() == ["cifar10", "rcv1"]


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
