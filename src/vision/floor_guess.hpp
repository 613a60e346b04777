#pragma once

#include <optional>
#include <span>

#include "ocellus/vision/light_probes.hpp"

namespace ocellus {

/// Finds the floor in a frame where the palette does not: a common colour that, taken as the floor
/// under another light, makes lines of the right colour appear on it. `colors` are all the probes'.
[[nodiscard]] std::optional<LogColor> guess_floor(const ImageView& frame, const Mask& hidden,
                                                  const LightProbes& probes,
                                                  std::span<const Rgb> colors,
                                                  const Palette& palette, const Field& field);

}  // namespace ocellus
