"""`contractive compare`, and the layout of the report's graph."""

import pandas as pd
import pytest

from contractive.errors import UserError
from contractive.report.comparison import compare
from contractive.report.graph import lay_out


def study(folder, paper, seeds=()):
    columns = ["dataset", "sampler", "log_likelihood", "seed"]
    for scope, rows in {"tables": paper, "extended/tables": seeds}.items():
        if rows:
            (folder / scope).mkdir(parents=True)
            pd.DataFrame(rows, columns=columns[: len(rows[0])]).to_csv(
                folder / scope / "parzen.csv", index=False
            )
    return folder


@pytest.fixture
def published(tmp_path):
    seeds = [("mnist", "cae2", score, seed) for seed, score in enumerate([190, 200, 210])]
    return study(tmp_path / "published", [("mnist", "cae2", 190), ("faces", "cae2", 1000)], seeds)


@pytest.mark.parametrize(
    ("digits", "faces", "verdicts"),
    [
        (229, 1000, ["agrees", "agrees"]),
        (231, 1001, ["one seed", "differs"]),
        (169, 1000, ["agrees", "differs"]),
    ],
)
def test_a_score_agrees_within_three_deviations_of_the_seeds(
    digits, faces, verdicts, published, tmp_path
):
    own = study(
        tmp_path / "own", [("mnist", "cae2", digits), ("faces", "cae2", faces), ("mine", "cae2", 0)]
    )
    assert compare(own, published)["verdict"].tolist() == verdicts


def test_nothing_to_compare_is_not_agreement(published, tmp_path):
    with pytest.raises(UserError, match="run the study first"):
        compare(tmp_path / "absent", published)
    with pytest.raises(UserError, match="no data set in common"):
        compare(study(tmp_path / "own", [("mine", "cae2", 0)]), published)


def test_the_graph_runs_left_to_right_and_gives_a_long_link_a_lane():
    needs = {"a": set(), "b": {"a"}, "c": {"b"}, "d": {"a"}, "e": {"a", "c", "d"}}
    places, links, (lane,) = lay_out(needs)
    a, b, c, d, e = (places[rule] for rule in "abcde")
    assert [column for column, _ in (a, b, c, d, e, lane)] == [0, 1, 2, 1, 3, 2]
    assert set(links) == {(a, b), (b, c), (c, e), (a, d), (d, lane), (lane, e)}
    assert (b[1] < d[1]) == (c[1] < lane[1])  # no two links cross
