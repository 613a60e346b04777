"""`ocellus sim render`, which makes the frames for the other tests."""

import csv
import json
import subprocess

import numpy as np
import pytest

SMALL = ["ocellus", "sim", "render", "--field", "msl", "--size", "64x48"]


def test_the_truth_files_agree_with_each_other(folder, run):
    raw = run("ffmpeg", "-v", "error", "-i", folder / "truth/frame_0003.png", "-f", "rawvideo", "-")
    labels = np.frombuffer(raw, np.uint8, 360 * 480).reshape(360, 480)
    classes = json.loads((folder / "truth/classes.json").read_text())
    y, x = np.nonzero(labels == classes.index("orange"))
    with open(folder / "truth/objects.csv") as file:
        rows = {(row["image"], row["object"]): row for row in csv.DictReader(file)}
    ball = rows["frame_0003.png", "ball"]
    assert [float(ball[key]) for key in ("x", "y", "area")] == pytest.approx(
        [x.mean(), y.mean(), len(x)], abs=0.01)


def test_the_true_places_agree_with_each_other_and_with_the_picture(run, tmp_path):
    run(*SMALL[:5], "--home-made", "--frames", "3", "-o", tmp_path, "--truth", tmp_path / "truth")
    with open(tmp_path / "truth.csv") as places, open(tmp_path / "truth/objects.csv") as objects:
        rows = list(zip(csv.DictReader(places), csv.DictReader(objects), strict=True))
    assert len(rows) == 3
    for place, seen in rows:
        robot, ball, relative = (complex(float(place[x]), float(place[y])) for x, y in [
            ("x", "y"), ("ball_x", "ball_y"), ("ball_forward", "ball_left")])
        assert abs(robot + relative * np.exp(1j * float(place["heading"])) - ball) < 1e-3
        shown = complex(240 - float(seen["y"]), float(seen["x"]) - 320)
        assert abs(np.angle(shown / relative)) < 0.4


def test_a_frame_depends_only_on_the_seed_and_its_number(run, tmp_path):
    def third_frame(name, *options):
        run(*SMALL, "-o", tmp_path / name, *options)
        return (tmp_path / name / "frame_0002.png").read_bytes()

    first = third_frame("a", "--frames", "3")
    assert third_frame("b", "--frames", "1", "--first", "2", "--threads", "1") == first
    assert third_frame("c", "--frames", "3", "--seed", "1") != first


@pytest.mark.parametrize("option, value", [
    ("--size", "640"), ("--size", "640x"), ("--size", "x480"), ("--size", "640x480x3"),
    ("--size", "9x9"), ("--size", "99999999999x480"), ("--frames", "0"), ("--truth", "out"),
])
def test_wrong_usage_is_named(option, value, tmp_path):
    done = subprocess.run(SMALL[:5] + ["-o", "out", option, value], cwd=tmp_path, text=True,
                          capture_output=True)
    assert done.returncode == 2
    assert option in done.stderr
    assert not (tmp_path / "out").exists()
