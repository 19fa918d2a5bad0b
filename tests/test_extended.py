"""What `extended` adds to the tiny study, and its publication."""

import json
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
import yaml
from support import ROOT, TINY, contractive, of, result_tables, rules

from contractive import api
from contractive.study.config import merge

pytestmark = pytest.mark.slow


def test_the_papers_tables_are_left_alone(extended, finished):
    assert result_tables(extended.results) == result_tables(finished.results)


def test_seeds_give_other_samples_and_decide_the_verdicts(extended):
    scores = extended.table("parzen", "extended").pivot_table("log_likelihood", "sampler", "seed")
    assert scores.loc["cae2", 0] != scores.loc["cae2", 1]
    assert extended.table("claims", "extended")["evidence"].str.contains("2 seeds").sum() >= 7
    assert (
        extended.table("seeds/parzen")
        .merge(extended.table("parzen", "extended"))
        .equals(extended.table("seeds/parzen"))
    )


def test_the_lecture_has_its_chapters_claims_and_rows(extended):
    page = (extended.results / "extended/report.html").read_text()
    for heading in (
        "What a CAE learns",
        "The Manifold Tangent Classifier",
        "Denoising auto-encoders",
        "what the chains sample",
        "what came after",
    ):
        assert heading in page
    claims = extended.table("claims", "extended").query("chapter != 'paper'")
    assert claims["claim"].tolist() == list(range(9, 34))
    assert set(claims.query("verdict == 'not tested'")["dataset"]) >= {"cifar10", "reuters"}
    assert (claims.query("claim not in (12, 13, 33)")["seeds"] == 2).all()
    for table in ("parzen", "quality", "mixing"):
        assert {"dae_chain", "dae_walkback", "vae", "diffusion"} <= set(
            extended.table(table, "extended")["sampler"]
        )

    errors = extended.table("tangent_classifier", "extended")
    assert list(errors)[:5] == ["dataset", "model", "labels", "seed", "error"]
    ours = errors.query("model == 'mtc'")
    assert ours[["labels", "seed"]].to_numpy().tolist() == [[30, 0], [1447, 0], [30, 1], [1447, 1]]
    wrong = np.load(extended.results / "extended/lecture/digits/mistakes/network/30/mtc.npy")
    np.testing.assert_allclose(ours["error"][:1], 100 * wrong.mean(1))
    assert ours.query("labels == 1447")["trial"].nunique() == 1


def test_a_saved_denoiser_samples_by_its_own_chain(extended):
    path = extended.results / "extended/lecture/digits/trained/dae_walkback.safetensors"
    model = api.Model.load(path)
    assert (model.chain, model.step_size) == ("salt_and_pepper", 0.4)
    assert api.sample(model, 5, burn_in=3).shape == (5, 64)


def test_a_tangent_weight_retrains_only_that_classifier(extended, tmp_path):
    study = extended.copy(tmp_path / "study")
    assert not study.pending("paper", "extended")
    study.set(**{"lecture.tasks.few.classifiers.mtc.tangent_weights": [1, 2]})
    jobs = study.pending("paper", "extended")
    assert of("fine_tune", jobs) == {"30/mtc"}
    assert rules(jobs) == {
        "fine_tune",
        "record_study",
        "paired_errors",
        "gather",
        "judge_claims",
        "chapter",
        "report",
    }


def test_publishing_copies_a_finished_run_and_refuses_any_other(extended, tmp_path, monkeypatch):
    study = extended.copy(tmp_path / "study")
    monkeypatch.setenv("PYTHONPATH", str(study.root / "src"))
    shutil.copy(ROOT / ".gitignore", study.root)
    merged = merge(*(yaml.safe_load(path.read_text()) for path in (ROOT / "config.yaml", TINY)))
    (study.root / "config.yaml").write_text(yaml.safe_dump(merged))
    published = study.root / "results/published"

    def git(line):
        identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
        return subprocess.check_output(["git", *identity, *line.split()], cwd=study.root, text=True)

    def publish():
        return contractive("publish", cwd=study.root).stderr

    git("init")
    assert "commit first" in publish()
    git("add .")
    git("commit -m first")
    assert publish() == ""
    record = json.loads((published / "provenance.json").read_text())
    assert record["commit"] == git("rev-parse HEAD").strip()
    assert json.loads((published / "settings.json").read_text())["study"] == "tiny"
    assert "torch" in record["packages"]
    assert len(record["prepared_data_sha256"]["digits"]) == 64
    report = (study.results / "extended/report.html").read_bytes()
    assert (published / "report.html").read_bytes() == report
    assert contractive("compare", "results/tiny", cwd=study.root).returncode == 0

    scores = study.results / "tables/seeds/parzen.csv"
    pd.read_csv(scores).eval("log_likelihood = log_likelihood + 1000").to_csv(scores, index=False)
    assert contractive("compare", "results/tiny", cwd=study.root).returncode == 1

    study.edit("src/contractive/evaluation/parzen.py", "= 1000", "= 999")
    git("commit -am second")
    assert "out of date" in publish()
    assert (published / "report.html").read_bytes() == report
