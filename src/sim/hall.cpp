#include "hall.hpp"

#include <algorithm>

#include "paint.hpp"

namespace ocellus::sim {

Hall draw_hall(Vec2 floor_corner, Chance& chance) {
  const Vec2 corner = floor_corner + Vec2{chance.uniform(1.5, 4), chance.uniform(1.5, 4)};
  const double height = std::max(2.4, 0.8 * floor_corner.x) * chance.uniform(1, 1.3);
  const auto wood_or_drab = [&](double least_value) {
    const Color wood = paint_of(chance.uniform(25, 50), 0.4, 0.7);
    return chance.happens(0.35) ? wood : draw_drab(chance, least_value, 0.85);
  };
  return {above(corner, height), wood_or_drab(0.25), wood_or_drab(0.45)};
}

const Columns<kPatchPaints>& patch_paints() {
  static const auto paints = [] {
    Chance chance(0, 0);
    Columns<kPatchPaints> drawn{};
    for (int i = 0; i < kPatchPaints; ++i) {
      drawn.set(i, chance.happens(0.55) ? draw_vivid(chance) : draw_drab(chance, 0.1, 1));
    }
    return drawn;
  }();
  return paints;
}

}  // namespace ocellus::sim
