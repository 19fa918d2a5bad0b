"""Verdicts at a glance, each linked to its evidence, which links to its figure and back."""

from html import escape

import pandas as pd

from contractive.report import show
from contractive.report.names import display_name
from contractive.report.text import as_csv, download, listing, literal

_MARKS = {"supported": "✓", "contradicted": "✗", "inconclusive": "?", "not tested": ""}
_STAND_INS = {"fer2013", "reuters"}
# The key of each exhibit, and the claims that it bears on.
_EXHIBITS = {
    "convergence": [1],
    "parzen": [2, 4, 5],
    "mixing": [3],
    "sensitivity": [6],
    "classification": [7],
    "ranks": [8],
    "features": [9, 10, 11, 12, 13],
    "errors-all": [14, 15, 16, 25, 26],
    "errors-few": [17, 18, 27],
    "expansion": [19],
    "score": [20],
    "langevin": [21, 22],
    "denoising-chains": [23, 24],
    "invariance-cost": [28],
    "stationary": [29, 30, 32],
    "consistency": [31],
    "extrema": [33],
}


def summary(claims: pd.DataFrame, datasets: show.Datasets) -> None:
    """The claims in words, grouped by what became of them."""
    groups: dict[str, list[str]] = {"These claims reproduced": [], "These did not": []}
    tested = _numbered(claims[claims["verdict"] != "not tested"])
    for (_, statement), rows in tested.groupby(["number", "statement"], sort=False):
        for heading, verdict in zip(groups, _MARKS, strict=False):
            if names := rows.loc[rows["verdict"] == verdict, "dataset"].tolist():
                where = listing([literal(_title(name, datasets)) for name in names])
                groups[heading].append(f"“{literal(statement[:-1])}”, on {where}.")
    lines = [f"- **{heading}.** {' '.join(found)}" for heading, found in groups.items() if found]
    counts = tested["verdict"].value_counts()
    undecided = counts.get("inconclusive", 0)
    provisional = " All are provisional, since they rest on one training seed." * bool(
        (tested["seeds"] == 1).all()
    )
    lines.append(f"- **{undecided} of the {len(tested)} verdicts are undecided.**{provisional}")
    show.say("\n".join(lines))


def grid(claims: pd.DataFrame, datasets: show.Datasets, place: str, *, columns: bool) -> None:
    """A row for each claim, with a column for each data set or else with all in one."""
    claims = _numbered(claims)
    names = list(claims["dataset"].unique())
    headings = [_title(name, datasets) for name in names] if columns else ["Verdict"]
    rows = []
    for (number, statement), own in claims.groupby(["number", "statement"], sort=False):
        links = {
            row["dataset"]: f'<a href="#{_place(row)}">{_badge(row)}</a>'
            for _, row in own.iterrows()
        }
        cells = [links.get(name, "") for name in names]
        if not columns:
            cells = ["<br>".join(f"{links[n]} {escape(_title(n, datasets))}" for n in links)]
        cells = [escape(f"{number}. {statement}"), *cells]
        rows.append("<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>")
    head = "".join(f"<th>{escape(name)}</th>" for name in ["Claim", *headings])
    address = download(as_csv(claims), "text/csv")
    stand_in = any(own.name in names and own.facts["reader"] in _STAND_INS for own in datasets)
    note = " † is a public stand-in for data that is not public." * stand_in
    show.html(
        f'<figure id="{place}"><figcaption><p>Each verdict is computed from this run\'s results, and '
        f'links to its evidence.{note} <a download="claims.csv" href="{address}">CSV</a></p></figcaption>'
        f'<table class="prose"><thead><tr>{head}</tr></thead><tbody>{"".join(rows)}</tbody></table></figure>'
    )


def evidence(claims: pd.DataFrame, datasets: show.Datasets, back: str) -> None:
    """Folded under each claim, each data set's verdict with its intervals in brackets."""
    for (number, statement), own in _numbered(claims).groupby(["number", "statement"], sort=False):
        entries = []
        for _, row in own.iterrows():
            key = next(key for key, served in _EXHIBITS.items() if row["claim"] in served)
            places = f"{show.anchor(key, row['dataset'])} {key}" * (row["verdict"] != "not tested")
            entries.append(
                f'<p id="{_place(row)}">{_badge(row)} <b>{escape(_title(row["dataset"], datasets))}.</b> '
                f'{escape(row["evidence"])} <a data-to="{places}" data-back="#{back}"></a> '
                f'<a class="back" href="#{back}">↑ Verdicts</a></p>'
            )
        title = f"<summary>{number}. {escape(statement)}</summary>"
        show.html(f"<details>{title}<article>{''.join(entries)}</article></details>")


def _numbered(claims: pd.DataFrame) -> pd.DataFrame:
    return claims.assign(
        number=claims["claim"].astype(str) + claims["part"].astype("string").fillna("")
    )


def _place(row: pd.Series) -> str:
    return show.anchor(f"claim-{row['number']}", row["dataset"])


def _badge(row: pd.Series) -> str:
    verdict = row["verdict"]
    text = f"{_MARKS[verdict]} {verdict}".strip().replace(" ", "\u00a0")
    return f'<span class="verdict {verdict.replace(" ", "-")}">{text}{" (provisional)" * (row["seeds"] == 1)}</span>'


def _title(name: str, datasets: show.Datasets) -> str:
    for data in datasets:
        if data.name == name:
            return data.title + "†" * (data.facts["reader"] in _STAND_INS)
    return display_name(name)
