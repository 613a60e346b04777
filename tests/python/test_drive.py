"""Learning to drive, from the command line and from Python."""

import io
import json
import subprocess

import numpy as np
import pytest

import ocellus
import test_real_frames

MOTION = test_real_frames.SHARED / "data/motion"
real = pytest.mark.skipif(not MOTION.exists(), reason=f"{MOTION} is absent")
FRAMES_LATE = 9


@pytest.fixture(scope="module")
def rows():
    """A robot at 60 Hz that drifts 0.1 rad to the left, as t, x, y, theta and commands."""
    random = np.random.default_rng(1)
    commands = np.repeat(random.uniform(-1, 1, (40, 3)), 45, axis=0)
    heard = np.vstack([np.zeros((FRAMES_LATE + 1, 3)), commands])[:len(commands)]
    theta = np.cumsum(heard[:, 2]) / 60
    way = np.exp(1j * (theta - heard[:, 2] / 120 + 0.1))
    z = np.cumsum(0.8 * (heard[:, 0] + 1j * heard[:, 1]) * way) / 60
    poses = np.c_[z.real, z.imag, theta] + random.normal(0, 0.001, commands.shape)
    return np.c_[np.arange(len(z)) / 60, poses, commands]


@pytest.fixture
def log(rows, tmp_path):
    path = tmp_path / "<b>.csv"
    np.savetxt(path, rows, delimiter=",", header="t,x,y,theta,cmd_vx,cmd_vy,cmd_w", comments="")
    return path


def test_the_program_and_the_module_agree(run, rows, log, tmp_path):
    profile = tmp_path / "<i>.json"
    figures = json.loads(run("ocellus", "drive", "learn", log, "-o", profile, "--json",
                             "--hidden", "8,4", "--training", "published", "--effort", "0.02",
                             "--report"))
    assert figures["latency_s"] + figures["motor_lag_s"] == pytest.approx(0.15, abs=0.004)
    page = (tmp_path / "<i>.drive.html").read_text()
    assert page.count("<svg") == 5 and "<i>" not in page and "<b>" not in page

    given = ocellus.DriveLog(rows[:, 0], rows[:, 1:4], commands=rows[:, 4:])
    lesson = ocellus.learn_drive(given, hidden=[8, 4], training="published", effort=0.02)
    assert lesson.figures["horizons"] == figures["horizons"]
    drive = ocellus.Profile.load(profile).drive
    assert drive.latency == lesson.drive.latency
    assert drive.corrected((1, 0, 0)) == pytest.approx((1.244, -0.125, 0), abs=0.02)

    printed = run("ocellus", "drive", "predict", log, "--profile", profile, "--ahead", "0.1")
    predicted = np.loadtxt(io.BytesIO(printed), delimiter=",", skiprows=1)
    np.testing.assert_allclose(drive.predict(given, 0.1), predicted, atol=1e-6)
    assert np.hypot(*(predicted[:-6, 1:3] - rows[6:, 1:3]).T).mean() < 0.003

    predictor = ocellus.Predictor(drive)
    for row in rows[:99]:
        predictor.add_input(row[0], row[4:])
        predictor.add_pose(row[0], row[1:4])
    assert predictor.predict(0.1) == pytest.approx(predicted[98, 1:], abs=1e-6)


def test_a_profile_keeps_what_else_it_holds(run, log, profile, tmp_path):
    path = tmp_path / "robot.json"
    run("ocellus", "drive", "learn", log, "-o", path, "--physics")
    driving = json.loads(path.read_text())["drive"]
    profile.save(path)
    before = json.loads(path.read_text())
    assert before["drive"] == driving and before["format"] == 4
    ocellus.Drive().save(path)
    after = json.loads(path.read_text())
    assert after.pop("drive") != before.pop("drive") and after == before


def test_mistakes_are_named_and_lose_nothing(rows, log, tmp_path):
    def fails(*words):
        done = subprocess.run(["ocellus", "drive", *words], capture_output=True, text=True)
        return done.returncode, done.stderr

    before = log.read_bytes()
    assert fails("learn", log, "-o", log)[0] == 1
    assert fails("learn", "--report", log, log, "-o", tmp_path / "a.json")[0] == 2
    assert log.read_bytes() == before
    assert fails("predict", log, "--profile", tmp_path / "a.json", "--ahead", "nan")[0] == 2
    with pytest.raises(ocellus.Error, match="millimetres"):
        ocellus.DriveLog(rows[:, 0], rows[:, 1:4] * (1000, 1000, 1))
    with pytest.raises(ocellus.Error, match="too little motion"):
        ocellus.learn_drive([ocellus.DriveLog(rows[:9, 0], rows[:9, 1:4], wheels=rows[:9, 4:])])


@real
def test_a_real_robot_on_runs_left_out():
    runs = sorted((MOTION / "robocin-commands").glob("*.csv"))
    lesson = ocellus.learn_drive([run for i, run in enumerate(runs) if i % 3 != 1])
    assert lesson.drive.latency + lesson.drive.motor_lag == pytest.approx(0.14, abs=0.03)
    score = lesson.drive.score(runs[1::3])
    for figure in ("direction", "speed"):
        steady = score["steady_error"]
        assert steady["corrected"][figure] < steady["uncorrected"][figure] / 2
    errors = next(errors for errors in score["horizons"] if errors["ahead_s"] == 0.2)
    assert errors["network_m"] < 0.27 * errors["constant_velocity_m"]


@real
def test_the_leagues_log_is_read():
    rows = ocellus.Drive().predict(MOTION / "grsim-capture/simulated-3s.log", 0)
    blue = [row for row in rows if row[4:] == (1, 0)]
    assert blue[0][1:3] == pytest.approx((-2, -2.6), abs=0.01)
    assert blue[-1][1:3] == pytest.approx((0.734, -2.6), abs=0.02)
