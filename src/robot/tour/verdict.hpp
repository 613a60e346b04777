#pragma once

#include <vector>

#include "lessons.hpp"
#include "sights.hpp"

namespace ocellus::tour {

/// Why each colour that a tour's palette lacks is missing, and which of the others it confuses.
[[nodiscard]] std::vector<Problem> find_problems(const Field& field, const Palette& palette,
                                                 const Lessons& lessons,
                                                 std::span<const Sight> sights);

}  // namespace ocellus::tour
