"""How fast a run is going, against the estimates of its jobs."""

import math
from collections.abc import Sequence
from statistics import fmean

_PRIOR_SECONDS = 10  # of work at the expected pace, so that the first jobs do not set it alone


def pace(finished: Sequence[tuple[float, float]]) -> float:
    """Seconds taken over seconds expected, from such a pair for each finished job.

    It is a geometric mean, weighted by the seconds expected, so one surprising job does not set it.
    """
    # A job that took a tenth of its time found its result in the store after all.
    timed = [(taken, expected) for taken, expected in finished if taken > expected / 10]
    logs = [0, *(math.log(taken / expected) for taken, expected in timed)]
    return math.exp(fmean(logs, [_PRIOR_SECONDS, *(expected for _, expected in timed)]))
