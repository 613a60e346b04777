"""Times calls from Python beside the same calls from C++. Run it with ./dev bench."""

import ctypes
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import ocellus

Frame = NDArray[np.uint8]

BUILD = Path(ocellus.__file__).parents[2]
WIDTH, HEIGHT = 320, 240
CALLS, ROUNDS = 300, 15


def rendered_frames(folder: Path) -> Frame:
    subprocess.run([str(BUILD / "bin/ocellus"), "sim", "render", "--field", "rcj-2020",
                    "--seed", "3", "--size", f"{WIDTH}x{HEIGHT}", "-o", str(folder)],
                   check=True, stdout=subprocess.DEVNULL)
    raw = subprocess.check_output(["ffmpeg", "-v", "error", "-i", str(folder / "frame_%04d.png"),
                                   "-f", "rawvideo", "-pix_fmt", "bgr24", "-"])
    return np.frombuffer(raw, np.uint8).reshape(-1, HEIGHT, WIDTH, 3)


def with_confetti(frame: Frame, profile: ocellus.Profile) -> Frame:
    """The frame, strewn with dots of the colour of its largest blob."""
    x, y = ocellus.Segmenter(profile).blobs(frame)[0].centroid
    strewn = frame.copy()
    strewn[np.ix_(np.arange(HEIGHT) % 8 < 3, np.arange(WIDTH) % 8 < 3)] = frame[int(y), int(x)]
    return strewn


def from_python(call: Callable[..., object], frame: Frame) -> float:
    seconds = []
    for _ in range(CALLS):
        start = time.perf_counter()
        call(frame, format="bgr")
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def from_cpp(profile_path: Path, frame: Frame, process: bool) -> float:
    time_calls = ctypes.CDLL(str(BUILD / "bench/libnative_loop.so")).time_calls
    time_calls.restype = ctypes.c_bool
    seconds = (ctypes.c_double * CALLS)()
    if not time_calls(bytes(profile_path), frame.ctypes, ctypes.c_bool(process), CALLS, seconds):
        raise RuntimeError("the C++ loop refused the profile or the frame")
    return float(statistics.median(seconds))


def compare(folder: Path) -> None:
    frames = rendered_frames(folder)
    # A search for the pose in every still would drown what is measured here.
    profile = ocellus.calibrate(frames, field="rcj-2020", view="mirror", colors_only=True)
    profile.save(folder / "robot.json")
    segmenter = ocellus.Segmenter(profile, threads=1)
    vision = ocellus.Vision(profile, threads=1, stills=True)
    calls: dict[str, Callable[..., object]] = {"blobs": segmenter.blobs, "process": vision.process}

    print(f"{WIDTH}x{HEIGHT} BGR, one thread; microseconds, best of {ROUNDS} medians")
    print(f"{'call':<10}{'blobs':>6}{'C++':>9}{'Python':>9}{'added':>9}")
    for frame in frames[0], with_confetti(frames[0], profile):
        for name, call in calls.items():
            rounds = [(from_cpp(folder / "robot.json", frame, name == "process"),
                       from_python(call, frame)) for _ in range(ROUNDS)]
            cpp, python = 1e6 * np.min(rounds, axis=0)
            count = len(segmenter.blobs(frame))
            print(f"{name:<10}{count:>6}{cpp:>9.1f}{python:>9.1f}{python - cpp:>9.1f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        compare(Path(scratch))
