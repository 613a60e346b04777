#pragma once

#include "chance.hpp"
#include "columns.hpp"
#include "ocellus/sim/world.hpp"

namespace ocellus::sim {

[[nodiscard]] Hall draw_hall(Vec2 floor_corner, Chance& chance);

inline constexpr int kPatchPaints = 256;

/// Posters of every hue, dark doors and pale boards.
[[nodiscard]] const Columns<kPatchPaints>& patch_paints();

}  // namespace ocellus::sim
