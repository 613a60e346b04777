#include "tiles.hpp"

#include <algorithm>

namespace ocellus::sim {
namespace {

Sight sight_of(const Projection& projection, float x, float y) {
  const float beyond = projection.beyond_rim(x, y);
  return {beyond < 0 ? projection.ray(x, y) : projection.ray_past_mirror(x, y), beyond};
}

Beam beam_of(const Projection& projection, int left, int top) {
  constexpr float kHalf = kTileSide / 2.0F;
  const float x = static_cast<float>(left) + kHalf - 0.5F;
  const float y = static_cast<float>(top) + kHalf - 0.5F;
  Beam beam{projection.ray(x, y)};
  for (const float dy : {-kHalf, 0.0F, kHalf}) {
    for (const float dx : {-kHalf, 0.0F, kHalf}) {
      // A chord is a little shorter than its angle, and nine rays may miss the widest one.
      const Ray ray = projection.ray(x + dx, y + dy);
      beam.angle = std::max(beam.angle, 1.1F * norm(ray.direction - beam.middle.direction));
      beam.slack = std::max(beam.slack, 1.1F * norm(ray.origin - beam.middle.origin));
    }
  }
  return beam;
}

}  // namespace

Tile::Tile(const Projection& projection, int left, int top)
    : box_{left, top, std::min(left + kTileSide, projection.camera().size.width) - 1,
           std::min(top + kTileSide, projection.camera().size.height) - 1},
      beam_(beam_of(projection, left, top)) {
  for (int y = top; y <= box_.bottom; ++y) {
    for (int x = left; x < left + kTileSide; ++x) {
      centres_.add(sight_of(projection, static_cast<float>(x), static_cast<float>(y)));
    }
  }
}

const Tile::EdgeSights& Tile::around(const Projection& projection, int x, int y) {
  std::uint16_t& number = edge_number_[(y - box_.top) * kTileSide + x - box_.left];
  if (number == 0) {
    const auto aside = [&](float dx, float dy) {
      return sight_of(projection, static_cast<float>(x) + dx, static_cast<float>(y) + dy);
    };
    edges_.push_back({aside(-0.38F, -0.12F), aside(0.28F, -0.28F), aside(0.1F, 0.4F)});
    number = static_cast<std::uint16_t>(edges_.size());
  }
  return edges_[number - 1];
}

}  // namespace ocellus::sim
