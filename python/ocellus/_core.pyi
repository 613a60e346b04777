from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from os import PathLike
from typing import Any, overload

import numpy
from numpy.typing import NDArray

_Frame = NDArray[numpy.uint8]
_Path = str | PathLike[str]
_Pose = tuple[float, float, float]

__version__: str

class Error(ValueError):
    code: str

class Problem:
    @property
    def code(self) -> str: ...
    @property
    def message(self) -> str: ...

class Light:
    @property
    def colors(self) -> dict[str, tuple[int, int, int]]: ...
    @property
    def frames(self) -> list[int]: ...
    @property
    def unseen(self) -> list[str]: ...

class Profile:
    @staticmethod
    def load(path: _Path) -> Profile: ...
    def save(self, path: _Path) -> None: ...
    @property
    def size(self) -> tuple[int, int]: ...
    @property
    def view(self) -> str: ...
    @property
    def optics(self) -> str | None: ...
    @property
    def geometry(self) -> bool: ...
    @property
    def classes(self) -> list[str]: ...
    @property
    def learned(self) -> list[str]: ...
    @property
    def unseen(self) -> list[str]: ...
    @property
    def drive(self) -> Drive | None: ...
    @property
    def lights(self) -> list[Light]: ...
    @property
    def problems(self) -> list[Problem]: ...
    @property
    def cameras(self) -> list[str]: ...
    def camera(self, name: str) -> Profile: ...
    @property
    def mount(self) -> _Pose: ...
    @property
    def sensor(self) -> dict[str, Any] | None: ...

def calibrate(
    frames: Iterable[_Frame],
    field: _Path,
    format: str = "bgr",
    *,
    range: str = "limited",
    view: str | None = None,
    previous: Profile | None = None,
    seed: int = 0,
    threads: int = 0,
    height: float | None = None,
    forward: str | None = None,
    flipped: bool | None = None,
    colors_only: bool = False,
    camera: str | None = None,
    mount: _Pose | None = None,
    sensor: Mapping[str, Any] | None = None,
) -> Profile: ...

def choose_exposure(
    set: Callable[[float, float, float], None],
    capture: Callable[[], tuple[_Frame, str, str, float]],
    field: _Path,
    *,
    shortest: float,
    longest: float,
    balance: bool = True,
) -> list[Problem]: ...

class Object:
    @property
    def kind(self) -> str: ...
    @property
    def pixel(self) -> tuple[float, float]: ...
    @property
    def box(self) -> tuple[int, int, int, int]: ...
    @property
    def position(self) -> tuple[float, float] | None: ...
    @property
    def position_error(self) -> float | None: ...
    @property
    def confidence(self) -> float: ...
    @property
    def track(self) -> int: ...
    @property
    def id(self) -> int | None: ...
    @property
    def heading(self) -> float | None: ...
    @property
    def camera(self) -> str: ...

class Localisation:
    @property
    def status(self) -> str: ...
    @property
    def position_error(self) -> float: ...
    @property
    def heading_error(self) -> float: ...
    @property
    def support(self) -> float: ...
    @property
    def candidates(self) -> list[_Pose]: ...

class Flicker:
    @property
    def depth(self) -> float: ...
    @property
    def exposure(self) -> float: ...

class LightState:
    @property
    def status(self) -> str: ...
    @property
    def palette(self) -> int: ...
    @property
    def flicker(self) -> Flicker | None: ...

class Scene:
    @property
    def time(self) -> float: ...
    @property
    def objects(self) -> list[Object]: ...
    @property
    def pose(self) -> _Pose | None: ...
    @property
    def localisation(self) -> Localisation: ...
    @property
    def light(self) -> LightState: ...
    @property
    def events(self) -> list[str]: ...
    @property
    def labels(self) -> NDArray[numpy.uint8] | None: ...

class Vision:
    def __init__(
        self,
        profile: Profile,
        *,
        threads: int = 0,
        stills: bool = False,
        light_method: str = "floor",
        live: bool = False,
        camera: str | None = None,
    ) -> None: ...
    def process(
        self,
        frame: _Frame,
        format: str = "bgr",
        *,
        range: str = "limited",
        time: float | None = None,
        labels: bool = False,
        odometry: _Pose | None = None,
        gyro: float | None = None,
    ) -> Scene: ...
    def place(self, pose: _Pose) -> None: ...
    def profile(self) -> Profile: ...
    def roll_back(self) -> bool: ...
    def roll_back_camera(self) -> bool: ...

class Rig:
    def __init__(
        self,
        profile: Profile,
        *,
        threads: int = 0,
        stills: bool = False,
        light_method: str = "floor",
        live: bool = False,
    ) -> None: ...
    def process(
        self,
        frames: dict[str, _Frame | None],
        format: str = "bgr",
        *,
        range: str = "limited",
        time: float | None = None,
        odometry: _Pose | None = None,
        gyro: float | None = None,
    ) -> Scene: ...
    def place(self, pose: _Pose) -> None: ...
    def profile(self) -> Profile: ...

class Blob:
    @property
    def color(self) -> str: ...
    @property
    def area(self) -> int: ...
    @property
    def box(self) -> tuple[int, int, int, int]: ...
    @property
    def centroid(self) -> tuple[float, float]: ...

class Blobs:
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Blob]: ...
    @overload
    def __getitem__(self, index: int) -> Blob: ...
    @overload
    def __getitem__(self, index: slice) -> list[Blob]: ...

class Segmenter:
    def __init__(
        self,
        profile: Profile,
        classes: Sequence[str] | None = None,
        *,
        min_area: int = 5,
        threads: int = 0,
    ) -> None: ...
    def blobs(self, frame: _Frame, format: str = "bgr", *, range: str = "limited") -> Blobs: ...

class Route:
    @property
    def status(self) -> str: ...
    @property
    def path(self) -> list[tuple[float, float]]: ...
    @property
    def length(self) -> float: ...
    def svg(self) -> str: ...

class Planner:
    def __init__(self, *, method: str = "seeded", seed: int = 0) -> None: ...
    def plan(self, scene: dict[str, Any]) -> Route: ...

def plan(scene: dict[str, Any], *, method: str = "seeded", seed: int = 0) -> Route: ...

class Dewarper:
    @staticmethod
    def panorama(
        profile: Profile,
        width: int | None = None,
        height: int | None = None,
        *,
        heading: float | None = None,
        fov: float | None = None,
        top: float | None = None,
        bottom: float | None = None,
        threads: int = 0,
    ) -> Dewarper: ...
    @staticmethod
    def birdseye(
        profile: Profile,
        width: int | None = None,
        height: int | None = None,
        *,
        reach: float | None = None,
        threads: int = 0,
    ) -> Dewarper: ...
    @staticmethod
    def perspective(
        profile: Profile,
        width: int | None = None,
        height: int | None = None,
        *,
        heading: float | None = None,
        elevation: float | None = None,
        fov: float | None = None,
        threads: int = 0,
    ) -> Dewarper: ...
    def __call__(
        self,
        frame: _Frame,
        format: str | None = None,
        *,
        range: str = "limited",
        out: _Frame | None = None,
    ) -> _Frame: ...
    def floor_point(self, x: float, y: float) -> tuple[float, float]: ...
    @property
    def map(self) -> NDArray[numpy.float32]: ...
    @property
    def size(self) -> tuple[int, int]: ...

_Rows = Sequence[Sequence[float]] | NDArray[numpy.floating[Any]]
_Triple = Sequence[float]

class DriveLog:
    def __init__(
        self,
        t: Sequence[float] | NDArray[numpy.floating[Any]],
        poses: _Rows,
        *,
        commands: _Rows | None = None,
        wheels: _Rows | None = None,
        name: str = "the log",
    ) -> None: ...

_Log = DriveLog | _Path

class Drive:
    def __init__(self) -> None: ...
    @staticmethod
    def load(path: _Path) -> Drive: ...
    def save(self, path: _Path) -> None: ...
    @property
    def input(self) -> str: ...
    @property
    def latency(self) -> float | None: ...
    @property
    def latency_sigma(self) -> float | None: ...
    @property
    def motor_lag(self) -> float | None: ...
    @property
    def unknown_directions(self) -> list[tuple[float, float]]: ...
    def corrected(self, velocity: _Triple) -> tuple[float, float, float]: ...
    def predict(
        self, log: _Log, ahead: float, *, adapt: bool = True
    ) -> list[tuple[float, ...]]: ...
    def score(self, logs: _Log | Sequence[_Log]) -> dict[str, Any]: ...

class DriveLesson:
    @property
    def drive(self) -> Drive: ...
    @property
    def problems(self) -> list[Problem]: ...
    @property
    def figures(self) -> dict[str, Any]: ...
    def report(self, title: str = "the robot") -> str: ...

class Predictor:
    def __init__(self, drive: Drive, *, poses_alone: bool = False, adapt: bool = True) -> None: ...
    def add_input(self, t: float, velocity: _Triple) -> None: ...
    def add_pose(self, t: float, pose: _Triple) -> None: ...
    def predict(self, ahead: float) -> _Pose | None: ...

def learn_drive(
    logs: _Log | Sequence[_Log],
    *,
    slip: str = "smooth",
    training: str = "adam",
    hidden: Sequence[int] | None = None,
    network: bool = True,
    effort: float = 1.0,
    sizes: bool = False,
    seed: int = 0,
) -> DriveLesson: ...

_Bounds = Sequence[float]

class Body: ...

class ManualBody(Body):
    def __init__(
        self,
        wheels: Sequence[float] | None,
        *,
        wheel_distance: float = 0.08,
        radius: float = 0.09,
        top_wheel_speed: float = 1.2,
    ) -> None: ...
    def see(
        self,
        t: float,
        pose: Sequence[float],
        others: Sequence[Sequence[float]] = (),
        *,
        radius: float | None = None,
    ) -> None: ...
    @property
    def command(self) -> tuple[float, float, float]: ...

class LinkedBody(Body):
    @staticmethod
    def ssl_simulator(
        control: str, vision: str, *, team: str = "blue", id: int = 0, interface: str = ""
    ) -> LinkedBody: ...
    @staticmethod
    def serial(
        device: _Path,
        wheels: Sequence[float] | None,
        *,
        wheel_distance: float = 0.08,
        radius: float = 0.09,
        top_wheel_speed: float = 1.2,
        metres_per_tick: float = 0.001,
        baud: int | None = None,
        camera: str | None = None,
        profile: Profile | None = None,
        vision: str | None = None,
        team: str = "blue",
        id: int = 0,
        interface: str = "",
    ) -> LinkedBody: ...
    def next_cycle(self) -> float: ...
    def close(self) -> None: ...
    def __enter__(self) -> LinkedBody: ...
    def __exit__(self, *details: object) -> None: ...

class TestDrive:
    def __init__(
        self,
        body: Body,
        bounds: _Bounds,
        *,
        seconds: float = 60.0,
        speed: float = 1.0,
        acceleration: float = 2.0,
        spin: float = 3.0,
        seed: int = 0,
    ) -> None: ...
    def cycle(self, t: float) -> None: ...
    @property
    def is_over(self) -> bool: ...
    def save(self, path: _Path) -> None: ...
    def learn(self, *, network: bool = True) -> DriveLesson: ...

class Pilot:
    def __init__(
        self,
        body: Body,
        drive: Drive,
        bounds: _Bounds,
        *,
        keep_out: Sequence[_Bounds] = (),
        speed: float = 1.0,
        acceleration: float = 2.0,
        spin: float = 3.0,
        margin: float = 0.05,
        settling: float = 0.06,
        trust: float = 1.0,
    ) -> None: ...
    def go_to(self, x: float, y: float, heading: float | None = None) -> None: ...
    def stop(self) -> None: ...
    def cycle(self, t: float) -> str: ...
    @property
    def status(self) -> str: ...
    @property
    def pose(self) -> _Pose | None: ...
    @property
    def ball(self) -> tuple[float, float] | None: ...
    @property
    def path(self) -> list[tuple[float, float]]: ...
