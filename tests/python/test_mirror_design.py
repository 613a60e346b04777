"""`ocellus mirror design`, checked by a ray tracer that knows only the exported files.

MIRROR_SEEDS=100 tries that many robots for each family, and `pytest -s` shows the worst errors.
"""

import json
import os
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest

DESIGN = ["ocellus", "mirror", "design"]
FAMILIES = ["sphere", "hyperboloid", "vertical", "horizontal", "angular", "combined"]
FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
RIM_PX = 240


def seeds(usual):
    return range(int(os.environ.get("MIRROR_SEEDS", usual)))


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def read_stl(path):
    raw = path.read_bytes()
    assert not raw.startswith(b"solid")
    facets = np.frombuffer(raw, FACET, offset=84)
    assert len(facets) == int.from_bytes(raw[80:84], "little")
    return facets


def normals_of(corners):
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def surface_of_csv(path, _):
    """Points and normals in metres from the lens, from the first two columns and the distance."""
    table = np.genfromtxt(path, delimiter=",", names=True)
    radius, height = table["radius_mm"], table["height_mm"] + table["above_lens_mm"][0]
    points = np.stack([radius, 0 * radius, height], 1) / 1000
    along = np.diff(points, axis=0)
    return (points[1:] + points[:-1]) / 2, unit(along[:, ::-1] * [1, 0, -1])


def surface_of_stl(path, distance):
    """A random point of each reflecting facet, with the solid turned tip down over the lens."""
    corners = read_stl(path)["corners"].astype(float) * [1, -1, -1] / 1000
    corners[..., 2] += distance - corners[..., 2].min()
    normals = unit(normals_of(corners))
    shares = np.random.default_rng(0).dirichlet([1, 1, 1], len(corners))
    reflecting = normals[:, 2] < -1e-3
    return np.einsum("ij,ijk->ik", shares, corners)[reflecting], normals[reflecting]


def trace(points, normals, settings):
    """The share of the frame's radius at which each point shows, and where its ray goes."""
    arriving = unit(points)
    leaving = arriving - 2 * np.sum(arriving * normals, 1, keepdims=True) * normals
    spread = np.hypot(points[:, 0], points[:, 1]) / points[:, 2]
    return spread / np.tan(np.radians(settings["fov-deg"] / 2)), leaving


def ring_of(share, settings):
    fovea = settings.get("fovea", 1)
    return np.where(share < fovea, share / fovea, 1 + np.log(np.maximum(share, fovea) / fovea))


def meet(law, start, along, settings):
    """The law's quantity, where rays meet its surface."""
    lens = settings["height"] - settings["distance"]
    if law == "floor":
        end = start - ((lens + start[:, 2]) / along[:, 2])[:, None] * along
        return np.hypot(end[:, 0], end[:, 1])
    counted = [1, 1, 0] if law == "wall" else [1, 1, 1]
    a, b, c = (np.sum(u * v * counted, 1) for u, v in [(along, along), (start, along),
                                                       (start, start)])
    end = start + ((np.sqrt(b * b - a * (c - settings["range"] ** 2)) - b) / a)[:, None] * along
    if law == "wall":
        return lens + end[:, 2]
    return np.arctan2(np.hypot(end[:, 0], end[:, 1]), -end[:, 2])


def draw_settings(family, seed):
    """Options for a random robot, and the bands that they ask for: law, shares and values."""
    draw = np.random.default_rng(seed).uniform
    height = draw(0.12, 0.8)
    settings = {"height": height, "distance": height * draw(0.2, 0.35), "fov-deg": draw(20, 45),
                "robot-diameter": 0.6 * height, "camera-diameter": 0.005}
    if seed % 3 == 1:
        settings |= {"log-polar": 152, "fovea": draw(0.3, 0.6)}
    far, top = height * draw(4, 15), height * draw(1, 2.5)
    if family == "vertical":
        bottom = height - far * draw(0.9, 1.4)
        return settings | {"range": far, "bottom": bottom, "top": top}, [
            ("wall", 0, 1, bottom, top)]
    if family == "horizontal":
        near = height * draw(0.5, 0.7) * (seed % 2)
        return settings | {"range": far, "near": near}, [("floor", 0, 1, near, far)]
    if family == "combined":
        middle, first, second = far * draw(0.2, 0.4), draw(0.4, 0.6), draw(0.7, 0.8)
        settings |= {"range": far, "middle": middle, "top": top, "first-band": first,
                     "second-band": second}
        return settings, [("floor", 0, first, 0, middle), ("floor", first, second, middle, far),
                          ("wall", second, 1, 0, top)]
    settings["view-deg"] = draw(80, 120)
    if family != "angular":
        return settings, []
    return settings | {"range": far}, [("angle", 0, 1, 0, None)]


def design(run, family, settings, *outputs):
    options = [f"--{name}={value}" for name, value in settings.items()]
    return json.loads(run(*DESIGN, family, "--json", "--allow-concave", *options,
                          *(f"-o{path}" for path in outputs)))


def law_errors(path, settings, bands):
    """The worst miss as a share of its band, and the worst error of the local resolution."""
    reader = surface_of_stl if path.suffix == ".stl" else surface_of_csv
    points, normals = reader(path, settings["distance"])
    shares, rays = trace(points, normals, settings)
    assert shares.max() == pytest.approx(1, abs=0.01)
    miss = rate = 0
    for law, inner, outer, first, last in bands:
        # Being flat, the next band's facets reach a fiftieth of a pixel into this one.
        inside = (shares > inner) & (shares < outer - 0.025 / RIM_PX)
        start, end = ring_of(np.array([inner, outer]), settings)
        progress = (ring_of(shares[inside], settings) - start) / (end - start)
        seen = meet(law, points[inside], rays[inside], settings)
        if last is None:
            last = first + np.median((seen - first) / progress)
        error = (seen - first) / (last - first) - progress
        miss = max(miss, np.abs(error).max())
        if path.suffix == ".csv":
            rate = max(rate, np.abs(np.diff(error) / np.diff(progress)).max())
    return miss, rate


def volume_if_closed(facets):
    """Each edge of a closed, consistently oriented solid is walked once in either direction."""
    corners = facets["corners"]
    bits = corners.view("<u4").astype(np.uint64).reshape(-1, 3)
    keys = (bits[:, 0] << np.uint64(32) | bits[:, 1]) ^ bits[:, 2] * np.uint64(0x9e3779b97f4a7c15)
    vertices, numbers = np.unique(keys, return_inverse=True)
    starts = numbers.reshape(-1, 3)
    ends = np.roll(starts, 1, axis=1)
    edges = np.sort(starts * len(vertices) + ends, axis=None)
    assert (np.diff(edges) > 0).all()
    assert (edges == np.sort(ends * len(vertices) + starts, axis=None)).all()
    assert len(vertices) - len(edges) // 2 + len(facets) == 2
    normals = normals_of(corners.astype(float))
    assert np.sum(unit(normals) * facets["normal"], 1).min() > 0.9999
    return np.sum(normals * corners[:, 0]) / 6


@pytest.mark.parametrize("family", FAMILIES[2:])
def test_the_table_meets_its_law(family, run, tmp_path):
    errors = []
    for seed in seeds(30):
        settings, bands = draw_settings(family, seed)
        design(run, family, settings, tmp_path / "m.csv")
        errors.append(law_errors(tmp_path / "m.csv", settings, bands))
        assert max(errors[-1]) < 0.005, settings
    print("{} table: miss {:.4%}, resolution {:.2%}".format(family, *np.max(errors, 0)))


@pytest.mark.parametrize("family", FAMILIES)
def test_the_solid_is_closed_and_its_facets_meet_the_law(family, run, tmp_path):
    misses = []
    for seed in seeds(2):
        settings, bands = draw_settings(family, seed)
        design(run, family, settings, tmp_path / "m.stl", tmp_path / "m.csv")
        misses.append(law_errors(tmp_path / "m.stl", settings, bands)[0])
        assert misses[-1] < 0.005, settings
        radius, height = np.loadtxt(tmp_path / "m.csv", delimiter=",", skiprows=1, usecols=(0, 1)).T
        slices = np.sum((radius[1:] + radius[:-1]) ** 2 / 4 * np.diff(height))
        volume = volume_if_closed(read_stl(tmp_path / "m.stl"))
        assert volume == pytest.approx(np.pi * (slices + 3 * radius[-1] ** 2), rel=1e-3)
    if bands:
        print(f"{family} solid: miss {max(misses):.2%}")


@pytest.mark.parametrize("family", FAMILIES[:2])
def test_conics_have_their_centre_and_their_view(family, run, tmp_path):
    for seed in seeds(10):
        settings, _ = draw_settings(family, seed)
        design(run, family, settings, tmp_path / "m.csv")
        points, normals = surface_of_csv(tmp_path / "m.csv", None)
        _, rays = trace(points, normals, settings)
        assert np.degrees(np.arccos(-rays[-1, 2])) == pytest.approx(settings["view-deg"], rel=0.005)
        # A sphere's normals meet in one point, as a hyperboloid's rays do.
        lines = normals if family == "sphere" else rays
        crossings = points[:, 2] - points[:, 0] * lines[:, 2] / lines[:, 0]
        assert np.ptp(crossings) < 1e-4 * settings["distance"]


def test_the_drawing_is_the_solids_section(run, tmp_path):
    ezdxf = pytest.importorskip("ezdxf")
    run(*DESIGN, "vertical", "--sheet", "0.001", "-o", tmp_path / "m.DXF", "-o", tmp_path / "m.stl")
    drawing = ezdxf.readfile(tmp_path / "m.DXF")
    audit = drawing.audit()
    assert not audit.has_errors and not audit.has_fixes
    assert drawing.units == ezdxf.units.MM
    [outline] = drawing.modelspace()
    assert outline.is_closed
    x, y, _ = np.array(list(outline.points())).T
    assert (x[0], y[0], y[-1], x.max()) == (0, 0, 0, 0)
    turned = -np.pi * np.sum((y[1:] ** 2 + y[1:] * y[:-1] + y[:-1] ** 2) / 3 * np.diff(x))
    assert volume_if_closed(read_stl(tmp_path / "m.stl")) == pytest.approx(turned, rel=1e-3)


def test_the_plot_of_a_horizontal_mirror_is_level(run, tmp_path):
    run(*DESIGN, "horizontal", "-o", tmp_path / "m.svg")
    curves = ElementTree.parse(tmp_path / "m.svg").findall("{*}polyline")
    heights = [float(pair.split(",")[1]) for each in curves for pair in each.get("points").split()]
    assert len(curves) == 2 and np.ptp(heights) < 0.2


def test_the_preview_shows_the_ball_where_the_law_puts_it(run, tmp_path):
    figures = json.loads(run(*DESIGN, "horizontal", "--range", "1.2", "--allow-concave", "--json",
                             "-o", tmp_path / "m.png"))
    raw = run("ffmpeg", "-v", "error", "-i", tmp_path / "m.png", "-f", "rawvideo", "-")
    red, green, _ = np.frombuffer(raw, np.uint8).reshape(480, 640, 3).astype(int).T
    x, y = np.nonzero(red > 1.6 * green)
    seen = np.array([239.5 - y.mean(), x.mean() - 319.5]) * 1.2 / RIM_PX
    ball = 0.09 * np.array([3.2, 1.2]) * figures["height"] / (figures["height"] - 0.021)
    assert seen == pytest.approx(ball, abs=0.01)


def test_a_profile_keeps_its_colours(run, profile, tmp_path):
    path = tmp_path / "robot.json"
    profile.save(path)
    before = json.loads(path.read_text())
    run(*DESIGN, "combined", "--size", "480x360", "-o", path)
    after = json.loads(path.read_text())
    assert "profiled-mirror" in json.dumps(after["camera"])
    assert all(after[key] == before[key] for key in before.keys() - {"camera", "format"})


@pytest.mark.parametrize("options, status, words", [
    ([], 2, "family"),
    (["cube"], 2, "sphere|hyperboloid"),
    (["sphere", "-o", "m.step"], 2, "m.step"),
    (["sphere", "--distance", "nan"], 2, "--distance"),
    (["sphere", "--distance", "5cm"], 2, "--distance"),
    (["sphere", "-o", "missing/m.csv"], 1, "missing/m.csv"),
    (["horizontal", "--range", "3"], 1, "not be convex"),
])
def test_a_refusal_names_its_cause_and_saves_nothing(options, status, words, tmp_path):
    done = subprocess.run(DESIGN + ["-o", "m.stl"] + options, cwd=tmp_path, text=True,
                          capture_output=True)
    assert (done.returncode, list(tmp_path.iterdir())) == (status, [])
    assert words in done.stderr
