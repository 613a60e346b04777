#pragma once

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

/// `1 frame`, `2 frames`.
[[nodiscard]] inline std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace ocellus
