#!/usr/bin/python3
"""Tries the OpenMV module's check of the floor's colour on real frames, as they are and tinted.

usage: floor_check.py FOLDER SET...

FOLDER is as for real_exports.py, whose splits this uses. A figure is the percentage of frames that
are flagged, when red or blue is raised or lowered by a factor, or all three are.
"""
import runpy
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import cv2
import numpy as np

from real_exports import Row, ocellus, rows, splits


def tints(factor: float) -> list[list[float]]:
    return [gains for each in (factor, 1 / factor) for gains in ([each, 1, 1], [1, 1, each])]


GAINS = {"unchanged": [[1.0] * 3], "tint_1.1": tints(1.1), "tint_1.3": tints(1.3),
         "tint_1.6": tints(1.6), "exposure_2": [[2.0] * 3, [0.5] * 3]}


def camera_with(gains: list[float]) -> SimpleNamespace:
    def rgb_at(bgr: Any, u: int, v: int) -> Any:
        rgb = np.minimum(bgr[v, u, ::-1] * np.array(gains), 255).astype(int)
        kept = rgb & [0xF8, 0xFC, 0xF8]
        return kept | kept >> [5, 6, 5]
    return SimpleNamespace(rgb_at=rgb_at)


def flags(case: Row, folder: Path, scratch: Path) -> dict[str, list[bool]]:
    field = folder / case["field"] if case["field"].endswith(".yaml") else case["field"]
    frames = (folder / rows(folder / "points.csv")[0]["image"]).parent
    flagged: dict[str, list[bool]] = defaultdict(list)
    for number, (learn, test) in enumerate(splits(case, folder, frames)):
        profile, module = scratch / f"{number}.json", scratch / "colors.py"
        ocellus("calibrate", *learn, "--field", field, "--view", case["view"], "--colors-only",
                "-o", profile)
        ocellus("export", "openmv", "--profile", profile, "-o", module)
        matches = runpy.run_path(str(module))["floor_matches"]
        for path in test:
            bgr = cv2.imread(str(path))
            for name, changes in GAINS.items():
                flagged[name] += [not matches(camera_with(gains), bgr) for gains in changes]
    return flagged


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    data = Path(sys.argv[1])
    for case in rows(data / "cases.tsv", "\t"):
        if case["set"] in sys.argv[2:]:
            with tempfile.TemporaryDirectory() as scratch:
                results = flags(case, data / case["set"], Path(scratch))
            print(case["set"], f"frames={len(results['unchanged'])}",
                  *(f"{name}={100 * np.mean(each):.0f}" for name, each in results.items()))
