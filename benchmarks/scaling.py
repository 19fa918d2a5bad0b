"""How each rule's time and memory grow when MNIST's rows are multiplied by ten.

Run `python benchmarks/scaling.py`. It needs MNIST, and 4 GB of memory for each job.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from contractive.data import mnist
from contractive.settings.data import Data

# Every kind of job that reads the training rows, once.
OVERLAY = """
samplers: {cae1: null, cae2_isotropic: null, rbm: null, dbn2: null}
sensitivity: {models: [cae2], reference: cae2}
classification: {models: [cae2]}
contraction_search: {shares: [0.03]}
"""
SHIFTS = [(0, 0), (0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1), (0, 2)]


def costs(images: np.ndarray, labels: np.ndarray) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        np.savez(Path(folder, "rows.npz"), images=images, labels=labels)
        Path(folder, "overlay.yaml").write_text(OVERLAY)
        command = [Path(sys.executable).with_name("contractive"), "run", "--demo"]
        options = ["--data", "rows.npz", "--overlay", "overlay.yaml"]
        subprocess.run([*command, *options], cwd=folder, check=True, stdout=sys.stderr)
        jobs = pd.read_csv(Path(folder, "results/rows/tables/cost.csv"))
    by_rule = jobs.groupby("rule").agg({"seconds": "sum", "peak_mb": "max"})
    by_rule.loc["all"] = jobs["seconds"].sum(), jobs["peak_mb"].max()
    return by_rule


if __name__ == "__main__":
    digits = mnist.read(Data(reader="mnist"))
    images = np.rint(255 * np.r_[digits.train, digits.valid]).astype(np.uint8).reshape(-1, 28, 28)
    labels = np.r_[digits.train_labels, digits.valid_labels]
    shifted = np.concatenate([np.roll(images, shift, (1, 2)) for shift in SHIFTS])
    small, large = costs(images, labels), costs(shifted, np.tile(labels, len(SHIFTS)))
    print(pd.concat({"60,000": small, "600,000": large, "ratio": large / small}, axis=1).round(1))
