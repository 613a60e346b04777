#pragma once

#include <optional>

#include "ocellus/field/field.hpp"

namespace ocellus {

/// The length and the width of the playing area: the rectangle about the centre that holds all
/// straight lines, or without any, the floor.
[[nodiscard]] std::optional<Vec2> pitch_of(const Field& field);

/// The field with a playing area of another size. Near the described size, penalty areas, circles
/// and margins keep their own; a much larger or smaller field has its lines in proportion.
[[nodiscard]] Field with_pitch(Field field, Vec2 size);

}  // namespace ocellus
