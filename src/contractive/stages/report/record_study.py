"""What a study's folder says of itself, for `contractive compare` and for notebooks opened by hand."""

import json
from pathlib import Path
from typing import Any

from contractive.jobs.job import Job


def record_study(
    job: Job, *, settings: Path, index: Path, config: dict[str, Any], chapters: dict[str, Any]
) -> None:
    for path, content in [(settings, config), (index, chapters)]:
        path.write_text(json.dumps(content, indent=1) + "\n")
