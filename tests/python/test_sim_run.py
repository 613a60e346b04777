"""`ocellus sim run`: the whole loop, from rendered frames to the wheels."""

import json
import subprocess

import pytest

RUN = ["ocellus", "sim", "run"]


def test_a_robot_calibrates_itself_and_drives_the_course(run, tmp_path):
    assert run("ocellus", "sim", "list").split()[0] == b"waypoints"
    video = tmp_path / "drive.mp4"
    outcome = json.loads(run(*RUN, "waypoints", "--seed", "2", "--json", "--video", video))
    figures = outcome["figures"]
    assert outcome["trials"] == figures["waypoints_reached"] == 1
    assert figures["frames_with_pose"] > 0.95
    assert figures["median_pose_error_m"] < 0.01
    assert figures["wrong_side_frames"] == figures["contacts"] == 0

    assert list(tmp_path.iterdir()) == [video]
    pixels = run("ffmpeg", "-v", "error", "-i", video, "-pix_fmt", "gray", "-f", "rawvideo", "-")
    assert 5 < len(pixels) / (320 * 240 * 30) < 32


def test_a_minute_of_changing_light_is_followed(run):
    outcome = json.loads(run(*RUN, "light-change", "--seed", "3", "--json"))
    figures = outcome["figures"]
    assert outcome["succeeded"] == figures["steps_noticed"] == 1
    assert figures["steps"] >= 4
    assert figures["accuracy_known_light"] > 0.95


def test_failed_trials_are_counted_and_named():
    done = subprocess.run([*RUN, "Waypoints", "--size", "16x16", "--seed", "7", "--trials", "2",
                           "--json"], capture_output=True, text=True, check=True)
    outcome = json.loads(done.stdout)
    assert (outcome["trials"], outcome["succeeded"]) == (2, 0)
    assert outcome["figures"]["calibrated"] == 0
    assert outcome["figures"]["median_pose_error_m"] is None
    assert "seed 7: " in done.stderr and "seed 8: " in done.stderr


@pytest.mark.parametrize("arguments, status, message", [
    (["football"], 2, "sim list"),
    (["waypoints", "--trials", "0"], 2, "from 1 to"),
    (["waypoints", "--seed", "-1"], 2, "--seed"),
    (["waypoints", "--video", "robot.json"], 2, ".mp4"),
    (["waypoints", "--video", "absent/drive.mp4"], 1, "folder does not exist"),
])
def test_mistakes_are_refused_before_any_trial(tmp_path, arguments, status, message):
    done = subprocess.run(RUN + arguments, capture_output=True, text=True, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr
