#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "ocellus/color/palette.hpp"

namespace ocellus {

using Classifier = std::function<Label(Rgb)>;

/// Shares from 0 to 1.
struct Hits {
  double found = 0;  ///< Of the class's own samples.
  double stray = 0;  ///< Of all other samples, the background's included, that it is given.
};

struct ClassScore {
  Label label = kUnknown;
  Hits table;  ///< By the palette's own table.
  Hits file;   ///< By the other tool's file.

  [[nodiscard]] double loss() const { return table.found - file.found; }
};

/// Holds a classifier against a palette's table, for each class that has samples.
[[nodiscard]] std::vector<ClassScore> score_classes(const Palette& palette,
                                                    const Classifier& classify);

/// A table for people, with a line for each class.
[[nodiscard]] std::string scores_text(const Field& field, std::span<const ClassScore> scores);

}  // namespace ocellus
