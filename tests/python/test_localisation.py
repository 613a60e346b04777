import csv
import json
import math

import numpy as np
import pytest

import ocellus


@pytest.fixture
def poses(folder):
    with open(folder / "frames/truth.csv") as file:
        return [[float(row[key]) for key in ("x", "y", "heading")] for row in csv.DictReader(file)]


def test_stills_are_localised_with_an_uncertainty(profile, frames, poses):
    assert profile.geometry
    vision = ocellus.Vision(profile, stills=True)
    scenes = [vision.process(frame) for frame in frames]
    seen = [pair for pair in zip(scenes, poses) if pair[0].localisation.status == "seen"]
    assert len(seen) >= 6
    for scene, truth in seen:
        assert math.dist(scene.pose[:2], truth[:2]) < 0.05
        assert 0 < scene.localisation.position_error < 0.05
        assert all(found.position_error > 0 for found in scene.objects if found.position)


def test_odometry_and_a_gyro_carry_the_pose_through_a_blind_frame(profile, frames):
    vision = ocellus.Vision(profile)
    x, y, heading = vision.process(frames[0], time=0, odometry=(5, 5, 0), gyro=1).pose
    blind = vision.process(np.zeros_like(frames[0]), time=0.05, odometry=(5.04, 5, 0), gyro=1.1)
    assert blind.localisation.status == "predicted"
    ahead = x + 0.04 * math.cos(heading), y + 0.04 * math.sin(heading)
    assert math.dist(blind.pose[:2], ahead) < 0.005
    assert math.remainder(blind.pose[2] - heading, math.tau) == pytest.approx(0.1, abs=0.01)


def test_placing_the_robot_settles_the_half_of_a_field_without_goals(profile, frames, tmp_path):
    x, y, heading = ocellus.Vision(profile).process(frames[0]).pose
    path = tmp_path / "robot.json"
    profile.save(path)
    saved = json.loads(path.read_text())
    del saved["field"]["landmarks"]
    path.write_text(json.dumps(saved))
    vision = ocellus.Vision(ocellus.Profile.load(path))
    unsure = vision.process(frames[0]).localisation
    assert (unsure.status, len(unsure.candidates)) == ("ambiguous", 2)
    for pose in (x, y, heading), (-x, -y, heading + math.pi):
        vision.place(pose)
        assert math.dist(vision.process(frames[0]).pose[:2], pose[:2]) < 0.03


def test_colours_alone_give_no_pose(frames):
    profile = ocellus.calibrate(frames[:3], "rcj-2020", colors_only=True)
    scene = ocellus.Vision(profile).process(frames[0])
    assert (profile.geometry, scene.pose, scene.localisation.status) == (False, None, "lost")


def test_readings_and_mountings_are_checked(profile, frames):
    with pytest.raises(ocellus.Error, match="gyro"):
        ocellus.Vision(profile).process(frames[0], gyro=math.nan)
    with pytest.raises(ocellus.Error, match="finite"):
        ocellus.Vision(profile).place((0, math.inf, 0))
    for option, value in ("height", -1), ("forward", "north"):
        with pytest.raises(ocellus.Error, match=option):
            ocellus.calibrate(frames, "rcj-2020", **{option: value})
