#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "ocellus/core/result.hpp"
#include "ocellus/optics/optics.hpp"

namespace ocellus {

inline constexpr std::size_t kMaxCameraFileBytes = 2 << 20;

/// OpenCV has two models of four coefficients, and its files need not say which they hold.
enum class OpenCvModel { kPinhole, kFisheye };

/// What a camera file may leave open. What it does state must agree.
struct CameraFileOptions {
  int camera = 0;  ///< Which of several, from 0.
  std::optional<Size> size;
  std::optional<OpenCvModel> model;
};

struct ImportedCamera {
  std::string_view tool;  ///< `OpenCV`, `Kalibr` and so on.
  int cameras = 1;        ///< How many the file holds.
  Size size;
  Optics optics;
  bool smoothed = false;      ///< A spike was taken out of a rational distortion.
  bool size_guessed = false;  ///< Neither the file nor the options gave it.
};

/// Reads another tool's calibration, which is told by its content: docs/cameras.md lists them. A
/// file of none of those kinds is refused with the code `unknown_format`.
[[nodiscard]] Result<ImportedCamera> parse_camera_file(std::string_view text,
                                                       std::string_view file_name,
                                                       const CameraFileOptions& options = {});

}  // namespace ocellus
