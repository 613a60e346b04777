#!/usr/bin/python3
"""Tries the checks for swapped channels, and the choice of exposure, on real frames.

usage: PYTHONPATH=build/python real_cameras.py FOLDER

FOLDER is as for real_exports.py. Two frames of each size and light are used. For the exposure, the
first is the scene of a modelled sensor, which multiplies its light before a gamma of 2.2.
"""
import sys
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import cv2
import numpy as np

import ocellus
from real_exports import rows, splits

SWAPPED = "channels_swapped"
# Gains of blue, green and red that a change of light might bring.
CASTS = [(0.6, 0.6, 0.6), (0.7, 0.9, 1.15), (1.15, 0.9, 0.7), (0.9, 1.1, 0.9)]


def as_yvyu(bgr: Any) -> Any:
    luma, red, blue = cv2.split(cv2.cvtColor(bgr, cv2.COLOR_BGR2YCrCb))
    red[:, 1::2] = blue[:, ::2]
    return np.dstack([luma, red])


def lit(bgr: Any, gains: Any) -> Any:
    table = np.clip(np.arange(256)[:, None] * np.asarray(gains), 0, 255).astype(np.uint8)
    return cv2.LUT(bgr, table[None])


def check_channels(frames: list[Any], field: str, counts: Counter[tuple[str, str, bool]]) -> None:
    def learn(arrays: list[Any], format: str) -> ocellus.Profile:
        return ocellus.calibrate(arrays, field, format, range="full", colors_only=True)

    def watch(kind: str, arrays: list[Any], format: str) -> None:
        vision = ocellus.Vision(profile, stills=True)
        scenes = (vision.process(each, format, range="full") for each in arrays for _ in range(16))
        counts["run", kind, any(SWAPPED in scene.events for scene in scenes)] += 1

    profile = learn(frames, "bgr")
    for kind, arrays, format in [("sound", frames, "bgr"), ("red and blue", frames, "rgb"),
                                 ("U and V", [as_yvyu(frame) for frame in frames], "yuyv")]:
        learned = profile if kind == "sound" else learn(arrays, format)
        counts["calibrate", kind, any(each.code == SWAPPED for each in learned.problems)] += 1
        watch(kind, arrays, format)
    for cast in CASTS:
        watch("sound, in another light", [lit(frame, cast) for frame in frames], "bgr")


def exposed(scene: Any, field: str) -> Any:
    """As saved, the scene has an exposure of 2 ms and a warmth of 0.7."""
    frame, count = scene, 0

    def set_dials(seconds: float, gain: float, warmth: float) -> None:
        nonlocal frame
        tilt = 4 ** (warmth - 0.7)
        frame = lit(scene, (seconds / 0.002 * 16 ** gain * np.array([1 / tilt, 1, tilt])) ** 0.4545)

    def capture() -> tuple[Any, str, str, float]:
        nonlocal count
        count += 1
        return frame, "bgr", "full", count / 30

    problems = ocellus.choose_exposure(set_dials, capture, field, shortest=1e-4, longest=1 / 30)
    return frame, [problem.code for problem in problems]


def main(root: Path) -> None:
    warnings.simplefilter("ignore")
    counts: Counter[tuple[str, str, bool]] = Counter()
    print(f"{'set':18}{'90th percentile of lines':>25}{'of the ball':>13}")
    for case in rows(root / "cases.tsv", "\t"):
        folder = root / case["set"]
        points = rows(folder / "points.csv")
        field = str(folder / case["field"]) if case["field"].endswith(".yaml") else case["field"]
        labelled = {Path(point["image"]).name for point in points}
        for paths, _ in splits(case, folder, (folder / points[0]["image"]).parent):
            paths = sorted(paths, key=lambda path: path.name not in labelled)[:2]
            frames = [cv2.imread(str(path)) for path in paths]
            frames = [frame[:, :frame.shape[1] // 2 * 2] for frame in frames]
            check_channels(frames, field, counts)
            frame, problems = exposed(frames[0], field)
            peaks = [[frame[int(point["y"]), int(point["x"])].max() for point in points
                      if (Path(point["image"]).name, point["label"]) == (paths[0].name, label)]
                     for label in ("white", "orange")]
            lines, ball = (f"{np.quantile(peak, 0.9):.0f}" if peak else "-" for peak in peaks)
            print(f"{case['set']:18}{lines:>25}{ball:>13}", *problems, flush=True)
    for command, kind in sorted({key[:2] for key in counts}):
        told, silent = counts[command, kind, True], counts[command, kind, False]
        print(f"{command}, {kind}: told as swapped in {told} of {told + silent}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
