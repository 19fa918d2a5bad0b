"""Train each chain's model on a known density, and set its stationary distribution beside that."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import torch
from torch import Generator, Tensor

from contractive.models import cae
from contractive.models.stack import Stack
from contractive.numerics.random import subsample, uniform
from contractive.plane import denoiser
from contractive.plane.densities import WIDTH, Density
from contractive.plane.kernels import Grid, stationary
from contractive.sampling import calibration, chains
from contractive.sampling.langevin import langevin_chain
from contractive.settings.lecture import Plane
from contractive.settings.stacks import Calibration

_ON_MANIFOLD = 2.5 * WIDTH
_CHAINS, _STEPS = 1000, 300
_FLAT = 0.1  # of the score's root mean square: under this, a point counts as an extremum

Row = dict[str, Any]


@dataclass(frozen=True)
class Candidate:
    chain: str
    step: float
    kernel: Callable[[], Tensor]
    start: Callable[[Tensor], chains.Chain]


def total_variation(first: Tensor, second: Tensor) -> float:
    return float((first - second).abs().sum() / 2)


def _reach(kind: str, stack: Stack, x: Tensor, generator: Generator) -> float:
    """How far a small step's noise moves each coordinate of x, in root mean square, for each unit of σ."""
    small = chains.step_size_for(1e-3, kind, stack, x)
    moved = next(chains.start(kind, stack, x, small, generator))
    return float((moved - stack.decode(stack.encode(x))).square().mean().sqrt()) / small


class Survey:
    def __init__(self, density: Density, settings: Plane, generator: Generator) -> None:
        self.density, self.settings, self.generator = density, settings, generator
        self.grid, self.x = Grid(settings.side), density.draw(settings.examples, generator)
        self.truth = density.log_density(self.grid.cells).softmax(0)
        self.denoisers = {
            noise: denoiser.fit(self.x, noise, settings.denoiser, generator)
            for noise in sorted(settings.noises)
        }

    def chains(self) -> tuple[list[Row], dict[str, Tensor]]:
        """A row for each chain and step size, and each chain's best distribution, (side, side)."""
        rows, shown = [], {"data": self.truth}
        best: dict[str, tuple[Row, Candidate]] = {}
        for candidate in self._candidates():
            found, gap = stationary(candidate.kernel())
            row = {"chain": candidate.chain, "step": candidate.step, "gap": gap} | self._measures(
                found
            )
            rows.append(row)
            rival = best.get(candidate.chain)
            if not rival or row["total_variation"] < rival[0]["total_variation"]:
                best[candidate.chain], shown[candidate.chain] = (row, candidate), found
        for row, candidate in best.values():
            row |= {"best": True, "simulated": self._simulate(candidate, shown[candidate.chain])}
        pictures = {name: own.view(self.grid.side, -1).float() for name, own in shown.items()}
        return [{"best": False} | row for row in rows], pictures

    def consistency(self) -> list[Row]:
        """The denoising chain's distance from the data, as longer training improves its denoiser."""
        noise, rows = max(self.denoisers), []
        held_out = self.density.draw(self.settings.examples, self.generator)
        for updates in [*sorted(self.settings.shorter_trainings), None]:
            model, settings = self.denoisers[noise], self.settings.denoiser
            if updates:
                settings = settings.model_copy(update={"updates": updates})
                model = denoiser.fit(self.x, noise, settings, self.generator)
            loss = float(model.loss(held_out, self.generator))
            measures = self._measures(stationary(self._denoising(model))[0])
            rows.append({"updates": settings.updates, "loss": loss} | measures)
        return rows

    def extrema(self) -> list[Row]:
        """‖r(x) - x‖ where the noisy density is at a maximum or a minimum, over its mean nearby.

        Troughs and saddles count as minima if the Laplacian is positive. Far from the data, where
        the denoiser has seen nothing, no point counts.
        """
        noise, points = max(self.denoisers), Grid(300).cells
        logs = torch.cat([self.density.log_density(own, noise) for own in points.split(5000)])
        logs = logs.view(300, 300)
        down, across = torch.gradient(logs)
        laplacian = (torch.gradient(down)[0] + torch.gradient(across)[1]).flatten()
        steepness, seen = down.hypot(across).flatten(), (logs > logs.max() - 7).flatten()
        flat = seen & (steepness < _FLAT * steepness[seen].square().mean().sqrt())
        errors = (self.denoisers[noise].reconstruct(points.float()) - points).norm(dim=1)
        kinds = {"maxima": flat & (laplacian < 0), "minima": flat & (laplacian > 0)}
        return [
            {
                "kind": kind,
                "points": int(own.sum()),
                "error": float(errors[own].mean() / errors[seen].mean()),
            }
            for kind, own in kinds.items()
            if own.any()
        ]

    def _candidates(self) -> Iterator[Candidate]:
        settings, generator, some = self.settings, self.generator, subsample(self.x, 500)
        plain, size = min(map(self._auto_encoder, settings.contractions), key=self._distance)
        length = size / plain.unit_step(some)
        refit = Calibration(below="", step_length=length, **settings.calibration.model_dump())
        refitted, _ = calibration.fit(plain, self.x, some, refit, generator)
        for name, stack in {"jacobian": plain, "isotropic": plain, "calibrated": refitted}.items():
            kind = "isotropic" if name == "isotropic" else "jacobian"
            for length in settings.step_lengths:
                size = length / _reach(kind, stack, some, generator)
                kernel = partial(
                    self.grid.auto_encoder, stack.layers[0], size, isotropic=kind == "isotropic"
                )
                start = partial(chains.start, kind, stack, step_size=size, generator=generator)
                yield Candidate(name, length, kernel, start)
        for noise, model in self.denoisers.items():
            start = partial(model.chain, generator=generator)
            yield Candidate("denoising", noise, partial(self._denoising, model), start)
        score = self.denoisers[min(self.denoisers)].score
        for name, points in {"langevin": 0, "metropolis": 3}.items():
            for size in settings.langevin_steps:
                kernel = partial(self.grid.langevin, score, size, corrected=bool(points))
                start = partial(
                    langevin_chain, score, step_size=size, points=points, generator=generator
                )
                yield Candidate(name, size, kernel, start)

    def _auto_encoder(self, contraction: float) -> tuple[Stack, float]:
        """A CAE with this λ, and the σ of a step as long as the data is wide."""
        settings = self.settings.cae.model_copy(update={"contraction": contraction})
        some = subsample(self.x, 500)
        stack, _ = cae.fit(Stack([]), self.x, some, settings, self.generator)
        return stack, WIDTH / _reach("jacobian", stack, some, self.generator)

    def _distance(self, trial: tuple[Stack, float]) -> float:
        kernel = self.grid.auto_encoder(trial[0].layers[0], trial[1], isotropic=False)
        return total_variation(stationary(kernel)[0], self.truth)

    def _denoising(self, model: denoiser.Denoiser) -> Tensor:
        means, factors = model.conditional(self.grid.cells.float())
        return self.grid.denoising(model.noise, self.grid.gaussian(means, factors @ factors.mT))

    def _measures(self, found: Tensor) -> Row:
        distances, sections = self.density.locate(self.grid.cells)
        return {
            "total_variation": total_variation(found, self.truth),
            "along": total_variation(sections.bincount(found), sections.bincount(self.truth)),
            "off_manifold": float(found[distances > _ON_MANIFOLD].sum()),
        }

    def _simulate(self, candidate: Candidate, found: Tensor) -> float:
        """How far the real chain's later states end from `found`, when it starts from that."""
        cells = torch.multinomial(found, _CHAINS, replacement=True, generator=self.generator)
        offsets = (uniform((_CHAINS, 2), self.generator) - 0.5) / self.grid.side
        chain = candidate.start(self.grid.cells[cells].float() + offsets)
        states = torch.cat(list(islice(chain, _STEPS // 3, _STEPS)))
        return total_variation(self.grid.histogram(states), found)
