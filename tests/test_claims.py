"""Each claim's rule, on made-up results that should give each verdict."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from contractive.evaluation.claims.paper import judge
from contractive.evaluation.claims.verdicts import Interval
from contractive.evaluation.uncertainty import Estimate
from contractive.settings.study import Verdicts

RULES = Verdicts(confidence=0.95, near=20, quickly=100, window=100, approximately=0.1)
WOBBLE = np.array([-2, -1, 0, 1, 2])  # around any mean, an interval of about ±2


def repeats(column, unit, value, means, **constant):
    """Five repeats of each name. Ours wobble, so that paired differences do."""
    return pd.DataFrame(
        {
            column: name,
            unit: number,
            value: mean + wobble * (name == "cae2p" or (name, column) == ("cae2", "sampler")),
            **constant,
        }
        for name, mean in means.items()
        for number, wobble in enumerate(WOBBLE)
    )


def parzen(**means):
    return {"chains": repeats("sampler", "chain", "log_likelihood", means, protocol="one chain")}


def mixing(**means):
    return {"mixing": repeats("sampler", "chain", "classes", means, length=100)}


def arrivals(steps, followed=200):
    return {"arrivals": repeats("sampler", "chain", "steps", {"cae2": steps}, followed=followed)}


def errors(**means):
    return {"classification": repeats("model", "fold", "error", means)}


def sensitivity(**differences):
    rows = {"model": [*differences, "cae2p"], "difference": [*differences.values(), 0]}
    return {"sensitivity": pd.DataFrame(rows).assign(standard_error=0.01, rows=1000)}


def ranks(*values):
    return {"ranks": pd.DataFrame({"sampler": "cae2", "units": 10, "rank": values})}


def finding(claim, given, faces=False, dataset="mnist"):
    tables = dict.fromkeys(
        ["arrivals", "chains", "mixing", "sensitivity", "classification", "ranks"],
        pd.DataFrame(columns=["dataset"]),
    )
    tables |= {"datasets": pd.DataFrame({"faces": [faces]})} | given
    claims = judge({name: rows.assign(dataset="mnist") for name, rows in tables.items()}, RULES)
    return claims.set_index(["claim", "dataset"]).loc[claim, dataset]


@pytest.mark.parametrize(
    ("claim", "verdict", "given"),
    [
        (1, "supported", arrivals(10)),
        (1, "inconclusive", arrivals(100)),
        (1, "inconclusive", arrivals(20, followed=21)),
        (1, "contradicted", arrivals(150)),
        (2, "supported", parzen(cae2=200, cae2_isotropic=50)),
        (2, "inconclusive", parzen(cae2=51, cae2_isotropic=50)),
        (2, "contradicted", parzen(cae2=40, cae2_isotropic=50)),
        (3, "supported", mixing(cae2=8, rbm=2, dbn2=3)),
        (3, "inconclusive", mixing(cae2=8, rbm=2, dbn2=7)),
        (3, "contradicted", mixing(cae2=5, rbm=1, dbn2=9)),
        (3, "not tested", mixing(cae2=8, rbm=2)),
        (4, "supported", parzen(cae2=121, dbn2=131)),
        (4, "inconclusive", parzen(cae2=121, dbn2=140)),
        (4, "contradicted", parzen(cae2=121, dbn2=150)),
        (4, "contradicted", parzen(cae2=200, dbn2=150)),
        (5, "supported", parzen(cae2=120, cae1=70)),
        (5, "inconclusive", parzen(cae2=120, cae1=121)),
        (5, "contradicted", parzen(cae2=120, cae1=170)),
        (6, "supported", sensitivity(cae1=0.3, cae2=0.1, dbn2=0.03)),
        (6, "inconclusive", sensitivity(cae1=0.3, cae2=0.1, dbn2=0.01)),
        (6, "contradicted", sensitivity(cae1=0.3, cae2=0.1, dbn2=-0.03)),
        (7, "supported", errors(mlp=30, cae1=26, cae2=25, cae2p=20)),
        (7, "inconclusive", errors(mlp=30, cae1=26, cae2=25, cae2p=24)),
        (7, "contradicted", errors(mlp=25, cae1=26, cae2=24, cae2p=10)),
        (7, "contradicted", errors(mlp=40, cae1=26, cae2=25, cae2p=30)),
        (8, "supported", ranks(10, 10)),
        (8, "contradicted", ranks(10, 9)),
        *[(claim, "not tested", {}) for claim in range(1, 9)],
    ],
)
def test_verdict(claim, verdict, given):
    assert finding(claim, given)["verdict"] == verdict


@pytest.mark.parametrize(
    ("score", "verdict"), [(200, "supported"), (101, "inconclusive"), (90, "contradicted")]
)
def test_on_faces_cae2_must_be_above_the_dbn(score, verdict):
    assert finding(4, parzen(cae2=score, dbn2=100), faces=True)["verdict"] == verdict


def test_tfd_is_not_tested_without_it():
    assert (
        finding(4, parzen(cae2=200, dbn2=100), faces=True, dataset="tfd")["verdict"] == "not tested"
    )


def test_with_several_seeds_their_spread_decides():
    seeds = [parzen(cae2=score, cae1=100)["chains"].assign(seed=score) for score in (110, 150, 95)]
    one, three = finding(5, {"chains": seeds[0]}), finding(5, {"chains": pd.concat(seeds)})
    assert (one["verdict"], three["verdict"]) == ("supported", "inconclusive")
    assert "one seed" in one["evidence"]
    assert "3 seeds" in three["evidence"]


def test_intervals_are_students():
    values = [0.3, 1.2, -0.4, 2.0, 0.9]
    interval = Interval.around(Estimate.of(values), "folds", 0.95)
    assert (interval.low, interval.high) == pytest.approx(
        stats.ttest_1samp(values, 0).confidence_interval()
    )
