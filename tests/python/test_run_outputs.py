"""`run --serial` and `run --record`."""

import json
import os
import pty
import resource
import shutil
import subprocess
import termios
import time
from pathlib import Path

import numpy as np
import pytest

from boards import decoded

HERE = Path(__file__).resolve().parent
NODE_MODULES = HERE.parents[1] / ".env/node_modules"


@pytest.fixture
def ocellus(tmp_path):
    def call(*arguments, status=0, **options):
        done = subprocess.run(["ocellus", *map(str, arguments)], capture_output=True, cwd=tmp_path,
                              **options)
        assert done.returncode == status, done.stderr
        return done.stdout.decode(), done.stderr.decode()
    return call


def test_each_frame_goes_out_as_a_packet(ocellus, folder, saved, tmp_path):
    robot, port = pty.openpty()
    profile = shutil.copy(saved, tmp_path)
    assert "ball, " in ocellus("serial", "--profile", profile, "--baud", 921600)[0]
    lines, notes = ocellus("run", folder / "frames", "--profile", profile, "--stills", "--json",
                           "--serial", os.ttyname(port))
    assert termios.tcgetattr(port)[5] == termios.B921600 and not notes
    for packet, line in zip(decoded(os.read(robot, 4096)), lines.splitlines(), strict=True):
        scene = json.loads(line)
        ball = next((each for each in scene["objects"] if each["kind"] == "ball"), None)
        assert packet["pose"] == pytest.approx(scene["pose"], abs=6e-4) and packet["age"] > 0
        assert (packet["objects"][0] or {}).get("position") == pytest.approx(
            ball and ball["position"], abs=6e-4)


def test_a_slow_port_is_reported_and_a_wrong_one_refused(ocellus, folder, saved):
    robot, port = pty.openpty()
    run = "run", *[folder / "frames"] * 3, "--profile", saved, "--json", "--serial"
    lines, notes = ocellus(*run, os.ttyname(port), "--baud", 1200)
    assert len(lines.splitlines()) == 24 and "does not keep up at 1200 baud" in notes
    assert 0 < len(decoded(os.read(robot, 4096))) < 24
    assert "cannot open absent" in ocellus(*run, "absent", status=1)[1]
    assert "not a serial port" in ocellus(*run, saved, status=1)[1]
    assert "9600, 19200" in ocellus(*run, os.ttyname(port), "--baud", 9601, status=2)[1]


@pytest.fixture(scope="module")
def match(frames, run, saved, tmp_path_factory):
    """A recording in which the light changes, and the lines that were printed as it was made."""
    path = tmp_path_factory.mktemp("match") / "match.mcap"
    dusk = (frames[0] * [0.8, 0.45, 0.3]).astype(np.uint8)
    path.with_suffix(".raw").write_bytes(frames[0].tobytes() * 6 + dusk.tobytes() * 18)
    lines = run("ocellus", "run", path.with_suffix(".raw"), "--raw", "480x360:bgr", "--profile",
                saved, "--json", "--record", path).decode()
    return path, lines


def test_a_replay_gives_the_same_bytes(ocellus, match):
    path, lines = match
    assert "light_changed" in lines and '"palette":1' in lines
    ocellus("recording", path, "--save-profile", "then.json")
    assert ocellus("run", path, "--profile", "then.json", "--json")[0] == lines
    assert ocellus("recording", path, "--results") == (lines, "")
    assert "0.77 s of 480x360 bgr" in ocellus("recording", path)[0]


def test_a_live_run_replays_with_its_lights_and_its_lost_camera(ocellus, match, saved, tmp_path):
    profile = json.loads(saved.read_text())
    front, rear = ({**profile, "format": 3, "camera": {**profile["camera"], "name": name}}
                   for name in ("front", "rear"))
    (tmp_path / "two.json").write_text(json.dumps({**front, "other_cameras": [rear]}))
    camera = (f"gst:filesrc location={match[0].with_suffix('.raw')} ! rawvideoparse width=480 "
              "height=360 format=bgr framerate=30/1 ! identity sync=true")
    ocellus("run", f"front={camera}", "rear=v4l2:absent", "--profile", "two.json",
            "--seconds", 1, "--record", "a.mcap")
    lines, _ = ocellus("recording", "a.mcap", "--results")
    assert '"lost":["rear"]' in lines and '"camera":"front"' in lines
    assert ocellus("run", "a.mcap", "--profile", "two.json", "--json")[0] == lines


def test_stills_keep_their_names_and_inputs_are_spared(ocellus, folder, saved):
    run = "--profile", saved, "--json", "--stills"
    lines, _ = ocellus("run", folder / "frames", *run, "--record", "a.mcap")
    assert ocellus("run", "a.mcap", *run) == (lines, "")
    ocellus("run", "a.mcap", *run, "--record", "a.mcap", status=1)
    assert "now a.1.mcap" in ocellus("run", folder / "frames", *run, "--record", "a.mcap")[1]


def test_a_full_disk_ends_the_recording_but_not_the_run(ocellus, match, saved):
    path, lines = match
    room = path.stat().st_size // 2
    printed, notes = ocellus(
        "run", path, "--profile", saved, "--json", "--record", "a.mcap", status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert printed == lines and "cannot write a.mcap" in notes
    printed, notes = ocellus("run", "a.mcap", "--profile", saved, "--json")
    assert lines.startswith(printed) and printed and "was cut off" in notes


def test_a_killed_run_leaves_its_frames(ocellus, frames, saved, tmp_path):
    command = ["ocellus", "run", "-", "--raw", "480x360:bgr", "--profile", saved, "--json",
               "--record", tmp_path / "a.mcap"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(frames[:3].tobytes())
        process.stdin.flush()
        lines = "".join(process.stdout.readline().decode() for _ in range(3))
        for _ in range(100):
            if ocellus("recording", "a.mcap", "--results")[0] == lines:
                break
            time.sleep(0.1)
        process.kill()
    assert ocellus("run", "a.mcap", "--profile", saved, "--json")[0] == lines


@pytest.mark.skipif(not (NODE_MODULES / "@mcap").exists(),
                    reason="the official MCAP reader is not installed; ./dev peers does that")
def test_the_official_reader_opens_recordings_whole_and_cut_off(match, tmp_path):
    def read(path):
        return json.loads(subprocess.run(
            ["node", HERE / "official_reader.cjs", path], check=True, stdout=subprocess.PIPE,
            env={**os.environ, "NODE_PATH": str(NODE_MODULES)}).stdout)

    path, lines = match
    whole = read(path)
    scenes = [text for topic, text in whole["streamed"] if topic == "/ocellus/scenes"]
    assert scenes == lines.splitlines() and whole["counted"] == 2 + 2 * len(scenes)
    assert sorted(whole["indexed"]) == sorted(whole["streamed"])

    (tmp_path / "cut.mcap").write_bytes(path.read_bytes()[:path.stat().st_size // 2])
    cut = read(tmp_path / "cut.mcap")["streamed"]
    assert len(cut) > 10 and cut == whole["streamed"][:len(cut)]
    assert read(HERE.parent / "recording/samples/format-1.mcap")["counted"] == 9
