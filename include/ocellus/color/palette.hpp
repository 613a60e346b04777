#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "ocellus/color/color_table.hpp"
#include "ocellus/color/signature.hpp"

namespace ocellus {

enum class ColorModelKind { kGaussian, kHistogram };

/// `gaussian` or `histogram`.
[[nodiscard]] constexpr std::string_view name_of(ColorModelKind kind) {
  return kind == ColorModelKind::kGaussian ? "gaussian" : "histogram";
}

/// What is known of one class's colour.
struct LearnedColor {
  Label label = kUnknown;
  ColorModelKind model = ColorModelKind::kGaussian;
  Rgb typical;               ///< For showing to people.
  std::vector<Rgb> samples;  ///< Enough to fit the model again, or an export.
  double weight = 1;         ///< Its say where colours overlap, against 1 for the background.
  friend bool operator==(const LearnedColor&, const LearnedColor&) = default;
};

/// The colours of a field under one light.
struct Palette {
  std::vector<LearnedColor> colors;  ///< Only those that were seen, in the order of their labels.
  std::vector<Rgb> background;       ///< Samples of everything else in view.
  ColorTable table;
  std::vector<Signature> signatures;  ///< Of a few frames under this light. There may be none.
  bool learned_in_play = false;       ///< And not by calibration. It may be dropped to make room.

  /// Null if the class was not learned.
  [[nodiscard]] const LearnedColor* find(Label label) const {
    const auto found = std::ranges::find(colors, label, &LearnedColor::label);
    return found == colors.end() ? nullptr : &*found;
  }

  friend bool operator==(const Palette&, const Palette&) = default;
};

/// How colours are modelled.
enum class ColorMethod {
  kAuto,      ///< Shading-aware models, with the kind chosen for each colour by the bootstrap test.
  kGaussian,  ///< The same, all Gaussian.
  kHistogram,  ///< The same, all histograms.
  kPublished,  ///< Sridharan and Stone's: independent YCbCr channels, or a plain histogram.
};

}  // namespace ocellus
