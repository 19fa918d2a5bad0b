"""Lay the rules of a run out from left to right, for the page to draw."""

from collections import defaultdict
from collections.abc import Mapping
from graphlib import TopologicalSorter
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

Node = tuple[int, str]  # a column and a rule: the rule itself, or a lane that leads to it
Place = tuple[int, float]  # a column, and a row counted from the middle
_SWEEPS = 4


class Layout(NamedTuple):
    places: dict[str, Place]
    links: list[tuple[Place, Place]]  # between neighbouring columns
    lanes: list[Place]  # where a link passes through a column


def lay_out(needs: Mapping[str, set[str]]) -> Layout:
    """`needs` has the other rules that each reads from. A link that a longer path implies is left out."""
    ancestors: dict[str, set[str]] = {}
    columns: dict[str, int] = {}
    links: set[tuple[Node, Node]] = set()
    for rule in TopologicalSorter(needs).static_order():
        implied = {far for near in needs[rule] for far in ancestors[near]}
        ancestors[rule] = implied | needs[rule]
        columns[rule] = 1 + max((columns[near] for near in needs[rule]), default=-1)
        for near in needs[rule] - implied:
            lane = [(column + 1, rule) for column in range(columns[near], columns[rule])]
            links.update(pairwise([(columns[near], near), *lane]))

    rules = {(column, rule) for rule, column in columns.items()}
    places = _untangle(rules | {end for _, end in links}, links)
    return Layout(
        {node[1]: places[node] for node in sorted(rules)},
        sorted((places[start], places[end]) for start, end in links),
        sorted(places[node] for node in places.keys() - rules),
    )


def _untangle(nodes: set[Node], links: set[tuple[Node, Node]]) -> dict[Node, Place]:
    """Sort each column by the mean row of its nodes' neighbours, so that few links cross."""
    neighbours = defaultdict(list)
    for start, end in links:
        neighbours[start].append(end)
        neighbours[end].append(start)
    rows: dict[Node, float] = {}
    for column in sorted({column for column, _ in nodes}) * _SWEEPS:
        order = sorted(
            (fmean([rows[near] for near in neighbours[node] if near in rows] or [0]), node)
            for node in nodes
            if node[0] == column
        )
        rows |= {node: row - (len(order) - 1) / 2 for row, (_, node) in enumerate(order)}
    return {node: (node[0], row) for node, row in rows.items()}
