// OpenCV's FileStorage and ROS's camera_info: a camera matrix and a list of coefficients.

#include "cameras/readers.hpp"

namespace ocellus::cameras {
namespace {

/// OpenCV fixes no names. These are its samples' and ROS's, and those of its documented arguments.
using Keys = std::initializer_list<const char*>;

std::optional<JsonEntry> first_of(const JsonEntry& root, Keys keys) {
  const auto* const key =
      std::ranges::find_if(keys, [&](const char* each) { return root.has(each); });
  return key != keys.end() ? std::optional(root[*key]) : std::nullopt;
}

/// The numbers of a matrix, which may be a mapping with `data`, a list of rows, or one number.
std::vector<double> flattened(const JsonEntry& entry) {
  if (entry.json().is_object()) return flattened(entry["data"]);
  if (!entry.json().is_array()) return {entry.number()};
  std::vector<double> all;
  for (const JsonEntry& item : entry.items()) {
    std::ranges::copy(flattened(item), std::back_inserter(all));
  }
  return all;
}

Intrinsics intrinsics_in(const JsonEntry& matrix) {
  const std::vector<double> k = flattened(matrix);
  matrix.require(k.size() == 9 && k[3] == 0 && k[6] == 0 && k[7] == 0 && k[8] == 1,
                 "should be fx, skew, cx, 0, fy, cy, 0, 0, 1, row by row");
  return {k[0], k[4], {k[2], k[5]}, k[1]};
}

std::optional<Size> frame_size_in(const JsonEntry& root) {
  if (root.has("image_width")) return size_in(root["image_width"], root["image_height"]);
  if (root.has("width")) return size_in(root["width"], root["height"]);
  const auto sides = first_of(root, {"cameraresolution", "image_size", "imagesize", "resolution"});
  if (!sides) return std::nullopt;
  const Json list = flattened(*sides);
  return JsonEntry(list, sides->path()).frame_size();
}

std::optional<OpenCvModel> stated_model(const JsonEntry& root) {
  if (root.has("distortion_model")) {
    const std::string name = model_in(
        root["distortion_model"], {"plumb_bob", "rational_polynomial", "equidistant", "fisheye"});
    return name == "equidistant" || name == "fisheye" ? OpenCvModel::kFisheye
                                                      : OpenCvModel::kPinhole;
  }
  if (!root.has("fisheye_model")) return std::nullopt;
  return root["fisheye_model"].number() != 0 ? OpenCvModel::kFisheye : OpenCvModel::kPinhole;
}

Optics optics_in(const JsonEntry& root, const JsonEntry& matrix, const JsonEntry& coefficients,
                 const CameraFileOptions& options) {
  const Intrinsics intrinsics = intrinsics_in(matrix);
  const std::vector<double> list = flattened(coefficients);
  const auto four = [&] {
    coefficients.require(list.size() >= 4, "should be four numbers");
    return padded<4>(coefficients, list, "more than four terms");
  };
  if (root.has("xi")) {
    const std::vector<double> xi = flattened(root["xi"]);
    root["xi"].require(xi.size() == 1, "should be one number");
    return Unified{intrinsics, xi[0], four()};
  }

  std::optional<OpenCvModel> model = stated_model(root);
  if (!model && list.size() == 4) {
    coefficients.require(options.model.has_value(),
                         "has four terms, as both cv::fisheye and a pinhole may; say which with "
                         "--model fisheye or --model pinhole");
    model = options.model;
  }
  if (model == OpenCvModel::kFisheye) return Fisheye{intrinsics, four()};
  coefficients.require(
      std::ranges::count(std::array<std::size_t, 6>{0, 4, 5, 8, 12, 14}, list.size()) > 0,
      fmt::format("should be 4, 5, 8, 12 or 14 numbers, not {}", list.size()));
  return Pinhole{intrinsics, padded<8>(coefficients, list, "thin-prism or tilt terms")};
}

}  // namespace

std::optional<Reading> read_opencv(const JsonEntry& root, const CameraFileOptions& options) {
  if (root.has("m1") && root.has("m2")) {  // The stereo sample's.
    const bool first = chosen_camera(options, 2) == 0;
    return Reading{"OpenCV", 2, frame_size_in(root),
                   optics_in(root, root[first ? "m1" : "m2"], root[first ? "d1" : "d2"], options)};
  }
  const auto matrix = first_of(root, {"camera_matrix", "cameramatrix", "k", "mtx"});
  if (!matrix) return std::nullopt;
  const auto coefficients =
      first_of(root, {"distortion_coefficients", "dist_coeffs", "distcoeffs", "d", "dist"});
  return Reading{
      root.has("distortion_model") ? "ROS" : "OpenCV", 1, frame_size_in(root),
      optics_in(root, *matrix, coefficients ? *coefficients : root["distortion_coefficients"],
                options)};
}

}  // namespace ocellus::cameras
