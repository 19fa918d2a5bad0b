"""Independent draws, in the form of a chain."""

from collections.abc import Callable, Iterator

from torch import Tensor

_BATCH = 250


def draws(sample: Callable[[int], Tensor], chains: int) -> Iterator[Tensor]:
    """States (chains, d). They are drawn many at a time, which is far faster than one by one."""
    while True:
        yield from sample(chains * max(1, _BATCH // chains)).split(chains)
