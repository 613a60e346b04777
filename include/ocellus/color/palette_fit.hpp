#pragma once

#include <cstdint>
#include <vector>

#include "ocellus/color/palette.hpp"
#include "ocellus/core/executor.hpp"

namespace ocellus {

/// Models each colour from its `samples` and `weight`, fills in its `model` and `typical`, and
/// bakes the table. A colour that is likelier to be `background`, or is far from every class,
/// stays unknown. Each colour needs at least one sample.
[[nodiscard]] Palette fit_palette(std::vector<LearnedColor> colors, std::vector<Rgb> background,
                                  ColorMethod method, std::uint64_t seed,
                                  Executor& executor = serial_executor());

/// The median of each channel.
[[nodiscard]] Rgb median_color(std::span<const Rgb> samples);

}  // namespace ocellus
