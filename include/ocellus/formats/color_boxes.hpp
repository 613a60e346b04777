#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "ocellus/color/palette.hpp"

// Colour classes as boxes, which is all that most other tools can express.

namespace ocellus {

/// A colour in another tool's coordinates.
using Levels = std::array<std::uint8_t, 3>;

struct ColorSpace {
  Levels (*levels_of)(Rgb);
  Levels top;             ///< Each channel runs from 0 to this.
  bool circular = false;  ///< The first channel is a hue.
};

/// OpenCV's 8-bit HSV, to the last bit.
[[nodiscard]] Levels opencv_hsv(Rgb color);

/// Full-range BT.601, rounded as ssl-vision does.
[[nodiscard]] Levels full_range_yuv(Rgb color);

/// OpenMV's LAB of the colour in RGB565, to the last bit. `kLabZero` is added to A and B.
[[nodiscard]] Levels openmv_lab(Rgb color);
inline constexpr int kLabZero = 128;

inline constexpr ColorSpace kLabSpace{openmv_lab, {100, 255, 255}};
inline constexpr ColorSpace kHsvSpace{opencv_hsv, {179, 255, 255}, true};
inline constexpr ColorSpace kYuvSpace{full_range_yuv, {255, 255, 255}};

/// Both ends are included. A hue whose `low` is above its `high` runs through zero.
struct ColorBox {
  Levels low{};
  Levels high{};

  [[nodiscard]] bool wraps() const { return low[0] > high[0]; }

  [[nodiscard]] bool spans(int channel, std::uint8_t level) const {
    // Counting up from `low`, modulo 256, serves a range that wraps as well.
    return static_cast<std::uint8_t>(level - low[channel]) <=
           static_cast<std::uint8_t>(high[channel] - low[channel]);
  }

  [[nodiscard]] bool holds(Levels levels) const {
    return spans(0, levels[0]) && spans(1, levels[1]) && spans(2, levels[2]);
  }

  friend bool operator==(const ColorBox&, const ColorBox&) = default;
};

[[nodiscard]] inline bool any_holds(std::span<const ColorBox> boxes, Levels levels) {
  return std::ranges::any_of(boxes, [&](const ColorBox& box) { return box.holds(levels); });
}

struct ClassBoxes {
  Label label = kUnknown;
  std::vector<ColorBox> boxes;
};

/// Up to `most` boxes for each class, fitted to the palette's samples. Each class's boxes make a
/// good mask by themselves. Objects come first, so that they win where the first match counts. A
/// class for which every box would do more harm than good is left out.
[[nodiscard]] std::vector<ClassBoxes> fit_boxes(const Field& field, const Palette& palette,
                                                const ColorSpace& space, int most);

/// The first class that holds a colour.
[[nodiscard]] Label first_match(std::span<const ClassBoxes> classes, Levels levels);

}  // namespace ocellus
