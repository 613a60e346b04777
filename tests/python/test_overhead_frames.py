"""Colours and robots from above on real frames, as the independent scoring script measures them."""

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
    found, objects, false = (sum(int(row[key]) for row in rows)
                             for key in ("found", "objects", "false"))
    assert found >= 0.95 * objects
    assert false <= 2
