"""Where the workflow's own files are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries the workflow inside the package, and a checkout has it at its root.
HOME = _PACKAGE / "packaged" if (_PACKAGE / "packaged").is_dir() else _PACKAGE.parents[1]
QUOTED = HOME / "workflow/report/published.csv"  # the figures of the sources
