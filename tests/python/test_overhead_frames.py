"""Colours from above on real frames, as the independent scoring script measures them."""

import pytest
import test_real_frames

pytestmark = test_real_frames.pytestmark


@pytest.mark.parametrize("arguments", [
    ["ssl-lab-lights", "vsss-sirlab", "vsss-sotero"],
    ["--disturb", "2", "vsss-sirlab", "vsss-sotero"],
])
def test_overhead_sets_meet_their_targets(arguments):
    rows = test_real_frames.score("color.py", *arguments)
    assert len(rows) >= 2
    for row in rows:
        assert float(row["accuracy"]) >= 95
        assert int(row["false"]) <= 1
    # Robots are not reported, so all that is found is balls: at most one may be missed.
    balls = {"ssl-lab-lights": 5, "vsss-sirlab": 4, "vsss-sotero": 1}
    assert sum(int(row["found"]) for row in rows) >= sum(balls.get(a, 0) for a in arguments) - 1
