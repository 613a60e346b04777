"""A Raspberry Pi camera, through Picamera2, with the settings that its colours were learned under.

    camera = ocellus.picamera.Camera(Picamera2())
    camera.calibrate("rcj-2026").save("robot.json")

    profile = ocellus.Profile.load("robot.json")
    camera = ocellus.picamera.Camera(Picamera2(), profile)
    vision = ocellus.Vision(profile, live=True)
    while True:
        scene = camera.look(vision)
"""

from __future__ import annotations

import json
import warnings
from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray

from ._core import Error, Problem, Profile, Scene, Vision, calibrate, choose_exposure

__all__ = ["Camera", "Frame", "frame_of"]

_DRIVER = "picamera2"

# libcamera names the channels of a little-endian word, so they lie in memory the other way round.
_FORMATS = {
    "XBGR8888": "rgbx",
    "XRGB8888": "bgrx",
    "BGR888": "rgb",
    "RGB888": "bgr",
    "YUV420": "i420",
    "YVU420": "i420",
    "YUYV": "yuyv",
    "UYVY": "uyvy",
}
_COLOR_SPACES = ("Sycc", "Smpte170m", "Rec709")

# Each frame's metadata tells what the sensor really did of these.
_MEASURED = ("ExposureTime", "AnalogueGain", "ColourGains", "LensPosition", "ScalerCrop")
# These never show there, so they are known only if the configuration has them.
_CONFIGURED = ("Brightness", "Contrast", "Saturation", "Sharpness")
_WHOLE = ("ExposureTime", "ScalerCrop", "FrameDuration", "size", "output_size", "bit_depth")

_USUAL_PERIOD = 33333  # Microseconds.
_MOST_GAIN = 16.0


class Frame(NamedTuple):
    """An array, with all that Ocellus needs to read it. The time is the sensor's, in seconds."""

    array: NDArray[numpy.uint8]
    format: str
    range: str
    time: float


def _error(code: str, message: str) -> Error:
    error = Error(message)
    error.code = code
    return error


def _color_space(configuration: Mapping[str, Any]) -> str | None:
    space = configuration.get("colour_space")
    names = _COLOR_SPACES if space is not None else ()
    return next((name for name in names if str(getattr(type(space), name)()) == str(space)), None)


def frame_of(array: NDArray[numpy.uint8], configuration: Mapping[str, Any],
             time: float = 0.0, stream: str = "main") -> Frame:
    """Describes what `capture_array(stream)` gave under `camera_configuration()`."""
    name = configuration[stream]["format"]
    if name not in _FORMATS:
        raise _error("bad_frame", f"Picamera2's format {name} cannot be read; configure one of "
                     f"{', '.join(_FORMATS)}")
    width, height = configuration[stream]["size"]
    # Picamera2 leaves the rows of YUV padded.
    if _FORMATS[name] != "i420":
        array = array[:, :width]
    elif array.shape[1] != width or name == "YVU420":
        chroma = array[height:].reshape(2, height // 2, -1)[:, :, :width // 2]
        ordered = chroma[::-1] if name == "YVU420" else chroma
        array = numpy.concatenate([array[:height, :width], ordered.reshape(-1, width)])
    full = _color_space(configuration) == "Sycc"
    return Frame(array, _FORMATS[name], "full" if full else "limited", time)


def _typed(name: str, value: Any) -> Any:
    """A profile holds only lists and floats, where libcamera insists on tuples and integers."""
    if isinstance(value, (list, tuple)):
        return tuple(_typed(name, item) for item in value)
    return round(value) if name in _WHOLE else value


def _alike(name: str, wanted: Any, found: Any) -> bool:
    """A sensor rounds to whole rows, pixels and steps of gain."""
    if isinstance(wanted, str) or found is None:
        return bool(wanted == found)
    slack = {"ScalerCrop": 4, "LensPosition": 0.05}.get(name, 0)
    return bool(numpy.shape(wanted) == numpy.shape(found)
                and numpy.allclose(found, wanted, rtol=0 if slack else 0.015, atol=slack))


class Camera:
    """Starts a `Picamera2`, as the profile says or else as it is configured.

    `unrestored` lists the profile's settings that did not hold, which are also warned of.
    """

    def __init__(self, picamera2: Any, profile: Profile | None = None) -> None:
        self.picamera2 = picamera2
        self.unrestored: list[str] = []
        saved = profile.sensor if profile is not None else None
        if saved is not None and saved["driver"] == _DRIVER:
            self._restore({name: _typed(name, value) for name, value in saved["values"].items()})
        else:
            if profile is not None:
                self.unrestored.append("the profile has none for Picamera2")
                if not picamera2.camera_configuration():
                    picamera2.configure(
                        picamera2.create_preview_configuration({"size": profile.size}))
            if not picamera2.started:
                picamera2.start()
        if self.unrestored:
            warnings.warn("the camera does not have the settings that its colours were learned "
                          f"under: {'; '.join(self.unrestored)}", RuntimeWarning, stacklevel=2)

    def capture(self) -> Frame:
        with self.picamera2.captured_request() as request:
            array = request.make_array("main")
            time = request.get_metadata()["SensorTimestamp"] / 1e9
        return frame_of(array, self.picamera2.camera_configuration(), time)

    def look(self, vision: Vision, **options: Any) -> Scene:
        """Captures a frame and processes it. The options are those of `Vision.process`."""
        frame = self.capture()
        return vision.process(frame.array, frame.format, range=frame.range, time=frame.time,
                              **options)

    def settings(self) -> dict[str, Any]:
        """The mode, the crop and the controls as they read back, in the form of `sensor.json`."""
        configuration = self.picamera2.camera_configuration()
        metadata = self.picamera2.capture_metadata()
        values = {
            "format": configuration["main"]["format"],
            "size": configuration["main"]["size"],
            "hflip": int(configuration["transform"].hflip),
            "vflip": int(configuration["transform"].vflip),
            "colour_space": _color_space(configuration),
            **(configuration.get("sensor") or {}),
            **{name: configuration["controls"].get(name) for name in _CONFIGURED},
            **{name: metadata.get(name) for name in (*_MEASURED, "FrameDuration")},
        }
        return {"driver": _DRIVER,
                "values": {name: value for name, value in values.items() if value is not None}}

    def expose(self, field: str | PathLike[str], fps: float | None = None) -> list[Problem]:
        """Chooses exposure, gain and white balance for a robot that stands still, and locks them.

        The frame rate becomes `fps`, or else stays as it is, but at least 30.
        """
        self._settle()
        metadata = self.picamera2.capture_metadata()
        limits = self.picamera2.camera_controls
        if "ExposureTime" not in limits or "AnalogueGain" not in limits:
            raise _error("no_controls", "Picamera2 cannot set this camera's exposure; for a "
                         "webcam, run 'ocellus calibrate /dev/video0'")
        period = round(1e6 / fps) if fps else min(metadata["FrameDuration"], _USUAL_PERIOD)
        least, most = limits["AnalogueGain"][0], min(limits["AnalogueGain"][1], _MOST_GAIN)
        # The camera's own white balance knows its sensor, and is only trimmed.
        balance = metadata.get("ColourGains")

        def set_dials(seconds: float, gain: float, warmth: float) -> None:
            values = {"FrameDuration": period, "ExposureTime": round(1e6 * seconds),
                      "AnalogueGain": least * (most / least) ** gain}
            if balance is not None:
                ratio = 2 ** (warmth - 0.5)
                values["ColourGains"] = (balance[0] * ratio, balance[1] / ratio)
            self._hold(values)
            self._settle()

        shortest = max(limits["ExposureTime"][0], 100) / 1e6
        problems = choose_exposure(set_dials, self.capture, field, shortest=shortest,
                                   longest=max(period / 1e6, shortest),
                                   balance=balance is not None)
        if "LensPosition" in metadata:
            self._hold({"LensPosition": self.picamera2.capture_metadata()["LensPosition"]})
        return problems

    def gather(self, seconds: float = 15, count: int = 30) -> Iterator[Frame]:
        """Frames spread evenly over a time, in which the robot is carried round the field."""
        frame = self.capture()
        start = frame.time
        for index in range(count):
            while frame.time - start < seconds * index / count:
                frame = self.capture()
            yield frame
            frame = self.capture()

    def calibrate(self, field: str | PathLike[str], *, seconds: float = 15,
                  fps: float | None = None, **options: Any) -> Profile:
        """Exposes, gathers and learns. The other options are those of `ocellus.calibrate`."""
        for problem in self.expose(field, fps):
            warnings.warn(problem.message, RuntimeWarning, stacklevel=2)
        frames = list(self.gather(seconds))
        return calibrate([frame.array for frame in frames], field, frames[0].format,
                         range=frames[0].range, sensor=self.settings(), **options)

    def save_frames(self, folder: str | PathLike[str], seconds: float = 15,
                    count: int = 30) -> None:
        """Fills a new folder with frames and a `sensor.json`, for `ocellus calibrate`."""
        name = self.picamera2.camera_configuration()["main"]["format"]
        if "888" not in name:
            raise _error("bad_frame", f"saving frames needs a format such as RGB888, not {name}")
        path = Path(folder)
        if path.exists() and any(path.iterdir()):
            raise _error("would_overwrite", f"{path} is not empty, and frames of other settings "
                         "must not be mixed with these; name a new folder")
        path.mkdir(parents=True, exist_ok=True)
        for index, frame in enumerate(self.gather(seconds, count)):
            rgb = frame.array[..., [0, 1, 2] if frame.format.startswith("rgb") else [2, 1, 0]]
            header = f"P6\n{rgb.shape[1]} {rgb.shape[0]}\n255\n".encode()
            (path / f"frame_{index:04}.ppm").write_bytes(header + rgb.tobytes())
        (path / "sensor.json").write_text(json.dumps(self.settings(), indent=2) + "\n")

    def _settle(self) -> None:
        """Controls ride on a request at the back of the queue, and the sensor lags behind that."""
        for _ in range(self.picamera2.camera_configuration()["buffer_count"] + 5):
            self.picamera2.capture_metadata()

    def _hold(self, values: Mapping[str, Any]) -> None:
        controls = {name: values[name] for name in _MEASURED if name in values}
        if "FrameDuration" in values:
            controls["FrameDurationLimits"] = (values["FrameDuration"],) * 2
        if "ColourGains" in values:
            controls["AwbEnable"] = False
        if "LensPosition" in values:
            controls["AfMode"] = 0  # Manual.
        # On a Pi 5, configure() has set this, and it overrules ScalerCrop.
        if "ScalerCrop" in values:
            controls["ScalerCrops"] = [values["ScalerCrop"]] * 2
        known = self.picamera2.camera_controls
        self.picamera2.set_controls({name: controls[name] for name in controls if name in known})

    def _restore(self, values: Mapping[str, Any]) -> None:
        import libcamera

        camera = self.picamera2
        camera.stop()
        camera.configure(camera.create_preview_configuration(
            main={name: values[name] for name in ("format", "size") if name in values},
            sensor={name: values[name] for name in ("output_size", "bit_depth") if name in values},
            transform=libcamera.Transform(hflip=int(values.get("hflip", 0)),
                                          vflip=int(values.get("vflip", 0))),
            colour_space=getattr(libcamera.ColorSpace, values.get("colour_space", "Sycc"))(),
            controls={name: values[name] for name in _CONFIGURED
                      if name in values and name in camera.camera_controls}))
        self._hold(values)
        camera.start()
        self._settle()
        found = self.settings()["values"]
        self.unrestored = [f"{name} is {found.get(name, 'missing')}, not {value}"
                           for name, value in values.items()
                           if not _alike(name, value, found.get(name))]
