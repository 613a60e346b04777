#!/usr/bin/python3
"""Scores exported boxes on labelled points, beside the best HSV boxes tuned on the labels.

usage: real_exports.py FOLDER [SET...]

FOLDER holds cases.tsv and a folder for each set, as ../shared/data/color does. Frames of one size
and light are calibrated together, and eight or more are scored by halves. A figure is the mean
recall over labels, in percent. OCELLUS names the program.
"""
import ast
import csv
import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any, Iterator

import cv2
import numpy as np

PROGRAM = os.environ.get("OCELLUS", "build/bin/ocellus")
OBJECTS = {"orange", "yellow", "blue", "pink", "green"}
Row = dict[str, str]


def rows(path: Path, delimiter: str = ",") -> list[Row]:
    lines = path.read_text().splitlines() if path.exists() else []
    return list(csv.DictReader(lines, delimiter=delimiter))


def ocellus(*arguments: object) -> None:
    subprocess.run([PROGRAM, *map(str, arguments)], check=True, capture_output=True)


def splits(case: Row, folder: Path, frames: Path) -> Iterator[tuple[list[Path], list[Path]]]:
    """Frames to learn from, and frames to score."""
    light = {row["image"]: row["light"] for row in rows(folder / "lights.csv")}
    groups: dict[object, list[Path]] = defaultdict(list)
    for path in sorted(frames.glob("*.[jp][pn]g")):
        alike = cv2.imread(str(path)).shape, light.get(path.name)
        groups[path if case["together"] == "none" else alike].append(path)
    for group in groups.values():
        halves = group[::2], group[1::2]
        yield from [halves, (halves[1], halves[0])] if len(group) >= 8 else [(group, group)]


def by_opencv(file: Path, bgr: Any) -> str:
    hsv = cv2.cvtColor(bgr.reshape(1, 1, 3), cv2.COLOR_BGR2HSV)
    return next((name for name, ranges in json.loads(file.read_text()).items()
                 if any(cv2.inRange(hsv, tuple(low), tuple(high)).any() for low, high in ranges)),
                "unknown")


def by_openmv(file: Path, bgr: Any) -> str:
    """Only the module's tuples count, without its mask. LAB is OpenCV's, of the RGB565 colour."""
    text = file.read_text().split("THRESHOLDS = ")[1]
    blue, green, red = map(int, bgr)
    pair = [[(blue // 16 * 2 + odd) / 31, green // 4 / 63, red // 8 / 31] for odd in (0, 1)]
    lab = np.trunc(cv2.cvtColor(np.array([pair], np.float32), cv2.COLOR_BGR2Lab)[0].round().mean(0))
    return next((name for name, boxes in ast.literal_eval(text[:text.index("}") + 1]).items()
                 if any(all(box[::2] <= lab) and all(lab <= box[1::2]) for box in boxes)),
                "unknown")


EXPORTS = {"opencv": (["opencv"], by_opencv), "opencv_1": (["opencv", "--boxes", "1"], by_opencv),
           "openmv": (["openmv"], by_openmv), "openmv_1": (["openmv", "--boxes", "1"], by_openmv)}


def is_right(truth: str, guess: str) -> bool:
    if truth == "other":
        return guess not in OBJECTS
    return guess == truth or (truth, guess) == ("black", "unknown")


def score(case: Row, folder: Path, scratch: Path) -> dict[str, float]:
    points = rows(folder / "points.csv")
    field = folder / case["field"] if case["field"].endswith(".yaml") else case["field"]
    hits: dict[str, dict[str, list[bool]]] = {name: defaultdict(list) for name in EXPORTS}
    frames = (folder / points[0]["image"]).parent
    for number, (learn, test) in enumerate(splits(case, folder, frames)):
        pixels = []
        for path in test:
            if here := [point for point in points if Path(point["image"]).name == path.name]:
                bgr = cv2.imread(str(path))
                pixels += [(p["label"], bgr[int(p["y"]), int(p["x"])]) for p in here]
        if not pixels:
            continue
        profile, file = scratch / f"{number}.json", scratch / "exported"
        ocellus("calibrate", *learn, "--field", field, "--view", case["view"], "-o", profile)
        for name, (arguments, classify) in EXPORTS.items():
            ocellus("export", *arguments, "--profile", profile, "-o", file)
            for label, pixel in pixels:
                hits[name][label].append(is_right(label, classify(file, pixel)))
    return {name: 100 * float(np.mean([np.mean(each) for each in by_label.values()]))
            for name, by_label in hits.items()}


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    data = Path(sys.argv[1])
    for case in rows(data / "cases.tsv", "\t"):
        if case["set"] in (sys.argv[2:] or [case["set"]]):
            with tempfile.TemporaryDirectory() as scratch:
                figures = score(case, data / case["set"], Path(scratch))
            print(case["set"], f"tuned={case['tuned_hsv']}",
                  *(f"{name}={figure:.1f}" for name, figure in figures.items()), flush=True)
