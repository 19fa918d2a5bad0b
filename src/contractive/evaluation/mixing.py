"""How fast a chain moves between classes."""

import torch
from torch import Tensor


def classes_visited(classes: Tensor, stray: Tensor, length: int) -> float:
    """The mean number of classes in a run of `length` steps; `classes` and `stray` are (steps,).

    Strays do not count, since a chain of junk visits every class.
    """
    runs = torch.where(stray, 0, classes + 1).unfold(0, length, length)
    seen = runs.new_zeros(len(runs), int(runs.max()) + 1).scatter_(1, runs, 1)
    return float(seen[:, 1:].sum(1).double().mean())


def mixing_curve(stray: Tensor, classes: Tensor, window: int) -> dict[int, float]:
    """The classes visited in runs of 1, 3, 10, 30 steps and so on, of `window`, and of them all."""
    steps = len(classes)
    ladder = {digit * 10**power for digit in (1, 3) for power in range(len(str(steps)))}
    return {
        n: classes_visited(classes, stray, n)
        for n in sorted({*ladder, window, steps})
        if n <= steps
    }


def autocorrelation_times(chains: Tensor, centre: Tensor | None = None) -> Tensor:
    """τ = 1 + 2 Σₜ ρ(t), up to the first lag where ρ ≤ 0; (chains, steps, features) to (chains,).

    ρ is taken around the `centre` of many chains, by default these, so that one stuck in its own
    mode has a long time.
    """
    steps = chains.shape[1]
    centre = chains.mean((0, 1)) if centre is None else centre
    spectrum = torch.fft.rfft((chains - centre).double(), n=2 * steps, dim=1)
    covariance = torch.fft.irfft(spectrum.abs().square().sum(2))[:, :steps]
    correlation = (covariance[:, 1:] / covariance[:, :1]).nan_to_num(1)
    return 1 + 2 * (correlation * (correlation > 0).cumprod(1)).sum(1)
