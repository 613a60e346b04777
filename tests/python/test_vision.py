import csv
import gc
import json
import math
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import ocellus


def summary(blobs):
    return [(blob.color, blob.area, blob.box, blob.centroid) for blob in blobs]


def places(scene):
    return [(found.kind, found.pixel) for found in scene.objects]


def test_finds_the_rendered_balls(profile, frames, folder):
    with open(folder / "truth/objects.csv") as file:
        balls = [row for row in csv.DictReader(file) if row["object"] == "ball"]
    vision = ocellus.Vision(profile, stills=True)
    hits = 0
    for ball in balls:
        scene = vision.process(frames[int(ball["image"][6:10])], format="bgr")
        truth = float(ball["x"]), float(ball["y"])
        hits += any(kind == "ball" and math.dist(at, truth) < 3 for kind, at in places(scene))
    assert hits >= len(balls) - 1 >= 5


def test_sees_what_the_program_sees(profile, frames, folder, run, tmp_path):
    profile.save(tmp_path / "robot.json")
    lines = run("ocellus", "run", folder / "frames", "--profile", tmp_path / "robot.json", "--json")
    vision = ocellus.Vision(profile)
    poses = 0
    for index, line in enumerate(map(json.loads, lines.splitlines())):
        scene = vision.process(frames[index], time=index / 30)
        assert (scene.events, scene.time) == (line["events"], index / 30)
        assert scene.pose == pytest.approx(line["pose"], abs=1e-4)
        poses += scene.pose is not None
        assert [found.kind for found in scene.objects] == [o["kind"] for o in line["objects"]]
        for found, printed in zip(scene.objects, line["objects"]):
            assert found.pixel == pytest.approx(printed["pixel"], abs=0.06)
            assert found.confidence == pytest.approx(printed["confidence"], abs=0.01)
            assert found.position == pytest.approx(printed["position"], abs=1e-4)
    assert index == 7
    assert poses >= 6


def test_labels_come_on_request_and_outlive_their_scene(profile, frames):
    vision = ocellus.Vision(profile, stills=True)
    assert vision.process(frames[0]).labels is None
    labels = vision.process(frames[0], labels=True).labels
    kept = labels.copy()
    vision.process(frames[1], labels=True)
    gc.collect()
    assert (labels.shape, labels.dtype) == ((360, 480), np.uint8)
    assert (labels == kept).all()
    blue, green, red = frames[0][labels == profile.classes.index("field")].mean(axis=0)
    assert green > 1.2 * max(red, blue)


def test_blobs_are_those_that_were_painted(profile, frames):
    labels = ocellus.Vision(profile).process(frames[0], labels=True).labels
    is_floor = labels == profile.classes.index("field")
    windows = np.lib.stride_tricks.sliding_window_view(is_floor, (8, 20))
    top, left = np.argwhere(windows.all(axis=(2, 3)))[0]
    frame = np.full_like(frames[0], (200, 40, 200))
    frame[top:top + 8, left:left + 10] = np.median(frames[0][is_floor], axis=0)
    frame[top:top + 2, left + 16:left + 18] = frame[top, left]

    large = ("field", 80, (left, top, left + 9, top + 7), (left + 4.5, top + 3.5))
    assert summary(ocellus.Segmenter(profile, classes=["field"]).blobs(frame)) == [large]
    every_blob = ocellus.Segmenter(profile, ["field"], min_area=1).blobs(frame)
    assert [blob.area for blob in every_blob] == [80, 4]
    assert "field" not in {blob.color for blob in ocellus.Segmenter(profile).blobs(frame)}


def test_blobs_read_like_a_list(profile, frames):
    blobs = ocellus.Segmenter(profile).blobs(frames[0])
    listed = summary(blobs)
    assert len(blobs) == len(listed) > 2
    assert summary([blobs[0], blobs[-1]]) == [listed[0], listed[-1]]
    assert summary(blobs[::-2]) == listed[::-2]
    assert repr(blobs).startswith(f"[Blob(color='{blobs[0].color}', area={blobs[0].area}, ")
    for index in len(blobs), -len(blobs) - 1:
        with pytest.raises(IndexError):
            blobs[index]


def test_results_outlive_the_next_call_and_their_maker(profile, frames):
    segmenter, vision = ocellus.Segmenter(profile), ocellus.Vision(profile, stills=True)
    blobs, scene = segmenter.blobs(frames[0]), vision.process(frames[0])
    before = summary(blobs), places(scene)
    assert (summary(segmenter.blobs(frames[1])), places(vision.process(frames[1]))) != before
    del segmenter, vision
    gc.collect()
    assert (summary(blobs), places(scene)) == before


def test_threads_may_share_one_object(profile, frames):
    segmenter, vision = ocellus.Segmenter(profile), ocellus.Vision(profile, stills=True)

    def look(frame):
        return summary(segmenter.blobs(frame)), places(vision.process(frame))

    expected = [look(frame) for frame in frames]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(look, list(frames) * 25)) == expected * 25


@pytest.mark.parametrize("make_call", [
    lambda profile: ocellus.Segmenter(profile).blobs,
    lambda profile: ocellus.Vision(profile).process,
    lambda profile: lambda frame: ocellus.calibrate([frame], "rcj-2020"),
])
def test_other_threads_run_meanwhile(profile, frames, make_call):
    call, frame = make_call(profile), frames[0]
    go, ran = threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: go.wait() and ran.set())
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # Now a thread runs only when another gives up the lock.
    try:
        other.start()
        go.set()
        for _ in range(20000):
            call(frame)
            if ran.is_set():
                break
        assert ran.is_set()
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_wrong_options_are_named(profile, frames):
    with pytest.raises(ValueError, match="'ball'.*orange"):
        ocellus.Segmenter(profile, classes=["ball"])
    with pytest.raises(ValueError, match="threads"):
        ocellus.Vision(profile, threads=-1)
    with pytest.raises(ValueError, match="time"):
        ocellus.Vision(profile).process(frames[0], time=math.nan)
