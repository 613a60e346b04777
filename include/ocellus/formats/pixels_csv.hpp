#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ocellus/core/result.hpp"
#include "ocellus/optics/camera.hpp"

namespace ocellus {

/// Reads a table of `x,y` as people and spreadsheets save it. A mistake is reported with its line.
[[nodiscard]] Result<std::vector<Vec2>> parse_pixels(std::string_view text,
                                                     std::string_view file_name);

/// A table of `x,y,forward,left`. The last two are empty for a pixel that is outside the frame,
/// beyond the model, or does not look down at the floor.
[[nodiscard]] std::string floor_csv(std::span<const Vec2> pixels, const Camera& camera);

}  // namespace ocellus
