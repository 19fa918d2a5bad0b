"""The library: train a stack, encode, get tangents, sample and score. docs/api.md shows each.

Rows go in and come out as arrays in the data's own units. A model keeps the map into [0, 1].
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike

from contractive.data.own.arrays import from_array
from contractive.data.own.files import naming
from contractive.data.scaling import fit_scaling, to_raw_units, to_unit_range
from contractive.errors import UserError
from contractive.evaluation import parzen as window
from contractive.evaluation.tangents import tangents as leading_tangents
from contractive.evaluation.uncertainty import Estimate
from contractive.models import cae
from contractive.models.file import Model
from contractive.models.stack import Stack
from contractive.models.training import CURVE_EXAMPLES
from contractive.numerics.random import random_generator, subsample, uniform
from contractive.sampling.chains import collect, step_size_for
from contractive.settings.stacks import CAE, Invariance

__all__ = [
    "CAE",
    "Invariance",
    "Model",
    "Score",
    "UserError",
    "encode",
    "parzen",
    "sample",
    "tangents",
    "train",
]

MAX_SAMPLED_VALUES = 2_000_000_000
_STEP_LENGTH = 0.15


class Score(NamedTuple):
    log_likelihood: float
    standard_error: float
    bandwidth: float


def train(rows: ArrayLike, layers: Sequence[CAE], *, seed: int = 0, device: str = "cpu") -> Model:
    """A greedy stack of `layers` on rows (n, d) or images (n, height, width[, 3]).

    Its step size is a first guess, which moves each top unit by about 0.15.
    """
    with naming("rows"):
        raw = from_array(np.asarray(rows))
    if not layers or layers[0].invariance:
        raise UserError("a stack needs a first layer, and that cannot have an invariance term")
    scaling = fit_scaling(raw.rows, by_column=raw.image_shape is None)
    scaled, stack = torch.from_numpy(to_unit_range(raw.rows, scaling)).to(device), Stack([])
    for depth, layer in enumerate(layers):
        stack, _ = cae.fit(
            stack,
            scaled,
            subsample(scaled, CURVE_EXAMPLES),
            layer,
            random_generator(seed, f"layer {depth}", device),
        )
    settings = [layer.model_dump() | {"seed": seed} for layer in layers]
    step_size = step_size_for(_STEP_LENGTH, "jacobian", stack, scaled)
    return Model(stack, settings, raw.image_shape, scaling, step_size=step_size)


def encode(model: Model, rows: ArrayLike) -> np.ndarray:
    """The top layer's units, (n, k)."""
    return model.network.encode(_scaled(model, rows)).cpu().numpy()


def tangents(model: Model, rows: ArrayLike, count: int = 10) -> tuple[np.ndarray, np.ndarray]:
    """Unit tangents (n, count, d) in the scaled space, and their singular values (n, count)."""
    points = _scaled(model, rows)
    directions, values = leading_tangents(
        model.network, points, count, random_generator(0, "tangents", points.device)
    )
    return directions.cpu().numpy(), values.cpu().numpy()


def sample(
    model: Model,
    count: int,
    *,
    step_size: float | None = None,
    chains: int = 1,
    burn_in: int = 1000,
    seed: int = 0,
    scaled: bool = False,
) -> np.ndarray:
    """Consecutive states (count, d) of chains from noise, one chain after another.

    `scaled` leaves them in [0, 1], as a study's samples are.
    """
    if model.chain == "gibbs" and step_size is not None:
        raise UserError("this model is sampled by Gibbs steps, which have no step size")
    if step_size is not None and not 0 < step_size < np.inf:
        raise UserError(f"the step size is {step_size}, and should be positive")
    if not 0 < count * model.network.width <= MAX_SAMPLED_VALUES or not 0 < chains <= count:
        most = MAX_SAMPLED_VALUES // model.network.width
        raise UserError(
            f"ask for 1 to {most:,} samples at a time, and for no more chains than samples"
        )
    generator = random_generator(seed, "sample", _device(model))
    noise = uniform((chains, model.network.width), generator)
    chain = model.start(model.chain, noise, step_size or model.step_size, generator)
    states = collect(chain, -(-count // chains), burn_in).flatten(0, 1)[:count].cpu().numpy()
    return states if scaled else to_raw_units(states, model.scaling)


def parzen(
    samples: ArrayLike,
    test: ArrayLike,
    *,
    valid: ArrayLike | None = None,
    bandwidth: float | None = None,
) -> Score:
    """The `test` rows' mean log-likelihood, at a `bandwidth` that is given or is best on `valid`."""
    if (valid is None) == (bandwidth is None):
        raise UserError("give either validation rows or a bandwidth")
    if bandwidth is not None and not 0 < bandwidth < np.inf:
        raise UserError(f"the bandwidth is {bandwidth}, and should be positive")
    real = _rows("the test data", test)
    if len(real) < 2:
        raise UserError("a standard error needs at least two test rows")
    origin, unit = real.mean(0, dtype=np.float64), float(real.max()) - float(real.min()) or 1.0
    as_they_are = real.dtype == np.float32 and 1e-3 < unit < 1e3
    if as_they_are:
        origin, unit = 0, 1.0

    def comparable(name: str, rows: ArrayLike) -> torch.Tensor:
        """Moved and scaled so that float32 serves, whatever the data's units."""
        array = _rows(name, rows)
        _check_comparable(name, array, real)
        if as_they_are and array.dtype == np.float32:  # a copy would double the memory
            return torch.from_numpy(np.require(array, requirements=["C", "W"]))
        moved = np.subtract(array, origin, out=np.empty(array.shape, np.float32), dtype=np.float64)
        return torch.from_numpy(moved).div_(unit)

    drawn = comparable("the samples", samples)
    if valid is not None:
        bandwidth = unit * window.best_bandwidth(drawn, comparable("the validation data", valid))[0]
    assert bandwidth
    scores = window.log_likelihood(drawn, comparable("the test data", real), bandwidth / unit)
    mean, error, _ = Estimate.of(scores)
    return Score(mean - real.shape[1] * float(np.log(unit)), error, bandwidth)


def _check_comparable(name: str, rows: np.ndarray, test: np.ndarray) -> None:
    if rows.shape[1] != test.shape[1]:
        raise UserError(
            f"{name} have {rows.shape[1]} values in a row, and the test data {test.shape[1]}"
        )
    (low, high), (least, most) = ((float(each.min()), float(each.max())) for each in (test, rows))
    margin, some = (high - low) / 2, rows[:: -(-len(rows) // 1000)]
    outside = np.mean((some < low - margin) | (some > high + margin))
    if outside > 0.05 or 0 < max(most, -least) * 20 < max(high, -low):
        raise UserError(
            f"{name} run from {least:.3g} to {most:.3g}, and the test data from {low:.3g} to "
            f"{high:.3g}: put them on one scale"
        )


def _device(model: Model) -> torch.device:
    return next(iter(model.network.state_dict().values())).device


def _rows(name: str, rows: ArrayLike) -> np.ndarray:
    with naming(name):
        return from_array(np.asarray(rows)).rows


def _scaled(model: Model, rows: ArrayLike) -> torch.Tensor:
    array = _rows("rows", rows)
    if array.shape[1] != model.network.width:
        raise UserError(
            f"the rows have {array.shape[1]} values, and the model takes {model.network.width}"
        )
    return torch.from_numpy(to_unit_range(array, model.scaling)).to(_device(model))
