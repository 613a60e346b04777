#pragma once

#include <span>
#include <vector>

#include "ocellus/color/light.hpp"

namespace ocellus {

/// The change of light that turns the first colours into the second, measured on the classes that
/// both have. The floor counts most, and a class that is far from agreeing with it hardly at all.
[[nodiscard]] LogColor shift_between(std::span<const LearnedColor> from,
                                     std::span<const LearnedColor> to, Label floor);

/// Adds each class that `colors` lacks, from the nearest of the other lights that has it, as it
/// would look under their light. Returns whether there was any.
bool carry_over(std::span<const std::vector<LearnedColor>> lights, Label floor,
                std::vector<LearnedColor>& colors);

}  // namespace ocellus
