"""The accuracy targets on real frames, as the independent scoring script measures them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCORER = Path(__file__).resolve().parents[3] / "shared/score/color.py"


@pytest.mark.skipif(not SCORER.exists(), reason="../shared, with the real frames, is absent")
def test_mirror_and_forward_sets_meet_their_targets():
    for module in "cv2", "PIL":
        pytest.importorskip(module, reason="the scoring script needs it")
    cases = (SCORER.parent.parent / "data/color/cases.tsv").read_text().splitlines()[1:]
    sets = [case.split("\t")[0] for case in cases if case.split("\t")[1] != "overhead"]
    printed = subprocess.run([sys.executable, "-B", SCORER, *sets], text=True, check=True,
                             stdout=subprocess.PIPE,
                             env={**os.environ, "OCELLUS": shutil.which("ocellus")})
    rows = [dict(pair.split("=") for pair in line.split()[1:])
            for line in printed.stdout.splitlines()]

    def figures(key):
        return [float(row[key]) for row in rows]

    assert len(rows) == len(sets) > 0
    assert sum(figures("accuracy")) / len(rows) >= 96.5
    assert min(figures("accuracy")) >= 90
    assert sum(figures("found")) >= 0.95 * sum(figures("objects"))
    assert sum(figures("false")) <= 0.1 * sum(figures("frames"))
