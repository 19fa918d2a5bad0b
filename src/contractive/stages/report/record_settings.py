"""The settings that made a study's results, for `contractive compare`."""

import json
from pathlib import Path
from typing import Any

from contractive.jobs.job import Job


def record_settings(job: Job, *, record: Path, settings: dict[str, Any]) -> None:
    record.write_text(json.dumps(settings, indent=1) + "\n")
