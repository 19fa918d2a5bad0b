"""What the user has said about how to read their files."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from contractive.data.own.names import folded, listing
from contractive.data.sources import DataError

ASKED = "as asked"  # the reason given for what --ignore leaves out


@dataclass(frozen=True)
class Options:
    label: str | None = None
    ignore: Sequence[str] = ()
    max_side: int | None = None  # None reads images at their own size
    image_shape: list[int] | None = None
    several_files: bool = False  # then a name need only be in one of them
    found: set[str] = field(default_factory=set)

    @property
    def no_classes(self) -> bool:
        return folded(self.label or "") == "none" and self.label not in self.found

    def select(self, names: Sequence[str], aliases: Sequence[str]) -> tuple[list[int], set[int]]:
        """The places in `names` of the label and of what to ignore. Each name has one alias."""
        labels = self._places(self.label, names, aliases) if self.label else []
        ignored = {place for name in self.ignore for place in self._places(name, names, aliases)}
        if not self.several_files and (unknown := self.unknown()):
            choices = f": choose from {listing(names, 20)}" if names else ""
            raise DataError(f"has nothing named {unknown}{choices}")
        if both := ignored.intersection(labels):
            raise DataError(f"has {names[both.pop()]} given to both --label and --ignore")
        return labels, ignored

    def unknown(self) -> str | None:
        """The first name that nothing read so far has, with its option."""
        asked = [("--label", self.label)] if self.label and not self.no_classes else []
        asked += [("--ignore", name) for name in self.ignore]
        return next((f"{name!r} ({flag})" for flag, name in asked if name not in self.found), None)

    def _places(self, asked: str, names: Sequence[str], aliases: Sequence[str]) -> list[int]:
        places = [place for place, name in enumerate(names) if name == asked]
        for each in (names, aliases):
            places = places or [p for p, name in enumerate(each) if folded(name) == folded(asked)]
        if places:
            self.found.add(asked)
        return places
