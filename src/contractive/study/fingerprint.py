"""Digests of code and files, which change only when a result could."""

import ast
import hashlib
import json
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from contractive.data.sources import visible_files

_SOURCES = Path(__file__).parents[2]
_SCHEMA = "contractive.settings"


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def code_digest(modules: Iterable[str]) -> str:
    """Of these modules and all they import, ignoring comments, docstrings and layout."""
    return digest(str([(name, _read(name)[0]) for name in sorted(imported_by(modules))]))


def imported_by(modules: Iterable[str]) -> set[str]:
    """These modules and, however indirectly, every module of this package that they import."""
    found, pending = set(), list(modules)
    while pending:
        name = pending.pop()
        if name not in found and not name.startswith(_SCHEMA) and _source(name):
            found.add(name)
            pending += [name.rpartition(".")[0], *_read(name)[1]]
    return found


@cache
def file_digest(path: Path) -> str:
    """Of a file's bytes, of a folder's files, or of a notebook's cells and the code they import."""
    if path.is_dir():
        return digest(
            str([(str(f.relative_to(path)), _bytes_digest(f)) for f in visible_files(path)])
        )
    if path.suffix == ".ipynb":
        cells = [
            (c["cell_type"], "".join(c["source"])) for c in json.loads(path.read_bytes())["cells"]
        ]
        lines = [line for kind, text in cells if kind == "code" for line in text.splitlines()]
        code = "\n".join(line for line in lines if not line.startswith(("%", "!")))  # no magics
        return digest(str(cells) + code_digest(_imports(ast.parse(code, path))))
    return _bytes_digest(path)


def _bytes_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def _source(module: str) -> Path | None:
    if module.partition(".")[0] != "contractive":
        return None
    stem = _SOURCES.joinpath(*module.split("."))
    return next((p for p in (stem.with_suffix(".py"), stem / "__init__.py") if p.is_file()), None)


@cache
def _read(module: str) -> tuple[str, list[str]]:
    """A module's digest, and what it imports."""
    path = _source(module)
    assert path
    tree = ast.parse(path.read_bytes(), path)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(
            node
        ):
            del node.body[0]
    return digest(ast.unparse(tree)), list(_imports(tree))


def _imports(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
