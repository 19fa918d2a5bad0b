"""Train a model, and use it. `rows` are examples (n, d), or images (n, height, width[, 3])."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Real

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor
from torch.nn.functional import pad

from contractive.api.inputs import InputError, check_device, check_shape, check_whole, read
from contractive.api.step_size import choose_step_size
from contractive.api.units import check_units, least_magnitude
from contractive.data.own.raw import Raw
from contractive.data.scaling import Scaling, fit_robust_scaling, to_raw_units, to_unit_range
from contractive.evaluation.tangents import tangents as leading_tangents
from contractive.models.file import Model
from contractive.models.stack import Stack
from contractive.models.training import CURVE_EXAMPLES
from contractive.numerics.random import random_generator, subsample, uniform
from contractive.sampling.chains import collect
from contractive.settings.family import Family
from contractive.settings.stacks import SEARCHED_CHAINS

MAX_SAMPLED_VALUES = 2_000_000_000
_MOST_ANOMALIES = 50  # more examples than this, mostly far out, are taken for a change of units


def train(
    rows: ArrayLike, layers: Sequence[Family], *, seed: int = 0, device: str = "cpu"
) -> Model:
    """A greedy stack of `layers`, each trained on the codes of those before it.

    A CAE's step size comes from a short search, where a study makes a long one.
    """
    raw = read("the data", rows)
    _check_layers(layers)
    check_whole("the seed", seed, 0)
    check_device(device)
    scaling = _fit_scaling(raw) | {"least_magnitude": least_magnitude(raw.examples)}
    if raw.columns:
        scaling["columns"] = raw.columns
    x, network = torch.from_numpy(to_unit_range(raw.examples, scaling)).to(device), Stack([])
    for depth, layer in enumerate(layers):
        generator = random_generator(seed, f"layer {depth}", device)
        with torch.enable_grad():
            fit = layer.function("fit")
            network, _ = fit(network, x, subsample(x, CURVE_EXAMPLES), layer, generator, None)
    settings = [layer.model_dump() | {"seed": int(seed)} for layer in layers]
    # The first layer names the chain, since a denoising chain corrupts the data as that one did.
    chain, step_size = layers[0].chains[0], layers[0].step_size
    model = Model(network, settings, raw.image_shape, scaling, chain, step_size)
    if chain not in SEARCHED_CHAINS:
        return model
    generator = random_generator(seed, "step size", device)
    return replace(model, step_size=choose_step_size(model, x, generator))


def total_variance(rows: ArrayLike) -> float:
    """Σᵢ Var(xᵢ) in [0, 1]. A CAE keeps the directions whose variance outweighs its λ."""
    raw = read("the data", rows)
    return float(to_unit_range(raw.examples, _fit_scaling(raw)).var(0, dtype=np.float64).sum())


def encode(model: Model, rows: ArrayLike) -> np.ndarray:
    """f(x): the top layer's units, (n, k)."""
    return _each_alike(model.network.encode, _scaled(model, _examples(model, rows)))


def decode(model: Model, codes: ArrayLike) -> np.ndarray:
    """g(h): from codes (n, k) to examples (n, d)."""
    stack, raw = as_stack(model), read("the codes", codes)
    check_shape("the codes", raw, "the model's", len(stack.layers[-1].weight), None)
    hidden = torch.from_numpy(np.array(raw.examples, np.float32)).to(_device(model))
    return to_raw_units(stack.decode(hidden).cpu().numpy(), model.scaling)


def reconstruction_error(model: Model, rows: ArrayLike) -> np.ndarray:
    """‖x - g(f(x))‖² in the scaled space, (n,). What the scaling clips off x counts too."""
    stack, examples = as_stack(model), _examples(model, rows, unchecked=_MOST_ANOMALIES)
    errors = _each_alike(
        lambda x: (x - stack.decode(stack.encode(x))).abs(), _scaled(model, examples)
    )
    unclipped = (examples - np.float64(model.scaling["low"])) / np.float64(model.scaling["span"])
    squares = np.square(errors + np.abs(unclipped - unclipped.clip(0, 1))).sum(1)
    return squares.clip(max=np.finfo(np.float32).max).astype(np.float32)


def tangents(model: Model, rows: ArrayLike, count: int = 10) -> tuple[np.ndarray, np.ndarray]:
    """Unit tangents (n, count, d) in the scaled space, and their singular values (n, count)."""
    check_whole("the count of tangents", count, 1)
    points = _scaled(model, _examples(model, rows))
    directions, values = leading_tangents(
        as_stack(model), points, count, random_generator(0, "tangents", points.device)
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
    for name, value in {"the count": count, "chains": chains, "burn_in": burn_in}.items():
        check_whole(name, value, 0)
    if model.chain == "gibbs" and step_size is not None:
        raise InputError("this model is sampled by Gibbs steps, which have no step size")
    if step_size is not None and not (isinstance(step_size, Real) and 0 < step_size < np.inf):
        raise InputError(f"the step size is {step_size}, and should be positive")
    if not 0 < count * model.network.width <= MAX_SAMPLED_VALUES or not 0 < chains <= count:
        most = MAX_SAMPLED_VALUES // model.network.width
        raise InputError(
            f"ask for 1 to {most:,} samples at a time, and for no more chains than samples"
        )
    generator = random_generator(seed, "sample", _device(model))
    noise = uniform((chains, model.network.width), generator)
    chain = model.start(model.chain, noise, step_size or model.step_size, generator)
    states = collect(chain, -(-count // chains), burn_in).flatten(0, 1)[:count].cpu().numpy()
    return states if scaled else to_raw_units(states, model.scaling)


def as_stack(model: Model) -> Stack:
    if not isinstance(model.network, Stack):
        raise InputError("only a CAE, a denoising auto-encoder or a DBN can do this")
    return model.network


def _check_layers(layers: Sequence[Family]) -> None:
    listed = isinstance(layers, Sequence) and all(isinstance(own, Family) for own in layers)
    if not listed or not layers:
        raise InputError("a stack needs a list of layers, such as api.CAE(...)")
    below = None
    for number, layer in enumerate(layers, 1):
        if below and below not in (layer.kind, layer.stands_on):
            raise InputError(f"layer {number}, of kind {layer.kind}, cannot go on a {below}")
        if fault := layer.model_copy(update={"below": below}).misplaced():
            raise InputError(f"layer {number}: {' '.join(fault)}")
        below = layer.kind


def _fit_scaling(raw: Raw) -> Scaling:
    return fit_robust_scaling(raw.examples, by_column=raw.image_shape is None)


def _examples(model: Model, rows: ArrayLike, unchecked: int = 0) -> np.ndarray:
    """(n, d) in the data's units, which are checked if there are more than `unchecked`."""
    raw = read("the examples", rows, model.scaling.get("columns"))
    check_shape("the examples", raw, "the model's", model.network.width, model.image_shape)
    if len(raw.examples) > unchecked:
        check_units("the examples", raw.examples, model.scaling, images=bool(model.image_shape))
    return raw.examples


def _scaled(model: Model, examples: np.ndarray) -> Tensor:
    return torch.from_numpy(to_unit_range(examples, model.scaling)).to(_device(model))


def _each_alike(function: Callable[[Tensor], Tensor], x: Tensor) -> np.ndarray:
    """Vector code rounds a ragged end otherwise, so padding keeps an example's place from mattering."""
    return function(pad(x, (0, 0, 0, -len(x) % 64)))[: len(x)].cpu().numpy()


def _device(model: Model) -> torch.device:
    return next(iter(model.network.state_dict().values())).device
