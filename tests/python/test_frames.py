import math

import numpy as np
import pytest

import ocellus


@pytest.fixture
def goal_in(profile):
    """The largest yellow blob."""
    segmenter = ocellus.Segmenter(profile, classes=["yellow"])
    return lambda frame, *args, **options: segmenter.blobs(frame, *args, **options)[0]


@pytest.mark.parametrize("name, ffmpeg_name, depth, options", [
    ("rgb", "rgb24", [3], {}),
    ("BGRX", "bgra", [4], {}),
    ("rgb", "rgba", [4], {}),
    ("rgb565", "rgb565le", [2], {}),
    ("yuyv", "yuyv422", [2], {}),
    ("uyvy", "uyvy422", [2], {}),
    ("nv12", "nv12", [], {}),
    ("i420", "yuv420p", [], {}),
    ("i420", "yuvj420p", [], {"range": "full"}),
])
def test_every_format_shows_the_same(goal_in, frames, frames_as, name, ffmpeg_name, depth, options):
    expected = goal_in(frames[0], "bgr")
    found = goal_in(frames_as(ffmpeg_name, *depth)[0], name, **options)
    assert math.dist(found.centroid, expected.centroid) < 3
    assert found.area == pytest.approx(expected.area, rel=0.2)


def test_a_bayer_mosaic_has_two_axes(goal_in, frames):
    mosaic = frames[0, :, :, 1].copy()
    mosaic[::2, ::2] = frames[0, ::2, ::2, 2]
    mosaic[1::2, 1::2] = frames[0, 1::2, 1::2, 0]
    assert math.dist(goal_in(mosaic, "rggb").centroid, goal_in(frames[0]).centroid) < 3


def test_a_cropped_view_is_read_in_place(goal_in, frames, frames_as):
    for name, frame in ("bgr", frames[0]), ("yuyv", frames_as("yuyv422", 2)[0]):
        view = np.pad(frame, ((3, 5), (2, 8), (0, 0)))[3:-5, 2:-8]
        assert not view.flags.contiguous
        assert repr(goal_in(view, name)) == repr(goal_in(frame, name))


BLANK = np.zeros((360, 480, 3), np.uint8)


@pytest.mark.parametrize("frame, name, error, message", [
    (None, "bgr", TypeError, "NumPy array, not NoneType"),
    (BLANK.astype(np.float32), "bgr", TypeError, "uint8, not float32"),
    (BLANK.astype(np.int8), "bgr", TypeError, "uint8, not int8"),
    (BLANK, "hsv", ValueError, "'hsv' is not a pixel format"),
    (BLANK, "yuyv", ValueError, r"\(height, width, 2\), not \(360, 480, 3\)"),
    (BLANK[..., 0], "bgr", ValueError, r"\(height, width, 3\), not \(360, 480\)"),
    (BLANK[None], "bgr", ValueError, "shape"),
    (BLANK.tobytes(), "bgr", ValueError, "shape"),
    (np.zeros((), np.uint8), "gray", ValueError, "shape"),
    (np.zeros((361, 480), np.uint8), "nv12", ValueError, r"height \* 3 / 2"),
    (np.zeros((360, 480), np.uint8), "gray", ValueError, "grey"),
    (BLANK[:0], "bgr", ValueError, "480x0"),
    (BLANK[:100], "bgr", ValueError, "480x100.*480x360"),
    (BLANK[..., ::-1], "bgr", ValueError, "channels are reversed"),
    (BLANK[::-1], "bgr", ValueError, "ascontiguousarray"),
    (BLANK[:, ::-1], "bgr", ValueError, "ascontiguousarray"),
    (BLANK[:, ::2], "bgr", ValueError, "ascontiguousarray"),
    (np.asfortranarray(BLANK), "bgr", ValueError, "ascontiguousarray"),
    (np.broadcast_to(BLANK[0], BLANK.shape), "bgr", ValueError, "ascontiguousarray"),
    (np.zeros((360, 484, 2), np.uint8)[:, 1:481], "yuyv", ValueError, "even column"),
    (np.zeros((540, 484), np.uint8)[:, :480], "i420", ValueError, "cropped"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_wrong_frame_says_why(profile, frame, name, error, message):
    for call in ocellus.Segmenter(profile).blobs, ocellus.Vision(profile).process:
        with pytest.raises(error, match=message):
            call(frame, format=name)


def test_an_unknown_range_is_refused(goal_in, frames):
    with pytest.raises(ValueError, match="'limited' or 'full', not 'tv'"):
        goal_in(frames[0], range="tv")
