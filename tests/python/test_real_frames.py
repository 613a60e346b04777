"""The accuracy targets on real frames, as the independent scoring scripts measure them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[3] / "shared"

pytestmark = pytest.mark.skipif(not (SHARED / "score").exists(),
                                reason="../shared, with the real frames, is absent")


def printed(script, *arguments):
    for module in "cv2", "PIL":
        pytest.importorskip(module, reason="the scoring scripts need it")
    return subprocess.run([sys.executable, "-B", SHARED / "score" / script, *arguments],
                          text=True, check=True, stdout=subprocess.PIPE,
                          env={**os.environ, "OCELLUS": shutil.which("ocellus")}).stdout


def score(script, *arguments):
    """For each line that the script prints, its figures by name."""
    return [dict(pair.split("=") for pair in line.split()[1:])
            for line in printed(script, *arguments).splitlines()]


def test_mirror_and_forward_sets_meet_their_targets():
    cases = (SHARED / "data/color/cases.tsv").read_text().splitlines()[1:]
    sets = [case.split("\t")[0] for case in cases if case.split("\t")[1] != "overhead"]
    rows = score("color.py", *sets)

    def figures(key):
        return [float(row[key]) for row in rows]

    assert len(rows) == len(sets) > 0
    assert sum(figures("accuracy")) / len(rows) >= 96.5
    assert min(figures("accuracy")) >= 90
    assert sum(figures("found")) >= 0.95 * sum(figures("objects"))
    assert sum(figures("false")) <= 0.1 * sum(figures("frames"))


def test_chessboard_sets_meet_their_targets():
    rows = [{key: float(value) for key, value in row.items()} for row in score("boards.py")]
    assert sum(row["images"] for row in rows) == 69
    assert sum(row["views"] for row in rows) >= 67
    for row in rows:
        assert row["rms_on_shared_views"] <= row["opencv_rms"]
        assert row["corners"] >= 0.95
        assert row["from_opencv_px"] <= 0.5
