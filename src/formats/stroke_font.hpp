#pragma once

#include <string_view>
#include <vector>

#include "ocellus/core/geometry.hpp"

namespace ocellus {

using Polyline = std::vector<Vec2>;

/// A line of text as the paths of a pen.
struct Lettering {
  std::vector<Polyline> strokes;
  double width = 0;
};

/// Writes in capitals that are `height` high, with the top left corner at the origin. The font has
/// what a name in a field file may hold, `%.,:`, and a degree sign for `*`; anything else is a
/// space.
[[nodiscard]] Lettering letter(std::string_view text, double height);

}  // namespace ocellus
