"""Put prose, tables and figures into a chapter."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from io import BytesIO

import pandas as pd
from IPython.display import HTML, display
from PIL import Image

from contractive.report.names import display_name
from contractive.report.results import DatasetResults
from contractive.report.text import markdown

_STAND_IN = " The faces are FER2013's, whose numbers cannot be compared with TFD's."
_MILLISECONDS_PER_FRAME = 120
_MARKS = {
    "supported": "✓\u00a0supported",
    "contradicted": "✗\u00a0contradicted",
    "inconclusive": "?\u00a0inconclusive",
    "not tested": "not\u00a0tested",
}


def say(source: str) -> None:
    display(HTML(markdown(source)))


def table(
    rows: pd.DataFrame, caption: str, of: Iterable[DatasetResults], label: str = "", kind: str = ""
) -> None:
    """`label` is the paper's own number for it. Any other table is numbered in the page."""
    body = rows.to_html(index=False, border=0, na_rep="", classes=kind or None)
    legend = _caption(caption, of, label, "Table")
    display(HTML(f'<figure>{legend}<div class="scroll">{body}</div></figure>'))


def verdicts(claims: pd.DataFrame, datasets: list[DatasetResults], caption: str) -> None:
    """A claim to a row and a data set to a column."""
    grid = claims.assign(Claim=_numbered(claims), verdict=_marked(claims))
    grid = grid.pivot_table("verdict", "Claim", "dataset", "first", sort=False)
    grid.columns = _titles(grid.columns, datasets)
    table(grid.reset_index(), caption, datasets, kind="prose")


def evidence(data: DatasetResults, caption: str) -> None:
    """For the paper's claims, by their numbers."""
    claims = data.table("claims", chapter="paper")
    rows = {
        "Claim": _numbers(claims),
        "Verdict": _marked(claims),
        "Evidence": claims["evidence"],
    }
    table(pd.DataFrame(rows), caption, [data], kind="prose")


def findings(
    claims: pd.DataFrame, datasets: list[DatasetResults], caption: str, *, evidence: bool = True
) -> None:
    """A row for each claim and data set that tests it."""
    rows = {
        "Claim": _numbered(claims),
        "Data": _titles(claims["dataset"], datasets),
        "Verdict": _marked(claims),
    }
    rows |= {"Evidence": claims["evidence"]} if evidence else {}
    table(pd.DataFrame(rows), caption, datasets, kind="prose")


def _marked(claims: pd.DataFrame) -> pd.Series:
    marks = claims["verdict"].map(_MARKS)
    return marks.mask(claims["seeds"] == 1, marks + " (provisional)")


def _numbers(claims: pd.DataFrame) -> pd.Series:
    return claims["claim"].astype(str) + claims["part"].astype("string").fillna("")


def _numbered(claims: pd.DataFrame) -> pd.Series:
    return _numbers(claims) + ". " + claims["statement"]


def _titles(names: Iterable[str], datasets: list[DatasetResults]) -> list[str]:
    titles = {
        data.name: data.title + " (a stand-in)" * (data.facts["reader"] == "fer2013")
        for data in datasets
    }
    return [titles.get(name, display_name(name)) for name in names]


def figure(
    panels: Iterable[str], caption: str, of: Iterable[DatasetResults], label: str = ""
) -> None:
    legend = _caption(caption, of, label, "Figure")
    display(HTML(f'<figure><div class="panels">{"".join(panels)}</div>{legend}</figure>'))


def picture(frames: Image.Image | Sequence[Image.Image], title: str) -> str:
    """A panel that holds an image or, given several, an animation."""
    first, *rest = [frames] if isinstance(frames, Image.Image) else frames
    buffer = BytesIO()
    first.save(
        buffer, "png", save_all=bool(rest), append_images=rest, duration=_MILLISECONDS_PER_FRAME
    )
    return (
        f'<div class="picture"><span>{escape(title)}</span>{image(buffer.getvalue(), title)}</div>'
    )


def row(panels: Iterable[str], title: str) -> str:
    return f'<div class="row"><span>{escape(title)}</span>{"".join(panels)}</div>'


def image(png: bytes, description: str) -> str:
    return f'<img alt="{escape(description)}" src="data:image/png;base64,{base64.b64encode(png).decode()}">'


def key(marks: Mapping[str, tuple[str, str]]) -> str:
    """One legend for all the panels of a figure, from each name's symbol and colour."""
    items = (
        f'<span><b style="color:{c}">{s}</b> {escape(name)}</span>'
        for name, (s, c) in marks.items()
    )
    return f'<div class="key">{"".join(items)}</div>'


def _caption(source: str, datasets: Iterable[DatasetResults], label: str, kind: str) -> str:
    if any(data.facts["reader"] == "fer2013" for data in datasets):
        source += _STAND_IN
    heading = f"<b>{label}.</b>" if label else f'<b data-kind="{kind}"></b>'
    return f"<figcaption>{markdown(f'{heading} {source}')}</figcaption>"
