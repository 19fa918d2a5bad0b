"""Say what was read from a user's files, in words or as JSON."""

from typing import Any

from contractive.data.dataset import Description
from contractive.data.own.names import image_size, listing

_PART_NAMES = {"train": "training", "valid": "validation", "test": "test"}
_MOST_NAMED = 12


def what_was_read(description: Description) -> str:
    """Plain text, with the user's own names unescaped. It is empty for a built-in data set."""
    if not description.examples:
        return ""
    sentences = [f"Read {_examples(description)}, {_classes(description)}."]
    for reason in dict.fromkeys(description.ignored.values()):
        names = (name for name, why in description.ignored.items() if why == reason)
        sentences.append(f"Ignored {listing(names, _MOST_NAMED)} ({reason}).")
    if description.split:
        counts = (f"{count:,} {_PART_NAMES[part]}" for part, count in description.split.items())
        sentences.append(f"The files give a split of {listing(counts)} examples.")
    if description.repeats:
        sentences.append(f"Repeated examples were dropped: {description.repeats:,}.")
    return " ".join(sentences + description.notes)


def as_json(description: Description) -> dict[str, Any]:
    """What `contractive inspect` prints."""
    return {
        "examples": description.examples,
        "features": description.features,
        "image_shape": description.image_shape,
        "columns": None if description.image_shape else description.columns,
        "label": description.label,
        "classes": description.classes,
        "ignored": list(description.ignored),
        "split": description.split,
        "repeats": description.repeats,
        "summary": what_was_read(description),
    }


def _examples(description: Description) -> str:
    if shape := description.image_shape:
        kind = "colour" if shape[2:] else "grey"
        return f"{description.examples:,} {kind} images of {image_size(shape[:2])} pixels"
    names = f" ({listing(description.columns, _MOST_NAMED)})" if description.columns else ""
    return f"{description.examples:,} examples of {description.features:,} features{names}"


def _classes(description: Description) -> str:
    if not description.classes:
        return "with no classes"
    counts = (f"{name} ({count:,})" for name, count in description.classes.items())
    source = description.label or "the folders"
    return f"in {len(description.classes):,} classes from {source}: {listing(counts, _MOST_NAMED)}"
