"""What the report says beside a row of samples that looks broken."""

import numpy as np
import pytest

from contractive.report.strips import _remark

SHAPES = np.random.default_rng(0).random((48, 100)).round()
FLICKER = 0.7 * SHAPES[:1] + 0.3 * SHAPES  # one image, as a Gibbs chain shows it


@pytest.mark.parametrize(
    ("states", "strays", "words"),
    [
        (SHAPES * 0.01, 1, "blank"),
        (FLICKER, 0, "stuck"),
        (SHAPES, 0.6, "60% of its samples"),
    ],
)
def test_a_broken_row_is_explained(states, strays, words):
    assert words in _remark(states, strays, 100)


@pytest.mark.parametrize(("states", "time"), [(SHAPES, 100), (FLICKER, 2), (FLICKER, np.nan)])
def test_a_good_row_needs_no_remark_even_where_the_data_is_all_alike(states, time):
    assert _remark(states, 0.1, time) == ""
