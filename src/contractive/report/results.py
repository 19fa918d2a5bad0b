"""A notebook's view of the files that it was given."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from safetensors.numpy import load_file

from contractive.errors import UserError
from contractive.home import QUOTED
from contractive.report.names import NAMES


def read_table(path: Path | str) -> pd.DataFrame:
    """Names stay text, even `NA` or `007`."""
    names = dict.fromkeys(["dataset", "model", "reference", "sampler", "labels"], str)
    return pd.read_csv(path, dtype=names, keep_default_na=False, na_values=[""])


def in_order(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    """Sorted as `NAMES` lists the column's values, with any others last."""
    ranks = {name: rank for rank, name in enumerate(NAMES)}
    return rows.sort_values(column, key=lambda names: names.map(ranks), kind="stable")


def _nearest_study() -> Path:
    """The one that holds the working folder; or else the paper's or the only one in results/."""
    places = [Path.cwd(), *Path.cwd().parents]
    for place in places:
        if (place / "tables").is_dir() and (
            place.parent.name == "results" or (place / "settings.json").exists()
        ):
            return place
    for place in places[:2]:
        studies = {
            own.parents[1].name: own.parents[1]
            for own in place.glob("results/*/chapters/index.json")
        }
        if "paper" in studies or len(studies) == 1:
            return studies.get("paper") or studies.popitem()[1]
    raise UserError("set `study`, in the first cell, to a study's folder such as ../results/demo")


@dataclass(frozen=True)
class Results:
    files: dict[str, Path]
    settings: dict[str, Any]

    @classmethod
    def of(
        cls, chapter: str, study: str | None, files: dict[str, str], settings: dict[str, Any]
    ) -> Self:
        """The workflow gives the `files` and `settings`. By hand, the study's index has them."""
        folder = Path(study) if study else _nearest_study()
        if not files:
            if not (index := folder / "chapters/index.json").exists():
                raise UserError(f"{folder} is not a finished study")
            if not (own := json.loads(index.read_bytes()).get(chapter)):
                raise UserError(f"{folder} has no chapter {chapter!r}")
            files, settings = own["files"], own["settings"]
        paths = {name: folder / path for name, path in files.items()}
        if missing := [path for path in paths.values() if not path.exists()]:
            raise UserError(f"{missing[0]} does not exist: run the study, or its target `extended`")
        return cls(paths | {"published": QUOTED}, settings)

    def table(self, name: str) -> pd.DataFrame:
        return read_table(self.files[name])

    def arrays(self, key: str) -> dict[str, np.ndarray]:
        return load_file(self.files[key])

    def datasets(self, having: str = "datasets") -> list["DatasetResults"]:
        """The data sets that have rows in a table."""
        facts = self.table("datasets").drop_duplicates("dataset")
        present = facts[facts["dataset"].isin(self.table(having)["dataset"])]
        return [DatasetResults(self, row) for _, row in present.iterrows()]


@dataclass(frozen=True)
class DatasetResults:
    results: Results
    facts: pd.Series  # its row of the `datasets` table

    @property
    def name(self) -> str:
        return self.facts["dataset"]

    @property
    def title(self) -> str:
        return self.settings["title"]

    @property
    def settings(self) -> dict[str, Any]:
        return self.results.settings[self.name]

    @cached_property
    def image_shape(self) -> list[int] | None:
        return json.loads(self.facts["image_shape"])

    @property
    def shape(self) -> list[int]:
        """As a picture: an example that is no image is a strip, one pixel high."""
        return self.image_shape or [1, self.facts["width"]]

    @cached_property
    def columns(self) -> list[str]:
        return json.loads(self.facts["columns"]) or [
            f"column {n + 1}" for n in range(self.facts["width"])
        ]

    def table(self, name: str, **wanted: object) -> pd.DataFrame:
        """Its rows of a table that have the `wanted` values, in the order of `NAMES`."""
        rows = self.results.table(name)
        for column, value in {"dataset": self.name, **wanted}.items():
            rows = rows if rows.empty else rows[rows[column] == value]
        for column in {"model", "sampler"} & set(rows):
            rows = in_order(rows, column)
        return rows

    def published(self, table: str) -> pd.DataFrame:
        """What others reported on this data, by model."""
        rows = self.results.table("published").set_index("model")
        return rows[(rows["table"] == table) & (rows["dataset"] == self.facts["reader"])]

    def has(self, key: str) -> bool:
        return f"{self.name}/{key}" in self.results.files

    def samples(self, sampler: str) -> np.ndarray:
        return np.load(self.results.files[f"{self.name}/{sampler}"], mmap_mode="r")

    def arrays(self, key: str) -> dict[str, np.ndarray]:
        return self.results.arrays(f"{self.name}/{key}")
