#pragma once

#include <cmath>
#include <span>
#include <string>
#include <string_view>

#include "ocellus/core/geometry.hpp"
#include "ocellus/core/result.hpp"

// Pieces of SVG drawings. Text and attributes go in as they are.

namespace ocellus::svg {

inline std::string label(Vec2 place, std::string_view text, std::string_view attributes = "") {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", place.x, place.y, attributes,
                     text);
}

inline std::string line(Vec2 from, Vec2 to, std::string_view attributes = "stroke='#ddd'") {
  return fmt::format("<path d='M{:.1f} {:.1f}L{:.1f} {:.1f}' {}/>\n", from.x, from.y, to.x, to.y,
                     attributes);
}

inline std::string polyline(std::span<const Vec2> points, std::string_view attributes) {
  std::string svg = fmt::format("<polyline fill='none' {} points='", attributes);
  for (const Vec2 point : points) svg += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
  return svg + "'/>\n";
}

inline std::string circle(Vec2 centre, double radius, std::string_view attributes) {
  return fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='{:.1f}' {}/>\n", centre.x, centre.y,
                     radius, attributes);
}

/// A step for an axis: the first of 1, 2, 5, 10, 20 and so on, and their tenths, that is no less
/// than `value`.
inline double round_up(double value) {
  const double decade = std::pow(10, std::floor(std::log10(value)));
  for (const double factor : {1, 2, 5}) {
    if (factor * decade >= value) return factor * decade;
  }
  return 10 * decade;
}

}  // namespace ocellus::svg
