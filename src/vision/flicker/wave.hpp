#pragma once

#include <numbers>

#include "ocellus/core/pixel_rows.hpp"

namespace ocellus::flicker {

inline constexpr float kTurn = 2 * std::numbers::pi_v<float>;

/// Flicker as the frames show it.
struct Wave {
  float depth = 0;
  float per_frame = 0;   ///< Cycles from one frame to the next, up to 1/2.
  float per_height = 0;  ///< Cycles from the top row to the bottom one.
  bool beyond_doubt = false;
};

/// A pixel's brightness. It is never 0, so that levels can be divided.
template <class Row>
float level_at(const Row& row, int x, YuvRange range) {
  constexpr int kDark = 4;
  const auto pixel = row[x];
  if constexpr (rows::kIsYuv<Row>) {
    return static_cast<float>(std::max(pixel.y - (range == YuvRange::kFull ? 0 : 16), 0) + kDark);
  } else {
    return 0.25F * static_cast<float>(pixel.r + 2 * pixel.g + pixel.b + 4 * kDark);
  }
}

/// Nearly the logarithm of their ratio.
inline float change(float from, float to) { return 2 * (to - from) / (to + from); }

/// Darker pixels are mostly noise, and brighter ones clip.
inline bool follows_light(float level) { return level > 25 && level < 225; }

}  // namespace ocellus::flicker
