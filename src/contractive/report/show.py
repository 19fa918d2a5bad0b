"""Put prose, tables and figures into a chapter."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from io import BytesIO
from urllib.parse import quote

import numpy as np
import pandas as pd
from IPython.display import HTML, display
from PIL import Image

from contractive.report.pictures import sheet
from contractive.report.results import DatasetResults
from contractive.report.text import as_csv, download, markdown

Datasets = Sequence[DatasetResults]


def say(source: str) -> None:
    html(markdown(source))


def html(source: str) -> None:
    display(HTML(source))


def table(
    rows: pd.DataFrame,
    caption: str,
    of: Datasets,
    *,
    kind: str = "",
    numbers: pd.DataFrame | None = None,
    **placing: str,
) -> None:
    """Its CSV holds the `numbers` behind it, or else the `rows`. `_exhibit` takes the `placing`."""
    body = rows.to_html(index=False, border=0, na_rep="", classes=kind or None)
    address = download(as_csv(rows if numbers is None else numbers), "text/csv")
    name = escape(placing.get("key", "table"))
    caption += f' <a download="{name}.csv" href="{address}">CSV</a>'
    _exhibit("Table", f'<div class="scroll">{body}</div>', caption, of, **placing)


def figure(panels: Iterable[str], caption: str, of: Datasets, **placing: str) -> None:
    _exhibit("Figure", f'<div class="panels">{"".join(panels)}</div>', caption, of, **placing)


def anchor(key: str, dataset: str = "") -> str:
    return "-".join(filter(None, [key, quote(dataset, safe="").replace("%", "_")]))


def _exhibit(
    kind: str,
    body: str,
    caption: str,
    of: Datasets,
    key: str = "",
    label: str = "",
    name: str = "",
    folded: str = "",
) -> None:
    """Verdicts link to its `key`. The paper's own have its `label`, and a `name` in the contents.

    A supporting one is `folded` away under that title.
    """
    heading = (
        f'<b class="label">{label}.</b>' if label else f'<b class="label" data-kind="{kind}"></b>'
    )
    legend = f"<figcaption>{markdown(caption if folded else f'{heading} {caption}')}</figcaption>"
    content = f"<figure>{legend + body if kind == 'Table' else body + legend}</figure>"
    stand_in = any(data.facts["reader"] == "fer2013" for data in of)
    attributes = {
        "id": key and anchor(key, of[0].name if len(of) == 1 else ""),
        "data-name": name,
        "class": "exhibit" + " stand-in" * stand_in,
    }
    opening = " ".join(f'{own}="{escape(value)}"' for own, value in attributes.items() if value)
    if folded:
        html(f"<details {opening}><summary>{heading} {escape(folded)}</summary>{content}</details>")
    else:
        html(f"<div {opening}>{content}</div>")


def picture(cells: Image.Image, title: str, kind: str = "") -> str:
    return f'<div class="picture {kind}"><span>{escape(title)}</span>{_png(cells, title)}</div>'


def film(states: np.ndarray, shape: Sequence[int], title: str) -> str:
    """A chain's states as one tall strip, of which `player` shows a frame at a time."""
    style = f"aspect-ratio: {shape[1] + 1} / {shape[0] + 1}; --frames: {len(states)}"
    strip = _png(sheet(states, shape, 1), title)
    return f'<div class="picture"><span>{escape(title)}</span><div class="film" style="{style}">{strip}</div></div>'


def player(frames: int) -> str:
    return (
        '<div class="player"><button type="button">Play</button>'
        f'<input type="range" aria-label="Step" min="1" max="{frames}" value="1">'
        f"<span>Step <output>1</output> of {frames}</span></div>"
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


def _png(cells: Image.Image, description: str) -> str:
    cells.save(buffer := BytesIO(), "png")
    return image(buffer.getvalue(), description)
