#pragma once

#include <cmath>
#include <numbers>

#include "command.hpp"

namespace ocellus::cli {

/// Radians, from the `1.57` or `90deg` that was given for an option.
inline double parse_angle(const std::string& option, const std::string& text) {
  const bool in_degrees = text.ends_with("deg");
  double number = 0;
  if (!CLI::detail::lexical_cast(text.substr(0, text.size() - (in_degrees ? 3 : 0)), number)) {
    throw CLI::ValidationError(option, fmt::format("'{}' should be like 1.57 or 90deg", text));
  }
  return in_degrees ? number * (std::numbers::pi / 180) : number;
}

}  // namespace ocellus::cli
