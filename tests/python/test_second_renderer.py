"""Geometry on frames that the simulator did not make. RIGS=50 runs the full survey."""

import math
import os

import numpy as np

import ocellus
from flat_renderer import Rig


def test_poses_and_balls_meet_their_targets():
    poses, headings, balls = [], [], []
    for seed in range(int(os.environ.get("RIGS", 2))):
        rig = Rig(seed)
        profile = ocellus.calibrate((rig.frame()[0] for _ in range(12)), "rcj-2020", format="rgb")
        assert profile.geometry, (seed, profile.problems)
        vision = ocellus.Vision(profile, stills=True)
        for frame, pose, ball in (rig.frame() for _ in range(8)):
            scene = vision.process(frame, format="rgb")
            found = scene.pose or (math.inf, 0, pose[2] + 3)
            poses.append(math.dist(found[:2], pose[:2]))
            headings.append(abs(math.remainder(found[2] - pose[2], math.tau)))
            balls += [math.dist(seen.position, ball) for seen in scene.objects
                      if seen.kind == "ball" and seen.position]
    within = np.mean(np.less(poses, 0.02))
    print(f"{100 * np.median(poses):.2f} cm, {100 * within:.1f}% within 2 cm, "
          f"{math.degrees(np.median(headings)):.2f} degrees, "
          f"{len(balls)} of {len(poses)} balls to {100 * np.median(balls):.2f} cm")
    assert np.median(poses) <= 0.0075
    assert within >= 0.9
    assert np.median(headings) <= math.radians(1)
    assert len(balls) > 0.8 * len(poses)
    assert np.median(balls) <= 0.02
