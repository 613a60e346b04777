#include "ocellus/formats/camera_scripts.hpp"

#include <fmt/ranges.h>

#include "exports/camera_boards.hpp"
#include "json.hpp"
#include "ocellus/embedded/messages.hpp"

namespace ocellus {
namespace {

constexpr std::string_view kSettings = R"(

# The colours hold only while the sensor is set as it was for calibration.
SENSOR = {{
{sensor}}}
UART, BAUD = {uart}, {baud}
FLOOR_RGB = {floor_rgb}
_VERSION, _OVERHEAD = {version}, {overhead}
)";

constexpr std::string_view kBoard = R"(

def packet(seen, age_ms=0, wrong_colors=False):
    """What `detect` gave, as the bytes that Ocellus's Arduino library reads."""
    from binascii import crc32
    from struct import pack
    flags = (4 if wrong_colors else 0) | (8 if _OVERHEAD else 0)
    content = pack("<BBHBB", _VERSION, ord("S"), min(int(age_ms), 65535), flags, len(OBJECTS))
    for entry in OBJECTS:
        blob = seen.get(entry[0])
        place = [round(10 * each) for each in blob and blob["position"] or ()]
        is_placed = place and max(abs(each) for each in place) < 32767
        key = crc32(entry[0].encode()) & 0xFFFF
        content += pack("<HB", key, (1 if blob else 0) | (2 if is_placed else 0))
        if blob:
            content += pack("<Bhh", 255, round(blob["pixel"][0]), round(blob["pixel"][1]))
        if is_placed:
            content += pack("<hh", *place)
    content += pack("<I", crc32(content))
    return b"\0" + b"".join(bytes([len(run) + 1]) + run for run in content.split(b"\0")) + b"\0"


def _tone(rgb):
    """Brightness and two tints, in hundredths of a logarithm, so that a gain only shifts them."""
    from math import log
    red, green, blue = (int(100 * log(level / 16 + 1)) for level in rgb)
    return (red + green + blue) // 3, red - green, blue - green


def _is_near(tone, other, brightness, tint):
    return (abs(tone[0] - other[0]) <= brightness and abs(tone[1] - other[1]) <= tint
            and abs(tone[2] - other[2]) <= tint)


def floor_matches(camera, img):
    """Whether enough of the view has the colour that the floor had in calibration."""
    if FLOOR_RGB is None:
        return True
    tones = []
    for row in range(1, 32, 2):
        for column in range(1, 32, 2):
            u, v = column * WIDTH // 32, row * HEIGHT // 32
            if not is_hidden(u, v):
                tones.append(_tone(camera.rgb_at(img, u, v)))
    # The floor is the crowd of tones that is reached by climbing from where it should be.
    expected = floor = _tone(FLOOR_RGB)
    for _ in range(4):
        crowd = [tone for tone in tones if _is_near(tone, floor, 60, 30)]
        if 16 * len(crowd) <= len(tones):
            return False
        floor = [sum(tone[i] for tone in crowd) // len(crowd) for i in range(3)]
    return _is_near(floor, expected, 40, 15)


class Board:
    """The camera as it was for calibration, and its line to the microcontroller."""

    def __init__(self):
        self.camera = Camera(dict(SENSOR))
        self.uart = _open_uart()
        self.lamp = Lamp()
        self.wrong_colors = True
        self._taken = self._sent = self._checked = None
        self._busy_ms = 0

    def snapshot(self):
        """The next frame. Until the floor has been seen in its right colour, the lamp is lit."""
        img = self.camera.snapshot()
        self._taken = _ticks()
        if self.wrong_colors and (self._checked is None or _since(self._checked) > 1000):
            self._checked = self._taken
            self.wrong_colors = not floor_matches(self.camera, img)
            (self.lamp.on if self.wrong_colors else self.lamp.off)()
        return img

    def send(self, seen):
        """Sends what was seen in the latest frame, unless the line is still busy with another."""
        if self._sent is not None and _since(self._sent) < self._busy_ms:
            return
        self._sent = _ticks()
        self._busy_ms = 10000 * (13 + 11 * len(OBJECTS)) // BAUD
        self.uart.write(packet(seen, _since(self._taken) + self._busy_ms, self.wrong_colors))
)";

constexpr std::string_view kMain =
    R"(# Sends what the camera sees to the microcontroller. Change it as you like: calibrating and
# exporting again replace only the module that it imports.

{imports}colors = __import__({module})

board = colors.Board()
while {goes_on}:
    seen = colors.detect(board.snapshot())
    board.send(seen)
)";

constexpr std::string_view kCaptureSettings =
    R"(# Takes frames for 'ocellus calibrate'. Start it with the robot on the field, where the sensor
# settles for two seconds and is then locked. Move the robot and the ball between blinks.

import binascii
import json
import os

# Set these as you want them in a match. The exported module sets them again.
SENSOR = {{{sensor}}}

# True saves FRAMES frames in FOLDER on the camera, unless that is there already.
# False prints frames without end, for 'ocellus capture receive'.
TO_DRIVE = {to_drive}
FOLDER = "{folder}"
FRAMES = 20
PAUSE_MS = 1500
DRIVER = "{driver}"
)";

constexpr std::string_view kCapture = R"(

def blink(camera, lamp):
    lamp.on()
    camera.wait(100)
    lamp.off()
    camera.wait(PAUSE_MS)


def print_frames(camera, lamp, sensor):
    # As text, since the firmware turns each line feed that is printed into two bytes.
    while True:
        img = camera.snapshot()
        head = json.dumps({"size": [img.width(), img.height()], "format": camera.FORMAT,
                           "sensor": sensor})
        pixels = memoryview(camera.bytes_of(img))
        print("@ocellus frame", head)
        for at in range(0, len(pixels), 768):
            print("@ocellus data", binascii.b2a_base64(pixels[at:at + 768]).decode().strip())
        print("@ocellus end", binascii.crc32(pixels, binascii.crc32(head.encode())))
        blink(camera, lamp)


def save_frames(camera, lamp, sensor):
    try:
        os.mkdir(FOLDER)
    except OSError:
        print("Nothing was saved. Take", FOLDER, "off the camera, and start again.")
        return
    with open(FOLDER + "/sensor.json", "w") as file:
        json.dump(sensor, file)
    for number in range(FRAMES):
        camera.snapshot().save("%s/frame_%04d%s" % (FOLDER, number, camera.SUFFIX))
        if hasattr(os, "sync"):
            os.sync()
        blink(camera, lamp)
    print("Saved", FRAMES, "frames in", FOLDER)


def main():
    lamp = Lamp()
    lamp.off()
    camera = Camera(SENSOR)
    (save_frames if TO_DRIVE else print_frames)(camera, lamp, {"driver": DRIVER, "values": SENSOR})
    lamp.on()


main()
)";

std::string_view truth(bool value) { return value ? "True" : "False"; }

// A whole number has no point, since the firmware takes no float where it wants an integer.
std::string literal_of(double number) { return fmt::format("{}", number); }
std::string literal_of(const std::string& word) { return compact(word); }
std::string literal_of(const std::vector<double>& list) {
  return fmt::format("[{}]", fmt::join(list, ", "));
}

/// The least that gives frames of a size: on OpenMV, the middle of the smallest that is as large.
SensorSettings settings_for(ColorFormat board, Size size) {
  const std::vector<double> sides{1.0 * size.width, 1.0 * size.height};
  if (board == ColorFormat::kMaix) return {"", {{"width", sides[0]}, {"height", sides[1]}}};
  constexpr Names<Size, 8> kSizes{{{"QQVGA", {160, 120}},
                                   {"QVGA", {320, 240}},
                                   {"VGA", {640, 480}},
                                   {"SVGA", {800, 600}},
                                   {"HD", {1280, 720}},
                                   {"SXGA", {1280, 1024}},
                                   {"FHD", {1920, 1080}},
                                   {"WQXGA2", {2592, 1944}}}};
  const auto whole = std::find_if(kSizes.begin(), kSizes.end() - 1, [&](const auto& each) {
    return each.second.width >= size.width && each.second.height >= size.height;
  });
  SensorSettings settings{"", {{"framesize", std::string(whole->first)}}};
  if (whole->second != size) settings.values["window"] = sides;
  return settings;
}

std::string seal_of(std::string text) {
  std::erase(text, '\r');
  return fmt::format(
      "# Exported as {:08x}.",
      embedded::checksum(reinterpret_cast<const std::uint8_t*>(text.data()), text.size()));
}

}  // namespace

void exports::add_board(Export& made, const Profile& profile, const ExportOptions& options) {
  const std::optional<SensorSettings>& saved = profile.camera.sensor;
  const bool is_saved = saved && saved->driver == name_of(options.format);
  if (!is_saved) {
    made.problems.push_back(
        {"no_sensor_settings",
         fmt::format("the profile has no settings of such a camera, so its sensor will choose its "
                     "own at each start, and the colours may not hold. Calibrate on frames from "
                     "'ocellus capture script {}'",
                     name_of(options.format))});
  }
  SensorSettings settings = is_saved ? *saved : SensorSettings{};
  if (!settings.values.contains("framesize")) {
    settings.values.merge(settings_for(options.format, profile.camera.size).values);
  }
  std::string sensor;
  for (const auto& [name, value] : settings.values) {
    sensor += fmt::format("    {}: {},\n", compact(name),
                          std::visit([](const auto& each) { return literal_of(each); }, value));
  }
  const SerialSetup serial = profile.serial.value_or(SerialSetup{});
  const LearnedColor* const floor =
      profile.palette_at(options.light).find(profile.field.floor.color);
  const Rgb typical = floor != nullptr ? floor->typical : Rgb{};
  made.text += fmt::format(
      kSettings, fmt::arg("sensor", sensor),
      fmt::arg("uart", serial.uart ? std::to_string(*serial.uart) : "None"),
      fmt::arg("baud", serial.baud),
      fmt::arg("floor_rgb", floor != nullptr
                                ? fmt::format("({}, {}, {})", typical.r, typical.g, typical.b)
                                : "None"),
      fmt::arg("version", embedded::kVersion),
      fmt::arg("overhead", truth(profile.camera.view == View::kOverhead)));
  const CameraBoard& board = board_of(options.format);
  made.text.append(camera_code(board)).append(board.uart).append(kBoard);
}

void exports::seal_module(std::string& text) {
  text += "\n\n";
  text += seal_of(text) + '\n';
}

ModuleOrigin origin_of_module(std::string_view text) {
  if (!text.starts_with(exports::kModuleStart)) return ModuleOrigin::kForeign;
  text = text.substr(0, text.find_last_not_of("\r\n") + 1);
  const std::size_t last_line = text.rfind('\n') + 1;
  return text.substr(last_line) == seal_of(std::string(text.substr(0, last_line)))
             ? ModuleOrigin::kExported
             : ModuleOrigin::kEdited;
}

std::string main_script(ColorFormat board, std::string_view module_name) {
  const exports::CameraBoard& parts = exports::board_of(board);
  return fmt::format(kMain, fmt::arg("imports", parts.main_imports),
                     fmt::arg("module", compact(module_name)),
                     fmt::arg("goes_on", parts.main_goes_on));
}

std::string capture_script(ColorFormat board, bool to_drive) {
  const exports::CameraBoard& parts = exports::board_of(board);
  return fmt::format(kCaptureSettings, fmt::arg("sensor", parts.first_settings),
                     fmt::arg("to_drive", truth(to_drive)), fmt::arg("folder", parts.folder),
                     fmt::arg("driver", name_of(board)))
      .append(camera_code(parts))
      .append(kCapture);
}

}  // namespace ocellus
