"""Geometry on real mirrors. Each frame is judged by a profile that was learned without it.

Run it with -s for the figures.
"""

import csv
import json
import re
from pathlib import Path

import numpy as np
import pytest

import ocellus

DATA = Path(__file__).resolve().parents[3] / "shared/data/omni"
JUNIOR = DATA / "soccer-junior-omicron"
MIDDLE = DATA / "soccer-msl-minho"
NUDGE = 0.1  # Pixels.

pytestmark = pytest.mark.skipif(not DATA.exists(),
                                reason="../shared, with the real frames, is absent")


def middle_size_field(folder):
    """The team's own description of its field, as a field file."""
    size = {key: int(value) / 1000
            for key, value in re.findall(r"(\w+)=(\d+)", (MIDDLE / "Official.view").read_text())}
    half = size["LINE_WIDTH"] / 2
    x, y = size["LENGTH"] / 2 - half, size["WIDTH"] / 2 - half
    segments, arcs = [[0, -y, 0, y]], [[0, 0, size["CENTER_RADIUS"] - half, 0, 2 * np.pi]]
    for side in -1, 1:
        segments += [[-x, side * y, x, side * y], [side * x, -y, side * x, y]]
        for area in "12":
            front = side * (x + 2 * half - size["AREA_LENGTH" + area])
            wide = size["AREA_WIDTH" + area] / 2 - half
            segments += [[front, -wide, front, wide], [side * x, wide, front, wide],
                         [side * x, -wide, front, -wide]]
    for turn, (right, up) in enumerate([(-1, -1), (1, -1), (1, 1), (-1, 1)]):
        arcs.append([right * (x + half), up * (y + half), size["RADIUS_CORNER"] - half,
                     turn * np.pi / 2, (turn + 1) * np.pi / 2])
    path = folder / "field.yaml"
    path.write_text(json.dumps({
        "colors": {"field": "green", "white": "white", "orange": "orange", "black": "black"},
        "floor": {"color": "field", "size": [size["TOTAL_LENGTH"], size["TOTAL_WIDTH"]]},
        "lines": {"color": "white", "width": 2 * half, "segments": segments, "arcs": arcs},
        "movables": [{"name": "ball", "color": "orange", "diameter": size["BALL_DIAMETER"]}]}))
    return path


@pytest.fixture(params=["junior", "middle"])
def team(request, tmp_path):
    """Its frames, its field, and its own table of floor distance by image radius."""
    if request.param == "junior":
        frames = sorted(set(JUNIOR.glob("*.jpg")) - {JUNIOR / "frame1.jpg", JUNIOR / "frame4.jpg"})
        radii, centimetres = np.loadtxt(JUNIOR / "model.csv", delimiter=",", skiprows=1).T
        return frames, "rcj-2020", radii, centimetres / 100
    rows = (MIDDLE / "visionparams.cfg").read_text().splitlines()
    metres, radii = (np.array(row.split(","), float) for row in rows[:2])
    frames = sorted(MIDDLE.glob("*.png"), key=lambda path: int(path.stem))
    return frames, middle_size_field(tmp_path), radii, metres


@pytest.fixture
def on_floor(run, tmp_path):
    def floor_points(profile, pixels):
        np.savetxt(tmp_path / "pixels.csv", pixels, delimiter=",", header="x,y", comments="")
        rows = run("ocellus", "camera", "floor", tmp_path / "pixels.csv", "--profile", profile)
        return np.array([[float(row[key] or "nan") for key in ("forward", "left")]
                         for row in csv.DictReader(rows.decode().splitlines())])
    return floor_points


def line_pixels(path, labels, classes):
    """Crests of the line class with floor around them, by a detector of this test's own."""
    cv2 = pytest.importorskip("cv2")
    bright = cv2.GaussianBlur(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE).astype(float), None, 1.5)
    xx, xy, yy = (cv2.Sobel(bright, -1, *order) for order in [(2, 0), (1, 1), (0, 2)])
    across = np.arctan2(2 * xy, xx - yy) / 2 + np.pi / 2
    right, down = (np.rint(part(across)).astype(int) for part in (np.cos, np.sin))
    # Lines stand well out from the floor, and go on for a while. The carpet's pile does neither.
    standing_out = cv2.morphologyEx(bright, cv2.MORPH_TOPHAT, np.ones((21, 21))) > 15
    white = (labels == classes.index("white")) & standing_out
    _, parts, boxes, _ = cv2.connectedComponentsWithStats(white.astype(np.uint8))
    long = boxes[:, 2:4].max(axis=1)[parts] > 20
    floor_near = cv2.blur((labels == classes.index("field")).astype(float), (41, 41)) > 0.4
    y, x = np.nonzero(white & long & floor_near)
    inside = (x > 0) & (y > 0) & (x < bright.shape[1] - 1) & (y < bright.shape[0] - 1)
    y, x = y[inside], x[inside]
    beside = [bright[y + side * down[y, x], x + side * right[y, x]] for side in (-1, 1)]
    return np.column_stack([x, y])[bright[y, x] >= np.maximum(*beside)]


def metres_to_lines(lines, pose, floor):
    place = floor @ [1, 1j] * np.exp(1j * pose[2]) + complex(*pose[:2])
    distances = []
    for x1, y1, x2, y2 in lines["segments"]:
        away, way = place - complex(x1, y1), complex(x2 - x1, y2 - y1)
        distances.append(abs(away - (away / way).real.clip(0, 1) * way))
    for x, y, radius, first, last in lines.get("arcs", []):
        away = place - complex(x, y)
        within = (np.angle(away) - first) % (2 * np.pi) <= last - first
        distances.append(np.where(within, abs(abs(away) - radius), np.inf))
    return np.min(distances, axis=0)


def median_residual(lines, pose, floor):
    """`floor` has the places of the pixels, and of the same nudged right and nudged down."""
    with np.errstate(invalid="ignore", divide="ignore"):
        here, right, down = metres_to_lines(lines, pose, floor).reshape(3, -1)
        pixels = NUDGE * here / np.hypot(right - here, down - here)
    return np.median(np.nan_to_num(pixels, nan=np.inf))


def test_frames_left_out_localise(team, run, on_floor, tmp_path):
    image = pytest.importorskip("PIL.Image")
    frames, field, _, _ = team
    residuals = []
    for fold in range(4):
        left_out, profile = frames[fold::4], tmp_path / f"{fold}.json"
        others = [path for path in frames if path not in left_out]
        run("ocellus", "calibrate", *others, "--field", field, "-o", profile)
        saved = json.loads(profile.read_text())
        scenes = run("ocellus", "run", *left_out, "--profile", profile, "--stills", "--json",
                     "--labels", tmp_path / "labels")
        for path, scene in zip(left_out, map(json.loads, scenes.splitlines())):
            if scene["pose"] is None:
                residuals.append(np.inf)
                continue
            labels = np.array(image.open(tmp_path / f"labels/{path.stem}.png"))
            pixels = line_pixels(path, labels, saved["classes"])
            floor = on_floor(profile, np.vstack([pixels, pixels + [NUDGE, 0], pixels + [0, NUDGE]]))
            residuals.append(median_residual(saved["field"]["lines"], scene["pose"], floor))
    print(np.round(residuals, 2))
    assert np.mean(np.less_equal(residuals, 1.5)) >= 0.8


def test_distances_follow_the_teams_own_table(team, run, on_floor, tmp_path):
    frames, field, radii, theirs = team
    profile = tmp_path / "robot.json"
    learned = run("ocellus", "calibrate", *frames, "--field", field, "-o", profile, "--json")
    left_out = json.loads(learned)["camera"]["left_out"]
    residuals = [frame["residual_px"] for frame in left_out if frame["localised"]]
    print(residuals)
    assert sum(residual <= 1.5 for residual in residuals) >= 0.8 * len(frames)

    centre = complex(*json.loads(profile.read_text())["camera"]["optics"]["centre"])
    around = np.exp(1j * np.linspace(0, 2 * np.pi, 36, endpoint=False))
    pixels = (centre + radii[:, None] * around).reshape(-1, 1).view(float)
    rings = np.linalg.norm(on_floor(profile, pixels), axis=1).reshape(len(radii), -1)
    ours = np.median(rings, axis=1)
    for row in zip(radii, theirs, ours, rings.min(axis=1), rings.max(axis=1)):
        print("{:.0f} px: theirs {:.2f} m, ours {:.2f}, from {:.2f} to {:.2f}".format(*row))
    # A table may start at the robot's edge, so only its slope must agree.
    assert np.polyfit(theirs, ours, 1)[0] == pytest.approx(1, abs=0.12)
    check_knock(profile, frames)


def check_knock(profile, frames):
    """Plays the frames as they are, and then as if the mirror had slid by a hundredth."""
    cv2 = pytest.importorskip("cv2")
    pictures = [cv2.imread(str(path)) for path in frames]
    shift = round(len(pictures[0]) / 100)
    slid = [np.roll(picture, (shift, -shift), axis=(0, 1)) for picture in pictures]
    calibrated = ocellus.Profile.load(profile)
    vision = ocellus.Vision(calibrated)

    def events(pictures):
        return [event for i in range(200)
                for event in vision.process(pictures[i // 10 % len(pictures)], format="bgr").events
                if event.startswith("camera")]

    def places(profile, pictures):
        stills = ocellus.Vision(profile, stills=True)
        poses = [stills.process(picture, format="bgr").pose for picture in pictures]
        return np.abs([(pose[0], pose[1]) if pose else (np.nan, np.nan) for pose in poses])

    assert events(pictures) == []
    assert events(slid) == ["camera_moved", "camera_refitted"]
    truth = places(calibrated, pictures)
    ignored, mended = (
        np.median(np.nan_to_num(np.hypot(*(places(each, slid) - truth).T), nan=np.inf))
        for each in (calibrated, vision.profile()))
    print(f"slid {shift} px each way: off by {ignored:.3f} m if ignored, {mended:.3f} m refitted")
    assert mended < min(0.05, ignored / 2)
    assert vision.roll_back_camera() and not vision.roll_back_camera()
