import json

import numpy as np
import pytest

import ocellus


def dimmed(frames, gain=0.55):
    return (frames * np.float32(gain)).astype(np.uint8)


def play(vision, frames, start=0):
    return [vision.process(frame, time=(start + i) / 30) for i, frame in enumerate(frames)]


@pytest.fixture(scope="module")
def mixed(frames):
    both = frames.copy()
    both[1::2] = dimmed(frames[1::2])
    return both


@pytest.fixture(scope="module")
def two_lights(mixed):
    return ocellus.calibrate(mixed, field="rcj-2020", colors_only=True)


def test_mixed_frames_give_a_light_each(two_lights, tmp_path):
    dim, bright = two_lights.lights
    assert (dim.frames, bright.frames) == ([1, 3, 5, 7], [0, 2, 4, 6])
    assert dim.colors["field"][1] == pytest.approx(0.55 * bright.colors["field"][1], rel=0.15)
    two_lights.save(tmp_path / "robot.json")
    loaded = ocellus.Profile.load(tmp_path / "robot.json").lights
    assert [(light.colors, light.frames) for light in loaded] == [(dim.colors, []),
                                                                  (bright.colors, [])]


def test_the_program_shows_the_lights(mixed, run, tmp_path):
    mixed.tofile(tmp_path / "mixed.raw")
    command = ["ocellus", "calibrate", tmp_path / "mixed.raw", "--raw", "480x360:bgr", "--field",
               "rcj-2020", "--colors-only", "-o", tmp_path / "robot.json"]
    summary = run(*command, "--report", tmp_path / "report.html").decode()
    page = (tmp_path / "report.html").read_text()
    assert "Light 0 (4 frames)" in summary and "<h3>Light 1 (4 frames" in page
    assert page.count("Under light 1.") == 4

    mixed[::2].tofile(tmp_path / "mixed.raw")
    again, kept = json.loads(run(*command, "--json"))["lights"]
    assert (again["frames"], kept["frames"]) == ([0, 1, 2, 3], [])
    assert kept["gain"] == pytest.approx([0.57] * 3, abs=0.08)


@pytest.mark.parametrize("method, palette", [("floor", 1), ("off", 0)])
def test_the_scene_says_which_palette_is_in_use(two_lights, mixed, method, palette):
    vision = ocellus.Vision(two_lights, light_method=method)
    before = play(vision, [mixed[1]] * 20)[-1].light
    after = play(vision, [(mixed[1] / 0.55).astype(np.uint8)] * 20, 20)[-1].light
    assert (before.status, before.palette, before.flicker) == ("known", 0, None)
    assert after.palette == palette


def test_a_light_learned_in_play_joins_the_profile_until_rolled_back(profile, frames):
    vision = ocellus.Vision(profile)
    assert not vision.roll_back()
    scenes = play(vision, [frames[0]] * 20 + [dimmed(frames[0])] * 90)
    assert any("light_relearned" in scene.events for scene in scenes)
    assert len(vision.profile().lights) == 2
    assert vision.roll_back()
    assert len(vision.profile().lights) == 1


def test_an_unknown_light_method_is_refused(profile):
    with pytest.raises(ocellus.Error, match="'floor', 'published' or 'off'"):
        ocellus.Vision(profile, light_method="sun")
