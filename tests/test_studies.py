"""Whole studies, run as users run them."""

import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from bs4 import BeautifulSoup
from PIL import Image
from safetensors import safe_open
from safetensors.numpy import load_file
from scipy.io import savemat
from sklearn.datasets import load_digits, load_wine
from support import ROOT, TINY, config, contractive, mirrored, tfd_variables

from contractive.study.config import merge, nest


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


def run(*arguments, **changes):
    """Run at tiny sizes, into results/tiny."""
    Path("small.yaml").write_text(
        yaml.safe_dump(merge(yaml.safe_load(TINY.read_text()), nest(changes)))
    )
    result = contractive("run", "--overlay", "small.yaml", *arguments)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


def report(study="tiny"):
    return BeautifulSoup(Path("results", study, "report.html").read_text(), "html.parser")


def table(name, study="tiny"):
    return pd.read_csv(Path("results", study, "tables", f"{name}.csv"))


def install(source, folder):
    """The command in a new environment, which borrows this one's dependencies but not its source."""
    venv.create(folder)
    (packages,) = (folder / "lib").glob("*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    (folder / "share").symlink_to(Path(sys.prefix, "share"))  # nbconvert's templates
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    subprocess.run([folder / "bin/python", "-m", "pip", "install", *options, source], check=True)
    return folder / "bin/contractive"


@pytest.mark.slow
def test_an_install_from_a_git_url_carries_the_workflow(tmp_path):
    command = install(f"git+{ROOT.as_uri()}", tmp_path / "env")
    subprocess.run([command, "run", "--demo", "--name", "first", "--until", "prepare"], check=True)
    assert Path("results/first/digits/data.safetensors").exists()


@pytest.mark.end_to_end
def test_the_wheel_runs_the_demo_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    command = install(next(tmp_path.glob("*.whl")), tmp_path / "env")
    output = subprocess.check_output([command, "run", "--demo"], text=True)
    assert output.endswith("The report is results/demo/report.html\n")
    executed = Path("results/demo/chapters/samples.ipynb").read_text()
    assert "site-packages/contractive/packaged/notebooks" in executed
    scores = table("parzen", "demo").set_index("sampler")["log_likelihood"]
    assert scores["cae2"] > scores["gaussian"]
    assert "Table 3a" in report("demo").get_text()
    assert "(provisional)" in report("demo").get_text()


@pytest.mark.end_to_end
@pytest.mark.skipif(not mirrored("mnist"), reason="no local copy of MNIST")
def test_a_short_run_on_real_mnist():
    short = {"units": 100, "updates": 500}
    models = dict.fromkeys(("cae1", "cae2", "rbm", "dbn2"), short) | {
        "cae2_calibrated": {"updates": 20}
    }
    run(
        datasets=["mnist"],
        seeds=1,
        **{"definitions.mnist.models": models, "sensitivity.probe.updates": 300},
    )
    assert table("parzen").set_index("sampler").loc["training", "log_likelihood"] > 0
    assert table("sensitivity").set_index("model").loc["cae1", "probe_error"] < 15
    assert "121.2" in report().get_text()


@pytest.mark.slow
def test_tfd_from_a_generated_file():
    savemat("TFD_48x48.mat", tfd_variables())
    models = {
        name: {"units": 16, "updates": 30}
        for name in config()["definitions"]["tfd"]["models"]
        if name not in {"cae2p", "cae2_calibrated"}
    }
    data = {"path": "TFD_48x48.mat", "split": {"held_out": 50}}
    classification = yaml.safe_load(TINY.read_text())["classification"]
    run(
        datasets=["tfd"],
        **{"definitions.tfd": {"data": data, "models": models, "classification": classification}},
    )
    assert table("classification").groupby("model").size().to_dict() == dict.fromkeys(
        ["linear", "svm", "mlp", "cae1", "cae2", "cae2p"], 5
    )
    assert table("claims").set_index("claim").loc[4, "verdict"] != "not tested"
    assert "2110.1" in report().get_text()
    assert not report().select('img[alt="Training examples"]')


@pytest.mark.slow
def test_a_table_with_awkward_names_which_is_then_replaced_by_an_older_file():
    wine = load_wine(as_frame=True).frame.rename(columns={"target": "label"})
    wine.columns = [name if name == "label" else f"<i>{name}</i> $x_1$ *é*" for name in wine]
    path = Path("""it's "my" $(touch oops) <i>*é*_ {x}.csv""")
    wine.to_csv(path, index=False, sep=";", decimal=",")
    before = path.read_bytes()
    run("--data", path)
    page = report()
    assert path.read_bytes() == before
    assert not list(Path().glob("**/oops"))
    assert not page.select("i")
    for text in (
        path.name,
        "</i> $x_1$ *é*",
        "it needs images with labels",
        "Table 3a",
        "(chosen)",
        "Gaussian",
    ):
        assert text in page.get_text()

    assert "Nothing to be done" in run("--data", path, "-n")
    wine[:-1].to_csv(path, index=False)
    os.utime(path, (0, 0))
    assert "rule prepare" in run("--data", path, "-n")


@pytest.mark.slow
def test_a_folder_of_colour_images_without_labels():
    Path("photos").mkdir()
    tints = np.random.default_rng(0).uniform(5, 15, (300, 3))
    for number, (image, tint) in enumerate(zip(load_digits().images, tints, strict=False)):
        Image.fromarray((image[..., None] * tint).astype(np.uint8)).save(f"photos/{number}.png")
    run("--data", "photos")
    for text in (
        "8\u00a0×\u00a08\u00a0×\u00a03",
        "it has no labels",
        "k-means clusters",
        "Figure 1a",
    ):
        assert text in report().get_text()
    assert table("classification").empty
    assert "photos" in report().h1.get_text()
    assert "Read 300 colour images" in report().get_text()
    assert "TFD" not in [cell.get_text() for cell in report().select("th")]
    assert table("weight_decays")["chosen"].tolist().count(True) == 1

    # Nothing that users would pass on holds one of their images.
    assert not report().select('img[alt="Training examples"]')
    with safe_open("results/tiny/photos/data.safetensors", "np") as data:
        real = {x.tobytes() for part in ("train", "valid", "test") for x in data.get_tensor(part)}
    drawn = [*map(np.load, Path("results/tiny/photos/samples").iterdir())]
    drawn.append(load_file("results/tiny/photos/tangents.safetensors")["points"])
    assert not real & {x.tobytes() for samples in drawn for x in samples}
