#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "ocellus/formats/color_boxes.hpp"
#include "ocellus/formats/color_export.hpp"

namespace ocellus {

inline constexpr std::size_t kMaxColorFileBytes = 2 << 20;

/// The classes in another tool's file. Where they overlap, the first wins.
struct Thresholds {
  struct Class {
    std::string name;
    std::function<bool(Levels)> holds;
  };

  ColorFormat format = ColorFormat::kOpenCv;
  ColorSpace space = kHsvSpace;
  std::vector<Class> classes;
};

/// The format is told by the content. A file of none is refused with the code `unknown_format`.
[[nodiscard]] Result<Thresholds> parse_color_file(std::string_view text,
                                                  std::string_view file_name);

/// The preset that has the most of the classes.
[[nodiscard]] std::string_view likely_preset(const Thresholds& thresholds);

struct ColorImport {
  Profile profile;
  std::vector<Label> taken;        ///< The classes that the file gave.
  std::vector<ClassScore> scores;  ///< For those of them that had been learned.
  std::vector<Problem> problems;
};

/// Makes the thresholds the first light of a profile that has a field. Its lights all stay, one
/// place later. The new one has the samples of `light`, on which it is scored, and that light's
/// classes where the file has none.
[[nodiscard]] Result<ColorImport> with_thresholds(Profile profile, const Thresholds& thresholds,
                                                  int light = 0);

[[nodiscard]] std::string summary_json(const ColorImport& imported, ColorFormat format);

}  // namespace ocellus
