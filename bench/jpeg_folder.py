#!/usr/bin/python3
"""Times `ocellus run` on a folder of JPEG files against the usual OpenCV script.

usage: bench/jpeg_folder.py [PROGRAM]

Both decode every 720p frame and print a line of JSON with the ball and the goals. They take
turns, and the table shows medians. The ratio leaves out the time before each one's first line,
which for the script is mostly Python starting.
"""
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2

SCENES = 20
FRAMES = 400
ROUNDS = 7
HSV_BOXES = {
    "ball": ((0, 100, 100), (19, 255, 255)),
    "yellow_goal": ((20, 100, 100), (35, 255, 255)),
    "blue_goal": ((100, 100, 50), (130, 255, 255)),
}


def opencv_script(folder: Path) -> None:
    for path in sorted(folder.iterdir()):
        hsv = cv2.cvtColor(cv2.imread(str(path)), cv2.COLOR_BGR2HSV)
        objects = {}
        for kind, (low, high) in HSV_BOXES.items():
            mask = cv2.inRange(hsv, low, high)
            contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
            if contours:
                objects[kind] = cv2.boundingRect(max(contours, key=cv2.contourArea))
        print(json.dumps({"source": path.name, "objects": objects}), flush=True)


def make_frames(program: str, scratch: Path) -> None:
    for command in (f"sim render --size 1280x720 --frames {SCENES} -o png",
                    "calibrate png -o robot.json"):
        subprocess.run([program, *command.split(), "--field", "rcj-2026"],
                       cwd=scratch, check=True, stdout=subprocess.DEVNULL)
    (scratch / "jpeg").mkdir()
    jpegs = [cv2.imencode(".jpg", cv2.imread(str(path)), [cv2.IMWRITE_JPEG_QUALITY, 90])[1]
             for path in sorted((scratch / "png").iterdir())]
    for frame in range(FRAMES):
        (scratch / f"jpeg/{frame:04}.jpg").write_bytes(jpegs[frame % SCENES].tobytes())


def measure(command: list[str], folder: Path) -> tuple[float, float]:
    """Milliseconds until the first line, and for each line after it."""
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as process:
        times = [1000 * (time.perf_counter() - start) for _ in process.stdout or ()]
    if process.returncode != 0 or len(times) != FRAMES:
        sys.exit(f"{command[0]} failed")
    return times[0], (times[-1] - times[0]) / (FRAMES - 1)


def compare(program: str, scratch: Path) -> None:
    make_frames(program, scratch)
    run = [program, "run", "jpeg", "--profile", "robot.json", "--json"]
    commands = {"OpenCV script": [sys.executable, str(Path(__file__).resolve()), "--opencv"],
                "ocellus run": run,
                "with --threads 1": [*run, "--threads", "1"]}
    rounds = [[measure(command, scratch) for command in commands.values()] for _ in range(ROUNDS)]
    print(f"{'':18}{'first, ms':>10}{'a frame, ms':>13}{'ratio':>7}")
    for i, name in enumerate(commands):
        first, each, ratio = map(statistics.median, zip(*((*r[i], r[0][1] / r[i][1])
                                                          for r in rounds)))
        print(f"{name:18}{first:10.1f}{each:13.2f}{ratio:7.1f}")


if __name__ == "__main__":
    if sys.argv[1:] == ["--opencv"]:
        opencv_script(Path("jpeg"))
    else:
        with tempfile.TemporaryDirectory() as name:
            compare(str(Path((sys.argv[1:] or ["build/bin/ocellus"])[0]).resolve()), Path(name))
