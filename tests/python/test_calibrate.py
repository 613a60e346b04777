import ast
import json
import pathlib

import pytest

import ocellus


def test_learns_every_class(profile):
    assert profile.learned == ["field", "white", "black", "orange", "yellow", "blue"]
    assert profile.unseen == []
    assert profile.classes == ["unknown"] + profile.learned
    assert (profile.view, profile.size) == ("mirror", (480, 360))


def test_saves_the_same_profile_as_the_program(profile, folder, run, tmp_path):
    run("ocellus", "calibrate", folder / "frames", "--field", "rcj-2020", "-o", tmp_path / "a.json")
    profile.save(tmp_path / "b.json")
    assert (tmp_path / "a.json").read_text() == (tmp_path / "b.json").read_text()
    assert ocellus.Profile.load(str(tmp_path / "a.json")).learned == profile.learned


def test_takes_a_generator_that_reuses_its_buffer(profile, frames, tmp_path):
    def camera():
        buffer = frames[0].copy()
        for frame in frames:
            buffer[:] = frame
            yield buffer

    ocellus.calibrate(camera(), "rcj-2020", threads=1).save(tmp_path / "a.json")
    profile.save(tmp_path / "b.json")
    assert (tmp_path / "a.json").read_text() == (tmp_path / "b.json").read_text()


def test_says_what_it_never_saw(frames, folder, run, tmp_path):
    field = tmp_path / "field.yaml"
    field.write_text("colors: {mat: green, flag: magenta}\nfloor: {color: mat}\n"
                     "landmarks: [{name: flag, color: flag}]\n")
    profile = ocellus.calibrate(frames, field, view="Mirror")
    assert (profile.learned, profile.unseen) == (["mat"], ["flag"])
    printed = run("ocellus", "calibrate", folder / "frames", "--field", field, "--view", "mirror",
                  "--json", "-o", tmp_path / "robot.json")
    codes = [problem["code"] for problem in json.loads(printed)["problems"]]
    assert [problem.code for problem in profile.problems] == codes


def test_problems_are_errors_with_a_code(frames, tmp_path):
    with pytest.raises(ocellus.Error, match="rcj-2026") as raised:
        ocellus.calibrate(frames, "rcj")
    assert raised.value.code == "unknown_field"
    with pytest.raises(ocellus.Error, match="frame 1.*100x360.*480x360"):
        ocellus.calibrate([frames[0], frames[1, :, :100]], "rcj-2020")
    with pytest.raises(ocellus.Error, match="frame"):
        ocellus.calibrate([], "rcj-2020")
    with pytest.raises(ocellus.Error, match="'sideways'"):
        ocellus.calibrate(frames, "rcj-2020", view="sideways")
    with pytest.raises(TypeError, match=r"\[frame\]"):
        ocellus.calibrate(frames[0], "rcj-2020")
    with pytest.raises(ocellus.Error, match="missing"):
        ocellus.Profile.load(tmp_path / "missing\udcff.json")


def test_saving_leaves_other_files_alone(profile, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("ours")
    with pytest.raises(ocellus.Error, match="notes.txt"):
        profile.save(notes)
    assert notes.read_text() == "ours"


def test_the_stubs_name_what_exists():
    def public(names):
        return {name for name in names if not name.startswith("_")}

    def defined_in(node):
        return {child.name: child for child in node.body if hasattr(child, "name")}

    stub = pathlib.Path(ocellus.__file__).with_name("_core.pyi")
    stubs = defined_in(ast.parse(stub.read_text()))
    assert set(stubs) == public(ocellus.__all__) == public(vars(ocellus._core))
    for name, node in stubs.items():
        if isinstance(node, ast.ClassDef):
            assert public(defined_in(node)) == public(vars(getattr(ocellus, name))), name
