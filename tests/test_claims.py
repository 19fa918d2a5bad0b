"""Each claim's rule, on made-up results that should give each verdict, and on bad samples."""

import numpy as np
import pandas as pd
import pytest
from judged_digits import IMAGE, digits, digits_scorer
from scipy import stats

from contractive.evaluation.bad_samples import bad_samples, measure
from contractive.evaluation.claims.paper import judge
from contractive.evaluation.claims.verdicts import Interval
from contractive.evaluation.controls import gaussian
from contractive.evaluation.mixing import autocorrelation_times, mixing_curve
from contractive.evaluation.uncertainty import Estimate
from contractive.numerics.random import random_generator, shuffled
from contractive.settings.study import Verdicts

RULES = Verdicts(confidence=0.95, near=20, quickly=100, window=100, approximately=0.1)
WOBBLE = np.array([-2, -1, 0, 1, 2])  # around any mean, an interval of about ±2
SAMPLERS = ["cae1", "cae2", "cae2_isotropic", "rbm", "dbn2", "gaussian"]
TABLES = "convergence chains quality mixing sensitivity deformations classification ranks"


def samplers(**changes):
    """Five seeds on which all are alike, but for `changes` such as rbm={"time": 9}. CAE-2 wobbles."""
    rows = []
    for name in SAMPLERS:
        own = {"parzen": 100, "frechet": 0.3 + (name == "gaussian"), "classes": 5, "time": 5}
        own |= changes.get(name, {})
        wobble = WOBBLE * (name == "cae2")
        columns = {
            "log_likelihood": own["parzen"] + wobble,
            "frechet": own["frechet"] + wobble / 100,
            "classes": own["classes"] + wobble / 10,
            "autocorrelation_time": 2 ** (own["time"] + wobble / 10),
        }
        rows.append(pd.DataFrame({"sampler": name, "seed": range(5), **columns}))
    table = pd.concat(rows).assign(chain=0, protocol="one chain", length=100)
    return dict.fromkeys(["chains", "quality", "mixing"], table)


def converged(*steps):
    rows = {
        "seed": range(len(steps)),
        "converged_at": np.float64(steps),
        "r_hat": 1.0,
        "chains": 200,
    }
    return samplers() | {"convergence": pd.DataFrame(rows).assign(sampler="cae2")}


def errors(**means):
    rows = [
        {"model": name, "seed": seed, "fold": 0, "error": mean + wobble * (name == "cae2p")}
        for name, mean in means.items()
        for seed, wobble in enumerate(WOBBLE)
    ]
    return {"classification": pd.DataFrame(rows)}


def sensitivity(dbn2):
    """The DBN's difference from CAE-2p, by strength. The CAEs are always far more sensitive."""
    rows = [
        {"model": name, "strength": strength, "seed": seed, "difference": gap + wobble * bool(gap)}
        for strength, own in dbn2.items()
        for name, gap in {"cae1": 30, "cae2": 20, "dbn2": own, "cae2p": 0}.items()
        for seed, wobble in enumerate(WOBBLE)
    ]
    return dict.fromkeys(
        ["deformations", "sensitivity"], pd.DataFrame(rows).assign(probe_error=2.5)
    )


def ranks(*values, narrowest=10):
    rows = {"sampler": "cae2", "units": 10, "narrowest": narrowest, "rank": values}
    return {"ranks": pd.DataFrame(rows).assign(seed=range(len(values)))}


def finding(claim, given, reader="mnist", dataset="mine"):
    tables = dict.fromkeys(TABLES.split(), pd.DataFrame(columns=["dataset"])) | given
    tables["datasets"] = pd.DataFrame({"faces": [reader == "fer2013"], "reader": reader})
    tables["judges"] = pd.DataFrame({"classes": [10]})
    claims = judge({name: rows.assign(dataset="mine") for name, rows in tables.items()}, RULES)
    claims.index = claims["claim"].astype(str) + claims["part"]
    return claims[claims["dataset"] == dataset].loc[str(claim)]


WORSE, BETTER = {"parzen": 50, "frechet": 0.6}, {"parzen": 150, "frechet": 0.1}
SLOW, FAST = {"classes": 2, "time": 8}, {"classes": 7, "time": 2}


@pytest.mark.parametrize(
    ("claim", "verdict", "given"),
    [
        (1, "supported", converged(10, 20, 100)),
        (1, "inconclusive", converged(10, 20, 200)),
        (1, "contradicted", converged(200, None, None)),
        *[
            (claim, verdict, samplers(**{rival: scores}))
            for claim, rival in [(2, "cae2_isotropic"), (5, "cae1")]
            for verdict, scores in [
                ("supported", WORSE),
                ("inconclusive", {"parzen": 50}),
                ("inconclusive", {"parzen": 50, "frechet": 0.1}),
                ("inconclusive", {"parzen": 150, "frechet": 0.6}),
                ("contradicted", BETTER),
            ]
        ],
        (3, "supported", samplers(rbm=SLOW, dbn2=SLOW)),
        (3, "inconclusive", samplers(rbm=SLOW, dbn2=SLOW | {"time": 2})),
        (3, "inconclusive", samplers(rbm=SLOW | {"frechet": 2}, dbn2=SLOW)),
        (3, "contradicted", samplers(rbm=SLOW, dbn2=FAST)),
        (4, "supported", samplers(dbn2={"parzen": 110})),
        (4, "supported", samplers(dbn2={"parzen": 10})),
        (4, "inconclusive", samplers(dbn2={"parzen": 119})),
        (4, "inconclusive", samplers(dbn2={"parzen": 10, "frechet": 2})),
        (4, "contradicted", samplers(dbn2={"parzen": 130, "frechet": 2})),
        (6, "supported", sensitivity({0.025: -9, 0.05: 3, 0.4: 3})),
        (6, "inconclusive", sensitivity({0.05: 3, 0.4: 1})),
        (6, "contradicted", sensitivity({0.05: -3, 0.1: 3})),
        ("7a", "supported", errors(mlp=40, cae1=26, cae2=25, cae2p=30)),
        ("7a", "inconclusive", errors(mlp=31, cae1=26, cae2=25, cae2p=30)),
        ("7a", "contradicted", errors(mlp=25, cae1=26, cae2=24, cae2p=10)),
        ("7b", "supported", errors(mlp=25, cae1=26, cae2=24, cae2p=10)),
        ("7b", "inconclusive", errors(mlp=30, cae1=26, cae2=25, cae2p=24)),
        ("7b", "contradicted", errors(mlp=40, cae1=26, cae2=25, cae2p=30)),
        (8, "supported", ranks(10, 10)),
        (8, "inconclusive", ranks(10, 9)),
        (8, "contradicted", ranks(9, 9)),
        *[(claim, "not tested", {}) for claim in (1, 2, 3, 4, 5, 6, "7a", "7b", 8)],
    ],
)
def test_verdict(claim, verdict, given):
    assert finding(claim, given)["verdict"] == verdict


@pytest.mark.parametrize(
    ("score", "verdict"), [(50, "supported"), (101, "inconclusive"), (110, "contradicted")]
)
def test_on_faces_cae2_must_be_above_the_dbn_and_a_stand_in_says_so(score, verdict):
    found = finding(4, samplers(dbn2={"parzen": score}), "fer2013")
    assert found["verdict"] == verdict
    assert "stand in" in found["evidence"]


def test_what_does_not_apply_is_not_tested_and_says_why():
    assert finding(4, samplers(), dataset="tfd")["verdict"] == "not tested"
    for found, reason in [
        (finding(4, samplers(), "silhouettes"), "no such claim"),
        (finding(8, ranks(6, 6, narrowest=6)), "by construction"),
    ]:
        assert found["verdict"] == "not tested"
        assert reason in found["evidence"]


def test_the_evidence_names_a_model_that_a_gaussian_beats():
    assert "Gaussian" not in finding(5, samplers())["evidence"]
    assert finding(5, samplers(cae1={"frechet": 2}))["evidence"].endswith("Gaussian is: CAE-1.")


def test_classes_are_counted_in_a_window_short_of_the_ceiling():
    given = samplers(rbm=SLOW, dbn2=SLOW)
    given["mixing"] = pd.concat(
        [given["mixing"].assign(length=10), given["mixing"].assign(classes=9.9)]
    )
    found = finding(3, given)
    assert found["verdict"] == "supported"
    assert "in 10 steps" in found["evidence"]


def test_one_seed_is_provisional_and_with_several_its_other_chains_do_not_count():
    seeds = samplers(cae1=WORSE)["chains"]
    chains = seeds.assign(chain=seeds["seed"], seed=0)
    one = finding(5, {"chains": chains, "quality": chains})
    assert (one["verdict"], one["seeds"]) == ("supported", 1)
    assert one["evidence"].startswith("Provisional")
    both = pd.concat([seeds, seeds.assign(chain=1, log_likelihood=0)])
    several = finding(5, {"chains": both, "quality": both})
    assert "Parzen: CAE-2 − CAE-1 = 50.0 [48.0,\u00a052.0] (5 seeds)" in several["evidence"]
    assert several["seeds"] == 5
    assert "Provisional" not in several["evidence"]


@pytest.mark.parametrize("fault", ["blur", "noise", "mean", "one_class", "frozen"])
def test_bad_samples_in_cae2s_place_support_no_claim_against_real_examples(fault):
    """Copies are left out: only the measure of memorisation can tell them from real examples."""
    scorer, (_, _, test), rows = digits_scorer(), digits(), []
    for seed in range(3):
        generator = random_generator(seed, "bad")
        real = test.where(shuffled(len(test.labels), generator)[:400])
        sets = dict.fromkeys(SAMPLERS, real.examples)
        sets["cae2"] = bad_samples(real, scorer.train, IMAGE, generator)[fault]
        sets["gaussian"] = gaussian(scorer.train, 400, generator).samples
        for name, samples in sets.items():
            scores, features = measure(samples, scorer), scorer.judge.describe(samples).classes
            time = autocorrelation_times(features[None], features.mean(0))
            scores |= {"log_likelihood": scores["parzen"], "autocorrelation_time": float(time)}
            classes = mixing_curve(*scorer.reference.inspect(samples), 10)[10]
            rows.append({"sampler": name, "seed": seed, "classes": classes, **scores})
    table = pd.DataFrame(rows).assign(chain=0, protocol="one chain", length=10)
    given = dict.fromkeys(["chains", "quality", "mixing"], table)
    assert "supported" not in {finding(claim, given)["verdict"] for claim in (2, 3, 5)}


def test_intervals_are_students():
    values = [0.3, 1.2, -0.4, 2.0, 0.9]
    interval = Interval.around(Estimate.of(values), "folds", 0.95)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert (interval.low, interval.high) == pytest.approx(expected)
