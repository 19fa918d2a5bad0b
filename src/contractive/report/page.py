"""One HTML file from the executed chapters, which needs no network and no script."""

from collections import Counter
from itertools import cycle
from pathlib import Path

import jinja2
import nbformat
import pandas as pd
from bs4 import BeautifulSoup
from nbconvert import HTMLExporter

from contractive.report.graph import lay_out
from contractive.report.text import markdown


def render(
    subject: str,
    chapters: list[Path],
    costs: pd.DataFrame,
    needs: dict[str, set[str]],
    template: Path,
    style: Path,
) -> str:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    by_rule = costs.groupby("rule").agg(
        jobs=("job", "size"),
        seconds=("seconds", "sum"),
        peak_mb=("peak_mb", "max"),
        device=("device", lambda devices: ", ".join(sorted(set(devices)))),
    )
    html = environment.from_string(template.read_text("utf-8")).render(
        chapters=[_fragment(path) for path in chapters],
        subject=subject,
        style=style.read_text("utf-8"),
        costs=by_rule.sort_values("seconds", ascending=False),
        graph=lay_out(needs),
    )
    page = BeautifulSoup(html, "html.parser")
    _number_captions(page)
    _name_cells(page)
    _list_contents(page)
    return str(page)


def _fragment(path: Path) -> str:
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        if "outputs" in cell:  # warnings went to the chapter's log
            cell.outputs = [output for output in cell.outputs if output.output_type != "stream"]
    exporter = HTMLExporter(
        template_name="basic",
        exclude_input=True,
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        filters={"markdown2html": markdown, "clean_html": lambda html: html},
    )
    return exporter.from_notebook_node(notebook)[0]


def _number_captions(page: BeautifulSoup) -> None:
    """The paper's figures and tables keep its numbers, and ours are S1, S2 and so on."""
    counts: Counter[str] = Counter()
    for label in page.select("figcaption b[data-kind]"):
        kind = str(label["data-kind"])
        counts[kind] += 1
        label.string = f"{kind} S{counts[kind]}."


def _name_cells(page: BeautifulSoup) -> None:
    """On a phone, a table of prose stacks its cells, and each needs its column's name."""
    for table in page.select("table.prose"):
        for cell, heading in zip(table.select("td"), cycle(table.select("th"))):
            cell["data-column"] = heading.get_text()


def _list_contents(page: BeautifulSoup) -> None:
    (contents,) = page.select("nav ol")
    for number, heading in enumerate(page.select("main h2"), 1):
        heading["id"] = f"chapter-{number}"
        item = page.new_tag("li")
        item.append(page.new_tag("a", href=f"#{heading['id']}", string=heading.get_text()))
        contents.append(item)
