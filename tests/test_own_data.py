"""Splitting and scaling a user's data, and saying what was read."""

import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from contractive.data.dataset import Description
from contractive.data.own.reader import inspect, read
from contractive.data.own.summary import what_was_read
from contractive.data.scaling import fit_robust_scaling, fit_scaling, to_raw_units, to_unit_range
from contractive.settings.data import Data

RANDOM = np.random.default_rng(0)
PIXELS = RANDOM.integers(256, size=(120, 24), dtype=np.uint8)
X = np.c_[np.arange(200), np.arange(200) % 2]  # each example holds its index and its class
Y = X[:, 1]


def settings(tmp_path, arrays, **more):
    np.savez(tmp_path / "data.npz", **arrays)
    return Data(path=tmp_path / "data.npz", **more)


def parts(**slices):
    return {f"{k}_{part}": a[at] for part, at in slices.items() for k, a in (("x", X), ("y", Y))}


def indices(dataset, part):
    raw = to_raw_units(getattr(dataset, part), dataset.description.scaling)
    assert np.array_equal(raw[:, 1], getattr(dataset, f"{part}_labels"))
    return sorted(raw[:, 0].round())


def test_repeats_go_before_the_split_and_scaling_comes_from_the_training_examples(tmp_path):
    x, labels = (
        RANDOM.normal([0, 1e9, 5], [1, 10, 0], (205, 3)),
        np.r_[np.arange(200) % 2, 5 * [2]],
    )
    np.savez(tmp_path / "data.npz", x=np.r_[x, x[:50]], y=np.r_[labels, labels[:50]])
    dataset = read(Data(path=tmp_path / "data.npz"))
    assert (dataset.description.repeats, len(dataset.train), len(dataset.valid)) == (50, 129, 31)
    assert np.bincount(dataset.test_labels).tolist() == [20, 20, 5]
    assert (dataset.train.min(0).tolist(), dataset.train.max(0).tolist()) == ([0, 0, 0], [1, 1, 0])
    restored = to_raw_units(dataset.train, dataset.description.scaling)
    origins = np.abs(restored[:, None] - x).max(2).argmin(1)
    assert np.array_equal(labels[origins], dataset.train_labels)
    np.testing.assert_allclose(restored, x[origins], atol=1e-4, rtol=0)


def test_a_given_split_is_kept_and_its_test_examples_do_not_train(tmp_path):
    arrays = parts(train=np.r_[:80, 100:200], val=np.r_[70:90], test=np.r_[85:105, 90])
    dataset = read(settings(tmp_path, arrays))
    assert dataset.description.split == {"train": 180, "valid": 20, "test": 21}
    assert indices(dataset, "test") == sorted([*range(85, 105), 90])
    assert indices(dataset, "valid") == [*range(70, 85)]
    assert indices(dataset, "train") == [*range(70), *range(105, 200)]
    assert len(read(settings(tmp_path, arrays, split={"pool": True})).test) == 40


def test_validation_examples_test_when_the_test_labels_are_hidden(tmp_path):
    arrays = parts(train=np.r_[:80, 120:200], val=np.r_[80:100], test=np.r_[100:120])
    dataset = read(settings(tmp_path, arrays | {"y_test": np.full(20, -1)}))
    assert indices(dataset, "test") == [*range(80, 100)]
    assert (len(dataset.train), len(dataset.valid)) == (136, 24)


def test_a_given_split_that_is_too_small_for_the_folds_is_drawn_again_with_a_note(tmp_path):
    dataset = read(settings(tmp_path, parts(train=np.r_[6:200], test=np.r_[:6])))
    assert np.bincount(dataset.test_labels).tolist() == [20, 20]
    assert "split is not kept" in what_was_read(dataset.description)


@pytest.mark.parametrize("by_column", [True, False])
@pytest.mark.parametrize("outliers", [[1e9], [-9999, -9999, 1e6, 1e9]])
@pytest.mark.parametrize("sparse", [False, True])
def test_a_few_outliers_do_not_set_the_scale(sparse, outliers, by_column):
    clean = np.eye(100)[:, :2].repeat(10, 0) if sparse else RANDOM.normal(size=(1000, 2))
    dirty = np.r_[clean, np.outer(outliers, [1, 1])]
    assert fit_robust_scaling(dirty, by_column) == fit_scaling(clean, by_column)


@pytest.mark.parametrize(
    ("x", "by_column"),
    [
        (RANDOM.exponential(size=(500, 5)), True),
        (np.eye(300), True),  # a feature that is rarely on
        (255 * np.eye(400) + RANDOM.random((400, 400)), False),  # a star in each dark image
    ],
)
def test_data_without_outliers_keeps_its_whole_range(x, by_column):
    assert fit_robust_scaling(x, by_column) == fit_scaling(x, by_column)


@pytest.mark.parametrize("example", range(4))
def test_a_clipped_outlier_is_reported(example, tmp_path):
    x = RANDOM.normal(size=(200, 3))
    assert inspect(settings(tmp_path, {"x": x})).notes == []
    x[example, 1] = 1e9
    dataset = read(settings(tmp_path, {"x": x}))
    assert dataset.train[:, 1].std() > 0.1
    assert "Outliers in feature 2 are clipped" in what_was_read(dataset.description)


@given(st.sampled_from(["i1", "u1", "i8", "f2", "f8", "?"]), st.booleans())
def test_scaling_is_undone_whatever_the_type(dtype, by_column):
    x = PIXELS.astype(dtype)
    scaling = fit_robust_scaling(x, by_column)
    restored = to_raw_units(to_unit_range(x, scaling), scaling)
    np.testing.assert_allclose(restored, x.astype(float), atol=1e-4)


def test_what_was_read_is_kept_with_the_prepared_data(tmp_path):
    read(settings(tmp_path, {"x": X, "y": Y, "mean": X[0]})).save(tmp_path / "prepared")
    assert what_was_read(Description.load(tmp_path / "prepared")) == (
        "Read 200 examples of 2 features, in 2 classes from y: 0 (100) and 1 (100). "
        "Ignored mean (statistics, not examples)."
    )
    assert what_was_read(Description([28, 28])) == ""


def test_inspect_prints_json_without_importing_torch(tmp_path):
    (tmp_path / "data.csv").write_text("a,b,c,d\n1,2,3,4\n5,6,7,8\n9,9,9,4\n")
    script = (
        "import sys; from contractive.cli import app; app(standalone_mode=False); "
        "assert 'torch' not in sys.modules"
    )
    arguments = ["inspect", tmp_path / "data.csv", "--label", "d", "--ignore", "a"]
    found = json.loads(subprocess.check_output([sys.executable, "-c", script, *arguments]))
    assert "A study would stop" in found.pop("summary")
    assert found == {
        "examples": 3,
        "features": 2,
        "image_shape": None,
        "columns": ["b", "c"],
        "label": "d",
        "classes": {"4": 2, "8": 1},
        "ignored": ["a"],
        "split": None,
        "repeats": 0,
    }
