"""Learns a robot's colours and camera from a few frames, then finds the ball and its own pose.

    profile = ocellus.calibrate(frames, field="rcj-2026", format="bgr")
    vision = ocellus.Vision(profile)
    for found in vision.process(frame, format="bgr").objects:
        print(found.kind, found.pixel)
"""

from ._core import (
    Blob,
    Blobs,
    Dewarper,
    Drive,
    DriveLesson,
    DriveLog,
    Error,
    Flicker,
    Light,
    LightState,
    Localisation,
    Object,
    Planner,
    Predictor,
    Problem,
    Profile,
    Rig,
    Route,
    Scene,
    Segmenter,
    Vision,
    __version__,
    calibrate,
    choose_exposure,
    learn_drive,
    plan,
)

__all__ = [
    "Blob",
    "Blobs",
    "Dewarper",
    "Drive",
    "DriveLesson",
    "DriveLog",
    "Error",
    "Flicker",
    "Light",
    "LightState",
    "Localisation",
    "Object",
    "Planner",
    "Predictor",
    "Problem",
    "Profile",
    "Rig",
    "Route",
    "Scene",
    "Segmenter",
    "Vision",
    "__version__",
    "calibrate",
    "choose_exposure",
    "learn_drive",
    "plan",
]
