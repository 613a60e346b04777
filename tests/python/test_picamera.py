import sys

import numpy as np
import pytest

import ocellus
import ocellus.picamera
from fake_picamera2 import ColorSpace, Picamera2, Transform, libcamera

pytestmark = pytest.mark.filterwarnings("error")

CROP = (408, 0, 2464, 2464)
PLAIN = {"ExposureTime": 4009, "AnalogueGain": 1.0, "ColourGains": (2.0, 2.0)}


@pytest.fixture(autouse=True)
def with_libcamera(monkeypatch):
    monkeypatch.setitem(sys.modules, "libcamera", libcamera)


@pytest.fixture(scope="module")
def scene(frames):
    return frames[0][..., ::-1]


def configured(scene, name, **configuration):
    camera = Picamera2(scene)
    camera.configure(camera.create_preview_configuration({"format": name}, **configuration))
    return camera


def ball_of(scene):
    return next(found.pixel for found in scene.objects if found.kind == "ball")


@pytest.mark.parametrize("space", [ColorSpace.Sycc(), ColorSpace.Smpte170m()])
@pytest.mark.parametrize("name", ["XBGR8888", "XRGB8888", "RGB888", "BGR888", "YUV420", "YVU420",
                                  "YUYV"])
def test_every_format_shows_the_same(name, space, scene, frames, profile):
    camera = ocellus.picamera.Camera(configured(scene, name, colour_space=space, controls=PLAIN))
    seen = camera.look(ocellus.Vision(profile, stills=True), labels=True)
    plain = ocellus.Vision(profile, stills=True).process(frames[0], "bgr", labels=True)
    assert ball_of(seen) == pytest.approx(ball_of(plain), abs=1.5)
    assert np.mean(seen.labels == plain.labels) > 0.97
    assert seen.time == 0.02
    assert camera.capture().range == ("full" if space.name == "sYCC" else "limited")


def test_a_format_that_cannot_be_read_is_named():
    with pytest.raises(ocellus.Error, match="SRGGB10_CSI2P.*RGB888"):
        ocellus.picamera.frame_of(np.zeros((4, 4), np.uint8), {"main": {"format": "SRGGB10_CSI2P"}})


def test_calibration_locks_the_camera_and_the_profile_restores_it(scene, frames, profile, tmp_path):
    first = configured(scene, "RGB888", transform=Transform(hflip=1), controls={"Saturation": 1.2},
                       sensor={"output_size": (1640, 1232)})
    camera = ocellus.picamera.Camera(first)
    first.set_controls({"ScalerCrop": CROP})
    assert np.mean(camera.capture().array.max(axis=2) == 255) > 0.05
    camera.calibrate("rcj-2020", seconds=0, colors_only=True).save(tmp_path / "robot.json")
    learned_on = camera.capture().array
    plain = ocellus.Vision(profile, stills=True).process(frames[0], "bgr", labels=True)
    for name in "white", "orange":
        pixels = learned_on[plain.labels == profile.classes.index(name)]
        assert 100 < np.quantile(pixels.max(axis=1), 0.9) < 245

    saved = ocellus.Profile.load(tmp_path / "robot.json")
    second = Picamera2(scene)
    again = ocellus.picamera.Camera(second, saved)
    assert np.array_equal(again.capture().array, learned_on)
    assert second.state["ScalerCrop"] == CROP
    assert (second.state["AfMode"], second.state["LensPosition"]) == (0, 2.5)
    assert second.state["Saturation"] == 1.2
    assert second.state["FrameDurationLimits"] == (20000, 20000)
    assert second.camera_config["transform"] == Transform(hflip=1)
    assert second.camera_config["sensor"]["output_size"] == (1640, 1232)
    assert ball_of(again.look(ocellus.Vision(saved))) == pytest.approx(ball_of(plain), abs=1.5)

    with pytest.warns(RuntimeWarning, match="LensPosition is missing, not 2.5"):
        ocellus.picamera.Camera(Picamera2(scene, focus=False), saved)


def test_a_profile_without_settings_is_warned_of(scene, profile):
    with pytest.warns(RuntimeWarning, match="none for Picamera2"):
        ocellus.picamera.Camera(Picamera2(scene), profile)


def test_saved_frames_bring_their_settings_to_the_command_line(scene, run, tmp_path):
    camera = ocellus.picamera.Camera(configured(scene, "XRGB8888", controls=PLAIN))
    camera.save_frames(tmp_path / "frames", seconds=0.2, count=2)
    with pytest.raises(ocellus.Error, match="not empty"):
        camera.save_frames(tmp_path / "frames")
    run("ocellus", "calibrate", tmp_path / "frames", "--field", "rcj-2020", "--colors-only",
        "-o", tmp_path / "robot.json")
    saved = ocellus.Profile.load(tmp_path / "robot.json")
    assert saved.sensor["values"]["ExposureTime"] == 4009
    assert "orange" in saved.learned
    assert ocellus.picamera.Camera(Picamera2(scene), saved).unrestored == []
