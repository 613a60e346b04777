"""Runs a script as an OpenMV or Maix camera would, under MicroPython or CPython.

usage: board_model.py SETUP.json SCRIPT

The modules follow the firmwares' sources: blob.c, py_csi.c and py_csi_ng.c of OpenMV, and
maix_camera.hpp and maix_uart.hpp of MaixCDK. Each frame is shown until the script has sent or saved
something. After the last, what the hardware was told is printed as a line of JSON.
"""

import json
import sys
from array import array

SIZES = {"QQVGA": (160, 120), "QVGA": (320, 240), "VGA": (640, 480)}


class Names:
    def __init__(self, **names):
        for name, value in names.items():
            setattr(self, name, value)


class Image:
    """RGB565 pixels. `lab` has L, A + 128 and B + 128 for each colour without blue's lowest bit."""

    def __init__(self, pixels, size, lab, methods=False):
        self.pixels, self.size, self.lab, self.methods = array("H", pixels), size, lab, methods

    def width(self):
        return self.size[0]

    def height(self):
        return self.size[1]

    def rgb(self, u, v):
        pixel = self.pixels[v * self.size[0] + u]
        red, green, blue = pixel >> 8 & 0xF8, pixel >> 3 & 0xFC, pixel << 3 & 0xF8
        return red | red >> 5, green | green >> 6, blue | blue >> 5

    def find_blobs(self, thresholds, *, roi=None, x_stride=2, area_threshold=10,
                   pixels_threshold=10, merge=False, margin=0):
        """Each threshold floods its blobs from what earlier ones left, and then near ones merge."""
        left, top, across, down = roi or (0, 0) + self.size
        assert 0 <= left < left + across <= self.size[0] and 0 <= top < top + down <= self.size[1]
        taken, blobs = bytearray(len(self.pixels)), []
        for limits in thresholds:
            is_free = self.test_for(limits, taken)
            for y in range(top, top + down):
                for x in range(left + y % x_stride, left + across, x_stride):
                    if is_free(y * self.size[0] + x):
                        blob = self.flood(x, y, (left, top, left + across, top + down), is_free,
                                          taken)
                        area = (blob[2] - blob[0]) * (blob[3] - blob[1])
                        if area >= area_threshold and blob[4] >= pixels_threshold:
                            blobs.append(blob)
        return [self.described(*blob) for blob in (merged(blobs, margin) if merge else blobs)]

    def test_for(self, limits, taken):
        l_low, l_high = limits[:2]
        a_low, a_high, b_low, b_high = (limit + 128 for limit in limits[2:])
        pixels, lab = self.pixels, self.lab

        def is_free(at):
            entry = (pixels[at] >> 1) * 3
            return (a_low <= lab[entry + 1] <= a_high and b_low <= lab[entry + 2] <= b_high
                    and l_low <= lab[entry] <= l_high and not taken[at])
        return is_free

    def flood(self, x, y, bounds, is_free, taken):
        """Left, top, right and bottom, the last two exclusive; the count; the sums of x and y."""
        width = self.size[0]
        blob, seeds = [x, y, x, y, 0, 0, 0], [(x, y)]
        while seeds:
            start, y = seeds.pop()
            if not is_free(y * width + start):
                continue
            end = start + 1
            while start > bounds[0] and is_free(y * width + start - 1):
                start -= 1
            while end < bounds[2] and is_free(y * width + end):
                end += 1
            count = end - start
            taken[y * width + start:y * width + end] = b"\1" * count
            blob = united(blob, [start, y, end, y + 1, count, sum(range(start, end)), y * count])
            seeds += [(x, row) for row in (y - 1, y + 1) if bounds[1] <= row < bounds[3]
                      for x in range(start, end) if is_free(row * width + x)]
        return blob

    def described(self, left, top, right, bottom, count, sum_x, sum_y):
        values = dict(x=left, y=top, w=right - left, h=bottom - top, pixels=count,
                      cx=int(sum_x / count + 0.5), cy=int(sum_y / count + 0.5))
        return Names(**{name: (lambda value=value: value) if self.methods else value
                        for name, value in values.items()})


def united(a, b):
    return [(min if i < 2 else max)(a[i], b[i]) if i < 4 else a[i] + b[i] for i in range(7)]


def merged(blobs, margin):
    done = []
    while blobs:
        blob = blobs.pop()
        near = [other for other in done
                if all(blob[i] < other[i + 2] + margin and other[i] - margin < blob[i + 2]
                       for i in (0, 1))]
        if near:
            done.remove(near[0])
            blobs.append(united(blob, near[0]))
        else:
            done.append(blob)
    return done


def read(path):
    with open(path, "rb") as file:
        return file.read()


class Hardware:
    """`setup` has the firmware, the frames, and what the sensor would choose for itself."""

    def __init__(self, setup):
        self.setup, self.lab = setup, read(setup["lab"])
        self.size = tuple(setup["size"])
        self.images = {}
        self.now = self.shown = self.lamp = 0
        self.told = {"sensor": {}, "packets": [], "lamp": []}

    def end(self):
        print(json.dumps(self.told))
        sys.exit()

    def snapshot(self, size):
        if self.shown == len(self.setup["frames"]):
            self.end()
        assert tuple(size) == self.size
        self.now += 30
        if self.shown not in self.images:
            firmware = self.setup["firmware"]
            image = Image(read(self.setup["frames"][self.shown]), size, self.lab, firmware != "csi")
            image.save = lambda path: self.save(image, path)
            if firmware == "maix":
                image.get_pixel = lambda u, v, as_rgb=False: as_rgb and list(image.rgb(u, v))
            else:
                image.get_pixel = lambda at: image.rgb(*at)
                image.bytearray = lambda: self.used(bytes(image.pixels))
            self.images = {self.shown: image}
        return self.images[self.shown]

    def used(self, result=None):
        self.shown += 1
        return result

    def save(self, image, path):
        width, height = image.size
        with open(path, "wb") as file:
            file.write(("P6\n%d %d\n255\n" % image.size).encode())
            for v in range(height):
                file.write(bytes([level for u in range(width) for level in image.rgb(u, v)]))
        self.used()

    def uart(self, port, baud, timeout_char=0):
        def write(packet):
            self.told["packets"].append(packet.hex())
            self.told["lamp"].append(self.lamp)
            self.used()
        self.told["uart"] = [port, baud]
        return Names(write=write)

    def light(self, level):
        self.lamp = level

    def setter(self, name):
        def set_to(value):
            values = value if isinstance(value, list) else [value]
            assert name == "wb_gain" or all(isinstance(each, int) for each in values)
            self.told["sensor"][name] = value
        return set_to

    def openmv_modules(self):
        sensor, chosen = self.told["sensor"], self.setup["chosen"]

        def getter(name):
            def get():
                if name not in chosen:
                    raise RuntimeError("The requested operation is not supported")
                return (float("nan"),) * 3 if chosen[name] is None else chosen[name]
            return get

        def locker(name):
            def lock(enable, **given):
                assert not enable and set(given) <= {name}
                assert name != "exposure_us" or isinstance(given.get(name, 0), int)
                sensor[name] = given.get(name, "held")
            return lock

        def snapshot():
            assert sensor["pixformat"] == 565
            return self.snapshot(tuple(sensor.get("window", sensor["framesize"])[-2:]))

        def set_framesize(index):
            sensor.pop("window", None)
            sensor["framesize"] = SIZES[sorted(SIZES)[index]]

        is_old = self.setup["firmware"] == "sensor"
        get, put = ("get_", "set_") if is_old else ("", "")
        calls = {"reset": sensor.clear, "snapshot": snapshot, put + "framesize": set_framesize,
                 "set_windowing" if is_old else "window": self.setter("window")}
        for name in "pixformat", "hmirror", "vflip", "transpose", "framerate", "saturation":
            calls[put + name] = self.setter(name)
        for switch, name in (("gain", "gain_db"), ("exposure", "exposure_us"),
                             ("whitebal", "rgb_gain_db")):
            calls[put + "auto_" + switch], calls[get + name] = locker(name), getter(name)
        module = Names(**calls) if is_old else Names(CSI=lambda: Names(**calls))
        for name, value in [("RGB565", 565)] + [(name, i) for i, name in enumerate(sorted(SIZES))]:
            setattr(module, name, value)
        lamp = Names(on=lambda: self.light(1), off=lambda: self.light(0))
        return {self.setup["firmware"]: module,
                "time": Names(ticks_ms=lambda: self.now, ticks_diff=lambda a, b: a - b),
                "machine": Names(UART=self.uart, LED={"LED_RED": lamp}.get)}

    def maix_modules(self):
        def control(name):
            return lambda value=-1: (self.setup["chosen"].get(name, 50) if value == -1
                                     else self.setter(name)(value))

        def camera(width, height, format, fps):
            calls = {name: control(name) for name in
                     "hmirror vflip exposure gain luma constrast saturation exp_mode".split()}
            return Names(read=lambda: self.snapshot((width, height)),
                         set_windowing=self.setter("window"), set_wb_gain=self.setter("wb_gain"),
                         **calls)

        return {"maix": Names(
            app=Names(need_exit=lambda: False), time=Names(ticks_ms=lambda: self.now),
            sys=Names(device_id=lambda: "maixcam"), uart=Names(UART=self.uart),
            camera=Names(Camera=camera, AeMode=Names(Auto=0, Manual=1)),
            image=Names(Format=Names(FMT_RGB888=0)),
            pinmap=Names(set_pin_function=lambda pin, function: 0),
            gpio=Names(GPIO=lambda name, mode: Names(value=self.light), Mode=Names(OUT=1)))}


if __name__ == "__main__":
    hardware = Hardware(json.loads(read(sys.argv[1])))
    is_maix = hardware.setup["firmware"] == "maix"
    sys.modules.update(hardware.maix_modules() if is_maix else hardware.openmv_modules())
    sys.path.insert(0, sys.argv[2].rpartition("/")[0])
    exec(read(sys.argv[2]).decode(), {"__name__": "__main__"})
    hardware.end()
