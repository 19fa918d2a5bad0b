"""Tables 1, 2 and 3 as means over training seeds."""

import pandas as pd

# Each table's measure, and the columns that name one of its rows within a data set.
HEADLINES = {
    "parzen": ("log_likelihood", ["sampler"]),
    "sensitivity": ("sensitivity", ["model"]),
    "classification": ("error", ["model", "fold"]),
}


def _shared(values: pd.Series) -> object:
    return values.iloc[0] if values.nunique() == 1 else None


_NOT_MEANS = {"too_many_strays": "any", "acceptable": "all"} | dict.fromkeys(
    ["samples", "rows", "strength", "learning_rate", "dropout", "cost"], _shared
)


def average(name: str, rows: pd.DataFrame) -> pd.DataFrame:
    """`seed_deviation` is the measure's standard deviation over seeds, and `seeds` their count."""
    measure, keys = HEADLINES[name]
    groups = rows.groupby(["dataset", *keys], sort=False)
    columns = rows.columns.drop(["dataset", "seed", *keys], errors="ignore")
    means = groups.agg({column: _NOT_MEANS.get(column, "mean") for column in columns})
    return means.assign(seed_deviation=groups[measure].std(), seeds=groups.size()).reset_index()
