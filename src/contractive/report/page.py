"""One HTML file from the executed chapters, which needs no network."""

import re
from collections import Counter
from itertools import cycle
from pathlib import Path
from typing import Any

import jinja2
import nbformat
import pandas as pd
from bs4 import BeautifulSoup, Tag
from nbconvert import HTMLExporter

from contractive.report.graph import lay_out
from contractive.report.terms import TERMS
from contractive.report.text import download, markdown

_STAND_IN = (
    "The faces in this chapter are FER2013's. They only stand in for TFD's, so their numbers "
    "cannot be compared with the paper's."
)
_SPELLINGS = {own: term for term in TERMS for own in (term, term[0].upper() + term[1:])}
_TERM = re.compile(
    rf"(?<![\w-])({'|'.join(map(re.escape, sorted(_SPELLINGS, key=len, reverse=True)))})s?(?![\w+-])"
)


def render(
    chapters: list[Path],
    costs: pd.DataFrame,
    needs: dict[str, set[str]],
    folder: Path,
    **facts: Any,
) -> str:
    """`folder` holds the template, and the style and script that it includes."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder), autoescape=True, undefined=jinja2.StrictUndefined
    )
    by_rule = costs.groupby("rule").agg(
        jobs=("job", "size"),
        seconds=("cpu_seconds", "sum"),
        peak_mb=("peak_mb", "max"),
        device=("device", lambda devices: ", ".join(sorted(set(devices)))),
    )
    html = environment.get_template("page.html").render(
        chapters=[_fragment(path) for path in chapters],
        costs=by_rule.sort_values("seconds", ascending=False),
        graph=lay_out(needs),
        terms=TERMS,
        download=download,
        **facts,
    )
    page = BeautifulSoup(html, "html.parser")
    for step in (_number, _link, _name_cells, _list_contents, _note_stand_ins, _explain_terms):
        step(page)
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


def _number(page: BeautifulSoup) -> None:
    """The paper's figures and tables keep its numbers, and ours are S1, S2 and so on."""
    counts: Counter[str] = Counter()
    for label in page.select("b[data-kind]"):
        kind = str(label["data-kind"])
        counts[kind] += 1
        label.string = f"{kind} S{counts[kind]}."


def _label(exhibit: Tag) -> str:
    return exhibit.select("b.label")[0].get_text().rstrip(".")


def _link(page: BeautifulSoup) -> None:
    """Point each verdict at the first of its exhibits that the page has, and that back at it."""
    for link in page.select("a[data-to]"):
        targets = (page.find(id=name) for name in str(link.attrs.pop("data-to")).split())
        if not isinstance(target := next(filter(None, targets), None), Tag):
            link.decompose()
            continue
        link["href"], link.string = f"#{target['id']}", f"See {_label(target)}"
        if not target.select("a.back"):
            back = page.new_tag("a", href=str(link["data-back"]), string="↑ Verdicts")
            back["class"] = "back"
            target.select("figcaption p")[0].extend([" ", back])


def _name_cells(page: BeautifulSoup) -> None:
    """On a phone, a table of prose stacks its cells, and each needs its column's name."""
    for table in page.select("table.prose"):
        for cell, heading in zip(table.select("td"), cycle(table.select("th"))):
            cell["data-column"] = heading.get_text()


def _list_contents(page: BeautifulSoup) -> None:
    """Each chapter, and under it the paper's own tables and figures."""
    (contents,) = page.select("nav ol")
    for number, heading in enumerate(page.select("main h2"), 1):
        heading["id"] = f"chapter-{number}"
        contents.append(item := page.new_tag("li"))
        item.append(page.new_tag("a", href=f"#{heading['id']}", string=heading.get_text()))
        section = heading.find_parent("section")
        for exhibit in section.select("[data-name]") if section else ():
            name = f"{_label(exhibit)}: {exhibit['data-name']}"
            item.append(link := page.new_tag("a", href=f"#{exhibit['id']}", string=name))
            link["class"] = "exhibit"


def _note_stand_ins(page: BeautifulSoup) -> None:
    for heading in page.select("section:has(.stand-in) h2"):
        heading.insert_after(note := page.new_tag("p", string=_STAND_IN))
        note["class"] = "note"


def _explain_terms(page: BeautifulSoup) -> None:
    """Mark a term where it first stands in each table, figure, piece of evidence and chapter."""
    seen: set[tuple[int, str]] = set()
    for text in page.select("main")[0].find_all(string=_TERM):
        if text.find_parent(["a", "h2", "h3", "summary", "svg", "math", "pre", "dl", "style"]):
            continue
        place, rest = text.find_parent(["figure", "article", "section"]), 0
        parts: list[str | Tag] = []
        for found in _TERM.finditer(text):
            if (key := (id(place), _SPELLINGS[found[1]])) not in seen:
                seen.add(key)
                mark = page.new_tag("abbr", title=TERMS[key[1]], tabindex="0", string=found[0])
                parts += [text[rest : found.start()], mark]
                rest = found.end()
        text.replace_with(*parts, text[rest:])
