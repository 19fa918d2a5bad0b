"""The choice among trials, and the search on chains whose best step size is known."""

import pytest
import torch
from judged_digits import digits, digits_scorer

from contractive.evaluation.step_search import Search, Trial, choose
from contractive.numerics.random import normal
from contractive.settings.sampling import ChainLength, StepSearch


@pytest.mark.parametrize(
    ("scores", "best", "acceptable"),
    [
        ([(0.3, 0.01), (0.2, 0.15), (0.1, 0.16)], 1, True),
        ([(0.9, 0.0), (0.2, 0.3), (0.3, 0.2)], 1, False),  # a frozen chain has no strays
        ([(0.9, 0.0), (0.7, 0.9)], 1, False),
        ([(0.6, 0.0), (0.7, 0.9)], 0, False),
    ],
)
def test_the_lowest_acceptable_distance_wins_or_else_the_lowest(scores, best, acceptable):
    trials = [Trial(1.0, 100, mean, mean, mean, strays, 0) for mean, strays in scores]
    assert choose(trials, 0.15, gaussian=0.5) is trials[best]
    assert trials[best].acceptable(0.15, gaussian=0.5) == acceptable


def search(fault, generator, unit_step=1.0, max_strays=1.0, least_step=0):
    """Of chains that draw real digits, and then apply `fault(digits, step sizes)`."""
    real = digits()[2].examples

    def start(states, step_sizes):
        while True:
            drawn = torch.randint(len(real), [len(states)], generator=generator, device="cpu")
            yield fault(real[drawn], step_sizes)

    length = ChainLength(samples=300, burn_in=5)
    settings = StepSearch(max_strays=max_strays, coarse=6, fine=3, chains=12)
    finder = Search(
        start, unit_step, digits_scorer(), 10.0, length, settings, generator, least_step
    )
    with torch.device("meta"):  # where any tensor that names no device would land, and fail
        return finder.run()


@pytest.mark.parametrize("best", [0.003, 0.2, 10])
def test_the_search_finds_the_best_step_inside_or_outside_its_first_grid(best, generator):
    trials, chosen = search(lambda x, sizes: x / (1 + (sizes / best).log().abs()), generator)
    assert 1 / 1.4 < chosen.step_size / best < 1.4
    sizes = [trial.step_size for trial in trials]
    assert min(sizes) < chosen.step_size < max(sizes)


def test_the_search_stops_on_a_plateau(generator):
    trials, _ = search(lambda x, _: 0 * x, generator)
    assert len(trials) == 6 + 3


@pytest.mark.parametrize("least_step", [0.25, 3])
def test_the_search_passes_over_sizes_that_the_least_step_makes_one_chain(least_step, generator):
    def fault(x, sizes):
        return x / (1 + (sizes.clamp(min=least_step) / 0.4).log().abs())

    trials, chosen = search(fault, generator, least_step=least_step)
    assert min(trial.step_size for trial in trials) > 0.15
    assert 1 / 1.3 < max(chosen.step_size, least_step) / max(0.4, least_step) < 1.3


def test_the_limit_on_strays_holds_back_the_step(generator):
    def fault(x, sizes):  # longer steps reach more classes, and stray more
        stuck = torch.rand(sizes.shape, generator=generator, device="cpu") > sizes
        junk = torch.rand(sizes.shape, generator=generator, device="cpu") < sizes / 4
        x = torch.where(stuck, digits()[0].examples[0], x)
        return x + 0.5 * junk * normal(x.shape, generator)

    (_, free), (_, held) = (search(fault, generator, max_strays=limit) for limit in (1, 0.1))
    assert held.strays <= 0.1 < free.strays
    assert held.frechet > free.frechet


def test_a_chain_without_a_step_size_is_one_trial(generator):
    trials, chosen = search(lambda x, sizes: x if sizes is None else 0 * x, generator, None)
    assert trials == [chosen]
    assert chosen.step_size is None
    assert chosen.frechet < 0.05


def test_chains_without_a_step_size_get_no_credit_for_each_others_modes(generator):
    real, labels = digits()[2]
    modes = torch.stack([real[labels == label][:30] for label in range(10)])

    def fault(x, _):  # each chain keeps to a class of its own
        return modes[: len(x), torch.randint(30, [], generator=generator, device="cpu")]

    assert search(fault, generator, None)[1].imbalance > 0.8
