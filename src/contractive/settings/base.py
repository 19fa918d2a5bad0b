"""The kinds of value that settings take."""

from typing import Annotated, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

Count = Annotated[int, Field(gt=0)]
Whole = Annotated[int, Field(ge=0)]
Positive = Annotated[float, Field(gt=0)]
Weight = Annotated[float, Field(ge=0)]
Share = Annotated[float, Field(ge=0, le=1)]
Inside = Annotated[float, Field(gt=0, lt=1)]
Dropout = Annotated[float, Field(ge=0, lt=1)]
Filled = Field(min_length=1)


def _folder_name(name: str) -> str:
    # Names go into paths, Snakemake's patterns and CSV cells, where a leading = starts a formula.
    if not name or name != name.strip(". ").lstrip("=+-@\t") or set(name) & set("/\\{}<>\n\r"):
        raise ValueError("should be usable as the name of a folder")
    return name


def _without_nulls(entries: object) -> object:
    if not isinstance(entries, dict):
        return entries
    return {name: entry for name, entry in entries.items() if entry is not None}


Name = Annotated[str, AfterValidator(_folder_name)]
Entry = TypeVar("Entry")
Named = Annotated[dict[Name, Entry], BeforeValidator(_without_nulls)]  # null removes an entry
Noise = Literal["gaussian", "masking", "salt_and_pepper"]


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )
