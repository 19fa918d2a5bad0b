"""The package beside its peers and the machine's limit, in one run. `make bench` prints the table.

The limit is the rate of a large matrix product, over the multiplications that a step cannot avoid.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import count, pairwise
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import peers
import torch
import typer
from sklearn.neighbors import KernelDensity
from sklearn.neural_network import BernoulliRBM

from contractive.data import mnist
from contractive.evaluation import parzen
from contractive.evaluation.tangents import tangents
from contractive.jobs.hardware import processor
from contractive.models import cae, rbm
from contractive.models.file import Model
from contractive.models.stack import Layer, Stack
from contractive.numerics.products import fastest_type, product
from contractive.numerics.random import random_generator
from contractive.sampling.chains import collect, jacobian_chain
from contractive.settings.data import Data
from contractive.settings.stacks import CAE, RBM

PAPER, BATCH = (784, 1000), 128
UNTUNED = [(64, 100), (3072, 100), (64, 4000), (3072, 4000)]
# A child's peak memory starts at its parent's, so this small process in between reads it.
METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Row(NamedTuple):
    work: str
    ours: float  # seconds for the same amount of work, as are the next two
    peer: float | None = None
    limit: float | None = None

    def __str__(self) -> str:
        ratio = f"{self.peer / self.ours:,.1f}×" if self.peer else ""
        share = f"{self.limit / self.ours:.0%}" if self.limit else ""
        return (
            f"| {self.work} | {readable(self.ours)} | {readable(self.peer)} | {ratio} | {share} |"
        )


def readable(seconds: float | None) -> str:
    return "" if not seconds else f"{seconds:,.1f} s" if seconds >= 1 else f"{seconds * 1e3:.3g} ms"


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The fastest of a few runs, so that no one pays for a first call."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        if torch.cuda.is_initialized():
            torch.cuda.synchronize()
        times.append(time.perf_counter() - started)
    return min(times)


@cache
def multiplications_per_second(dtype: torch.dtype, device: str) -> float:
    square = torch.randn(size := 2048 if device == "cpu" else 8192, size, device=device).to(dtype)
    return size**3 / seconds(lambda: product(square, square), 8)


def random_stack(sizes: list[int], device: str) -> Stack:
    rows = [torch.rand(9, size, device=device) for size in sizes]
    generator = random_generator(0, "stack", device)
    return Stack([Layer.initial(a, b.shape[1], generator) for a, b in pairwise(rows)])


def training(inputs: int, units: int, device: str, updates: int) -> Iterator[Row]:
    """An update is five products: three through W, and two for its gradient."""
    rows = torch.rand(updates * BATCH, inputs, device=device).round()
    model = peers.CAE(inputs, units).to(device)
    optimiser = torch.optim.Adam(model.parameters(), fused=True)
    machine = BernoulliRBM(units, batch_size=BATCH, n_iter=1)
    rivals = {
        "CAE": (
            cae,
            partial(CAE, contraction=1),
            lambda dtype: peers.train(model, optimiser, rows, 1, BATCH, dtype=dtype),
        ),
        "RBM": (rbm, RBM, lambda dtype: machine.fit(rows.cpu().numpy())),
    }
    precisions = {torch.float32: "float32"} | {fastest_type(rows.device): "auto"}
    if (inputs, units) != PAPER:
        precisions = {fastest_type(rows.device): "auto"}
    for name, (learner, kind, peer) in rivals.items():
        for dtype, precision in precisions.items():
            theirs = seconds(partial(peer, dtype), 2) / updates
            settings = kind(units=units, updates=updates, learning_rate=1e-3, precision=precision)
            fit = partial(
                learner.fit, Stack([]), rows, rows[:2], settings, random_generator(0, "fit", device)
            )
            limit = 5 * BATCH * inputs * units / multiplications_per_second(dtype, device)
            work = f"{name} update, {inputs} × {units}, {str(dtype).removeprefix('torch.')}"
            yield Row(work, seconds(fit) / updates, theirs, limit)


def sampling(inputs: int, units: int, chains: int, device: str, steps: int) -> Row:
    stack, state = (
        random_stack([inputs, units, units], device),
        torch.rand(chains, inputs).to(device),
    )
    dtype = fastest_type(state.device)
    chain = jacobian_chain(
        stack.with_weight_type(dtype), state, 1.0, random_generator(0, "chain", device)
    )
    work = chains * (2 * inputs * units + 4 * units**2 + min(units**2, 2 * inputs * units))
    return Row(
        f"Two-layer step, {inputs} × {units}, {chains} chain{'s' * (chains > 1)}",
        seconds(lambda: collect(chain, steps)) / steps,
        seconds(lambda: peers.sample(stack.layers, state, 1.0, steps)) / steps,
        work / multiplications_per_second(dtype, device),
    )


def scoring(inputs: int, samples: int) -> Iterator[Row]:
    """A peer's search tries ten bandwidths on as many validation rows as ours uses."""
    drawn, test = torch.rand(samples, inputs), torch.rand(samples, inputs)
    valid, grid = torch.rand(parzen.VALIDATION_POINTS, inputs), np.logspace(-1, 0, 10)
    rate = multiplications_per_second(torch.float32, "cpu")
    search = seconds(lambda: parzen.best_bandwidth(drawn, valid))
    theirs = seconds(lambda: [peers.parzen(drawn, valid, width) for width in grid], 1)
    size = f"{samples:,} samples of {inputs}"
    yield Row(f"Parzen search, {size}", search, theirs, len(valid) * drawn.numel() / rate)
    if inputs == PAPER[0]:
        ours = search + seconds(lambda: parzen.log_likelihood(drawn, test, 0.2), 2)
        theirs += seconds(lambda: peers.parzen(drawn, test, 0.2), 1)
        points = len(valid) + len(test)
        yield Row(
            "The same, and the score of as many test examples",
            ours,
            theirs,
            points * drawn.numel() / rate,
        )
        density = KernelDensity(bandwidth=0.2, leaf_size=samples).fit(drawn)
        each = seconds(lambda: density.score(test[:50]), 1) / 50
        yield Row(
            "The same, against `KernelDensity` timed on 50 examples",
            ours,
            each * (len(grid) * len(valid) + len(test)),
        )


def finding_tangents(inputs: int, units: int, device: str) -> Row:
    stack, points = random_stack([inputs, units, units], device), torch.rand(32, inputs).to(device)
    generator = random_generator(0, "tangents", device)
    return Row(
        f"15 tangents at a point, {inputs} × {units}",
        seconds(lambda: tangents(stack, points, 15, generator)) / len(points),
        seconds(lambda: peers.tangents(stack.layers, points[:4], 15), 2) / 4,
    )


def racing(device: str) -> Row:
    """Our updates double until the validation loss is that of the authors' recipe, at λ = 1."""
    digits = mnist.read(Data(reader="mnist"))
    train, valid = (torch.from_numpy(rows).to(device) for rows in (digits.train, digits.valid))
    model = peers.CAE(*PAPER).to(device)
    recipe = torch.optim.SGD(model.parameters(), 0.1)
    theirs = seconds(lambda: peers.train(model, recipe, train, 1, batch_size=20, epochs=20), 1)
    goal = model(valid, 1).item()
    for doubling in count():
        settings = CAE(
            units=PAPER[1], contraction=1, updates=1000 * 2**doubling, learning_rate=8e-3
        )
        started = time.perf_counter()
        stack, _ = cae.fit(
            Stack([]), train, valid[:500], settings, random_generator(0, "fit", device)
        )
        ours = time.perf_counter() - started
        model.load_state_dict(stack.layers[0].tensors())
        if model(valid, 1).item() <= goal:
            break
    return Row(
        f"To the authors' validation loss, {goal:.1f}: {settings.updates:,} updates", ours, theirs
    )


def commands() -> Iterator[Row]:
    """With start-up, in processes of their own."""
    with tempfile.TemporaryDirectory() as folder:
        stack = random_stack([*PAPER, PAPER[1]], "cpu")
        Model(stack, [], [28, 28], {"low": 0, "span": 1}, step_size=1).save(Path(folder, "model"))
        for name, size in {
            "few": 100,
            "test": 10_000,
            "valid": 1000,
            "some": 10_000,
            "many": 100_000,
        }.items():
            np.save(Path(folder, name), torch.rand(size, PAPER[0]).numpy())
        lines = {
            "`--help`": "--help",
            "`sample`, 100 rows": "sample model -n 100 -o out.png",
            "`sample`, 10,000 rows": "sample model -n 10000 -o out.npy",
            "`parzen`, 100 samples": "parzen few.npy --test test.npy --valid valid.npy",
            "`parzen`, 10,000 samples": "parzen some.npy --test test.npy --valid valid.npy",
            "`parzen`, 100,000 samples": "parzen many.npy --test test.npy --valid valid.npy",
        }
        for name, line in lines.items():
            command = [sys.executable, "-c", METER, Path(sys.executable).with_name("contractive")]
            started = time.perf_counter()
            peak = int(subprocess.check_output([*command, *line.split()], cwd=folder).split()[-1])
            megabytes = peak / 2 ** (20 if sys.platform == "darwin" else 10)
            yield Row(f"{name}, in {megabytes:,.0f} MB", time.perf_counter() - started)


def rows(device: str, small: bool) -> Iterator[Row]:
    yield from training(*PAPER, device, 3 if small else 200)
    yield sampling(*PAPER, 1, device, 2 if small else 300)
    yield sampling(*PAPER, 100, device, 2 if small else 40)
    yield from scoring(PAPER[0], 100 if small else 10_000)
    yield finding_tangents(*PAPER, device)
    if small:
        return
    for inputs, units in UNTUNED:
        work = inputs * units
        yield from training(inputs, units, device, min(200, max(20, 10**8 // work)))
        yield sampling(inputs, units, 1, device, 300 if units < 1000 else 20)
    for inputs, units in UNTUNED[:2]:
        yield from scoring(inputs, 10_000)
        yield finding_tangents(inputs, units, device)
    yield from commands()
    yield racing(device)


def main(
    device: str = "cuda" if torch.cuda.is_available() else "cpu",
    small: Annotated[bool, typer.Option(help="Only check that the benchmark runs.")] = False,
) -> None:
    """Every library takes its threads from OMP_NUM_THREADS, which `make bench` sets."""
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    types = {torch.float32, fastest_type(torch.device(device))}
    rates = [f"{2e-9 * multiplications_per_second(t, device):,.0f} GFLOP/s in {t}" for t in types]
    name = torch.cuda.get_device_name() if device == "cuda" else processor()
    print(f"{name}, {torch.get_num_threads()} thread(s): {', '.join(sorted(rates))}.\n")
    print("| Work | Ours | Peer | Speed-up | Of the limit |\n|---|---|---|---|---|")
    for row in rows(device, small):
        print(row, flush=True)


if __name__ == "__main__":
    typer.run(main)
