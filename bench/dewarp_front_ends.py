#!/usr/bin/python3
"""Times dewarping from Python against cv2.remap, and `ocellus dewarp` against an OpenCV script.

usage: PYTHONPATH=build/python bench/dewarp_front_ends.py [PROGRAM]

The contestants take turns, and the tables show medians. Both sides are given the same map.
"""
import itertools
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import cv2
import numpy as np

import ocellus

SIZES = (208, 160), (640, 480), (1920, 1080), (2448, 2048)
ROUNDS = 7
FILES = 40


def race(steps: Sequence[Callable[[], object]], clock: Callable[[], float]) -> list[float]:
    """The median seconds that each step takes."""
    def timed(step: Callable[[], object]) -> float:
        start = clock()
        step()
        return clock() - start
    return [statistics.median(times)
            for times in zip(*([timed(step) for step in steps] for _ in range(ROUNDS)))]


def mirror_profile(program: str, scratch: Path, width: int, height: int) -> ocellus.Profile:
    """A parabolic mirror whose horizon fills the frame's height, saved as robot.json."""
    focal = height / 2 - 1
    (scratch / "mirror.json").write_text(json.dumps({
        "K": [focal, 0, (width - 1) / 2, 0, focal, (height - 1) / 2, 0, 0, 1],
        "D": [0, 0, 0, 0], "xi": 1, "resolution": [width, height]}))
    subprocess.run([program, "import", "mirror.json", "--view", "mirror", "-o", "robot.json"],
                   cwd=scratch, check=True, capture_output=True)
    return ocellus.Profile.load(scratch / "robot.json")


def call_ratio(dewarper: ocellus.Dewarper, shape: tuple[int, ...]) -> float:
    """How many times as fast a call is as the fastest mode of cv2.remap."""
    frames = list(np.random.default_rng(0).integers(0, 256, (4, *shape), np.uint8))
    floats = dewarper.map
    modes = cv2.convertMaps(floats, None, cv2.CV_16SC2), (floats, None), cv2.split(floats)
    calls: list[Callable[..., object]] = [dewarper]
    calls += [partial(cv2.remap, map1=first, map2=second, interpolation=cv2.INTER_LINEAR)
              for first, second in modes]

    def on_every_frame(call: Callable[..., object]) -> None:
        for frame in frames * (1 + 500_000 // frames[0].size):
            call(frame)
    ours, *theirs = race([partial(on_every_frame, call) for call in calls], time.thread_time)
    return min(theirs) / ours


def compare_calls(program: str, scratch: Path) -> None:
    print(f"Dewarper from Python, one thread: times as fast as cv2.remap {cv2.__version__}")
    print(f"{'':10}{'panorama grey':>15}{'bgr':>6}{'birdseye grey':>15}{'bgr':>6}")
    rows = []
    for width, height in SIZES:
        profile = mirror_profile(program, scratch, width, height)
        dewarpers = (ocellus.Dewarper.panorama(profile, 2 * width, height // 2, threads=1),
                     ocellus.Dewarper.birdseye(profile, width, height, threads=1))
        shapes = (height, width), (height, width, 3)
        rows.append([call_ratio(*case) for case in itertools.product(dewarpers, shapes)])
        print("{:10}{:15.1f}{:6.1f}{:15.1f}{:6.1f}".format(f"{width}x{height}", *rows[-1]))
    means = (statistics.geometric_mean(column) for column in zip(*rows))
    print("{:10}{:15.1f}{:6.1f}{:15.1f}{:6.1f}".format("mean", *means))


def compare_commands(program: str, scratch: Path) -> None:
    def run(arguments: str) -> None:
        subprocess.run([program, *arguments.split()], cwd=scratch, check=True, capture_output=True)

    run("sim render --field rcj-2026 --size 1280x720 --frames 1 -o png")
    frame = cv2.imread(str(scratch / "png/frame_0000.png"))
    (scratch / "jpeg").mkdir()
    files = [scratch / f"jpeg/{i}.jpg" for i in range(FILES)]
    for file in files:
        cv2.imwrite(str(file), frame)
    floats = ocellus.Dewarper.panorama(mirror_profile(program, scratch, 1280, 720)).map
    maps = cv2.convertMaps(floats, None, cv2.CV_16SC2)

    def script(suffix: str) -> None:
        for file in files:
            picture = cv2.remap(cv2.imread(str(file)), *maps, cv2.INTER_LINEAR)
            cv2.imwrite(str(scratch / f"out/theirs.{suffix}"), picture)

    command = "dewarp panorama jpeg --profile robot.json -o out"
    print(f"\n{FILES} JPEG files of 1280x720 to panoramas, wall milliseconds a frame")
    print(f"{'':6}{'ocellus dewarp':>16}{'--threads 1':>13}{'OpenCV loop':>13}")
    for suffix, option in ("png", ""), ("jpg", "--jpeg"):
        times = race([partial(run, f"{command} {option}"),
                      partial(run, f"{command} {option} --threads 1"),
                      partial(script, suffix)], time.perf_counter)
        print("{:6}{:16.1f}{:13.1f}{:13.1f}".format(suffix, *(1000 * t / FILES for t in times)))


if __name__ == "__main__":
    cv2.setNumThreads(0)
    with tempfile.TemporaryDirectory() as name:
        for compare in compare_calls, compare_commands:
            compare(str(Path((sys.argv[1:] or ["build/bin/ocellus"])[0]).resolve()), Path(name))
