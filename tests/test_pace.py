"""The pace by which a run corrects its estimate of the time left."""

import pytest

from contractive.jobs.pace import pace


def test_the_pace_follows_the_finished_jobs():
    assert pace([]) == 1
    assert pace([(200, 100)] * 10) == pytest.approx(2, rel=0.01)


def test_neither_one_surprising_job_nor_a_stored_one_sets_the_pace():
    assert pace([(100, 2), (30, 30)]) < 1.3
    assert pace([(0.05, 100)]) == 1
