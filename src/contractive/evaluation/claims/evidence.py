"""The result tables, as a claim reads them."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from contractive.evaluation.claims.verdicts import Finding, Interval, Verdict, agreed, all_of
from contractive.evaluation.uncertainty import Estimate
from contractive.report.names import display_name
from contractive.settings.study import Verdicts

Tables = Mapping[str, pd.DataFrame]
Pairs = list[tuple[str, str]]
_STAND_INS = {
    "fer2013": " These faces only stand in for TFD's.",
    "reuters": " These articles only stand in for RCV1's.",
}


class NotRunError(Exception):
    """The study lacks a result that the claim needs, or the claim does not apply."""


@dataclass(frozen=True)
class Evidence:
    """The tables' rows for one data set."""

    tables: Tables
    dataset: str
    rules: Verdicts

    def rows(self, table: str, **wanted: object) -> pd.DataFrame:
        rows = self.tables[table]
        if self.dataset == "tfd" and "tfd" not in set(self.tables["datasets"]["dataset"]):
            raise NotRunError("It is not public, and is not among this study's data sets.")
        for column, value in {"dataset": self.dataset, **wanted}.items():
            rows = rows[rows[column] == value]
            if rows.empty:
                raise NotRunError(
                    f"The study has no {table} result for {display_name(str(value))}."
                )
        return rows if "seed" in rows else rows.assign(seed=0)

    def chains(self, table: str, column: str, sampler: str, **wanted: object) -> pd.Series:
        """A measure of each seed's chain of Table 1 or, with one seed, of all its single chains."""
        wanted = wanted or {"protocol": "one chain"}
        rows = self.rows(table, sampler=sampler, **wanted)
        rows = rows[rows["chain"] == 0] if rows["seed"].nunique() > 1 else rows
        return rows.set_index(["seed", "chain"])[column]

    def parzen(self, sampler: str) -> pd.Series:
        return self.chains("chains", "log_likelihood", sampler)

    def distance(self, sampler: str) -> pd.Series:
        return self.chains("quality", "frechet", sampler)

    def mean(self, values: pd.Series, units: str) -> Interval:
        return Interval.over(values, units, self.rules.confidence)

    def paired(self, rows: pd.DataFrame, mean: str, size: str, units: str) -> Interval:
        """From each seed's row, which has a mean over `units` and its standard error."""
        if len(rows) > 1:
            return self.mean(rows.set_index("seed")[mean], "seeds")
        centre, error, count = rows[[mean, "standard_error", size]].iloc[0]
        return Interval.around(Estimate(centre, error, int(count)), units, self.rules.confidence)

    def gaps(
        self, measure: Callable[[str], pd.Series], pairs: Pairs, units: str
    ) -> dict[str, Interval]:
        """Over the repeats that both of a pair have."""
        return {
            gap_name(a, b): self.mean((measure(a) - measure(b)).dropna(), units) for a, b in pairs
        }

    def no_better_than_gaussian(self, *samplers: str) -> list[str]:
        """Those whose chain of Table 1 fails, on any seed, to beat the Gaussian's mean distance."""
        gaussian = self.distance("gaussian")
        return [name for name in samplers if (self.distance(name) - gaussian).max() >= 0]

    def on_samples(self, found: Finding, *samplers: str) -> Finding:
        """A finding about these samplers, which names any that a Gaussian beats."""
        if failing := "; ".join(map(display_name, self.no_better_than_gaussian(*samplers))):
            note = f" On some seed, these are no nearer to the data than a Gaussian is: {failing}."
            return found._replace(evidence=found.evidence + note)
        return found


Test = Callable[[Evidence], Finding]


def gap_name(first: str, second: str) -> str:
    return f"{display_name(first)} − {display_name(second)}"


def finding(
    quantity: str, intervals: Mapping[str, Interval], low: float = 0, high: float = math.inf
) -> Finding:
    """Whether every interval lies between `low` and `high`: by default, whether each is positive."""
    listed = "; ".join(f"{name} = {interval}" for name, interval in intervals.items())
    verdict = all_of(interval.within(low, high) for interval in intervals.values())
    fewest = min(intervals.values(), key=lambda interval: interval.seeds)
    return Finding(verdict, f"{quantity}: {listed} ({fewest.units}).", fewest.seeds)


def joined(
    findings: list[Finding], rule: Callable[[Iterable[Verdict]], Verdict] = agreed
) -> Finding:
    verdicts, texts, seeds = zip(*findings, strict=True)
    return Finding(rule(verdicts), " ".join(texts), min(seeds))


def verdict_rows(
    test: Test, tables: Tables, datasets: Iterable[str], rules: Verdicts
) -> Iterator[dict[str, Any]]:
    facts = tables["datasets"]
    readers = dict(zip(facts["dataset"], facts["reader"], strict=True))
    for dataset in dict.fromkeys(datasets):
        try:
            verdict, text, seeds = test(Evidence(tables, dataset, rules))
            text = "Provisional, from one training seed. " * (seeds == 1) + text
            text += _STAND_INS.get(readers.get(dataset, ""), "")
        except NotRunError as missing:
            verdict, text, seeds = Verdict.NOT_TESTED, str(missing), 0
        yield {"dataset": dataset, "verdict": verdict, "evidence": text, "seeds": seeds}
