"""`contractive compare`, and the layout of the report's graph."""

import shutil

import numpy as np
import pandas as pd
import pytest
from support import contractive

from contractive.errors import UserError
from contractive.report.comparison import Comparison
from contractive.report.graph import lay_out


def study(folder, scores, verdict="supported"):
    """`scores` has each seed's Parzen score, by data set and sampler."""
    rows = [(*name, *own) for name, values in scores.items() for own in enumerate(values)]
    table = pd.DataFrame(rows, columns=["dataset", "sampler", "seed", "log_likelihood"])
    (folder / "tables").mkdir(parents=True, exist_ok=True)
    table.to_csv(folder / "tables/parzen.csv", index=False)
    claim = {"claim": 1, "dataset": "mnist", "statement": "It works.", "verdict": verdict}
    claims = pd.DataFrame([claim | {"seeds": table["seed"].nunique()}])
    claims.to_csv(folder / "tables/claims.csv", index=False)
    return folder


@pytest.fixture
def published(tmp_path):
    return study(
        tmp_path / "published", {("mnist", "cae2"): [190, 200, 210], ("faces", "cae2"): [9]}
    )


@pytest.mark.parametrize(
    ("digits", "faces", "outcomes"),
    [
        ([230, 240, 250], [9], ["agrees", "agrees"]),  # allowed: 5 · 10 · √(2/3) = 40.8
        ([231, 241, 251], [10], ["one seed", "differs"]),
        ([143], [9], ["agrees", "agrees"]),  # allowed: 5 · 10 · √(4/3) = 57.7
        ([142], [9], ["agrees", "differs"]),
        ([np.nan] * 3, [9], ["agrees", "differs"]),
    ],
)
def test_a_score_agrees_within_five_standard_errors(digits, faces, outcomes, published, tmp_path):
    scores = {("mnist", "cae2"): digits, ("faces", "cae2"): faces, ("mine", "cae2"): [0]}
    comparison = Comparison.of(study(tmp_path / "own", scores), published)
    assert comparison.results["outcome"].tolist() == outcomes
    assert comparison.passes == ("differs" not in outcomes)


@pytest.mark.parametrize(
    ("verdict", "scores", "outcome"),
    [
        ("inconclusive", [200] * 3, "changed"),
        ("contradicted", [200] * 3, "opposite"),
        ("contradicted", [200], "changed"),
    ],
)
def test_only_firm_opposite_verdicts_fail(verdict, scores, outcome, published, tmp_path):
    own = study(tmp_path / "own", {("mnist", "cae2"): scores}, verdict)
    comparison = Comparison.of(own, published)
    assert (comparison.verdicts["outcome"].item(), comparison.passes) == (
        outcome,
        outcome != "opposite",
    )


def test_honest_reruns_of_thirty_results_seldom_fail(tmp_path):
    random = np.random.default_rng(0)
    deviations = np.geomspace(1, 30, 30)  # around a score of 200, as unequal as a study's are

    def rerun(name):
        scores = {("mnist", str(n)): random.normal(200, own, 3) for n, own in enumerate(deviations)}
        return study(tmp_path / name, scores)

    assert sum(Comparison.of(rerun("a"), rerun("b")).passes for _ in range(40)) >= 36


@pytest.mark.parametrize(
    ("ours", "theirs", "passes"),  # each study's mean distance and autocorrelation time
    [
        ((0.22, 50), (0.2, 50), True),  # as much as another judge moves it
        ((0.25, 50), (0.2, 50), False),
        ((0.2, 500), (0.2, 50), True),
        ((1.4, 5000), (1.9, 9000), True),  # stuck in both studies
        ((1.4, 50), (1.9, 50), False),  # far from the data, but moving
        ((1.9, 9000), (0.4, 50), False),
        ((0.4, 50), (1.9, 9000), False),
    ],
)
def test_a_distance_is_judged_unless_both_chains_are_stuck(ours, theirs, passes, tmp_path):
    for name, own in [("own", ours), ("published", theirs)]:
        folder = study(tmp_path / name, {("faces", "cae2"): [9] * 3})
        rows = [
            {"dataset": "faces", "sampler": sampler, "protocol": "one chain", "chain": 0}
            | dict.fromkeys(["frechet", "frechet_class", "strays", "imbalance"], distance)
            | {"seed": seed, "autocorrelation_time": time}
            for sampler, distance, time in [("cae2", *own), ("rbm", 1, 9000), ("gaussian", 1, None)]
            for seed in range(3)
        ]
        pd.DataFrame(rows).to_csv(folder / "tables/quality.csv")
    assert Comparison.of(tmp_path / "own", tmp_path / "published").passes == passes


def test_nothing_to_compare_is_not_agreement(published, tmp_path):
    with pytest.raises(UserError, match="run the study first"):
        Comparison.of(tmp_path / "absent", published)
    with pytest.raises(UserError, match="no data set in common"):
        Comparison.of(study(tmp_path / "own", {("mine", "cae2"): [0]}), published)


@pytest.mark.slow
def test_a_study_with_other_seeds_passes_and_one_with_isotropic_noise_fails(checkout):
    trained = {"units": 64, "updates": 800, "learning_rate": 5e-3}
    dropped = dict.fromkeys(f"samplers.{name}" for name in ("rbm", "dbn2", "cae2_calibrated"))
    sizes = {
        "models.cae1": trained,
        "models.cae2": trained,
        "sampling.samples": 2000,
        "judge.updates": 300,
    }
    checkout.set(seeds=3, sensitivity=None, classification=None, **dropped, **sizes)
    names = "tables/parzen.csv", "tables/claims.csv", "settings.json"

    def run(name, **changes):
        checkout.set(**changes)
        checkout.snakemake(*(f"results/tiny/{own}" for own in names))
        shutil.copytree(checkout.results, checkout.root / name)
        return contractive("compare", name, "--published", "first", cwd=checkout.root)

    run("first")
    honest = run("honest", seed=3)
    assert honest.returncode == 0, honest.stdout
    for listed in ("definitions.digits.seed", "frechet", "Two layers sample better"):
        assert listed in honest.stdout
    chains = "src/contractive/sampling/chains.py"
    checkout.edit(chains, "move = stack.jacobian_noise(codes, noise)", "move = noise")
    broken = run("broken")
    assert broken.returncode == 1, broken.stdout


def test_the_graph_runs_left_to_right_and_gives_a_long_link_a_lane():
    needs = {"a": set(), "b": {"a"}, "c": {"b"}, "d": {"a"}, "e": {"a", "c", "d"}}
    places, links, (lane,) = lay_out(needs)
    a, b, c, d, e = (places[rule] for rule in "abcde")
    assert [column for column, _ in (a, b, c, d, e, lane)] == [0, 1, 2, 1, 3, 2]
    assert set(links) == {(a, b), (b, c), (c, e), (a, d), (d, lane), (lane, e)}
    assert (b[1] < d[1]) == (c[1] < lane[1])  # no two links cross
