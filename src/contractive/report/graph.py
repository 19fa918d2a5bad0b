"""Lay the rules of a run out from left to right, for the page to draw."""

from collections.abc import Mapping
from graphlib import TopologicalSorter
from itertools import groupby
from statistics import fmean
from typing import NamedTuple


class Layout(NamedTuple):
    places: dict[str, tuple[int, int]]  # each rule's column, and its row from the middle
    arrows: list[tuple[str, str]]


def lay_out(needs: Mapping[str, set[str]]) -> Layout:
    """`needs` has the other rules that each reads from. An arrow that a longer path implies is left out."""
    ancestors: dict[str, set[str]] = {}
    columns: dict[str, int] = {}
    direct: dict[str, set[str]] = {}
    for rule in TopologicalSorter(needs).static_order():
        implied = {far for near in needs[rule] for far in ancestors[near]}
        ancestors[rule], direct[rule] = implied | needs[rule], needs[rule] - implied
        columns[rule] = 1 + max((columns[near] for near in needs[rule]), default=-1)

    places: dict[str, tuple[int, int]] = {}
    for column, rules in groupby(
        sorted(sorted(columns), key=columns.__getitem__), columns.__getitem__
    ):
        # Near the rules that it reads from, so that few arrows cross.
        order = sorted(
            rules, key=lambda rule: fmean([places[near][1] for near in direct[rule]] or [0])
        )
        places |= {rule: (column, row - (len(order) - 1) // 2) for row, rule in enumerate(order)}
    return Layout(places, sorted((near, rule) for rule in direct for near in direct[rule]))
