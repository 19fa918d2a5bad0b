"""Markdown with formulas, and the formats of numbers."""

import base64
import re
from collections.abc import Iterable

import mistune
import pandas as pd
from latex2mathml.converter import convert

_markdown = mistune.create_markdown(escape=False, plugins=["math", "table"])
assert _markdown.renderer
_markdown.renderer.register("inline_math", lambda _, latex: convert(latex))
_markdown.renderer.register(
    "block_math", lambda _, latex: f'<div class="scroll">{convert(latex, display="block")}</div>'
)


def markdown(source: str) -> str:
    """HTML, with formulas as MathML, which browsers draw without a script."""
    return str(_markdown(source))


def literal(text: str) -> str:
    """A name of the user's, such that neither Markdown nor HTML reads anything into it."""
    return re.sub(r"[^\w ]|_", lambda found: f"&#{ord(found[0])};", text)


def download(text: str, kind: str) -> str:
    """An address that holds the file itself."""
    return f"data:{kind};charset=utf-8;base64,{base64.b64encode(text.encode()).decode()}"


def as_csv(rows: pd.DataFrame) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def inert(cell: object) -> object:
        return re.sub(r"^(?=[=+@\t\r-])", "'", cell) if isinstance(cell, str) else cell

    return rows.map(inert).rename(columns=inert).to_csv(index=False)


def number(value: float, spec: str = ".1f") -> str:
    return "" if pd.isna(value) else format(value, spec).replace("-", "−")


def plus_minus(value: float, error: float, spec: str = ".1f") -> str:
    return number(value, spec) + ("" if pd.isna(error) else f" ± {error:{spec}}")


def spread(values: pd.Series, spec: str = ".1f") -> str:
    """The mean over seeds and, if there are several, ± their standard deviation."""
    return plus_minus(values.mean(), values.std(), spec)


def slashed(values: Iterable[float], spec: str) -> str:
    return " / ".join(number(value, spec) for value in values)


def over_seeds(rows: pd.DataFrame) -> str:
    """What `spread` gives for these rows, in words."""
    count = rows["seed"].nunique()
    return (
        f"the mean ± the standard deviation over {count} training seeds"
        if count > 1
        else "one training seed"
    )


def listing(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
