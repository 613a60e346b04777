// The module for OpenMV and Maix cameras. This part imports nothing, so any firmware can run it.

#include <fmt/format.h>

#include <set>

#include "exports/camera_boards.hpp"
#include "exports/floor_grid.hpp"
#include "exports/formats.hpp"

namespace ocellus::exports {
namespace {

// The smallest boards compile a script in a few tens of kilobytes.
constexpr std::size_t kMapBytes = 6 << 10;
constexpr int kMaskCellsAcross = 96;

constexpr std::string_view kData =
    R"({start} Export again rather than edit it, and keep your own code elsewhere.

WIDTH, HEIGHT = {width}, {height}
LEAST_PIXELS = {least}
FLOOR = {floor}

# For each class: (L min, L max, A min, A max, B min, B max).
THRESHOLDS = {{
{thresholds}}}

# Each object's name, class, centimetres from the floor to its middle, and whether it rolls.
OBJECTS = (
{objects})

# A bit for each square of pixels, set where the robot's own body or the mirror's rim is.
_MASK_STEP, _MASK_COLUMNS = {mask_step}, {mask_columns}
_MASK = ({mask}
)
)";

constexpr std::string_view kNoMap = R"(
_REACH = None


def floor_point(u, v, height=0):
    """Always None: the profile did not know where the camera is."""
    return None
)";

constexpr std::string_view kMap = R"(
# A point of the floor in homogeneous coordinates, as three 16-bit numbers, for every few pixels.
_MAP_STEP, _MAP_COLUMNS, _MAP_SCALE = {step}, {columns}, {scale:.7g}
_MAP = ({nodes}
)
_CAMERA = ({x:.2f}, {y:.2f}, {z:.2f})
_REACH = {reach:.0f}


def floor_point(u, v, height=0):
    """Centimetres forward and left of the robot to what is so high at a pixel, or None."""
    if not (0 <= u <= WIDTH - 1 and 0 <= v <= HEIGHT - 1) or height >= _CAMERA[2]:
        return None
    left, top = int(u) // _MAP_STEP, int(v) // _MAP_STEP
    right, down = u / _MAP_STEP - left, v / _MAP_STEP - top
    total = [0, 0, 0]
    for row, row_share in (top, 1 - down), (top + 1, down):
        for column, share in (left, 1 - right), (left + 1, right):
            at = 6 * (row * _MAP_COLUMNS + column)
            node = [_MAP[i] + 256 * _MAP[i + 1] - 32768 for i in (at, at + 2, at + 4)]
            if node[2] == {no_ray}:
                return None
            for i in range(3):
                total[i] += row_share * share * node[i]
    if total[2] < {least_dip}:
        return None
    nearer = 1 - height / _CAMERA[2]
    return tuple(_CAMERA[i] + nearer * (_MAP_SCALE * total[i] / total[2] - _CAMERA[i])
                 for i in (0, 1))
)";

constexpr std::string_view kCode = R"(

def is_hidden(u, v):
    cell = int(v) // _MASK_STEP * _MASK_COLUMNS + int(u) // _MASK_STEP
    return bool(_MASK[cell // 8] >> cell % 8 & 1)


def _get(blob, name):
    # Methods until OpenMV's firmware 5, which made them attributes.
    value = getattr(blob, name)
    return value() if callable(value) else value


def find(img, color, height=0):
    """The blobs of one class that are not hidden, the largest first."""
    if (img.width(), img.height()) != (WIDTH, HEIGHT):
        raise ValueError("calibrated on frames of %dx%d, not %dx%d"
                         % (WIDTH, HEIGHT, img.width(), img.height()))
    found = []
    for blob in img.find_blobs(THRESHOLDS[color], pixels_threshold=LEAST_PIXELS,
                               area_threshold=LEAST_PIXELS, merge=True, margin=2):
        u, v = _get(blob, "cx"), _get(blob, "cy")
        if not is_hidden(u, v):
            found.append({"pixel": (u, v), "pixels": _get(blob, "pixels"),
                          "rect": tuple(_get(blob, name) for name in "xywh"),
                          "position": floor_point(u, v, height)})
    return sorted(found, key=lambda each: -each["pixels"])


def _could_be_on_field(position):
    return _REACH is None or (position and position[0] ** 2 + position[1] ** 2 < _REACH ** 2)


def _has_floor_around(img, rect):
    x, y, w, h = rect
    left, top = max(x - w, 0), max(y - h, 0)
    roi = (left, top, min(x + 2 * w, WIDTH) - left, min(y + 2 * h, HEIGHT) - top)
    blobs = img.find_blobs(THRESHOLDS[FLOOR], roi=roi, pixels_threshold=LEAST_PIXELS,
                           area_threshold=LEAST_PIXELS, merge=True, margin=2)
    return sum(_get(blob, "pixels") for blob in blobs) >= w * h


def _ball_among(img, blobs):
    """Large and round is best, and on the floor is better than off it."""
    blobs = [blob for blob in blobs if _could_be_on_field(blob["position"])]
    blobs.sort(key=lambda blob: -blob["pixels"] ** 3 / max(blob["rect"][2:]) ** 4)
    for blob in blobs[:4] if FLOOR in THRESHOLDS else ():
        if _has_floor_around(img, blob["rect"]):
            return blob
    return blobs[0] if blobs else None


def detect(img):
    """For each object's name, its likeliest blob as `find` gives it, or None if it is not seen."""
    seen = {}
    for name, color, height, rolls in OBJECTS:
        blobs = find(img, color, height) if color in THRESHOLDS else []
        seen[name] = _ball_among(img, blobs) if rolls else (blobs or [None])[0]
    return seen
)";

std::string bytes_literal(std::span<const std::uint8_t> bytes) {
  constexpr std::size_t kEach = 23;
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += kEach) {
    const auto row = bytes.subspan(at, std::min(kEach, bytes.size() - at));
    text += fmt::format("\n    b\"\\x{:02x}\"", fmt::join(row, "\\x"));
  }
  return text;
}

std::string thresholds_text(const Field& field, std::span<const ClassBoxes> classes) {
  std::string text;
  for (const auto& [label, boxes] : classes) {
    text += fmt::format("    {}: [\n", compact(field.name_of(label)));
    for (const auto& [low, high] : boxes) {
      text += fmt::format("        ({}, {}, {}, {}, {}, {}),\n", low[0], high[0], low[1] - kLabZero,
                          high[1] - kLabZero, low[2] - kLabZero, high[2] - kLabZero);
    }
    text += "    ],\n";
  }
  return text;
}

std::string objects_text(const Field& field) {
  std::string text;
  std::set<std::string> named;
  const auto add = [&](const std::string& name, Label color, double height, const char* rolls) {
    if (!named.insert(name).second) return;
    text += fmt::format("    ({}, {}, {:.2f}, {}),\n", compact(name), compact(field.name_of(color)),
                        100 * height, rolls);
  };
  for (const Movable& ball : field.movables) {
    add(ball.name, ball.color, ball.diameter.value_or(0) / 2, "True");
  }
  for (const Landmark& goal : field.landmarks) {
    add(goal.name, goal.color, (goal.bottom + goal.top) / 2, "False");
  }
  return text;
}

std::string data_text(const Profile& profile, std::span<const ClassBoxes> classes) {
  const auto [width, height] = profile.camera.size;
  const int step = (std::max(width, height) - 1) / kMaskCellsAcross + 1;
  const int columns = (width - 1) / step + 1;
  const int cells = columns * ((height - 1) / step + 1);
  std::vector<std::uint8_t> mask((cells + 7) / 8);
  for (int cell = 0; cell < cells && !profile.camera.hidden.empty(); ++cell) {
    const int x = std::min(cell % columns * step + step / 2, width - 1);
    const int y = std::min(cell / columns * step + step / 2, height - 1);
    if (profile.camera.hidden(x, y) != 0) mask[cell / 8] |= 1U << (cell % 8);
  }
  return fmt::format(kData, fmt::arg("start", kModuleStart), fmt::arg("width", width),
                     fmt::arg("height", height),
                     fmt::arg("least", std::max(3, width * height / 50'000)),
                     fmt::arg("floor", compact(profile.field.name_of(profile.field.floor.color))),
                     fmt::arg("thresholds", thresholds_text(profile.field, classes)),
                     fmt::arg("objects", objects_text(profile.field)), fmt::arg("mask_step", step),
                     fmt::arg("mask_columns", columns), fmt::arg("mask", bytes_literal(mask)));
}

std::string map_text(const FloorGrid& grid, const Camera& camera, const Field& field) {
  std::vector<std::uint8_t> bytes;
  for (const FloorGrid::Node& node : grid.nodes.values()) {
    for (const int number : node) {
      bytes.push_back((number - INT16_MIN) % 256);
      bytes.push_back((number - INT16_MIN) / 256);
    }
  }
  // Far pixels are placed loosely, hence the half on top of the diagonal.
  const double reach = field.floor.size ? 1.5 * norm(*field.floor.size) : 100;
  const Vec3 place = 100 * camera.mounting.position;
  return fmt::format(kMap, fmt::arg("step", grid.step), fmt::arg("columns", grid.nodes.width()),
                     fmt::arg("scale", 100 * grid.scale), fmt::arg("nodes", bytes_literal(bytes)),
                     fmt::arg("x", place.x), fmt::arg("y", place.y), fmt::arg("z", place.z),
                     fmt::arg("reach", 100 * reach), fmt::arg("no_ray", FloorGrid::kNoRay),
                     fmt::arg("least_dip", FloorGrid::kLeastDip));
}

}  // namespace

Export write_openmv(const Profile& profile, const ExportOptions& options,
                    std::span<const ClassBoxes> classes) {
  Export made{data_text(profile, classes)};
  if (const std::optional<Camera> camera = profile.camera.placed()) {
    const FloorGrid grid(*camera, kMapBytes);
    made.text += map_text(grid, *camera, profile.field);
    made.map_error = error_of(grid, profile.camera);
  } else {
    made.text += kNoMap;
    made.problems.push_back(no_floor_map());
  }
  made.text += kCode;
  add_board(made, profile, options);
  seal_module(made.text);
  return made;
}

}  // namespace ocellus::exports
