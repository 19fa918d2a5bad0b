"""The README's picture: a titled row of evenly spaced states from each of a few chains."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from contractive.data.dataset import Description
from contractive.jobs.job import Job
from contractive.report.names import display_name
from contractive.report.pictures import sheet

_COLUMNS = 24


def illustrate(
    job: Job, *, picture: Path, data: Path, samples: list[Path], names: list[str]
) -> None:
    """Examples that are not images are drawn as strips, one pixel high."""
    shape = Description.load(data).image_shape
    figure = Figure((9, 0.1 + 0.66 * len(samples)), layout="constrained")
    for number, (name, path) in enumerate(zip(names, samples, strict=True), 1):
        states = np.load(path, mmap_mode="r")
        spaced = states[np.linspace(0, len(states) - 1, _COLUMNS, dtype=int)]
        axes = figure.add_subplot(len(samples), 1, number)
        axes.imshow(sheet(spaced, shape or [1, states.shape[1]], _COLUMNS).convert("RGB"))
        axes.set_title(display_name(name), loc="left", fontsize=10, pad=3, parse_math=False)
        axes.set_axis_off()
    figure.savefig(picture, dpi=160)
