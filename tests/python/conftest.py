import subprocess

import numpy as np
import pytest

import ocellus

WIDTH, HEIGHT = 480, 360


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


@pytest.fixture(scope="session")
def run():
    return output_of


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """Holds frames/ and truth/ of one rendered venue."""
    path = tmp_path_factory.mktemp("venue")
    output_of("ocellus", "sim", "render", "--field", "rcj-2020", "--seed", "3", "--frames", "8",
              "--size", f"{WIDTH}x{HEIGHT}", "-o", path / "frames", "--truth", path / "truth")
    return path


@pytest.fixture(scope="session")
def frames_as(folder):
    """The frames, converted by FFmpeg to one of its pixel formats."""
    def convert(pixel_format, *shape):
        raw = output_of("ffmpeg", "-v", "error", "-i", folder / "frames/frame_%04d.png",
                        "-f", "rawvideo", "-pix_fmt", pixel_format, "-")
        return np.frombuffer(raw, np.uint8).reshape(8, -1, WIDTH, *shape)
    return convert


@pytest.fixture(scope="session")
def frames(frames_as):
    return frames_as("bgr24", 3)


@pytest.fixture(scope="session")
def profile(frames):
    return ocellus.calibrate(frames, field="rcj-2020", format="bgr")


@pytest.fixture(scope="session")
def saved(folder, run, tmp_path_factory):
    """The profile that the command line learns from the frames."""
    path = tmp_path_factory.mktemp("exports") / "robot.json"
    run("ocellus", "calibrate", folder / "frames", "--field", "rcj-2020", "-o", path)
    return path
