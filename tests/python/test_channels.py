"""Frames whose red and blue, or U and V, have changed places."""

import json
import subprocess

import pytest

import ocellus
from conftest import HEIGHT, WIDTH


def test_python_warns_once(profile, frames, frames_as, recwarn):
    vision = ocellus.Vision(profile)
    for frame in [*frames] * 3:
        vision.process(frame, "bgr")
    assert len(recwarn) == 0

    vision = ocellus.Vision(profile)
    events = [event for frame in [*frames] * 3 for event in vision.process(frame, "rgb").events]
    assert events.count("channels_swapped") == len(recwarn) == 1
    assert "red and blue look swapped" in str(recwarn.pop(RuntimeWarning).message)
    with pytest.warns(RuntimeWarning, match="U and V look swapped"):
        ocellus.Vision(profile).process(frames_as("nv21")[0], "nv12")
    with pytest.warns(RuntimeWarning, match="taken as rgb"):
        wrong = ocellus.calibrate(frames[:2], "rcj-2020", "rgb", colors_only=True)
    assert wrong.problems[0].code == "channels_swapped"


def test_the_command_line_points_them_out(saved, frames_as, tmp_path):
    def told(*arguments):
        return subprocess.run(
            ["ocellus", *arguments, "-", "--raw", f"{WIDTH}x{HEIGHT}:yuyv", "--json"], check=True,
            input=frames_as("yvyu422", 2)[:2].tobytes(), capture_output=True)

    done = told("run", "--profile", saved)
    assert "channels_swapped" in json.loads(done.stdout.splitlines()[0])["events"]
    assert b"warning: -#0: The frames' U and V look swapped" in done.stderr
    done = told("calibrate", "--field", "rcj-2020", "--colors-only", "-o", tmp_path / "new.json")
    assert json.loads(done.stdout)["problems"][0]["code"] == "channels_swapped"
