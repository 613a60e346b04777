"""The module for OpenMV and Maix, on rendered frames and a model of `find_blobs`."""

import json
import runpy
import shutil
from types import SimpleNamespace

import numpy as np
import pytest

from boards import image_of


@pytest.fixture(scope="module")
def exported(saved, run):
    run("ocellus", "export", "openmv", "--profile", saved, "-o", saved.with_name("colors.py"))
    return saved.with_name("colors.py")


@pytest.fixture(scope="module")
def module(exported):
    return SimpleNamespace(**runpy.run_path(exported))


def test_detect_sees_the_ball_where_ocellus_does(module, frames, folder, saved, run):
    lines = run("ocellus", "run", folder / "frames", "--profile", saved, "--stills", "--json")
    errors = []
    for frame, line in zip(frames, lines.splitlines(), strict=True):
        seen = module.detect(image_of(frame))
        assert set(seen) == {"ball", "yellow_goal", "blue_goal"}
        for ball in json.loads(line)["objects"]:
            if ball["kind"] == "ball" and ball["position"] and np.hypot(*ball["position"]) < 1:
                assert seen["ball"]["pixel"] == pytest.approx(ball["pixel"], abs=3)
                centimetres = 100 * np.array(ball["position"])
                errors.append(np.linalg.norm(centimetres - seen["ball"]["position"]))
    assert len(errors) >= 3 and np.median(errors) < 3


def test_blobs_may_have_methods_or_attributes(module, frames):
    assert module.detect(image_of(frames[0], methods=True)) == module.detect(image_of(frames[0]))


def test_nothing_is_seen_in_the_dark_or_on_the_robot(module, frames, saved):
    frame = np.zeros_like(frames[0])
    assert not any(module.detect(image_of(frame)).values())
    orange = json.loads(saved.read_text())["palettes"]["default"]["colors"]["orange"]["typical"]
    frame[:9, :9] = list(bytes.fromhex(orange[1:]))[::-1]
    assert module.is_hidden(4, 4) and module.find(image_of(frame), "orange") == []
    frame[100:109, 200:209] = frame[0, 0]
    assert [blob["rect"] for blob in module.find(image_of(frame), "orange")] == [(200, 100, 9, 9)]


def test_the_ball_is_the_round_patch_on_the_floor(module, frames, saved):
    colors = json.loads(saved.read_text())["palettes"]["default"]["colors"]
    orange, floor = (list(bytes.fromhex(colors[name]["typical"][1:]))[::-1]
                     for name in ("orange", "field"))
    frame = np.zeros_like(frames[0])
    frame[85:135, 185:300] = floor
    frame[100:109, 200:209] = orange
    frame[110:114, 230:280] = orange  # A cable.
    frame[240:254, 230:244] = orange  # Off the floor.
    assert len(module.find(image_of(frame), "orange")) == 3
    assert module.detect(image_of(frame))["ball"]["rect"] == (200, 100, 9, 9)


def test_another_frame_size_is_refused(module, frames):
    with pytest.raises(ValueError, match="480x360, not 320x240"):
        module.detect(image_of(frames[0][:240, :320]))


ON_THE_BOARD = """import colors
class Blob: x, y, w, h, cx, cy, pixels = 196, 96, 9, 9, 200, 100, 81
class Image:
    def width(self): return 480
    def height(self): return 360
    def find_blobs(self, thresholds, **options): return [Blob()]
print(*colors.detect(Image())["ball"]["position"])
"""


@pytest.mark.skipif(not shutil.which("micropython"), reason="MicroPython is not installed")
def test_micropython_runs_it_in_little_memory(module, exported, run):
    exported.with_name("main.py").write_text(ON_THE_BOARD)
    printed = run("micropython", "-X", "heapsize=96K", exported.with_name("main.py"))
    expected = module.floor_point(200, 100, module.OBJECTS[0][2])
    assert list(map(float, printed.split())) == pytest.approx(expected)
