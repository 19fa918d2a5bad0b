"""The scikit-learn estimators, and the scoring of anyone's samples."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.datasets import load_digits, load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator
from support import ROOT, contractive

from contractive import (
    ContractiveAutoencoder,
    DeepBeliefNetwork,
    DenoisingAutoencoder,
    UserError,
    evaluate,
)

KINDS = [ContractiveAutoencoder, DenoisingAutoencoder, DeepBeliefNetwork]
ORDER = np.random.default_rng(0).permutation(1797)
X, Y = (own[ORDER] for own in load_digits(return_X_y=True))


@pytest.fixture(scope="module", params=KINDS)
def fitted(request):
    return request.param(units=(48, 32), updates=400, random_state=0).fit(X[:1200])


@pytest.mark.parametrize("kind", KINDS)
def test_scikit_learns_own_checks(kind):
    check_estimator(kind(units=(4,), updates=3), on_skip=None)


def test_a_grid_search_over_a_pipeline():
    pipeline = make_pipeline(ContractiveAutoencoder(units=32, random_state=0), LogisticRegression())
    search = GridSearchCV(pipeline, {"contractiveautoencoder__updates": [1, 300]}, cv=2).fit(X, Y)
    assert search.best_params_ == {"contractiveautoencoder__updates": 300}
    assert search.best_score_ > 0.9


def test_it_reconstructs_finds_anomalies_and_samples(fitted):
    test, noise = X[1200:], np.random.default_rng(0).uniform(0, 16, (50, 64))
    assert (
        np.square(fitted.inverse_transform(fitted.transform(test)) - test).mean()
        < 0.7 * test.var(0).mean()
    )
    scores = np.r_[fitted.score_samples(test), fitted.score_samples(noise)]
    assert roc_auc_score(np.arange(len(scores)) < len(test), scores) > 0.99
    assert np.corrcoef(fitted.sample(300).mean(0), test.mean(0))[0, 1] > 0.9
    assert fitted.tangents(test[:2], 3)[0].shape == (2, 3, 64)


def test_its_module_and_its_file_encode_as_it_does(fitted, tmp_path):
    module, codes = fitted.to_torch(), fitted.transform(X)
    np.testing.assert_allclose(module(torch.tensor(X)).detach(), codes, atol=1e-5)
    assert all(own.requires_grad for own in module.parameters())
    fitted.save(tmp_path / "model.safetensors")
    loaded = type(fitted).load(tmp_path / "model.safetensors")
    np.testing.assert_array_equal(loaded.transform(torch.tensor(X)), codes)
    assert (loaded.units, loaded.updates) == ((48, 32), 400)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (X / 255, "another scale"),
        (X * 255, "another scale"),
        (X[:, 1:], "63 features"),
        (X * np.nan, "NaN"),
    ],
)
def test_bad_input_is_a_user_error(bad, message, fitted):
    with pytest.raises(UserError, match=message):
        fitted.transform(bad)


def test_a_data_frames_columns_are_matched_by_name_even_if_nullable():
    wine = load_wine(as_frame=True).data
    model = ContractiveAutoencoder(units=8, updates=20, random_state=0).fit(wine)
    shuffled = wine[wine.columns[::-1]].convert_dtypes()
    np.testing.assert_array_equal(model.transform(shuffled), model.transform(wine))
    with pytest.raises(UserError, match="ash"):
        model.transform(wine.drop(columns="ash"))
    with pytest.raises(UserError, match="missing"):
        model.transform(shuffled.assign(ash=pd.NA))


def test_a_studys_models_load_as_estimators(finished):
    models = finished.results / "digits/models"
    assert ContractiveAutoencoder.load(models / "cae2p.safetensors").transform(X).shape == (
        1797,
        16,
    )
    assert DeepBeliefNetwork.load(models / "dbn2.safetensors").sample(3).shape == (3, 64)
    with pytest.raises(UserError, match=r"DeepBeliefNetwork\.load"):
        ContractiveAutoencoder.load(models / "rbm.safetensors")


def test_score_gives_the_tables_numbers_and_evaluate_the_same_keys(finished, tmp_path):
    path = finished.results / "digits/samples/dbn2.npy"
    scores = json.loads(contractive("score", finished.results, path).stdout)
    rows = finished.table("chains").merge(finished.table("quality"))
    row = rows.query("sampler == 'dbn2' and seed == 0 and protocol == 'one chain'").iloc[0]
    assert scores == pytest.approx(row[list(scores)].to_dict(), rel=1e-3)
    np.save(tmp_path / "raw.npy", 16 * np.load(path))
    assert "[0, 1]" in contractive("score", finished.results, tmp_path / "raw.npy").stderr
    raw = contractive("score", finished.results, tmp_path / "raw.npy", "--raw-units").stdout
    assert json.loads(raw) == pytest.approx(scores, rel=1e-3)

    data = {"train": X[:1000], "test": X[1000:1400], "labels": Y[:1000]}
    real, ones = evaluate(X[1400:], **data), evaluate(X[1400:][Y[1400:] == 1], **data)
    assert real.keys() == scores.keys()
    assert real["frechet"] < 0.1 < 0.5 < ones["frechet"]


def test_importing_the_package_loads_nothing_heavy():
    script = (
        "import sys, contractive; sys.exit(bool({'torch', 'numpy', 'sklearn'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.end_to_end
def test_the_tutorial_runs(tmp_path):
    command = [sys.executable, "-m", "papermill", ROOT / "docs/tutorial.ipynb", "out.ipynb"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert "frechet" in (tmp_path / "out.ipynb").read_text()
