"""`ocellus import`, `ocellus dewarp` and `Dewarper`, with OpenCV as the independent answer."""

import json
import subprocess

import numpy as np
import pytest

import ocellus

cv2 = pytest.importorskip("cv2")

SIZE = (320, 240)
MATRIX = np.array([[150.0, 0, 161.5], [0, 152, 118.25], [0, 0, 1]])
FOUR = np.array([-0.05, 0.01, 0.002, -0.001])


def command(*arguments):
    return subprocess.run(["ocellus", *map(str, arguments)], text=True, capture_output=True)


def opencv_file(path, **entries):
    storage = cv2.FileStorage(str(path), cv2.FILE_STORAGE_WRITE)
    entries.update(image_width=SIZE[0], image_height=SIZE[1], camera_matrix=MATRIX)
    for key, value in entries.items():
        storage.write(key, value)
    storage.release()
    return path


@pytest.fixture
def mirror_path(tmp_path, run):
    file = opencv_file(tmp_path / "mirror.xml", distortion_coefficients=FOUR, xi=0.9)
    path = tmp_path / "mirror.json"
    run("ocellus", "import", file, "--view", "mirror", "--height", "0.25", "-o", path)
    return path


@pytest.fixture
def mirror(mirror_path):
    return ocellus.Profile.load(mirror_path)


def noise(*channels):
    return np.random.default_rng(1).integers(0, 256, (SIZE[1], SIZE[0], *channels), np.uint8)


@pytest.mark.parametrize("suffix", ["yaml", "xml", "json"])
@pytest.mark.parametrize("model", ["pinhole", "fisheye", "unified"])
def test_opencvs_own_files_give_opencvs_own_maps(tmp_path, run, model, suffix):
    ideal = np.array([[100.0, 0, 49.5], [0, 100, 39.5], [0, 0, 1]])
    shared = np.eye(3), ideal, (100, 80), cv2.CV_32FC1
    if model == "pinhole":
        entries = {"distortion_coefficients": np.append(FOUR, [0.004, 0.03, 0.002, 0.001])}
        expected = cv2.initUndistortRectifyMap(MATRIX, entries["distortion_coefficients"], *shared)
    elif model == "fisheye":
        entries = {"distortion_coefficients": FOUR, "fisheye_model": 1}
        expected = cv2.fisheye.initUndistortRectifyMap(MATRIX, FOUR, *shared)
    else:
        entries = {"distortion_coefficients": FOUR, "xi": np.array([0.9])}
        expected = cv2.omnidir.initUndistortRectifyMap(
            MATRIX, FOUR, entries["xi"], *shared, cv2.omnidir.RECTIFY_PERSPECTIVE)
    file = opencv_file(tmp_path / f"camera.{suffix}", **entries)
    run("ocellus", "import", file, "--view", "forward", "-o", tmp_path / "p.json")
    profile = ocellus.Profile.load(tmp_path / "p.json")
    assert (profile.optics, profile.size) == (model, SIZE)
    dewarper = ocellus.Dewarper.perspective(profile, 100, 80, fov=2 * np.arctan(0.5))
    assert np.abs(dewarper.map - np.dstack(expected)).max() < 1 / 64 + 1e-3


@pytest.mark.parametrize("view", ["panorama", "birdseye", "perspective"])
def test_pictures_equal_remaps(mirror, view):
    dewarper = getattr(ocellus.Dewarper, view)(mirror, 301, 75, threads=2)
    for frame in noise(), noise(3), noise(4):
        expected = cv2.remap(frame, dewarper.map, None, cv2.INTER_LINEAR)
        assert expected.mean() > 50
        assert np.abs(dewarper(frame).astype(int) - expected).max() <= 1


def test_cropped_views_yuyv_and_out(mirror):
    dewarper = ocellus.Dewarper.panorama(mirror, 200, 50)
    expected = dewarper(noise(3))
    padded = np.pad(noise(3), ((3, 3), (5, 5), (0, 0)))
    canvas = np.zeros((60, 210, 3), np.uint8)
    window = canvas[5:55, 5:205]
    assert dewarper(padded[3:-3, 5:-5], out=window) is window
    assert (window == expected).all() and canvas.sum() == expected.sum()

    yuyv = noise(2) | 16
    as_bgr = dewarper(cv2.cvtColor(yuyv, cv2.COLOR_YUV2BGR_YUYV))
    assert np.abs(dewarper(yuyv, "yuyv").astype(int) - as_bgr).max() <= 1

    frozen = np.frombuffer(expected.tobytes(), np.uint8).reshape(expected.shape)
    for wrong in canvas, frozen, padded[3:53, 5:205], np.zeros((50, 200, 4), np.uint8):
        with pytest.raises(ocellus.Error, match="out must be"):
            dewarper(padded[3:-3, 5:-5], out=wrong)


def test_birdseye_pixels_have_floor_points(mirror):
    dewarper = ocellus.Dewarper.birdseye(mirror, 100, reach=0.5)
    assert dewarper.size == (100, 100)
    forward, left = dewarper.floor_point(30, 10)
    assert (forward, left) == pytest.approx((0.395, 0.195))
    zero = np.zeros(3)
    pixel, _ = cv2.omnidir.projectPoints(
        np.array([[[left, -forward, 0.25]]]), zero, zero, MATRIX, 0.9, FOUR)
    assert dewarper.map[10, 30] == pytest.approx(pixel.ravel(), abs=0.02)


def test_what_a_profile_lacks_is_named(mirror):
    assert (mirror.learned, mirror.classes) == ([], ["unknown"])
    for needs_colors in ocellus.Vision, ocellus.Segmenter:
        with pytest.raises(ocellus.Error, match="only a camera"):
            needs_colors(mirror)
    with pytest.raises(ocellus.Error, match="the optics are for 320x240"):
        ocellus.Dewarper.panorama(mirror)(noise(3)[1:])
    with pytest.raises(ocellus.Error, match="width"):
        ocellus.Dewarper.panorama(mirror, -1, 5)


def test_the_program_saves_what_the_module_makes(tmp_path, mirror_path, mirror):
    (tmp_path / "in").mkdir()
    for name in "abc":
        cv2.imwrite(str(tmp_path / f"in/{name}.png"), noise(3))
    arguments = "dewarp", "panorama", tmp_path / "in", "--profile", mirror_path, "-o"
    done = command(*arguments, tmp_path / "out", "--size", "90x30", "--heading", "-90deg", "--json")
    said = json.loads(done.stdout)
    assert (said["pictures"], said["size"], said["heading"]) == (3, [90, 30], -np.pi / 2)
    expected = ocellus.Dewarper.panorama(mirror, 90, 30, heading=-np.pi / 2)(noise(3))
    assert (cv2.imread(str(tmp_path / "out/c.png")) == expected).all()

    assert command(*arguments, tmp_path / "in").returncode == 1
    assert (cv2.imread(str(tmp_path / "in/a.png")) == noise(3)).all()
    for wrong in ["--fov", "90"], ["--size", "90"], ["--top", "nan"]:
        assert command(*arguments, tmp_path / "out", *wrong).returncode == 2


def test_import_keeps_colours_and_refuses_to_lose_anything(tmp_path, profile):
    path = tmp_path / "robot.json"
    profile.save(path)
    before = path.read_bytes()
    file = opencv_file(tmp_path / "camera.yaml", distortion_coefficients=np.zeros(5))
    refused = command("import", file, "-o", path)
    assert refused.returncode == 1 and "320x240" in refused.stderr
    assert command("import", file, "-o", file).returncode == 1
    assert path.read_bytes() == before

    file.write_text(file.read_text().replace("320", "480").replace("240", "360"))
    assert command("import", file, "-o", path, "--flipped").returncode == 0
    after = ocellus.Profile.load(path)
    assert (after.optics, after.learned) == ("pinhole", profile.learned)
    assert json.loads(path.read_text())["camera"]["flipped"]
    assert (tmp_path / "robot.json.bak").read_bytes() == before
