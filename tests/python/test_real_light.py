"""Real changes of light, as the independent scoring script measures them."""

import json
import random
import re

import test_real_frames

pytestmark = test_real_frames.pytestmark


def test_real_steps_are_noticed_and_colours_hold():
    script = test_real_frames.printed("light.py")
    for line, least in zip(script.splitlines(), (93, 88), strict=True):
        accuracy, steps, alarms = map(json.loads, re.findall(r"=(\[.*?]|\S+)", line))
        assert accuracy >= least
        assert len(alarms) == len(steps)
        assert all(0 <= alarm - step < 10 for alarm, step in zip(alarms, steps))


def test_snapshots_from_all_over_a_field_raise_no_alarm(run, tmp_path):
    frames = sorted((test_real_frames.SHARED / "data/omni/soccer-msl-minho").glob("*.png"))
    profile = tmp_path / "robot.json"
    run("ocellus", "calibrate", *frames, "--field", "msl", "--colors-only", "-o", profile)
    for seed in range(4):
        lines = run("ocellus", "run", *frames, "--profile", profile, "--json").splitlines()
        assert [json.loads(line)["events"] for line in lines] == [[]] * 20
        random.Random(seed).shuffle(frames)
