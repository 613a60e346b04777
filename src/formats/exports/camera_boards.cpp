#include "exports/camera_boards.hpp"

namespace ocellus::exports {
namespace {

constexpr CameraBoard kOpenMv{.camera = R"(

def _ticks():
    import time
    return time.ticks_ms()


def _since(ticks):
    import time
    return time.ticks_diff(time.ticks_ms(), ticks)


def Lamp():
    import machine
    return machine.LED("LED_RED")


class Camera:
    """The sensor, locked. What `settings` lacks is left to settle, and is then added to it."""

    FORMAT, SUFFIX = "rgb565", ".ppm"

    def __init__(self, settings):
        try:
            import csi as names
            self._sensor = names.CSI()
        except ImportError:  # Firmware before 4.8.
            import sensor as names
            self._sensor = names
        self._is_old = self._sensor is names
        self._sensor.reset()
        self._method("set_", "pixformat")(names.RGB565)
        self._method("set_", "framesize")(getattr(names, settings["framesize"]))
        for name in ("window", "hmirror", "vflip", "transpose", "framerate", "brightness",
                     "contrast", "saturation"):
            if name in settings:
                self._method("set_", name)(settings[name])
        # Some sensors take no gains for white balance. They can only settle, and then hold.
        self.wait(2000)
        for switch, name in (("auto_gain", "gain_db"), ("auto_exposure", "exposure_us"),
                             ("auto_whitebal", "rgb_gain_db")):
            if name not in settings:
                self._read(name, settings)
            value = {name: settings[name]} if name in settings else {}
            self._method("set_", switch)(False, **value)
        self.wait(300)

    def _method(self, verb, name):
        if self._is_old:
            name = verb + name.replace("window", "windowing")
        return getattr(self._sensor, name)

    def _read(self, name, settings):
        try:
            value = self._method("get_", name)()
        except RuntimeError:  # This sensor cannot tell.
            return
        if abs(sum(value) if name == "rgb_gain_db" else value) < 1e9:  # Some give NaN instead.
            settings[name] = value

    def snapshot(self):
        return self._sensor.snapshot()

    def rgb_at(self, img, u, v):
        return img.get_pixel((u, v))

    def bytes_of(self, img):
        return img.bytearray()
)",
                              .uart = R"(

def _open_uart():
    import machine
    import sys
    usual = 1 if sys.platform in ("mimxrt", "alif") else 3  # Pins P4 and P5.
    return machine.UART(usual if UART is None else UART, BAUD, timeout_char=200)
)",
                              .first_settings = R"(
    "framesize": "QVGA",
    # "window": [40, 0, 240, 240],  # Left, top, width and height.
    "hmirror": 0,
    "vflip": 0,
    "transpose": 0,
    # "exposure_us": 10000,  # Multiples of 10000 hide the flicker of 50 Hz, and of 8333 of 60 Hz.
    # Also: gain_db, rgb_gain_db, framerate, brightness, contrast and saturation.
)",
                              .folder = "ocellus-frames",
                              .main_imports = "",
                              .main_goes_on = "True"};

constexpr CameraBoard kMaix{.camera = R"(

def _ticks():
    from maix import time
    return time.ticks_ms()


def _since(ticks):
    return _ticks() - ticks


def _is_maixcam2():
    from maix import sys
    return sys.device_id() == "maixcam2"


class Lamp:
    def __init__(self):
        from maix import gpio, pinmap
        pin = "A6" if _is_maixcam2() else "A14"
        pinmap.set_pin_function(pin, "GPIO" + pin)
        self._pin = gpio.GPIO("GPIO" + pin, gpio.Mode.OUT)

    def on(self):
        self._pin.value(1)

    def off(self):
        self._pin.value(0)


class Camera:
    """The sensor, locked. What `settings` lacks is left to settle, and is then added to it."""

    FORMAT, SUFFIX = "rgb", ".png"

    def __init__(self, settings):
        from maix import camera, image
        sensor = self._sensor = camera.Camera(settings["width"], settings["height"],
                                              image.Format.FMT_RGB888, fps=settings.get("fps", -1))
        for name in "hmirror", "vflip":
            getattr(sensor, name)(settings.setdefault(name, 0))
        if "window" in settings:  # After the flips, which move it.
            sensor.set_windowing(settings["window"])
        self.wait(2000)
        names = "exposure", "gain", "luma", "constrast", "saturation"  # As MaixPy spells them.
        for name in names:
            settings.setdefault(name, getattr(sensor, name)())
        sensor.exp_mode(camera.AeMode.Manual)
        for name in names:
            getattr(sensor, name)(settings[name])
        # The gains that it chose for white balance cannot be read. These are its maker's.
        usual = [0.0682, 0, 0, 0.04897] if _is_maixcam2() else [0.134, 0.0625, 0.0625, 0.1239]
        sensor.set_wb_gain(settings.setdefault("wb_gain", usual))
        self.wait(300)

    def snapshot(self):
        return self._sensor.read()

    def rgb_at(self, img, u, v):
        return img.get_pixel(u, v, True)

    def bytes_of(self, img):
        return img.to_bytes()
)",
                            .uart = R"(

def _open_uart():
    from maix import uart
    return uart.UART("/dev/ttyS%d" % (UART or 0), BAUD)
)",
                            .first_settings = R"(
    "width": 320,
    "height": 240,
    # "window": [640, 240, 1280, 960],  # Left, top, width and height, on the whole sensor.
    "hmirror": 0,
    "vflip": 0,
    # "exposure": 10000,  # Multiples of 10000 hide the flicker of 50 Hz, and of 8333 of 60 Hz.
    # Also: gain, wb_gain, fps, luma, constrast and saturation.
)",
                            .folder = "/root/ocellus-frames",
                            .main_imports = "from maix import app\n\n",
                            .main_goes_on = "not app.need_exit()"};

}  // namespace

std::string camera_code(const CameraBoard& board) {
  return std::string(board.camera) + R"(
    def wait(self, milliseconds):
        start = _ticks()
        while _since(start) < milliseconds:
            self.snapshot()
)";
}

const CameraBoard& board_of(ColorFormat format) {
  return format == ColorFormat::kMaix ? kMaix : kOpenMv;
}

}  // namespace ocellus::exports
