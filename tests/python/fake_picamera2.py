"""Picamera2 and libcamera, as far as the helper uses them, written from Picamera2's source.

The camera shows a scene as it is at 4 ms, a gain of 1 and colour gains of 2.
"""

import contextlib
import types
from collections import deque
from dataclasses import dataclass

import numpy as np

FULL_CROP = (0, 0, 3280, 2464)


@dataclass
class Transform:
    hflip: int = 0
    vflip: int = 0


@dataclass
class ColorSpace:
    name: str

    Sycc = classmethod(lambda cls: cls("sYCC"))
    Smpte170m = classmethod(lambda cls: cls("SMPTE170M"))
    Rec709 = classmethod(lambda cls: cls("Rec709"))


libcamera = types.SimpleNamespace(Transform=Transform, ColorSpace=ColorSpace)


def array_of(rgb, configuration):
    """As request.make_array() shapes it. YUV keeps its padding."""
    name, stride = configuration["main"]["format"], configuration["main"]["stride"]
    height, width = rgb.shape[:2]
    orders = {"XBGR8888": [0, 1, 2, 3], "XRGB8888": [2, 1, 0, 3], "BGR888": [0, 1, 2],
              "RGB888": [2, 1, 0]}
    if name in orders:
        rgbx = np.dstack([rgb, np.full_like(rgb[..., 0], 255)])
        return np.ascontiguousarray(rgbx[..., orders[name]])
    y = rgb @ [0.299, 0.587, 0.114]
    u, v = (rgb[..., 2] - y) / 1.772, (rgb[..., 0] - y) / 1.402
    if configuration["colour_space"] != ColorSpace.Sycc():
        y, u, v = 16 + y * 219 / 255, u * 224 / 255, v * 224 / 255
    y, u, v = (np.clip(plane.round(), 0, 255).astype(np.uint8) for plane in (y, u + 128, v + 128))
    if name == "YUYV":
        array = np.zeros((height, stride // 2, 2), np.uint8)
        array[:, :width, 0], array[:, :width:2, 1], array[:, 1:width:2, 1] = y, u[:, ::2], v[:, ::2]
        return array
    planes = [(y, stride), (u[::2, ::2], stride // 2), (v[::2, ::2], stride // 2)]
    if name == "YVU420":
        planes[1:] = planes[:0:-1]
    padded = [np.pad(plane, ((0, 0), (0, row - plane.shape[1]))).ravel() for plane, row in planes]
    return np.concatenate(padded).reshape(height * 3 // 2, stride)


class Picamera2:
    def __init__(self, scene, focus=True):
        self.scene = scene
        self.started = False
        self.camera_config = None
        self.camera_controls = {
            "ExposureTime": (75, 11766829, None), "AnalogueGain": (1.0, 10.6, None),
            "ColourGains": (0.0, 32.0, None), "AwbEnable": (False, True, None),
            "FrameDurationLimits": (9000, 11767556, None), "Saturation": (0.0, 32.0, 1.0),
            "ScalerCrop": ((0, 0, 64, 64), FULL_CROP, FULL_CROP), "ScalerCrops": (FULL_CROP,) * 3}
        if focus:
            self.camera_controls.update(AfMode=(0, 2, 0), LensPosition=(0.0, 32.0, 1.0))
        self.frames = 0
        self.shown = None

    def create_preview_configuration(self, main={}, transform=Transform(),
                                     colour_space=ColorSpace.Sycc(), controls={}, sensor={}):
        return {"main": {"format": "XBGR8888", "size": self.scene.shape[1::-1], **main},
                "transform": transform, "colour_space": colour_space, "buffer_count": 4,
                "controls": {"FrameDurationLimits": (100, 83333), **controls}, "sensor": sensor}

    def configure(self, configuration):
        if self.started:
            raise RuntimeError("Camera must be stopped before configuring")
        main = configuration["main"]
        assert type(main["size"]) is tuple and all(type(side) is int for side in main["size"])
        main["stride"] = -(-main["size"][0] * (2 if main["format"] == "YUYV" else 1) // 128) * 128
        configuration["sensor"] = {"bit_depth": 10, "output_size": (640, 480),
                                   **configuration["sensor"]}
        self.camera_config = configuration
        self.state, self.pending = {}, {}
        self.set_controls({**configuration["controls"], "ScalerCrops": [FULL_CROP]})

    def camera_configuration(self):
        return self.camera_config

    def set_controls(self, controls):
        for name, value in controls.items():
            if name not in self.camera_controls:
                raise RuntimeError(f"Control {name} is not advertised by libcamera")
            if name in ("ExposureTime", "FrameDurationLimits", "ScalerCrop", "ScalerCrops"):
                assert np.asarray(value).dtype.kind == "i", f"{name} takes integers"
        self.pending.update(controls)

    def start(self):
        if not self.camera_config:
            self.configure(self.create_preview_configuration())
        self.apply(self.pending)
        self.pending = {}
        self.queue = deque([{}] * (self.camera_config["buffer_count"] + 2))
        self.started = True

    def stop(self):
        self.started = False

    def apply(self, controls):
        self.state.update(controls)
        if "ScalerCrops" in controls:
            self.state["ScalerCrop"] = controls["ScalerCrops"][0]

    def capture_metadata(self):
        assert self.started
        self.queue.append(self.pending)
        self.pending = {}
        self.apply(self.queue.popleft())
        self.frames += 1
        state = self.state
        period = max(state["FrameDurationLimits"][0], 20000)
        metadata = {"SensorTimestamp": self.frames * period * 1000, "FrameDuration": period,
                    "ExposureTime": min(state.get("ExposureTime", 15000), period) // 19 * 19,
                    "AnalogueGain": state.get("AnalogueGain", 2.0),
                    "ColourGains": state.get("ColourGains", (2.3, 1.8)),
                    "ScalerCrop": state["ScalerCrop"]}
        if "AfMode" in self.camera_controls:
            metadata["LensPosition"] = state.get("LensPosition", 2.5)
        return metadata

    @contextlib.contextmanager
    def captured_request(self):
        metadata = self.capture_metadata()
        level = metadata["ExposureTime"] / 4000 * metadata["AnalogueGain"]
        red, blue = metadata["ColourGains"]
        if self.shown != (level, red, blue):
            self.shown = (level, red, blue)
            factors = (level * np.array([red / 2, 1, blue / 2], np.float32)) ** (1 / 2.2)
            rgb = np.minimum(self.scene * factors + 0.5, 255).astype(np.uint8)
            self.array = array_of(rgb, self.camera_config)
        yield types.SimpleNamespace(make_array=lambda name: self.array.copy(),
                                    get_metadata=lambda: metadata)
