"""Where a data set comes from, and how it is read and split."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from contractive.settings.base import Count, Dropout, Settings, Whole


class Split(Settings):
    held_out: Count = 2000
    seed: Whole = 0
    pool: bool = False  # draw a new split, even if a user's files give one


class Alignment(Settings):
    crop: Annotated[float, Field(gt=0, le=1)]  # the share of the side that is kept
    drop: Dropout  # the share of faces, the worst aligned, that is left out


class Data(Settings):
    reader: Literal[
        "mnist", "silhouettes", "fer2013", "tfd", "covertype", "cifar10", "reuters", "digits", "own"
    ] = "own"
    path: Annotated[Path, AfterValidator(Path.expanduser)] | None = None
    preprocessing: Literal["none", "centre", "standardise"] = "none"
    split: Split = Split()
    alignment: Alignment | None = None
    votes: Annotated[int, Field(ge=1, le=10)] | None = None  # of FER+, that a label needs
    max_side: Count = 32
    image_shape: Annotated[list[Count], Field(min_length=2, max_length=3)] | None = None
    show: bool | None = None  # by default, only public data that shows no people is shown
    label: str | None = None
    ignore: list[str] = Field(default_factory=list)

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.reader == "own" and not self.path:
            raise ValueError("needs a path")
        if self.reader != "own" and (self.label or self.ignore):
            raise ValueError("label and ignore are only for your own data")
        if self.reader != "fer2013" and (self.alignment or self.votes):
            raise ValueError("alignment and votes are only for FER2013")
        if self.image_shape and self.image_shape[2:] not in ([], [3]):
            raise ValueError("image_shape should be [height, width] or [height, width, 3]")
        return self
