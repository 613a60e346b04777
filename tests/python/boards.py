"""What the tests of cameras' scripts and of the serial line share."""

import functools
import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import board_model

NAMES = "ball", "yellow_goal", "blue_goal"


@functools.cache
def lab_table():
    """As OpenMV's: each entry is the mean of two levels of blue, cut towards zero."""
    pixel = np.arange(65536)
    levels = np.stack([pixel >> 11, pixel >> 5 & 63, pixel & 31], 1)
    rgb = np.round(255 * levels / [31, 63, 31]) / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    xyz = linear @ np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722],
                             [0.0193, 0.1192, 0.9505]]).T / [0.95047, 1, 1.08883]
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787037 * xyz + 0.137931).T
    lab = np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], 1).round()
    return (np.trunc(lab.reshape(-1, 2, 3).mean(1)) + [0, 128, 128]).astype(np.uint8).tobytes()


def rgb565(bgr):
    return ((bgr >> [3, 2, 3]) << [0, 5, 11]).sum(2).astype("<u2").tobytes()


def image_of(bgr, methods=False):
    return board_model.Image(rgb565(bgr), bgr.shape[1::-1], lab_table(), methods)


def run_on_board(script, frames, firmware="csi", chosen=None):
    """What the script printed, and what it told the hardware. A Maix camera runs CPython."""
    if firmware != "maix" and not shutil.which("micropython"):
        pytest.skip("MicroPython is not installed; ./dev peers does that")
    folder = script.parent
    files = [folder / f"shown{i}" for i in range(len(frames))]
    for file, frame in zip(files, frames):
        file.write_bytes(rgb565(frame))
    (folder / "lab").write_bytes(lab_table())
    (folder / "setup.json").write_text(json.dumps({
        "firmware": firmware, "frames": list(map(str, files)), "size": frames[0].shape[1::-1],
        "lab": str(folder / "lab"), "chosen": chosen or {}}))
    python = [sys.executable, "-B"] if firmware == "maix" else ["micropython", "-X", "heapsize=16M"]
    done = subprocess.run([*python, Path(board_model.__file__), folder / "setup.json", script],
                          cwd=folder, stdout=subprocess.PIPE)
    assert done.returncode == 0, done.stdout[-2000:]
    printed, _, told = done.stdout.rstrip().rpartition(b"\n")
    return printed + b"\n", json.loads(told)


def decoded(packets, names=NAMES):
    """By the Arduino library, which must refuse none of the bytes."""
    if not isinstance(packets, bytes):
        packets = bytes.fromhex("".join(packets))
    lines = subprocess.run(["read_packets", *names], input=packets, check=True,
                           stdout=subprocess.PIPE).stdout
    return [json.loads(line) for line in lines.splitlines()]
