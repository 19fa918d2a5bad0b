"""The result tables, as a claim reads them."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from contractive.evaluation.claims.verdicts import Finding, Interval, Verdict, all_of
from contractive.report.names import display_name
from contractive.settings.study import Verdicts

Tables = Mapping[str, pd.DataFrame]
Pairs = list[tuple[str, str]]


class NotRunError(Exception):
    """The study lacks a result that the claim needs."""


@dataclass(frozen=True)
class Evidence:
    """The tables' rows for one data set."""

    tables: Tables
    dataset: str
    rules: Verdicts

    def rows(self, table: str, **wanted: object) -> pd.DataFrame:
        rows = self.tables[table]
        for column, value in {"dataset": self.dataset, **wanted}.items():
            rows = rows[rows[column] == value]
            if rows.empty:
                raise NotRunError(
                    f"The study has no {table} result for {display_name(str(value))}."
                )
        return rows if "seed" in rows else rows.assign(seed=0)

    def mean(self, values: pd.Series, units: str) -> Interval:
        return Interval.over(values, units, self.rules.confidence)

    def gaps(
        self, measure: Callable[[str], pd.Series], pairs: Pairs, units: str
    ) -> dict[str, Interval]:
        """Over the repeats that both of a pair have."""
        return {
            gap_name(a, b): self.mean((measure(a) - measure(b)).dropna(), units) for a, b in pairs
        }

    def parzen(self, sampler: str) -> pd.Series:
        rows = self.rows("chains", sampler=sampler, protocol="one chain")
        return rows.set_index(["seed", "chain"])["log_likelihood"]


Test = Callable[[Evidence], Finding]


def gap_name(first: str, second: str) -> str:
    return f"{display_name(first)} − {display_name(second)}"


def finding(
    quantity: str, intervals: Mapping[str, Interval], low: float = 0, high: float = math.inf
) -> Finding:
    """Whether every interval lies between `low` and `high`: by default, whether each is positive."""
    listed = "; ".join(f"{name} = {interval}" for name, interval in intervals.items())
    verdict = all_of(interval.within(low, high) for interval in intervals.values())
    return Finding(verdict, f"{quantity}: {listed} ({next(iter(intervals.values())).units}).")


def verdict_rows(
    test: Test, tables: Tables, datasets: Iterable[str], rules: Verdicts
) -> Iterator[dict[str, Any]]:
    for dataset in dict.fromkeys(datasets):
        try:
            found = test(Evidence(tables, dataset, rules))
        except NotRunError as missing:
            found = Finding(Verdict.NOT_TESTED, str(missing))
        yield {"dataset": dataset, **found._asdict()}
