"""Exported files, read as their own tools read them."""

import base64
import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest


@pytest.fixture
def export(saved, run, tmp_path):
    """The file's text, and the share of each class's samples that it is said to find."""
    def convert(name):
        told = run("ocellus", "export", name, "--profile", saved, "-o", tmp_path / "out", "--json")
        found = {key: each["file"]["found"] for key, each in json.loads(told)["classes"].items()}
        assert min(found["orange"], found["field"], found["blue"]) > 80
        return (tmp_path / "out").read_text("utf-8"), found
    return convert


@pytest.fixture(scope="module")
def samples(saved):
    colors = json.loads(saved.read_text())["palettes"]["default"]["colors"]
    return {name: np.frombuffer(bytes.fromhex(color["samples"]), np.uint8).reshape(1, -1, 3)
            for name, color in colors.items()}


def first_matches(samples, masks_of):
    """For each class, the percentage of its samples for which its mask is the first."""
    found = {}
    for name, rgb in samples.items():
        masks = masks_of(rgb)
        stack = np.array([*masks.values(), np.ones(rgb.shape[:2], bool)])
        found[name] = 100 * np.mean(stack.argmax(0) == list(masks).index(name))
    return pytest.approx(found, abs=0.006)


def yuv(rgb):
    mix = np.array([[306, 601, 117], [-172, -340, 512], [512, -429, -83]])
    return (rgb @ mix.T >> 10) + [0, 128, 128]


def test_opencv_finds_what_the_export_says(export, samples):
    cv2 = pytest.importorskip("cv2")
    text, found = export("opencv")

    def masks_of(rgb):
        hsv = cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV)
        return {name: np.any([cv2.inRange(hsv, tuple(a), tuple(b)) for a, b in ranges], 0)
                for name, ranges in json.loads(text).items()}
    assert found == first_matches(samples, masks_of)


def test_cmvision_finds_what_the_export_says(export, samples):
    text, found = export("cmvision")
    names = re.findall(r"^\( *\d+, *\d+, *\d+\) [\d.]+ \d+ (\S+)$", text, re.M)
    limits = np.array(re.findall(r"(\d+): *(\d+)", text), int).reshape(-1, 3, 2)
    assert found == first_matches(samples, lambda rgb: {
        name: ((yuv(rgb) >= box[:, 0]) & (yuv(rgb) <= box[:, 1])).all(2)
        for name, box in zip(names, limits, strict=True)})


def test_ssl_vision_finds_what_the_export_says(export, samples):
    text, found = export("ssl-vision")
    assert text.startswith("\ufeff") and max(map(len, text.splitlines())) == 72
    blob = ElementTree.fromstring(text).findtext("Var[@name='LUT Data'][@type='blob']")
    table = np.frombuffer(base64.b64decode(blob), np.uint8)
    assert len(table) == 131072
    channels = {"field": 1, "orange": 2, "yellow": 3, "blue": 4, "white": 8, "black": 9}
    assert found == first_matches(samples, lambda rgb: {
        name: table[(yuv(rgb) >> [4, 2, 2]) @ [4096, 64, 1]] == channel
        for name, channel in channels.items()})
