"""The README's headline table, against the published run and the figures quoted from papers."""

import re

import pandas as pd
from support import PUBLISHED, ROOT

SAMPLERS = ["cae1", "cae2", "dbn2", "cae2_calibrated", "training"]


def column(number):
    table = (ROOT / "README.md").read_text().partition("| MNIST |")[2].partition("\n\n")[0]
    return [re.split(r" ?\| ?", row)[number] for row in table.splitlines()[2:]]


def mnist(path):
    return pd.read_csv(path).query("dataset == 'mnist'")


def spreads(rows, measure, spec):
    groups = [rows.loc[rows["sampler"] == name, measure] for name in SAMPLERS]
    return [f"{own.mean():{spec}} ± {own.std():{spec}}" for own in groups]


def test_the_quoted_column():
    quoted = mnist(ROOT / "workflow/report/published.csv").query("table == 'parzen'")
    values = quoted.set_index("model")["value"]
    assert column(3) == [f"{values[name]:.0f}" if name in values else "" for name in SAMPLERS]


def test_our_columns():
    assert column(2) == spreads(
        mnist(PUBLISHED / "tables/seeds/parzen.csv"), "log_likelihood", ".0f"
    )
    quality = mnist(PUBLISHED / "tables/quality.csv").query(
        "protocol == 'one chain' and chain == 0"
    )
    assert column(4) == spreads(quality, "frechet", ".3f")
