"""The module for OpenMV and Maix, on rendered frames and a model of `find_blobs`."""

import json
import runpy
import shutil
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

cv2 = pytest.importorskip("cv2")


class Image:
    """Each threshold floods its own blobs from what is left, and then near ones merge."""

    def __init__(self, bgr, methods=False):
        rgb565 = (bgr >> [3, 2, 3]) / [31, 63, 31]
        self.lab = cv2.cvtColor(rgb565.astype(np.float32), cv2.COLOR_BGR2Lab).round()
        self.methods = methods

    def width(self):
        return self.lab.shape[1]

    def height(self):
        return self.lab.shape[0]

    def find_blobs(self, thresholds, *, pixels_threshold, area_threshold, merge, margin, roi=None):
        assert merge
        left, top, across, down = roi or (0, 0, self.width(), self.height())
        assert 0 <= left < left + across <= self.width() and 0 <= top < top + down <= self.height()
        taken, blobs = np.ones(self.lab.shape[:2], bool), []
        taken[top:top + down, left:left + across] = False
        for limits in thresholds:
            mask = ((self.lab >= limits[::2]) & (self.lab <= limits[1::2])).all(2) & ~taken
            taken |= mask
            _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8), None, 4)
            blobs += [np.argwhere(labels == i)[:, ::-1] for i, (_, _, w, h, pixels)
                      in enumerate(stats)
                      if i and pixels >= pixels_threshold and w * h >= area_threshold]
        merged = []
        while blobs:
            blob = blobs.pop()
            near = [(blob.min(0) - margin <= other.max(0)).all()
                    and (other.min(0) <= blob.max(0) + margin).all() for other in merged]
            if any(near):
                blobs.append(np.vstack([blob, merged.pop(near.index(True))]))
            else:
                merged.append(blob)
        return [self.described(blob) for blob in merged]

    def described(self, blob):
        values = [*blob.min(0), *np.ptp(blob, 0) + 1, *blob.mean(0).round(), len(blob)]
        names = "x", "y", "w", "h", "cx", "cy", "pixels"
        return SimpleNamespace(**{name: partial(int, value) if self.methods else int(value)
                                  for name, value in zip(names, values)})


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
        seen = module.detect(Image(frame))
        assert set(seen) == {"ball", "yellow_goal", "blue_goal"}
        for ball in json.loads(line)["objects"]:
            if ball["kind"] == "ball" and ball["position"] and np.hypot(*ball["position"]) < 1:
                assert seen["ball"]["pixel"] == pytest.approx(ball["pixel"], abs=3)
                centimetres = 100 * np.array(ball["position"])
                errors.append(np.linalg.norm(centimetres - seen["ball"]["position"]))
    assert len(errors) >= 3 and np.median(errors) < 3


def test_blobs_may_have_methods_or_attributes(module, frames):
    assert module.detect(Image(frames[0], methods=True)) == module.detect(Image(frames[0]))


def test_nothing_is_seen_in_the_dark_or_on_the_robot(module, frames, saved):
    frame = np.zeros_like(frames[0])
    assert not any(module.detect(Image(frame)).values())
    orange = json.loads(saved.read_text())["palettes"]["default"]["colors"]["orange"]["typical"]
    frame[:9, :9] = list(bytes.fromhex(orange[1:]))[::-1]
    assert module.is_hidden(4, 4) and module.find(Image(frame), "orange") == []
    frame[100:109, 200:209] = frame[0, 0]
    assert [blob["rect"] for blob in module.find(Image(frame), "orange")] == [(200, 100, 9, 9)]


def test_the_ball_is_the_round_patch_on_the_floor(module, frames, saved):
    colors = json.loads(saved.read_text())["palettes"]["default"]["colors"]
    orange, floor = (list(bytes.fromhex(colors[name]["typical"][1:]))[::-1]
                     for name in ("orange", "field"))
    frame = np.zeros_like(frames[0])
    frame[85:135, 185:300] = floor
    frame[100:109, 200:209] = orange
    frame[110:114, 230:280] = orange  # A cable.
    frame[240:254, 230:244] = orange  # Off the floor.
    assert len(module.find(Image(frame), "orange")) == 3
    assert module.detect(Image(frame))["ball"]["rect"] == (200, 100, 9, 9)


def test_another_frame_size_is_refused(module, frames):
    with pytest.raises(ValueError, match="480x360, not 320x240"):
        module.detect(Image(frames[0][:240, :320]))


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
