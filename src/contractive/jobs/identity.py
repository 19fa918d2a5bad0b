"""A job's identity: a digest of its code, its settings and its inputs' content, never of a date."""

import ast
import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python
from xxhash import xxh3_128  # ten times as fast as SHA-256, and every run reads every result

from contractive.data.sources import visible_files
from contractive.errors import UserError

_SOURCES = Path(__file__).parents[2]
_SCHEMA = "contractive.settings"  # counted by the values that it holds


@dataclass(frozen=True)
class Call:
    """A stage, and the arguments that its rule gives it."""

    stage: str  # its module
    inputs: dict[str, Path | list[Path]]
    outputs: dict[str, Path]
    params: dict[str, Any]
    uses: list[str | Path]  # modules and files that the stage reaches through its settings

    @property
    def modules(self) -> set[str]:
        return imported_by([self.stage, *(used for used in self.uses if isinstance(used, str))])

    @property
    def files(self) -> list[Path]:
        """All that it reads."""
        named: list[list[Any]] = [
            own if isinstance(own, list) else [own] for own in self.inputs.values()
        ]
        return [path for own in [*named, list(self.uses)] for path in own if isinstance(path, Path)]

    @property
    def encoded_params(self) -> str:
        """The stage gets these same values, so it cannot depend on the order of a config's keys."""
        return json.dumps(self.params, sort_keys=True, default=to_jsonable_python)

    def key(self, content: Callable[[Path], str]) -> str:
        """Paths play no part, so studies share a job wherever their inputs are equal."""
        files = json.dumps([self.inputs, self.uses], sort_keys=True, default=content)
        return digest([_code_digest(self.modules), self.encoded_params, files, [*self.outputs]])


def digest(value: object) -> str:
    return xxh3_128(repr(value).encode()).hexdigest()


def source_digest(path: Path) -> str:
    """Of a file, of a folder's files, or of a notebook's cells and the code that they import."""
    if not path.exists():
        raise UserError(f"{path} does not exist.")
    if path.is_dir():
        return digest([(str(f.relative_to(path)), file_digest(f)) for f in visible_files(path)])
    if path.suffix != ".ipynb" or "chapters" in path.parts[-2:]:  # an executed one is a result
        return file_digest(path)
    cells = [(c["cell_type"], "".join(c["source"])) for c in json.loads(path.read_bytes())["cells"]]
    lines = [line for kind, text in cells if kind == "code" for line in text.splitlines()]
    code = "\n".join(line for line in lines if not line.startswith(("%", "!")))  # no magics
    return digest([cells, _code_digest(imported_by(_imports(ast.parse(code, path))))])


def file_digest(path: Path) -> str:
    """Of a file's bytes, or empty if there is no such file."""
    if not path.is_file():
        return ""
    status = path.stat()
    return _bytes_digest(path, status.st_ino, status.st_size, status.st_ctime_ns)


@cache
def _bytes_digest(path: Path, *version: int) -> str:
    """One process reads a file again only after the system has seen it change."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxh3_128).hexdigest()


def imported_by(modules: Iterable[str]) -> set[str]:
    """These modules and, however indirectly, every module of this package that they import."""
    found, pending = set(), list(modules)
    while pending:
        name = pending.pop()
        if name not in found and not name.startswith(_SCHEMA) and (read := _read(name)):
            found.add(name)
            pending += [name.rpartition(".")[0], *read[1]]
    return found


def _code_digest(modules: set[str]) -> str:
    return digest([(name, _read(name)) for name in sorted(modules)])


@cache
def _read(module: str) -> tuple[str, list[str]] | None:
    """A module's digest, without its comments, docstrings and layout; and what it imports."""
    stem = _SOURCES.joinpath(*module.split("."))
    path = next((p for p in (stem / "__init__.py", Path(f"{stem}.py")) if p.is_file()), None)
    if module.partition(".")[0] != "contractive" or not path:
        return None
    tree = ast.parse(path.read_bytes(), path)
    for node in ast.walk(tree):
        documented = isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
        if documented and ast.get_docstring(node):  # type: ignore[arg-type]
            del node.body[0]  # type: ignore[attr-defined]
    return digest(ast.unparse(tree)), list(_imports(tree))


def _imports(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
