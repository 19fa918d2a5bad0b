"""Random models, and a copy of the project to run and edit."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import torch
import yaml

from contractive.data.dataset import stratified_folds
from contractive.models.stack import Layer, Stack
from contractive.study import overlays
from contractive.study.config import merge, nest

ROOT = Path(__file__).parents[1]
TINY = ROOT / "tests/tiny.yaml"
PUBLISHED = ROOT / "results/published"
# The rules that can use a GPU.
ON_DEVICE = [
    "train",
    "train_judge",
    "choose_step",
    "sample",
    "other_chains",
    "repeat",
    "anneal",
    "converge",
    "sensitivity",
    "classify",
    "store_tangents",
    "fine_tune",
]
SAMPLERS = {"cae1", "cae2", "cae2_isotropic", "cae2_calibrated", "rbm", "dbn2"}


def of(rule, jobs):
    return {job.partition("/")[2] for job in jobs if job.partition("/")[0] == rule}


def rules(jobs):
    return {job.partition("/")[0] for job in jobs}


def random_stack(sizes, generator, dtype=torch.float64):
    def draw(*shape):
        return torch.randn(shape, generator=generator, dtype=dtype)

    return Stack([Layer(draw(k, d), draw(k), draw(d)) for d, k in pairwise(sizes)])


def explicit_jacobian(function, point):
    return torch.autograd.functional.jacobian(
        lambda x: function(x[None])[0], point, create_graph=True
    )


def config(**changes):
    """The paper's config, with changes under dotted keys."""
    return merge(overlays.read(*overlays.DEFAULTS), nest(changes))


def mirrored(dataset):
    return Path(os.environ.get("CONTRACTIVE_DATA", ROOT / "data"), dataset).is_dir()


def contractive(*arguments, cwd=None):
    command = [Path(sys.executable).with_name("contractive"), *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)


def result_tables(folder):
    return {
        path.name: path.read_text()
        for path in (folder / "tables").glob("*.csv")
        if path.stem != "cost"
    }


@dataclass
class Checkout:
    root: Path

    @classmethod
    def create(cls, root):
        for folder in ("src", "workflow", "profiles", "notebooks"):
            shutil.copytree(ROOT / folder, root / folder)
        for file in (ROOT / "Snakefile", ROOT / "config.yaml", TINY):
            shutil.copy(file, root)
        return cls(root)

    @property
    def results(self):
        return self.root / "results/tiny"

    def copy(self, root):
        return Checkout(shutil.copytree(self.root, root))

    def table(self, name, scope=""):
        return pd.read_csv(self.results / scope / "tables" / f"{name}.csv")

    def start(self, *arguments, **options):
        command = [
            sys.executable,
            "-m",
            "snakemake",
            "--configfile",
            "tiny.yaml",
            "--cores",
            "2",
            *arguments,
        ]
        environment = os.environ | {"PYTHONPATH": str(self.root / "src")}
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True} | options
        return subprocess.Popen(command, cwd=self.root, env=environment, **options)

    def snakemake(self, *arguments, fails=False):
        process = self.start(*arguments)
        output, _ = process.communicate()
        assert bool(process.returncode) == fails, output
        return output

    def pending(self, *arguments):
        """The jobs that a run would start, such as `train/cae1`, from the names of their logs."""
        return set(
            re.findall(r"^ +log: .*logs/(.+)\.log$", self.snakemake("-n", *arguments), re.MULTILINE)
        )

    @contextmanager
    def watch(self):
        """Gives a set, which afterwards holds the jobs that were computed and not just restored."""

        def logs():
            return {path: path.stat().st_mtime_ns for path in self.root.glob("results/**/*.log")}

        before, jobs = logs(), set()
        yield jobs
        for path, _ in logs().items() - before.items():
            if re.search(r"^done in", path.read_text(), re.MULTILINE):
                jobs.add(str(path).rpartition("logs/")[2].removesuffix(".log"))

    def computed(self, *arguments):
        with self.watch() as jobs:
            self.snakemake(*arguments)
        return jobs

    def set(self, **changes):
        path = self.root / "tiny.yaml"
        path.write_text(yaml.safe_dump(merge(yaml.safe_load(path.read_text()), nest(changes))))

    def edit(self, file, old, new):
        path = self.root / file
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))


def tfd_variables():
    """A small file in the Toronto Face Database's layout: 300 unlabelled images and 105 labelled."""
    random = np.random.default_rng(0)
    labels = np.r_[np.full(300, -1), np.arange(105) % 7 + 1]
    folds = np.r_[np.zeros((300, 5)), stratified_folds(labels[300:], 0)]
    images = random.integers(256, size=(405, 6, 6), dtype=np.uint8).repeat(8, 1).repeat(8, 2)
    order = random.permutation(405)
    return {
        "images": images,
        "labs_ex": labels[order, None],
        "labs_id": order[:, None],
        "folds": folds[order],
    }
