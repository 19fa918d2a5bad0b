"""Markdown with formulas, and the formats of numbers."""

import re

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


def number(value: float, spec: str = ".1f") -> str:
    return "" if pd.isna(value) else format(value, spec).replace("-", "−")


def plus_minus(value: float, error: float, spec: str = ".1f") -> str:
    return number(value, spec) + ("" if pd.isna(error) else f" ± {error:{spec}}")


def listing(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
