"""What the report says beside a row of samples that looks broken."""

import numpy as np
import pytest

from contractive.report.strips import _remark

SHAPES = np.random.default_rng(0).random((48, 100)).round()


@pytest.mark.parametrize(
    ("states", "strays", "words"),
    [
        (SHAPES * 0.01, 1, "blank"),
        (0.85 * SHAPES[:1] + 0.15 * SHAPES, 0, "stuck"),  # one image, under a Gibbs chain's flicker
        (SHAPES, 0.6, "60% of its samples"),
    ],
)
def test_a_broken_row_is_explained(states, strays, words):
    assert words in _remark(states, strays)


def test_a_good_row_needs_no_remark():
    assert _remark(SHAPES, 0.1) == ""
