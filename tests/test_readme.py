"""The README's headline table, against the published run and the figures quoted from papers."""

import re

import pandas as pd
from support import PUBLISHED, ROOT


def column(number):
    table = (ROOT / "README.md").read_text().partition("| MNIST |")[2].partition("\n\n")[0]
    return [re.split(r" ?\| ?", row)[number] for row in table.splitlines()[2:]]


def headline(parzen, sensitivity, errors):
    """`parzen` maps a sampler to its score and error, and the others a model to its value."""
    samplers = ["cae2", "dbn2", "cae2_calibrated", "training"]
    return [
        *("{:.1f} ± {:.1f}".format(*parzen[name]) if name in parzen else "" for name in samplers),
        f"{sensitivity['cae2p'] / sensitivity['cae2']:.2f}",
        *(f"{errors[name]:.2f}%" for name in ("cae", "mtc")),
    ]


def mnist(path, index):
    return pd.read_csv(path, index_col=index).query("dataset == 'mnist'")


def test_the_quoted_column():
    quoted = mnist(ROOT / "workflow/report/published.csv", ["table", "model"]).sort_index()
    assert column(3) == headline(
        quoted.loc["parzen", ["value", "error"]].T.to_dict("list"),
        quoted.loc["sensitivity", "value"],
        quoted.query("labels == 'all'").loc["tangent_classifier", "value"],
    )


def test_our_column():
    scores = mnist(PUBLISHED / "tables/parzen.csv", "sampler")
    errors = mnist(PUBLISHED / "extended/tables/tangent_classifier.csv", "model")
    assert column(2) == headline(
        scores[["log_likelihood", "standard_error"]].T.to_dict("list"),
        mnist(PUBLISHED / "tables/sensitivity.csv", "model")["sensitivity"],
        errors.query("labels == labels.max()")["error"],
    )
