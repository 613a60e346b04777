#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "ocellus/formats/color_score.hpp"
#include "ocellus/formats/names.hpp"

namespace ocellus {

/// Other tools' files of colours, which docs/exports.md describes.
enum class ColorFormat { kOpenCv, kPhotonVision, kSslVision, kCmVision, kCHeader, kOpenMv, kMaix };

inline constexpr Names<ColorFormat, 7> kColorFormatNames{
    {{"opencv", ColorFormat::kOpenCv},
     {"photonvision", ColorFormat::kPhotonVision},
     {"ssl-vision", ColorFormat::kSslVision},
     {"cmvision", ColorFormat::kCmVision},
     {"c-header", ColorFormat::kCHeader},
     {"openmv", ColorFormat::kOpenMv},
     {"maix", ColorFormat::kMaix}}};

[[nodiscard]] constexpr std::string_view name_of(ColorFormat format) {
  return kColorFormatNames.at(static_cast<std::size_t>(format)).first;
}

struct ExportOptions {
  ColorFormat format = ColorFormat::kOpenCv;
  int light = 0;                  ///< Which of the profile's palettes.
  std::optional<int> boxes;       ///< The most for a class. OpenCV has 4, and OpenMV and Maix 2.
  std::size_t budget = 64 << 10;  ///< Bytes for a C header's arrays.
};

/// How far an exported floor map is from the profile's camera, in metres.
struct MapError {
  double reach = 0;  ///< It was measured this far from the camera's foot.
  double median = 0;
  double high = 0;  ///< The 99th percentile.
};

struct Export {
  std::string text;
  std::vector<ClassScore> scores;
  std::vector<Problem> problems;     ///< What the file lacks.
  std::optional<std::size_t> bytes;  ///< Of a C header's arrays.
  std::optional<MapError> map_error;
  std::vector<std::string> files;  ///< Where it was saved, with any script that goes with it.
};

/// Fits what the format can express to the profile's samples, and scores the result on them.
[[nodiscard]] Result<Export> export_colors(const Profile& profile, const ExportOptions& options);

/// What was lost, for people and for programs.
[[nodiscard]] std::string summary_text(const Export& made, const Field& field);
[[nodiscard]] std::string summary_json(const Export& made, const Field& field,
                                       const ExportOptions& options);

}  // namespace ocellus
