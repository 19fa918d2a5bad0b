"""Write rows as CSV without pandas, which is slow to import."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any


def write_rows(
    path: Path, rows: Sequence[Mapping[str, Any]], first_columns: Sequence[str] = ()
) -> None:
    columns = dict.fromkeys([*first_columns, *(key for row in rows for key in row)])
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def write_columns(path: Path, columns: Mapping[str, Any]) -> None:
    """From arrays or tensors of one length."""
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    write_rows(path, [dict(zip(columns, row, strict=True)) for row in rows])


def chosen_row(search: Path) -> dict[str, str]:
    with search.open(newline="", encoding="utf-8") as file:
        return next(row for row in csv.DictReader(file) if row["chosen"] == "True")


def chosen_step_size(steps: Path | None) -> float | None:
    return float(chosen_row(steps)["step_size"]) if steps else None
