"""`contractive sample`, `parzen` and the naming of studies; model files; the API's page."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from safetensors.numpy import save_file
from scipy import special, stats
from support import ROOT, contractive

from contractive import api, cli
from contractive.study.launch import Launch

RANDOM = np.random.default_rng(0)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_help_imports_nothing_heavy():
    script = "import sys, contractive.cli; sys.exit(bool({'torch', 'numpy', 'snakemake'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
    assert "--step-size" in contractive("sample", "--help").stdout


def test_sample_writes_rows_or_a_sheet(finished):
    models = finished.results / "digits/models"
    contractive(
        "sample",
        models / "cae2.safetensors",
        "-n",
        10,
        "-o",
        "rows.npy",
        "--chains",
        3,
        "--seed",
        4,
    )
    model = api.Model.load(models / "cae2.safetensors")
    np.testing.assert_allclose(
        np.load("rows.npy"), api.sample(model, 10, chains=3, seed=4, scaled=True), atol=1e-4
    )
    assert not np.allclose(api.sample(model, 10, seed=4), api.sample(model, 10, seed=5))
    contractive("sample", models / "dbn2.safetensors", "-n", 12, "-o", "sheet.PNG")
    assert Image.open("sheet.PNG").size == (4 * 9, 3 * 9)


def test_parzen_prints_json_and_integer_pixels_do_not_overflow():
    samples, test = RANDOM.integers(256, size=(2, 30, 7, 7), dtype=np.uint8)
    np.save("samples.npy", samples)
    np.savetxt("test.csv", test.reshape(30, -1), "%d", ",")
    score = json.loads(
        contractive("parzen", "samples.npy", "--test", "test.csv", "--bandwidth", 40).stdout
    )
    kernels = stats.norm.logpdf(test[:, None].astype(float), samples.astype(float), 40).sum((2, 3))
    expected = special.logsumexp(kernels, 1) - np.log(30)
    assert score == pytest.approx(
        {"log_likelihood": expected.mean(), "standard_error": stats.sem(expected), "bandwidth": 40},
        rel=1e-4,
    )


def test_a_fault_is_one_line():
    result = contractive("parzen", "absent.npy", "--test", "absent.npy", "--bandwidth", 1)
    assert (result.returncode, result.stderr) == (1, "error: absent.npy does not exist.\n")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows[:, :3], "3 features"),
        (lambda rows: rows * 255, "one scale"),
        (lambda rows: rows / 255, "one scale"),
        (lambda rows: 2 * rows - 1, "one scale"),
        (lambda rows: rows * np.inf, "inf in example 1"),
    ],
)
def test_parzen_refuses_samples_that_do_not_compare(change, message):
    samples, test = RANDOM.random((2, 50, 8))
    with pytest.raises(api.UserError, match=message):
        api.parzen(change(samples), test, bandwidth=1)


@pytest.mark.parametrize(("low", "high"), [(-1, 1), (0, 16), (-0.4, 2.8)])
def test_parzen_refuses_unit_samples_against_another_range(low, high):
    with pytest.raises(api.UserError, match="one scale"):
        api.parzen(RANDOM.random((50, 8)), RANDOM.uniform(low, high, (50, 8)), bandwidth=1)


def test_parzen_scores_poor_samples_on_the_right_scale():
    test = RANDOM.uniform(-1, 1, (50, 8))
    good, collapsed = (api.parzen(x, test, bandwidth=0.2) for x in (test, 0.3 + test / 10))
    assert collapsed.log_likelihood < good.log_likelihood


def test_parzen_compares_the_features_of_tables_by_name(capsys):
    x, test = RANDOM.random((2, 30, 2))
    serial = np.arange(30)
    np.savetxt("x.csv", np.c_[serial, x], delimiter=",", header="Id,a,b")
    np.savetxt("test.csv", np.c_[test[:, ::-1], serial % 2], delimiter=",", header="B,A,kind")
    with pytest.raises(api.UserError, match=r"different columns: rename kind.*--ignore"):
        cli.parzen(Path("x.csv"), Path("test.csv"), bandwidth=1)
    with pytest.raises(api.UserError, match="nothing named 'sort'"):
        cli.parzen(Path("x.csv"), Path("test.csv"), bandwidth=1, label="sort")
    cli.parzen(Path("x.csv"), Path("test.csv"), bandwidth=1, label="kind")
    printed = capsys.readouterr()
    assert json.loads(printed.out) == pytest.approx(api.parzen(x, test, bandwidth=1)._asdict())
    assert "Ignored Id" in printed.err


@pytest.mark.parametrize(
    ("sizes", "message"),
    [
        ([(8, 2), (8, 2)], "2 × 8, and the test data of 4 × 4"),
        ([(4, 4), (5, 3)], "4 × 4 and 3 × 5"),
    ],
)
def test_parzen_names_image_sizes_that_differ(sizes, message):
    np.save("test.npy", RANDOM.integers(256, size=(5, 4, 4)))
    Path("samples").mkdir()
    for index, size in enumerate(sizes):
        Image.new("L", size, 128).save(f"samples/{index}.png")
    with pytest.raises(api.UserError, match=message):
        cli.parzen(Path("samples"), Path("test.npy"), bandwidth=50)


def test_parzen_follows_a_change_of_units():
    rows = RANDOM.normal(size=(3, 200, 5))
    plain, moved = (
        api.parzen(samples, test, valid=valid) for samples, test, valid in (rows, 1e9 + 100 * rows)
    )
    assert moved.bandwidth == pytest.approx(100 * plain.bandwidth, rel=1e-3)
    assert moved.log_likelihood == pytest.approx(plain.log_likelihood - 5 * np.log(100), abs=1e-3)


def test_a_model_of_format_1_opens_whole():
    tensors = {
        "layers.0.weight": np.ones((3, 2), "f"),
        "layers.0.hidden_bias": np.zeros(3, "f"),
        "layers.0.visible_bias": np.zeros(2, "f"),
    }
    metadata = {
        "format_version": "1",
        "settings": '[{"units": 3}]',
        "image_shape": "null",
        "scaling": '{"low": 0, "span": 2}',
        "chain": '"jacobian"',
        "step_size": "0.5",
    }
    save_file(tensors, "model.safetensors", metadata)
    model = api.Model.load("model.safetensors")
    assert (model.settings, model.step_size) == ([{"units": 3}], 0.5)
    np.testing.assert_allclose(api.encode(model, [[1, 1]]), special.expit([[1.0] * 3]), rtol=1e-6)

    save_file(tensors, "model.safetensors", metadata | {"format_version": "2"})
    with pytest.raises(api.UserError, match="upgrade"):
        api.Model.load("model.safetensors")
    Path("model.safetensors").write_bytes(b"\x80\x04 a pickle, perhaps")
    with pytest.raises(api.UserError, match="not a model"):
        api.Model.load("model.safetensors")


def test_the_api_pages_examples_run():
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)
    names = {}
    exec("\n".join(examples), names)
    assert names["measures"]["frechet"] < 0.5
    assert names["codes"].shape == (300, 100)
    assert names["directions"].shape == (5, 4, 64)
    assert names["samples"].shape == (2000, 64)
    noise = RANDOM.uniform(0, 16, (2000, 64))
    assert (
        names["score"].log_likelihood
        > api.parzen(noise, names["test"], valid=names["valid"]).log_likelihood + 20
    )
    assert np.array_equal(api.encode(names["loaded"], names["test"]), names["codes"])


def claim(**options):
    launch = Launch.of(**options)
    launch.claim_folder()
    return launch.plan.root.name


def test_no_study_takes_over_anothers_folder():
    paths = [
        Path(name)
        for name in (
            "a/data.npy",
            "b/data.npy",
            "paper.npy",
            "published.npy",
            "Demo.npy",
            "tables.npy",
        )
    ]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        np.save(path, RANDOM.random((100, 3)))
    names = [claim(data=path) for path in paths]
    assert names[0] == "data"
    assert len({*map(str.lower, names), "paper", "published", "demo"}) == len(paths) + 3
    assert [claim(data=path.absolute()) for path in paths] == names
    assert claim(demo=True, data=paths[0]) != "data"
    for taken in ("data", "paper"):
        with pytest.raises(api.UserError, match="belongs to another study"):
            claim(data=paths[1], name=taken)


def test_bad_data_is_refused_before_anything_is_written():
    Path("data.csv").write_text("a,b\n1,\n")
    result = contractive("run", "--data", "data.csv")
    assert (result.returncode, result.stderr) == (
        1,
        "error: data.csv has a missing value in row 2, column 2 (b): fill it in, delete the row, "
        "or leave the column out with --ignore b.\n",
    )
    assert not Path("results").exists()
