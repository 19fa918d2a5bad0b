"""Rows of a sampler's states, with a word on any that would otherwise look broken."""

from collections.abc import Iterable, Iterator

import numpy as np

from contractive.report import show
from contractive.report.names import display_name
from contractive.report.pictures import sheet
from contractive.report.results import DatasetResults

_FLAT = 0.03  # a standard deviation that the eye does not see, of values in [0, 1]
_STUCK = 0.15  # the share of all variance that is between states; real examples have over a half


def columns(data: DatasetResults) -> int:
    return 24 if data.shape[1] <= 32 else 16


def strips(data: DatasetResults, samplers: Iterable[str], lines: int = 2) -> Iterator[str]:
    """Evenly spaced along each chain of the first seed."""
    for sampler in filter(data.has, samplers):
        samples = data.samples(sampler)
        spaced = samples[np.linspace(0, len(samples) - 1, lines * columns(data), dtype=int)]
        scores = data.table(
            "quality", sampler=sampler, protocol="one chain", seed=data.facts["seed"]
        )
        title = display_name(sampler) + _remark(spaced, scores["strays"].iloc[0])
        yield show.picture(sheet(spaced, data.shape, columns(data)), title)


def _remark(states: np.ndarray, strays: float) -> str:
    if np.median(states.std(1)) < _FLAT:
        return ": the picture is right, for this chain has faded to a blank image"
    if states.var(0).mean() < _STUCK * states.var():
        return ": this chain is stuck, and repeats nearly the same image"
    return f": {strays:.0%} of its samples are strays" if strays > 0.5 else ""
