"""Figure 3, and how many steps each chain from noise takes to reach the data-started chains."""

from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from contractive.evaluation.convergence import band, steps_to_band
from contractive.jobs.job import Job
from contractive.stages.helpers.tables import write_rows


def converge(job: Job, *, trace: Path, arrivals: Path, errors: Path) -> None:
    measured = load_file(errors)
    low, high = band(measured["settled"])
    write_rows(
        trace,
        [
            {
                "start": start,
                "step": step,
                "first_chain": float(at[0]),
                "median": float(np.median(at)),
            }
            for start in ("noise", "data")
            for step, at in enumerate(measured[start].T, 1)
        ],
    )
    followed = measured["noise"].shape[1]
    write_rows(
        arrivals,
        [
            {
                "chain": chain,
                "steps": steps,
                "followed": followed,
                "band_low": low,
                "band_high": high,
            }
            for chain, steps in enumerate(steps_to_band(measured["noise"], low, high).tolist())
        ],
    )
