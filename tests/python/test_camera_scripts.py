"""The capture and main scripts for OpenMV and Maix, on a model of each firmware."""

import csv
import json
import os
import pty
import runpy
import subprocess
import tty
from pathlib import Path

import numpy as np
import pytest

from boards import decoded, rgb565, run_on_board

REAL = Path(__file__).resolve().parents[3] / "shared/data/color/junior-omicron"
CHOSEN = {"gain_db": 6.5, "exposure_us": 8000, "rgb_gain_db": [1.5, 0.25, 3]}
LATER = {"gain_db": 12, "exposure_us": 100, "rgb_gain_db": [0, 0, 0]}


def ocellus(*arguments, status=0, **options):
    done = subprocess.run(["ocellus", *map(str, arguments)], capture_output=True, **options)
    assert done.returncode == status, done.stderr
    return done.stdout.decode() + done.stderr.decode()


def bgr_of(path, size, run):
    raw = run("ffmpeg", "-v", "error", "-i", path, "-f", "rawvideo", "-pix_fmt", "bgr24", "-")
    return np.frombuffer(raw, np.uint8).reshape(size[1], size[0], 3)


def export(board, profile, folder):
    ocellus("export", board, "--profile", profile, "-o", folder / "colors.py")
    return folder / "main.py"


def capture_script(folder, board, *options, **changes):
    script = folder / "capture.py"
    ocellus("capture", "script", board, "-o", script, *options)
    text = script.read_text().replace("/root/", "").replace("FRAMES = 20", "FRAMES = 2")
    script.write_text(text.replace("\nmain()", f"\nSENSOR.update({changes})\nmain()"))
    return script


WINDOW = {"framesize": "VGA", "window": [100, 20, 480, 360], "vflip": 1}


@pytest.fixture(scope="module")
def printed(frames, tmp_path_factory):
    script = capture_script(tmp_path_factory.mktemp("capture"), "openmv", **WINDOW)
    return run_on_board(script, frames, "csi", CHOSEN)


def test_frames_come_over_usb_without_loss(printed, frames, tmp_path, run):
    camera, port = pty.openpty()
    tty.setraw(port)
    arguments = ["capture", "receive", os.ttyname(port), "-o", tmp_path / "in", "--frames", "2"]
    receiver = subprocess.Popen(["ocellus", *arguments], stdout=subprocess.DEVNULL)
    # The camera does not wait, so the port is opened in the middle of a frame.
    stream = printed[0].replace(b"\n", b"\r\n")[1000:]
    os.set_blocking(camera, False)
    while receiver.poll() is None:
        try:
            stream = stream[os.write(camera, stream[:4096]):]
        except BlockingIOError:
            pass
    assert receiver.returncode == 0
    for number in 0, 1:
        saved = bgr_of(tmp_path / f"in/frame_000{number}.png", (480, 360), run)
        assert rgb565(saved) == rgb565(frames[number + 1])
    assert json.loads((tmp_path / "in/sensor.json").read_text()) == {
        "driver": "openmv", "values": {**WINDOW, **CHOSEN, "hmirror": 0, "transpose": 0}}


def test_receiving_leaves_out_damage_and_mixes_no_settings(printed, tmp_path):
    stream = printed[0]
    said = ocellus("capture", "receive", "-", "-o", tmp_path / "in", "--frames", 2,
                   input=stream[:5000] + stream[5001:])
    assert "damaged" in said and "Saved 2 frames" in said
    ocellus("capture", "receive", "-", "-o", tmp_path / "in", "--frames", 1, input=stream)
    assert len(list(tmp_path.glob("in/*.png"))) == 3
    (tmp_path / "in/sensor.json").write_text("{}")
    assert "of their own" in ocellus("capture", "receive", "-", "-o", tmp_path / "in", input=stream,
                                     status=1)
    assert "last said: RuntimeError: no sensor" in ocellus(
        "capture", "receive", "-", "-o", tmp_path / "none", status=1,
        input=b"RuntimeError: no sensor\r\n>>> ")


@pytest.mark.parametrize("firmware", ["csi", "sensor"])
def test_the_export_replays_the_settings_of_the_capture(firmware, printed, frames, tmp_path):
    ocellus("capture", "receive", "-", "-o", tmp_path / "in", input=printed[0])
    profile = tmp_path / "robot.json"
    ocellus("calibrate", tmp_path / "in", "--field", "rcj-2020", "--colors-only", "-o", profile)
    ocellus("serial", "--profile", profile, "--uart", 1, "--baud", 230400)
    _, told = run_on_board(export("openmv", profile, tmp_path), frames[:1], firmware, LATER)
    assert told["sensor"] == printed[1]["sensor"] and told["sensor"]["exposure_us"] == 8000
    assert told["uart"] == [1, 230400]
    assert decoded(told["packets"])[0]["objects"][0]["position"] is None


@pytest.mark.parametrize("firmware, chosen, values", [
    ("sensor", {**CHOSEN, "rgb_gain_db": None}, {"gain_db": 6.5, "exposure_us": 8000}),
    ("csi", {"gain_db": 2}, {"gain_db": 2}),
    ("maix", {"exposure": 900, "gain": 1024}, {"exposure": 900, "gain": 1024, "width": 80})])
def test_frames_can_be_saved_on_the_camera(firmware, chosen, values, frames, tmp_path):
    script = capture_script(tmp_path, "maix" if firmware == "maix" else "openmv", "--drive",
                            window=[80, 60], width=80, height=60)
    shown = [frame[100:160, 100:180] for frame in frames[:3]]
    run_on_board(script, shown, firmware, chosen)
    folder = tmp_path / "ocellus-frames"
    saved = json.loads((folder / "sensor.json").read_text())["values"]
    assert saved.items() >= values.items() and "rgb_gain_db" not in saved
    second = sorted(folder.glob("frame*"))[1].read_bytes()[-80 * 60 * 3:]
    assert rgb565(np.frombuffer(second, np.uint8).reshape(60, 80, 3)[..., ::-1]) == rgb565(shown[1])
    assert b"Nothing was saved" in run_on_board(script, shown, firmware, chosen)[0]


@pytest.mark.parametrize("firmware", ["csi", "maix"])
def test_packets_say_what_ocellus_sees_and_warn_of_wrong_colours(firmware, frames, folder, saved,
                                                                 tmp_path):
    main = export("maix" if firmware == "maix" else "openmv", saved, tmp_path)
    lines = ocellus("run", folder / "frames", "--profile", saved, "--stills", "--json").splitlines()
    number, ball = next((number, each) for number, line in enumerate(lines)
                        for each in json.loads(line)["objects"]
                        if each["kind"] == "ball" and np.hypot(*each["position"]) < 0.5)
    _, told = run_on_board(main, [frames[number], np.zeros_like(frames[0])], firmware)
    seen, dark = decoded(told["packets"])
    assert seen["objects"][0]["position"] == pytest.approx(ball["position"], abs=0.04)
    assert dark["objects"] == [None] * 3 and seen["age"] == 3
    assert told["lamp"] == [0, 0] and not seen["wrong_colors"]
    assert told["uart"] == ["/dev/ttyS0" if firmware == "maix" else 3, 115200]

    tinted = (frames[number] * [0.7, 1, 1]).astype(np.uint8)
    _, told = run_on_board(main, [tinted], firmware)
    assert told["lamp"] == [1] and decoded(told["packets"])[0]["wrong_colors"]


@pytest.mark.skipif(not REAL.exists(), reason="../shared, with the real frames, is absent")
def test_the_script_finds_the_ball_in_real_frames(tmp_path):
    cv2 = pytest.importorskip("cv2")
    with open(REAL / "objects.csv") as file:
        balls = {row["image"]: (int(row["x"]), int(row["y"]))
                 for row in csv.DictReader(file) if row["object"] == "ball"}
    whole = {name: cv2.imread(str(REAL / name)) for name in balls}
    balls = {name: ball for name, ball in balls.items() if whole[name].shape[1] < 1000}
    # As small as an OpenMV camera's, and with its depth of colour.
    shown = [cv2.resize(whole[name], None, None, 0.5, 0.5, cv2.INTER_AREA)
             & np.uint8([0xF8, 0xFC, 0xF8]) for name in balls]
    shown = [frame | frame >> np.uint8([5, 6, 5]) for frame in shown]
    for number, frame in enumerate(shown):
        cv2.imwrite(str(tmp_path / f"{number}.png"), frame)
    ocellus("calibrate", tmp_path, "--field", "rcj-2020", "--view", "mirror", "--colors-only",
            "-o", tmp_path / "robot.json")
    _, told = run_on_board(export("openmv", tmp_path / "robot.json", tmp_path), shown)
    packets = decoded(told["packets"])
    misses = [np.hypot(*(np.array(ball) / 2 - (packet["objects"][0] or {"pixel": 0})["pixel"]))
              for ball, packet in zip(balls.values(), packets, strict=True)]
    assert sum(miss < 6 for miss in misses) >= len(misses) - 1, misses
    assert not packets[0]["wrong_colors"]


def test_names_stay_text(saved, frames, tmp_path):
    name, hostile = "import os - 1", 'ä"); exit(3) # \\ \'\'\' {0} %s\n'
    profile = json.loads(saved.read_text())
    profile["camera"]["sensor"] = {"driver": "openmv", "values": {**WINDOW, hostile: hostile}}
    (tmp_path / "robot.json").write_text(json.dumps(profile).replace('"ball"', f'"{name}"'))
    ocellus("export", "openmv", "--profile", tmp_path / "robot.json", "-o", tmp_path / 'my "c".py')
    _, told = run_on_board(tmp_path / "main.py", frames[:1])
    assert decoded(told["packets"], [name])[0]["objects"][0]
    assert runpy.run_path(tmp_path / 'my "c".py')["SENSOR"][hostile] == hostile


def test_no_code_of_the_team_is_lost(saved, tmp_path):
    main = export("openmv", saved, tmp_path)
    module, first = tmp_path / "colors.py", main.read_text()
    module.write_bytes(module.read_bytes().replace(b"\n", b"\r\n"))
    export("openmv", saved, tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["colors.py", "main.py"]

    main.write_text("mine")
    for edit in "# one", "# two":
        module.write_text(module.read_text() + edit)
        export("openmv", saved, tmp_path)
    assert main.read_text() == "mine" and (tmp_path / "ocellus_main.py").read_text() == first
    assert [path.read_text()[-3:] for path in sorted(tmp_path.glob("*.bak*"))] == ["one", "two"]

    assert "left alone" in ocellus("export", "openmv", "--profile", saved, "-o", main, status=1)
    assert "left alone" in ocellus("capture", "script", "openmv", "-o", main, status=1)
    assert main.read_text() == "mine"
