#include "ocellus/formats/camera_file.hpp"

#include <fmt/format.h>

#include "cameras/readers.hpp"
#include "cameras/spikes.hpp"
#include "cameras/tree.hpp"
#include "ocellus/core/image.hpp"
#include "ocellus/formats/text.hpp"
#include "ocellus/optics/parameters.hpp"

namespace ocellus {
namespace cameras {
namespace {

std::optional<Reading> read_any(std::string_view text, const CameraFileOptions& options) {
  if (auto reading = read_ocamcalib(text)) return reading;
  const Json tree =
      text.find("<opencv_storage") != std::string_view::npos ? xml_tree(text) : yaml_tree(text);
  for (const auto read : {read_basalt, read_kalibr, read_camodocal, read_boofcv, read_opencv}) {
    if (auto reading = read(JsonEntry(tree, ""), options)) return reading;
  }
  return std::nullopt;
}

/// A frame with the optical axis about in its middle. A wrong guess does no harm: frames of another
/// size are refused.
std::optional<Size> size_around(const Optics& optics) {
  constexpr int kStep = 16;
  const std::optional<Vec2> axis =
      check_optics(optics) ? pixel_of(optics, {0, 0, 1}) : std::nullopt;
  if (!axis || std::min(axis->x, axis->y) < kStep ||
      4 * axis->x * axis->y > 0.9 * kMaxImagePixels ||
      2 * std::max(axis->x, axis->y) > kMaxImageSide) {
    return std::nullopt;
  }
  const auto side = [](double half) {
    return kStep * static_cast<int>(std::lrint(2 * half / kStep));
  };
  return Size{side(axis->x), side(axis->y)};
}

/// Holds what the file says against what the user does.
ImportedCamera reconciled(Reading reading, const CameraFileOptions& options) {
  std::ignore = chosen_camera(options, reading.cameras);
  std::optional<Size> size = reading.size ? reading.size : options.size;
  const bool size_guessed = !size;
  if (size_guessed) size = size_around(reading.optics);
  if (!size) {
    throw JsonMistake("it does not state the frames' size; give that, as in --size 640x480");
  }
  if (options.size && options.size != size) {
    throw JsonMistake(fmt::format("it is for frames of {}x{}, not {}x{}; leave out --size",
                                  size->width, size->height, options.size->width,
                                  options.size->height));
  }
  const std::string_view model = name_of(reading.optics);
  if (options.model &&
      model != (options.model == OpenCvModel::kFisheye ? Fisheye::kName : Pinhole::kName)) {
    throw JsonMistake(fmt::format("it holds a {} model; leave out --model", model));
  }
  const auto* const pinhole = std::get_if<Pinhole>(&reading.optics);
  const auto smoothed = pinhole != nullptr ? without_spikes(*pinhole, *size) : std::nullopt;
  if (smoothed) reading.optics = *smoothed;
  if (const Result<> sound = check_optics(reading.optics); !sound) {
    throw JsonMistake("it describes no camera: " + sound.error().message);
  }
  if (!ray_of(reading.optics, {size->width / 2.0, size->height / 2.0})) {
    throw JsonMistake(fmt::format("its model does not hold in the middle of a frame of {}x{}",
                                  size->width, size->height));
  }
  return {reading.tool,         reading.cameras, *size, std::move(reading.optics),
          smoothed.has_value(), size_guessed};
}

}  // namespace

int chosen_camera(const CameraFileOptions& options, int count) {
  if (options.camera >= 0 && options.camera < count) return options.camera;
  throw JsonMistake(fmt::format("it has no camera {}: it holds {}, counted from 0", options.camera,
                                counted(count, "camera")));
}

std::string model_in(const JsonEntry& entry, std::initializer_list<std::string_view> known) {
  std::string model = ascii_lower(std::string(entry.text()));
  entry.require(std::ranges::count(known, model) > 0,
                fmt::format("is {}, which Ocellus does not model; calibrate again as one of {}",
                            compact(entry.json()), fmt::join(known, ", ")));
  return model;
}

Size size_in(const JsonEntry& width, const JsonEntry& height) {
  const Json sides = Json::array({width.json(), height.json()});
  return JsonEntry(sides, width.path() + " and " + height.path()).frame_size();
}

}  // namespace cameras

Result<ImportedCamera> parse_camera_file(std::string_view text, std::string_view file_name,
                                         const CameraFileOptions& options) {
  try {
    if (text.size() > kMaxCameraFileBytes) throw JsonMistake("it is too large for a camera file");
    if (auto reading = cameras::read_any(text, options)) {
      return cameras::reconciled(*std::move(reading), options);
    }
    return fail(
        "unknown_format",
        "{} is not a camera file of OpenCV, camodocal, ROS, Kalibr, OCamCalib, Basalt or BoofCV",
        file_name);
  } catch (const JsonMistake& mistake) {
    return fail("bad_camera_file", "cannot import {}: {}", file_name, mistake.what());
  }
}

}  // namespace ocellus
