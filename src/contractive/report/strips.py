"""Rows of a sampler's states, with a word on any that would otherwise look broken."""

from collections.abc import Iterable, Iterator

import numpy as np

from contractive.report import show
from contractive.report.names import display_name
from contractive.report.pictures import sheet
from contractive.report.results import DatasetResults

_FLAT = 0.03  # a standard deviation that the eye does not see, of values in [0, 1]
_ALIKE = 0.25  # the share of all variance that is between states; real digits have over a half
_SLOW = 10  # an autocorrelation time; states that are alike without it come from data that is alike


def columns(data: DatasetResults) -> int:
    return 24 if data.shape[1] <= 32 else 16


def strips(data: DatasetResults, samplers: Iterable[str], lines: int = 2) -> Iterator[str]:
    """Evenly spaced along each chain of the first seed."""
    for sampler in filter(data.has, samplers):
        samples = data.samples(sampler)
        spaced = samples[np.linspace(0, len(samples) - 1, lines * columns(data), dtype=int)]
        scores = data.table(
            "quality", sampler=sampler, protocol="one chain", seed=data.facts["seed"]
        ).iloc[0]
        remark = _remark(spaced, scores["strays"], scores["autocorrelation_time"])
        title = display_name(sampler) + remark
        yield show.picture(sheet(spaced, data.shape, columns(data)), title)


def _remark(states: np.ndarray, strays: float, autocorrelation_time: float) -> str:
    if np.median(states.std(1)) < _FLAT:
        return ": the picture is right, for this chain has faded to a blank image"
    if states.var(0).mean() < _ALIKE * states.var() and autocorrelation_time > _SLOW:
        return ": this chain is stuck, and repeats nearly the same image"
    return f": {strays:.0%} of its samples are strays" if strays > 0.5 else ""
