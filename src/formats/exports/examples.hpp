#pragma once

#include <span>
#include <vector>

#include "ocellus/color/palette.hpp"
#include "ocellus/core/function_ref.hpp"

namespace ocellus::exports {

/// A colour that the camera is likely to see, and the class that an export should give it.
struct Example {
  Rgb color;
  Label label = kUnknown;
  float weight = 0;  ///< The harm of giving it another.
};

/// A palette's samples and background, as they were seen and in somewhat different light.
[[nodiscard]] std::vector<Example> examples_of(const Palette& palette);

/// Fills a coarser table with the class that the examples in each cell vote for, or else the one
/// that the palette's table has most of there. A cell that no colour falls in is left as it is.
void coarsen(const Palette& palette, FunctionRef<std::size_t(Rgb)> cell_of, std::span<Label> cells);

}  // namespace ocellus::exports
