"""What the tiny study makes, and how a run refuses what it cannot do."""

import json
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from safetensors import safe_open
from scipy import special, stats
from support import ON_DEVICE, SAMPLERS, config, result_tables


@pytest.mark.parametrize(
    ("table", "columns"),
    {
        "parzen": "dataset sampler step_size bandwidth log_likelihood standard_error",
        "sensitivity": "dataset model sensitivity difference standard_error",
        "classification": "dataset model fold error",
        "claims": "claim dataset verdict evidence",
        "cost": "rule job seconds peak_mb device",
    }.items(),
)
def test_tables_have_the_promised_columns(table, columns, finished):
    rows = finished.table(table)
    assert list(rows)[: len(columns.split())] == columns.split()
    assert len(rows) > 0
    assert rows[[name for name in columns.split() if name != "step_size"]].notna().all(axis=None)


def test_table_1_scores_the_saved_samples_at_the_chosen_step_size(finished):
    scores = finished.table("seeds/parzen").query("seed == 0").set_index("sampler")
    steps = finished.table("steps").query("seed == 0")
    with safe_open(finished.results / "digits/data.safetensors", "np") as data:
        test = data.get_tensor("test")
    for name in SAMPLERS:
        samples = np.load(finished.results / f"digits/samples/{name}.npy")
        assert (samples.shape, samples.dtype) == ((200, 64), np.float32)
        kernels = stats.norm.logpdf(test[:, None], samples, scores.loc[name, "bandwidth"]).sum(2)
        expected = special.logsumexp(kernels, 1) - np.log(200)
        assert scores.loc[name, "log_likelihood"] == pytest.approx(expected.mean(), abs=1e-3)
        assert scores.loc[name, "standard_error"] == pytest.approx(stats.sem(expected), rel=1e-3)
    for row in steps[steps["chosen"]].itertuples():
        assert scores.loc[row.sampler, "step_size"] == row.step_size
        assert scores.loc[row.sampler, "too_many_strays"] == row.too_many_strays


@pytest.mark.parametrize(
    ("table", "measure", "keys"),
    [
        ("parzen", "log_likelihood", ["sampler"]),
        ("sensitivity", "sensitivity", ["model"]),
        ("classification", "error", ["model", "fold"]),
    ],
)
def test_the_papers_tables_are_means_over_seeds(table, measure, keys, finished):
    by_seed = finished.table(f"seeds/{table}").pivot_table(measure, keys, "seed")
    means = finished.table(table).set_index(keys).sort_index()
    assert list(by_seed) == [0, 1]
    np.testing.assert_allclose(means[measure], (by_seed[0] + by_seed[1]) / 2)
    np.testing.assert_allclose(
        means["seed_deviation"], abs(by_seed[0] - by_seed[1]) / 2**0.5, atol=1e-12
    )
    assert means["seed_deviation"].max() > 0


def test_every_seed_has_its_quality_and_only_the_first_has_other_chains(finished):
    quality = finished.table("quality")
    np.testing.assert_allclose(
        quality["frechet"], (quality["frechet_texture"] + quality["frechet_class"]) / 2
    )
    assert quality.query("sampler == 'cae2'").groupby("seed").size().tolist() == [5, 1]
    assert quality.query("sampler == 'training'")["memorisation"].tolist() == [0, 0]
    claims = finished.table("claims").query("verdict != 'not tested'")
    assert set(claims["seeds"]) == {2}


@pytest.mark.parametrize(
    ("notebook", "folder"),
    [
        ("notebooks/claims.ipynb", "notebooks"),
        ("results/tiny/chapters/claims.ipynb", "results/tiny/chapters"),
    ],
)
def test_a_chapter_runs_by_hand_from_its_own_folder_as_in_jupyter(
    notebook, folder, finished, tmp_path
):
    command = [sys.executable, "-m", "papermill", finished.root / notebook, tmp_path / "out.ipynb"]
    subprocess.run(command, cwd=finished.root / folder, check=True, capture_output=True)
    assert "Two layers sample better than one" in (tmp_path / "out.ipynb").read_text()


def test_models_hold_all_that_is_needed_and_share_a_first_layer(finished):
    first_layers = []
    for name in ("cae1", "cae2", "cae2p"):
        with safe_open(finished.results / f"digits/models/{name}.safetensors", "np") as file:
            metadata = {key: json.loads(value) for key, value in file.metadata().items()}
            first_layers.append(file.get_tensor("layers.0.weight"))
        assert (metadata["format_version"], metadata["image_shape"]) == (1, [8, 8])
        assert metadata["step_size"] > 0
        assert metadata["scaling"] == {"low": 0, "span": 16}
    assert first_layers[0].shape == (24, 64)
    assert np.ptp(first_layers, axis=0).max() == 0


def test_every_job_has_a_log_and_a_cost(finished):
    logs = list(finished.results.glob("**/logs/**/*.log"))
    # Itself, the picture, the means over seeds, the exports, and CAE-2p's step size.
    not_behind_the_report = 1 + 1 + 3 + 6 + 1
    assert len(finished.table("cost")) == len(logs) - not_behind_the_report
    assert all(re.search(r"(done|computed) in", path.read_text()) for path in logs)
    chapters = [path.read_text() for path in logs if path.parent.name == "chapter"]
    assert not [text for text in chapters if "Warning" in text]


def test_a_later_seed_scores_what_it_would_as_the_first(study):
    later = study.table("seeds/parzen").query("seed == 1").reset_index(drop=True)
    study.set(seed=1, seeds=1)
    study.snakemake("results/tiny/tables/seeds/parzen.csv")
    pd.testing.assert_frame_equal(study.table("seeds/parzen"), later)


def test_the_report_stands_alone(finished):
    page = BeautifulSoup((finished.results / "report.html").read_text(), "html.parser")
    assert not page.select("script[src], pre, iframe")
    assert all(
        tag.get("src", tag.get("href")).startswith(("data:", "#"))
        for tag in page.select("[src], [href]")
    )
    assert all(page.find(id=link["href"][1:]) for link in page.select("nav a"))
    assert all(image["alt"] for image in page.select("img"))
    text = page.main.get_text(" ")
    assert page.select("math")
    assert not {"$", "\\"} & set(text)
    assert "nan" not in text.split()
    for label in ("Figure 1a", "Figure 2", "Figure 3", "Table 1a", "Table 2a", "Table 3a"):
        assert label in text
    assert f"{abs(finished.table('parzen')['log_likelihood'][0]):.1f} ±" in text


def test_the_other_targets_leave_the_papers_files_alone(study):
    output = study.snakemake("-n", "extended", "tune")
    logs = [line.split()[1] for line in output.splitlines() if line.startswith("    log:")]
    added = [log for log in logs if not re.search("follow_classes|time_sampler", log)]
    assert {log.split("/")[2] for log in added} == {"extended", "tune"}


def test_only_cuda_jobs_ask_for_the_gpu(checkout):
    assert "gpu=1" not in checkout.snakemake("-n")
    jobs = checkout.snakemake("-n", "--config", "device=cuda").split("\nrule ")[1:]
    asking = {job.partition(":")[0] for job in jobs if "gpu=1" in job}
    assert asking == set(ON_DEVICE) - {"anneal", "store_tangents", "fine_tune"}  # the lecture's


def test_a_typo_stops_the_run_with_one_line(checkout):
    checkout.set(**{"sampling.burnin": 5})
    lines = [
        line
        for line in checkout.snakemake(fails=True).splitlines()
        if not line.startswith(("Using", "Config file"))
    ]
    assert lines == ["config error: sampling.burnin: unknown key; did you mean burn_in?"]
    assert not checkout.results.exists()


def test_a_size_beyond_the_memory_is_refused_before_anything_runs(checkout):
    checkout.set(**{"sampling.samples": 10**11})
    assert "sampling.samples: needs at least" in checkout.snakemake(fails=True).splitlines()[-1]
    assert not (checkout.root / "results").exists()


def test_a_run_shows_an_estimate_and_none_of_the_schedulers_lines(study):
    study.set(**{"judge.updates": 20})
    lines = study.snakemake("results/tiny/tables/judges.csv").splitlines()
    assert any(line.startswith("Jobs: 2 to compute") and "Expect about" in line for line in lines)
    assert lines[-1].startswith("Finished in")
    assert len(lines) < 12


def test_missing_data_gives_the_ways_round(checkout):
    checkout.set(datasets=["digits", "mnist"], **{"definitions.mnist.data.path": "nowhere"})
    output = checkout.snakemake("results/tiny/mnist/data.safetensors", fails=True)
    for part in (
        "train-images-idx3-ubyte.gz",
        "nowhere",
        "--config 'datasets=[digits]'",
        "make demo",
    ):
        assert part in output
    assert "Traceback" not in output
    assert not list(checkout.results.glob("**/*data.safetensors"))


def test_building_the_dag_does_not_import_torch():
    script = f"import sys, contractive.study.chapters as c; c.Plan({config()!r}); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.slow
def test_tune_marks_the_best_trial_of_each_sampler(study):
    before = result_tables(study.results)
    grids = {
        "cae1": {"cae1.contraction": [0.1, 0.2]},
        "cae2": {"cae2.contraction": [0.1, 0.5]},
        "rbm": {"rbm.weight_decay": [0, 0.01]},
        "dbn2": {"dbn2.weight_decay": [0, 0.1]},
    }
    study.set(**{"tune.grids": grids})
    study.snakemake("tune")
    assert result_tables(study.results) == before
    trials = pd.read_csv(study.results / "tune/trials.csv")
    assert (
        trials.groupby("sampler")["best"].agg(["size", "sum"]).to_numpy().tolist() == [[2, 1]] * 4
    )
    assert study.snakemake("-n", "--configfile", "tiny.yaml", "results/tiny/tune/best.yaml")
