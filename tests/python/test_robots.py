"""Robots from above, as the module and the program report them."""

import json

import numpy as np
import pytest

import ocellus


def test_robots_have_the_ids_and_headings_that_the_program_prints(run, tmp_path):
    picture, saved = tmp_path / "frame_0000.png", tmp_path / "field.json"
    run("ocellus", "sim", "render", "--field", "vsss", "--view", "overhead", "--size", "480x360",
        "--frames", "2", "--seed", "1", "-o", tmp_path)
    run("ocellus", "calibrate", tmp_path, "--field", "vsss", "-o", saved)
    printed = json.loads(run("ocellus", "run", picture, "--profile", saved, "--json"))["objects"]
    raw = run("ffmpeg", "-v", "error", "-i", picture, "-f", "rawvideo", "-pix_fmt", "bgr24", "-")
    frame = np.frombuffer(raw, np.uint8).reshape(360, 480, 3)

    ball, *robots = ocellus.Vision(ocellus.Profile.load(saved)).process(frame).objects
    assert (ball.kind, ball.id, ball.heading) == ("ball", None, None)
    assert len({(robot.kind, robot.id) for robot in robots if robot.id is not None}) == 6
    for robot, told in zip(robots, printed[1:], strict=True):
        assert (robot.kind, robot.id) == (told["kind"], told["id"])
        assert robot.heading == pytest.approx(told["heading"], abs=1e-4)
