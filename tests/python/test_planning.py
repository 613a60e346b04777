"""Routes from Python and from `ocellus plan`."""
import json
import math
import subprocess
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pytest

import ocellus

SCENE: dict[str, Any] = {
    "bounds": [-3, -2, 3, 2], "radius": 0.1, "start": [-2, 0], "goal": [2, 0],
    "obstacles": [{"at": [0, 0], "radius": 0.9, "velocity": [0, 0]}],
}
SHORTEST = 2 * math.sqrt(3) + math.pi / 3
LINE = json.dumps(SCENE)


def run_plan(text: str, *options: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["ocellus", "plan", "-", *options], input=text, capture_output=True,
                          text=True)


@pytest.mark.parametrize("method", ["seeded", "exact", "evolution"])
def test_the_module_and_the_command_agree(method: str) -> None:
    route = ocellus.plan({**SCENE, "start": np.array([-2.0, 0])}, method=method)
    assert route.status == "ok"
    assert SHORTEST <= route.length <= 1.01 * SHORTEST
    printed = json.loads(run_plan(LINE, "--method", method).stdout)
    np.testing.assert_allclose(printed["path"], route.path, atol=1e-6)


def test_a_drive_keeps_to_one_side() -> None:
    scenes = [{**SCENE, "obstacles": [{"at": [0, 0.01 * (-1) ** i], "radius": 0.9}]}
              for i in range(10)]
    text = "\n".join(map(json.dumps, scenes))

    def sides(*options: str) -> set[bool]:
        lines = run_plan(text, *options).stdout.splitlines()
        return {json.loads(line)["path"][1][1] > 0 for line in lines}

    assert sides() == {True, False}
    assert sides("--continuous") == {False}
    planner = ocellus.Planner()
    assert all(planner.plan(scene).path[1][1] < 0 for scene in scenes)


def test_a_program_on_a_pipe_is_answered_at_once() -> None:
    with subprocess.Popen(["ocellus", "plan", "-", "--continuous"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, text=True) as child:
        assert child.stdin and child.stdout
        print(LINE, file=child.stdin, flush=True)
        assert json.loads(child.stdout.readline())["status"] == "ok"


def test_scenes_are_drawn(tmp_path: Path) -> None:
    sheet = tmp_path / "scenes.svg"
    assert run_plan(f"\ufeff{LINE}\r\n\r\n{LINE}", "--draw", str(sheet)).returncode == 0
    assert len(ElementTree.parse(sheet).findall(".//{*}polyline")) == 2
    assert "ok, 4.5" in ocellus.plan(SCENE).svg()


@pytest.mark.parametrize("line, cause", [
    (json.dumps({**SCENE, "goal": [math.nan, 0]}), "NaN or infinity"),
    (json.dumps({**SCENE, "goal": [-math.inf, 0]}), "NaN or infinity"),
    (json.dumps({**SCENE, "goal": [None, 0]}), "goal should be a list of numbers"),
    (json.dumps({**SCENE, "bounds": [-3, 3, -2, 2]}), "bounds should be the least x and y"),
    (LINE.replace("obstacles", "Obstacle"), "should be spelt obstacles"),
    (LINE.replace("0.9", "-1"), "obstacles[0].radius"),
    (LINE[:-9], "ends too soon"),
])
def test_a_bad_scene_is_named(line: str, cause: str) -> None:
    done = run_plan(f"{LINE}\n{line}\n{LINE}\n")
    assert done.returncode == 1
    assert len(done.stdout.splitlines()) == 1
    assert "line 2" in done.stderr and cause in done.stderr


def test_python_raises_for_a_bad_scene() -> None:
    with pytest.raises(ocellus.Error, match="NaN"):
        ocellus.plan({**SCENE, "radius": math.nan})
    with pytest.raises(ocellus.Error, match="method"):
        ocellus.plan(SCENE, method="rrt")
