#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>

#include "ocellus/core/result.hpp"

namespace ocellus {

/// Changes only the letters A to Z, whatever the locale.
[[nodiscard]] inline std::string ascii_lower(std::string text) {
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return text;
}

/// Never a negative zero, which would be printed with its sign.
[[nodiscard]] inline double rounded(double value, int decimals) {
  const double scale = std::pow(10.0, decimals);
  return std::round(value * scale) / scale + 0.0;
}

/// `1 frame`, `2 frames`.
[[nodiscard]] inline std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace ocellus
