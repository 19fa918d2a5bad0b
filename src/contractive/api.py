"""The library: train a stack, encode, get tangents, sample and score. docs/api.md shows each.

Examples go in and come out as arrays in the data's own units. A model keeps the map into [0, 1].
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike

from contractive.data.own.arrays import from_array
from contractive.data.own.files import naming
from contractive.data.own.names import image_size
from contractive.data.own.raw import Raw
from contractive.data.scaling import fit_robust_scaling, to_raw_units, to_unit_range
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
    """A greedy stack of `layers` on examples (n, d) or images (n, height, width[, 3]).

    Its step size is a first guess, which moves each top unit by about 0.15.
    """
    raw = _read("the data", rows)
    if not layers or layers[0].invariance:
        raise UserError("a stack needs a first layer, and that cannot have an invariance term")
    scaling = fit_robust_scaling(raw.examples, by_column=raw.image_shape is None)
    scaled, stack = torch.from_numpy(to_unit_range(raw.examples, scaling)).to(device), Stack([])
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
    """The mean log-likelihood of `test`, at a `bandwidth` that is given or is best on `valid`."""
    if (valid is None) == (bandwidth is None):
        raise UserError("give either validation examples or a bandwidth")
    if bandwidth is not None and not 0 < bandwidth < np.inf:
        raise UserError(f"the bandwidth is {bandwidth}, and should be positive")
    reference = _read("the test data", test)
    real = reference.examples
    if len(real) < 2:
        raise UserError("a standard error needs at least two test examples")
    origin, unit = real.mean(0, dtype=np.float64), float(real.max()) - float(real.min()) or 1.0
    as_they_are = real.dtype == np.float32 and 1e-3 < unit < 1e3
    if as_they_are:
        origin, unit = 0, 1.0

    def comparable(name: str, x: ArrayLike) -> torch.Tensor:
        """Moved and scaled so that float32 serves, whatever the data's units."""
        raw = _read(name, x)
        array = raw.examples
        _check_shape(name, raw, "the test data", real.shape[1], reference.image_shape)
        _check_scale(name, array, real)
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


def _check_shape(name: str, raw: Raw, other: str, width: int, shape: list[int] | None) -> None:
    """Flat examples may stand for images, but images of another shape may not."""
    if raw.image_shape and shape and raw.image_shape != shape:
        raise UserError(
            f"{name} are images of {image_size(raw.image_shape)}, and {other} of "
            f"{image_size(shape)}: make them the same size"
        )
    if raw.examples.shape[1] != width:
        raise UserError(f"{name} have {raw.examples.shape[1]} features, and {other} {width}")


def _check_scale(name: str, x: np.ndarray, test: np.ndarray) -> None:
    """Refuse what is plainly in other units, but not what is merely a poor sample."""
    (low, high), (least, most) = ((float(each.min()), float(each.max())) for each in (test, x))
    margin = (high - low) / 2
    too_wide = _share_outside(x, low - margin, high + margin) > 0.05
    too_small = 0 < max(most, -least) * 20 < max(high, -low)
    # Generators often write [0, 1], whatever the range of the data that they learnt.
    fills_unit_range = -0.05 <= least < 0.25 and 0.75 < most <= 1.05
    if too_wide or too_small or (fills_unit_range and _share_outside(test, -0.4, 1.4) > 0.05):
        raise UserError(
            f"{name} run from {least:.3g} to {most:.3g}, and the test data from {low:.3g} to "
            f"{high:.3g}: put them on one scale"
        )


def _device(model: Model) -> torch.device:
    return next(iter(model.network.state_dict().values())).device


def _share_outside(x: np.ndarray, low: float, high: float) -> float:
    some = x[:: -(-len(x) // 1000)]
    return float(np.mean((some < low) | (some > high)))


def _read(name: str, x: ArrayLike) -> Raw:
    with naming(name):
        return from_array(np.asarray(x))


def _scaled(model: Model, x: ArrayLike) -> torch.Tensor:
    raw = _read("the data", x)
    _check_shape("the examples", raw, "the model's", model.network.width, model.image_shape)
    scaled = to_unit_range(raw.examples, model.scaling)
    return torch.from_numpy(scaled).to(_device(model))
