"""The program on live cameras: the fakes of tests/live, and GStreamer's own sources."""

import fcntl
import json
import os
import select
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

import ocellus
from conftest import HEIGHT, WIDTH

BUILT = Path(shutil.which("ocellus") or "ocellus").parents[1] / "tests"

with_gstreamer = pytest.mark.skipif(not (BUILT / "gstreamer").exists(),
                                    reason="the program was built without GStreamer")


class Bench:
    """Runs the program in a folder of its own, where files stand for webcams."""

    def __init__(self, path, frame):
        self.path = path
        self.started = []
        (path / "scene.ppm").write_bytes(b"P6 %d %d 255\n" % (WIDTH, HEIGHT) + frame.tobytes())
        self.env = {**os.environ, "LD_PRELOAD": str(BUILT / "bin/libfake_v4l2.so"),
                    "FAKE_V4L2": str(path), "FAKE_SCENE": str(path / "scene.ppm"),
                    "GST_PLUGIN_PATH": str(BUILT / "gstreamer"),
                    "GST_REGISTRY": str(BUILT / "gstreamer-registry.bin")}

    def plug(self, name="video0", formats="YUYV:200", **facts):
        facts.update(scene=self.path / "scene.ppm", formats=formats)
        (self.path / "draft").write_text("".join(f"{key} {facts[key]}\n" for key in facts))
        (self.path / "draft").rename(self.path / name)

    def start(self, *arguments, stderr=subprocess.PIPE):
        self.started.append(subprocess.Popen(
            ["ocellus", *map(str, arguments)], cwd=self.path, env=self.env, text=True,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=stderr))
        return self.started[-1]

    def finish(self, *arguments, status=0):
        """Its lines of JSON, and its messages."""
        process = self.start(*arguments, "--json")
        out, err = process.communicate(timeout=120)
        assert process.returncode == status, err
        return [json.loads(line) for line in out.splitlines()], err


@pytest.fixture
def bench(tmp_path, frames):
    made = Bench(tmp_path, frames[0][..., ::-1])
    yield made
    for process in made.started:
        process.kill()
        process.communicate()


@pytest.fixture(scope="module")
def plain(saved, tmp_path_factory):
    """A profile with the settings under which the fake webcam shows its picture as it is."""
    document = json.loads(saved.read_text())
    document["camera"]["sensor"] = {"driver": "v4l2", "values": {
        "auto_exposure": 1, "exposure_time_absolute": 30, "white_balance_automatic": 0, "fps": 200}}
    path = tmp_path_factory.mktemp("live") / "robot.json"
    path.write_text(json.dumps(document))
    return path


@pytest.fixture(scope="module")
def ball(saved, frames):
    scene = ocellus.Vision(ocellus.Profile.load(saved)).process(frames[0])
    return next(found for found in scene.objects if found.kind == "ball")


def balls_in(line):
    return [found for found in line["objects"] if found["kind"] == "ball"]


def until(process, wanted):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        line = json.loads(process.stdout.readline())
        if wanted(line):
            return line
    raise TimeoutError


def stop(process, how=signal.SIGINT):
    process.send_signal(how)
    rest = process.stdout.read()
    assert process.wait(timeout=60) == 0
    assert rest == "" or rest.endswith("\n")
    return process.stderr.read()


@pytest.mark.parametrize("source, names", [
    ("/dev/video0", ["exposure_time_absolute", "gain", "white_balance_temperature"]),
    pytest.param(f"gst:libcamerasrc ! video/x-raw,width={WIDTH},height={HEIGHT}",
                 ["exposure-time", "analogue-gain", "colour-gains"], marks=with_gstreamer)])
def test_calibrate_locks_a_camera_and_run_restores_it(bench, ball, source, names):
    bench.plug(formats="MJPG:200", light=2)
    (result,), told = bench.finish("calibrate", source, "--field", "rcj-2020", "-o", "robot.json",
                                   "--fps", 200, "--seconds", 0.02, "--colors-only",
                                   "--report", "report.html", "--save-frames", "kept")
    assert "orange" in result["learned"]
    assert not {"too_bright", "too_dark", "no_controls"} & {p["code"] for p in result["problems"]}
    profile = ocellus.Profile.load(bench.path / "robot.json")
    assert set(names) <= set(profile.sensor["values"])
    assert f"{names[0]}=" in told
    assert json.loads((bench.path / "kept/sensor.json").read_text()) == profile.sensor
    assert len(list((bench.path / "kept").glob("*.png"))) >= result["frames_used"] > 0
    assert 150 < max(profile.lights[0].colors["white"]) < 240

    lines, told = bench.finish("run", source, "--profile", "robot.json", "--seconds", 0.05)
    assert "settings" not in told
    assert all(line["light"]["status"] == "known" for line in lines)
    assert balls_in(lines[0])[0]["pixel"] == pytest.approx(ball.pixel, abs=1.5)


def test_calibrate_names_an_absent_camera_and_saves_nothing(bench):
    _, told = bench.finish("calibrate", "/dev/video0", "--field", "rcj-2020", "-o", "robot.json",
                           status=1)
    assert "/dev/video0: the camera is not plugged in" in told
    assert not (bench.path / "robot.json").exists()


def test_a_lost_camera_is_not_seen_on_any_output_until_it_is_back(bench, plain, ball):
    master, port = os.openpty()
    process = bench.start("run", "/dev/video0", "--profile", plain, "--json", "--save",
                          "--serial", os.ttyname(port))
    for _ in range(2):
        line = until(process, lambda line: "source_lost" in line["events"])
        assert (line["objects"], line["pose"]) == ([], None)
        assert os.read(master, 4096)
        bench.plug(formats="NV12:200", padding=32, lose=3)
        line = until(process, lambda line: not line["events"] and line["dropped"] > 0)
        assert balls_in(line)[0]["position"] == pytest.approx(ball.position, abs=0.02)
        assert line["t"] + line["age"] <= time.monotonic() + 0.001
        (bench.path / "video0").unlink()
    told = stop(process, signal.SIGTERM)
    assert told.count("/dev/video0 is back") >= 2
    assert "dropped by the driver" in told and "nothing new" in told
    os.close(master)
    os.close(port)


def test_run_says_which_settings_it_cannot_restore(bench, plain):
    bench.plug(without="exposure")
    _, told = bench.finish("run", "/dev/video0", "--profile", plain, "--seconds", 0.01)
    assert "exposure_time_absolute cannot be set" in told


def test_a_reader_that_stalls_holds_nothing_up(bench, plain):
    bench.plug()
    process = bench.start("run", "/dev/video0", "--profile", plain, "--json")
    fcntl.fcntl(process.stdout, fcntl.F_SETPIPE_SZ, 4096)
    assert any("read too slowly" in note for note in process.stderr)
    time.sleep(0.2)
    resumed = time.monotonic()
    numbers = []
    until(process, lambda line: numbers.append(line["frame"]) or line["t"] > resumed)
    assert numbers[-1] > len(numbers) + 2
    time.sleep(0.1)
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=60) == 0


def test_packets_go_on_while_nothing_printed_is_read(bench, plain):
    bench.plug()
    master, port = os.openpty()
    process = bench.start("run", "/dev/video0", "--profile", plain, "--json", "--serial",
                          os.ttyname(port), "--baud", 921600, stderr=subprocess.STDOUT)
    fcntl.fcntl(process.stdout, fcntl.F_SETPIPE_SZ, 4096)
    for _ in range(40):
        assert select.select([master], [], [], 30)[0]
        os.read(master, 4096)
    process.send_signal(signal.SIGTERM)
    assert process.wait(timeout=60) == 0
    os.close(master)
    os.close(port)


def test_named_cameras_give_one_scene_and_one_may_be_lost(bench, plain, folder, frames, ball):
    shutil.copy(plain, bench.path / "robot.json")
    shutil.copytree(folder / "frames", bench.path / "rear")
    sensor = ocellus.Profile.load(plain).sensor
    (bench.path / "rear/sensor.json").write_text("\ufeff" + json.dumps(sensor))
    bench.finish("calibrate", "rear", "--field", "rcj-2020", "-o", "robot.json", "--camera", "rear",
                 "--mount", "-0.1,0,180deg")
    profile = ocellus.Profile.load(bench.path / "robot.json")
    assert profile.cameras == ["main", "rear"]
    assert profile.camera("rear").sensor == sensor
    behind = pytest.approx([-0.1 - ball.position[0], -ball.position[1]], abs=0.03)

    bench.plug("video2")
    process = bench.start("run", "main=/dev/video0", "rear=/dev/video2", "--profile", "robot.json",
                          "--json")
    line = until(process, lambda line: line["lost"] == ["main"] and line["objects"])
    assert [(found["camera"], found["position"]) for found in balls_in(line)] == [("rear", behind)]
    bench.plug("video0")
    assert len(balls_in(until(process, lambda line: not line["lost"]))) == 1
    stop(process)

    lines, _ = bench.finish("run", "main=scene.ppm", "rear=scene.ppm", "rear=scene.ppm",
                            "--profile", "robot.json", "--overlay", "seen")
    assert [line["lost"] for line in lines] == [[], ["main"]]
    assert len(list((bench.path / "seen").glob("*/*.png"))) == 3
    (line,), _ = bench.finish("run", "scene.ppm", "--profile", "robot.json", "--camera", "rear")
    assert balls_in(line)[0]["position"] == behind
    _, told = bench.finish("run", "side=scene.ppm", "--profile", "robot.json", status=1)
    assert "no camera 'side', only main, rear" in told

    (bench.path / "pixels.csv").write_text("x,y\n{},{}\n".format(*ball.pixel))
    table = bench.start("camera", "floor", "pixels.csv", "--profile", "robot.json",
                        "--camera", "rear").communicate()[0]
    assert float(table.split()[1].split(",")[2]) == pytest.approx(-0.1 - ball.position[0], abs=0.2)

    scene = ocellus.Rig(profile).process({"main": None, "rear": frames[0]})
    assert scene.events == ["source_lost"]
    assert [(found.camera, list(found.position)) for found in scene.objects
            if found.kind == "ball"] == [("rear", behind)]


def test_python_adds_a_camera_to_a_profile(profile, frames):
    whole = ocellus.calibrate(frames[:1], "rcj-2020", previous=profile, camera="rear",
                              mount=(-0.1, 0, 3), colors_only=True)
    assert (whole.cameras, whole.geometry) == (["main", "rear"], True)
    assert (whole.camera("rear").mount, whole.camera("rear").geometry) == ((-0.1, 0, 3), False)
    seen = ocellus.Vision(whole, camera="rear").process(frames[0]).objects
    assert {(found.camera, found.position) for found in seen} == {("rear", None)}
    with pytest.raises(ocellus.Error, match="no camera 'side'"):
        ocellus.Rig(whole).process({"side": frames[0]})


def test_folders_with_different_settings_are_refused(bench):
    for name, gain in ("a", 1), ("b", 2):
        (bench.path / name).mkdir()
        shutil.copy(bench.path / "scene.ppm", bench.path / name)
        (bench.path / name / "sensor.json").write_text(
            json.dumps({"driver": "openmv", "values": {"gain": gain}}))
    arguments = "--field", "rcj-2020", "-o", "robot.json"
    assert "b/sensor.json differ" in bench.finish("calibrate", "a", "b", *arguments, status=1)[1]
    (bench.path / "a/sensor.json").write_text('{"driver": "openmv"}')
    assert "values is missing" in bench.finish("calibrate", "a", *arguments, status=1)[1]


@with_gstreamer
def test_gstreamers_test_source_runs_to_its_end(bench, saved, profile):
    red, green, blue = profile.lights[0].colors["field"]
    source = (f"gst:videotestsrc is-live=true num-buffers=6 pattern=solid-color foreground-color="
              f"0xff{red:02x}{green:02x}{blue:02x} ! video/x-raw,width={WIDTH},height={HEIGHT}")
    lines, _ = bench.finish("run", source + ",format=Y444,framerate=50/1", "--profile", saved)
    periods = 50 * np.diff([line["t"] for line in lines])
    assert len(lines) > 0 and 2 * np.sum(abs(periods - periods.round()) > 0.01) <= len(periods)

    bench.finish("calibrate", source, "--field", "rcj-2020", "-o", "solid.json", "--colors-only")
    _, told = bench.finish("run", source + " ! identity", "--profile", "solid.json")
    assert "identity, not videotestsrc" in told

    for wrong, cause in [("gst:nosuchsrc", 'no element "nosuchsrc"'),
                         ("gst:videotestsrc", "gives 320x240"),
                         (source + ",format=Y444 ! appsink", "the appsink gets Y444")]:
        assert cause in bench.finish("run", wrong, "--profile", saved, status=1)[1]


@with_gstreamer
@pytest.mark.parametrize("name, theirs, ours", [
    ("nv12", "nv12", "nv12"), ("i420", "yuv420p", "i420"), ("yuy2", "yuyv422", "yuyv"),
    ("bgrx", "bgr0", "bgrx")])
def test_padded_rows_give_what_plain_ones_do(bench, saved, frames_as, name, theirs, ours):
    data = frames_as(theirs)[0].ravel()
    shapes = {"nv12": [HEIGHT, HEIGHT // 2], "i420": [HEIGHT, HEIGHT // 2, HEIGHT // 2]}
    ends = {"nv12": [WIDTH * HEIGHT], "i420": [WIDTH * HEIGHT, WIDTH * HEIGHT * 5 // 4]}
    planes = [np.pad(plane.reshape(rows, -1), ((0, 2), (0, 32))) for plane, rows
              in zip(np.split(data, ends.get(name, [])), shapes.get(name, [HEIGHT]))]
    offsets = np.cumsum([0] + [plane.size for plane in planes])
    (bench.path / "padded").write_bytes(b"".join(plane.tobytes() for plane in planes))
    (bench.path / "plain").write_bytes(data.tobytes())
    source = (f"gst:filesrc location=padded ! rawvideoparse format={name} width={WIDTH} "
              f"height={HEIGHT} frame-size={offsets[-1]} "
              f"plane-strides=<{','.join(str(plane.shape[1]) for plane in planes)}> "
              f"plane-offsets=<{','.join(map(str, offsets[:-1]))}>")
    (line,), _ = bench.finish("run", source, "--profile", saved)
    (same,), _ = bench.finish("run", "plain", "--raw", f"{WIDTH}x{HEIGHT}:{ours}",
                              "--profile", saved)
    assert line["objects"] == same["objects"] != []


@with_gstreamer
def test_a_pipeline_that_fails_is_tried_again(bench, saved, frames):
    process = bench.start("run", f"gst:filesrc location=later ! rawvideoparse format=rgb "
                          f"width={WIDTH} height={HEIGHT}", "--profile", saved, "--json")
    until(process, lambda line: line["events"] == ["source_lost"])
    (bench.path / "draft").write_bytes(frames[0][..., ::-1].tobytes())
    (bench.path / "draft").rename(bench.path / "later")
    assert balls_in(until(process, lambda line: not line["events"]))
    assert process.wait(timeout=60) == 0


def test_a_scenario_is_a_source(bench):
    source = "sim:waypoints", "--seed", 1, "--seconds", 1.6
    (result,), _ = bench.finish("calibrate", *source, "--field", "rcj-2020", "--colors-only",
                                "-o", "robot.json")
    assert {"field", "white"} <= set(result["learned"])
    lines, _ = bench.finish("run", *source, "--profile", "robot.json")
    assert lines[0]["source"] == "sim:waypoints#0" and 0 < lines[-1]["t"] <= 1.6
    assert lines == bench.finish("run", *source, "--profile", "robot.json", "--threads", 1)[0]
    assert "no scenario 'x'" in bench.finish("run", "sim:x", "--profile", "robot.json", status=2)[1]


def test_the_program_does_not_link_gstreamer(run):
    assert b"libgst" not in run("ldd", shutil.which("ocellus"))
